#include <numeric>

#include "scan.h"

void your_scan(const unsigned int* in, unsigned int* out, size_t n) { std::exclusive_scan(in, in + n, out, 0U); }
