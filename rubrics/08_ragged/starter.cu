// Exercise 08: double rows of different lengths, first in structs that hold them, then in structs that point to them.
// Lesson: lessons/08_ragged/README.md. Contract: ragged.h. Check your work: ./lab grade ragged
#include <vector>

#include "ragged.h"
#include "utils.h"

__global__ void double_fixed(FixedRow* rows, int count) {
  // TODO 1: double the values of every row, in place.

  // END TODO
}

void your_double_fixed(const FixedRow* h_in, FixedRow* h_out, int count) {
  // TODO 2: take the rows to the device, launch, bring them back into h_out, and free what you allocated.

  // END TODO
}

// The PyCUDA lesson finds this kernel by its name, and launches it with one block for each row.
extern "C" __global__ void double_rows(Row* rows, int count) {
  // TODO 3: double the values of every row, in place. A row may be far longer than a block.

  // END TODO
}

void your_double_ragged(const Row* h_in, Row* h_out, int count) {
  // TODO 4: make a deep copy of h_in on the device.

  // END TODO

  // TODO 5: launch double_rows.

  // END TODO
  checkCudaErrors(cudaGetLastError());

  // TODO 6: bring the values back into the arrays of h_out, and free what you allocated.

  // END TODO
}
