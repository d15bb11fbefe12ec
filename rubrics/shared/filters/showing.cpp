#include "rubrics/shared/filters/showing.h"

#include "grader/exercise/floats.h"
#include "grader/support/picture/picture.h"

namespace lab::filters {

std::vector<Plane> channels_of(const Array& picture) {
  const Array small = shrunk_to(picture, kMaxFloatPixels);
  const double white = small.scalar == Scalar::kU16 ? 65535 : 255;
  std::vector<Plane> channels(std::min<size_t>(small.shape.channels, 3));
  for (size_t c = 0; c < channels.size(); ++c) channels[c] = scaled(plane_of(small, c), 1 / white);
  return channels;
}

Plane grey_of(const Array& picture) {
  const std::vector<Plane> rgb = channels_of(picture);
  if (rgb.size() == 1) return rgb[0];
  return make_plane(rgb[0].rows, rgb[0].cols, [&](int row, int col) {
    return 0.299 * rgb[0].at(row, col) + 0.587 * rgb[1].at(row, col) + 0.114 * rgb[2].at(row, col);
  });
}

Array drawn(const std::vector<Plane>& channels) {
  const Canvas canvas{static_cast<size_t>(channels[0].rows), static_cast<size_t>(channels[0].cols)};
  const size_t count = channels.size();
  Array floats(Scalar::kF32, {canvas.rows, canvas.cols, count});
  for (size_t i = 0; i < floats.size(); ++i) floats.set(i, channels[i % count].values[i / count]);
  return draw_values({.canvas = canvas}, floats);
}

Array drawn(std::vector<Plane> channels, const std::function<Plane(const Plane&)>& filter) {
  for (Plane& channel : channels) channel = filter(channel);
  return drawn(channels);
}

}  // namespace lab::filters
