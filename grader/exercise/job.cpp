#include "grader/exercise/job.h"

#include <cstring>
#include <stdexcept>

namespace lab {
namespace {

template <typename T>
void put(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <typename List>
void put_list(std::string& bytes, const List& list) {
  put(bytes, list.size());
  bytes.append(reinterpret_cast<const char*>(list.data()), list.size() * sizeof(typename List::value_type));
}

void take_bytes(std::string_view& bytes, void* to, size_t count) {
  if (count > bytes.size()) throw std::runtime_error("the job file is cut short");
  if (count > 0) std::memcpy(to, bytes.data(), count);
  bytes.remove_prefix(count);
}

template <typename T>
void take(std::string_view& bytes, T& value) {
  take_bytes(bytes, &value, sizeof value);
}

/// Each item takes at least a byte, so a spoilt count cannot ask for memory without bound.
size_t take_count(std::string_view& bytes) {
  size_t count = 0;
  take(bytes, count);
  if (count > bytes.size()) throw std::runtime_error("the job file is cut short");
  return count;
}

template <typename List>
void take_list(std::string_view& bytes, List& list) {
  const size_t count = take_count(bytes);
  list.resize(count);
  take_bytes(bytes, list.data(), count * sizeof(typename List::value_type));
}

}  // namespace

size_t Buffer::enlarged_cell(size_t cell) const {
  const auto moved = [](size_t index, size_t side, size_t grown) {
    return 2 * index < side ? index : index + grown - side;
  };
  const Shape& small = array.shape;
  return moved(cell / small.cols, small.rows, shape().rows) * shape().cols +
         moved(cell % small.cols, small.cols, shape().cols);
}

std::vector<CornerRow> corner_rows(const Buffer& buffer) {
  if (!buffer.is_enlarged()) return {{0, 0, buffer.array.bytes.size()}};
  const Shape& small = buffer.array.shape;
  const size_t rows = small.rows == buffer.enlarged.rows ? small.rows : small.rows / 4;
  const size_t cols = small.cols == buffer.enlarged.cols ? small.cols : small.cols / 4;
  const size_t cell_bytes = small.channels * size_of(buffer.array.scalar);
  std::vector<CornerRow> corners;
  for (size_t row = 0; row < rows; ++row) {
    for (const size_t cell : {row * small.cols, small.cells() - row * small.cols - cols})
      corners.push_back({cell * cell_bytes, buffer.enlarged_cell(cell) * cell_bytes, cols * cell_bytes});
  }
  return corners;
}

void copy_corners(const Buffer& buffer, const Array& from, Array& to) {
  for (const CornerRow& row : corner_rows(buffer))
    std::memcpy(&to.bytes[row.offset], &from.bytes[row.offset], row.bytes);
}

Job with_block(Job job, Block block) {
  job.parameters.insert(job.parameters.end(), {static_cast<double>(block.x), static_cast<double>(block.y)});
  return job;
}

std::string encode_job(const Job& job) {
  std::string bytes;
  put_list(bytes, job.parameters);
  put(bytes, job.buffers.size());
  for (const Buffer& buffer : job.buffers) {
    put_list(bytes, buffer.name);
    put(bytes, buffer.role);
    put(bytes, buffer.memory);
    put(bytes, buffer.array.scalar);
    put(bytes, buffer.array.shape);
    put(bytes, buffer.enlarged);
    put(bytes, buffer.repeats);
    put_list(bytes, buffer.array.bytes);
  }
  return bytes;
}

Job decode_job(std::string_view bytes) {
  Job job;
  take_list(bytes, job.parameters);
  job.buffers.resize(take_count(bytes));
  for (Buffer& buffer : job.buffers) {
    take_list(bytes, buffer.name);
    take(bytes, buffer.role);
    take(bytes, buffer.memory);
    take(bytes, buffer.array.scalar);
    take(bytes, buffer.array.shape);
    take(bytes, buffer.enlarged);
    take(bytes, buffer.repeats);
    take_list(bytes, buffer.array.bytes);
  }
  return job;
}

}  // namespace lab
