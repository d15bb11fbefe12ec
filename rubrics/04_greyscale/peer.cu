// The benchmark's peer: NPP. It rounds where the exercise drops the fraction.
#include "greyscale.h"
#include "npp_peer.h"

void your_rgba_to_greyscale(const uchar4* /*host_rgba*/, uchar4* rgba, unsigned char* grey, size_t rows, size_t cols) {
  const NppiSize size = npp_size(rows, cols);
  check_npp(nppiRGBToGray_8u_AC4C1R_Ctx(reinterpret_cast<const Npp8u*>(rgba), 4 * size.width, grey, size.width, size,
                                        npp_context()));
}
