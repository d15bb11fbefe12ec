// The benchmark's peer.
#include "window.h"
#include "window/textbook.h"

void your_window(const unsigned short* values, unsigned int* argb, size_t count, unsigned short low,
                 unsigned short high) {
  textbook::window(values, argb, count, low, high);
}
