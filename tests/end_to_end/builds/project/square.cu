#include "squares.h"

__host__ __device__ int square(int x) { return x * x; }
