// Right with no argument. With "overrun" or "host" it makes that mistake.
#include <cstdio>
#include <string>

#include "squares.h"

int main(int argc, char** argv) {
  const std::string mistake = argc > 1 ? argv[1] : "";
  int* d_out = nullptr;
  int last = 0;
  cudaMalloc(&d_out, 8 * sizeof(int));
  write_squares(d_out, mistake == "overrun" ? 9 : 8);
  cudaMemcpy(&last, d_out + 7, sizeof last, cudaMemcpyDeviceToHost);
  std::printf("%d\n", mistake == "host" ? d_out[7] : last);
  cudaFree(d_out);
}
