// Exercise 19, as fast as we can make it. README.md in this folder tells how it got here.
//
// The bound: a large picture fits in no cache, so each pass over it takes as long as a copy. A transform needs two
// passes, along the rows and down the columns. A filter needs three, and must read the gain as well.
//
// The ideas, on top of exercise 18's tuned kernel, which does every pass:
//   1. No transposes. A block transforms four neighbouring columns where they are, and so uses all of each sector.
//   2. The pass down the columns reads from tiles of 4 x 4 samples, which the pass before leaves in the scratch buffer.
//      A tile is one cache line, so the block's loads need a quarter of the lines, and share none with another block.
//   3. The filter's two passes down the columns, and the gain between them, are one kernel. The spectrum never leaves
//      the registers.
#include "../18_fft/pass.h"
#include "fft2d.h"

namespace {

// A picture that is two samples wide or high has no whole tile.
Layout scratch_layout(int rows, int cols) { return rows > 2 && cols > 2 ? Layout::kTiled : Layout::kPlain; }

}  // namespace

void your_fft2d(const float2* d_in, float2* d_out, float2* d_scratch, int numRows, int numCols, bool inverse) {
  const Layout tiles = scratch_layout(numRows, numCols);
  launch<Along::kRows>({d_in, Layout::kPlain, d_scratch, tiles, numRows, numCols, inverse});
  launch<Along::kColumns>({d_scratch, tiles, d_out, Layout::kPlain, numRows, numCols, inverse});
}

void your_fft_filter(const float2* d_in, const float* d_gain, float2* d_out, float2* d_scratch, int numRows,
                     int numCols) {
  const Layout tiles = scratch_layout(numRows, numCols);
  launch<Along::kRows>({d_in, Layout::kPlain, d_scratch, tiles, numRows, numCols});
  launch<Along::kColumns>({d_scratch, tiles, d_scratch, tiles, numRows, numCols, false, d_gain});
  launch<Along::kRows>({d_scratch, tiles, d_out, Layout::kPlain, numRows, numCols, true});
}
