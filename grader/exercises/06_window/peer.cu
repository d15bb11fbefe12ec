// The benchmark's peer.
#include "06_window/textbook.h"
#include "window.h"

void your_window(const unsigned short* values, unsigned int* argb, size_t count, unsigned short low,
                 unsigned short high) {
  textbook::window(values, argb, count, low, high);
}
