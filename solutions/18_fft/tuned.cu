// Exercise 18, as fast as we can make it. README.md in this folder tells how it got here.
//
// The bound: each sample is 8 bytes read and 8 written. In the time that takes, a GPU can do several times the
// arithmetic of a transform. So the best that any kernel can do is to take as long as a plain copy.
//
// The ideas, with the header that holds each. Exercise 19 uses them too.
//   1. A thread keeps 16 samples in registers, and does four of the lesson's stages on them at once (butterflies.h).
//   2. One sine and cosine serve all 16: the other twiddle factors are powers of it, or constants (butterflies.h).
//   3. Shared memory only hands samples over between those big stages, twice at the most, and puts them in order on
//      the way, with no bank conflicts (stages.h).
//   4. Samples go straight from global memory to registers and back, with all of a thread's loads on their way at once.
//      The length is a template's argument, so nearly all the index arithmetic is the compiler's (pass.h).
#include "fft.h"
#include "pass.h"

void your_fft(const float2* d_in, float2* d_out, int length, int numRows, bool inverse) {
  launch<Along::kRows>({d_in, Layout::kPlain, d_out, Layout::kPlain, numRows, length, inverse});
}
