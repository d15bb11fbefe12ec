// cuFFT against the definition of the transform.
#include <cufft.h>

#include <array>
#include <complex>

#include "support.h"

namespace {

using Complex = std::complex<double>;
using Sizes = std::array<int, 3>;

/// Where element (z, y, x) of a batch's member lies, in elements.
struct Layout {
  Sizes embed;
  int stride;
  int distance;

  size_t at(int member, const Sizes& i) const {
    return member * distance + ((i[0] * embed[1] + i[1]) * embed[2] + i[2]) * stride;
  }
};

Layout dense(const Sizes& sizes) { return {sizes, 1, sizes[0] * sizes[1] * sizes[2]}; }

std::vector<Sizes> indices(const Sizes& sizes) {
  std::vector<Sizes> all(sizes[0] * sizes[1] * sizes[2]);
  for (int i = 0; i < static_cast<int>(all.size()); ++i)
    all[i] = {i / sizes[2] / sizes[1], i / sizes[2] % sizes[1], i % sizes[2]};
  return all;
}

template <class Real>
cufftResult execute(cufftHandle plan, cufftType type, Real* from, Real* to, int direction) {
  if constexpr (std::is_same_v<Real, float>) {
    auto *in = reinterpret_cast<cufftComplex*>(from), *out = reinterpret_cast<cufftComplex*>(to);
    if (type == CUFFT_C2C) return cufftExecC2C(plan, in, out, direction);
    return type == CUFFT_R2C ? cufftExecR2C(plan, from, out) : cufftExecC2R(plan, in, to);
  } else {
    auto *in = reinterpret_cast<cufftDoubleComplex*>(from), *out = reinterpret_cast<cufftDoubleComplex*>(to);
    if (type == CUFFT_Z2Z) return cufftExecZ2Z(plan, in, out, direction);
    return type == CUFFT_D2Z ? cufftExecD2Z(plan, from, out) : cufftExecZ2D(plan, in, to);
  }
}

enum class Way { kOutOfPlace, kInPlace, kInterleaved };

cufftHandle make_plan(int rank, Sizes n, int batch, cufftType type, Way way, Layout from, Layout to) {
  cufftHandle plan = 0;
  const int skip = 3 - rank;
  size_t work = 0;
  if (way == Way::kInterleaved) {
    SUCCEEDS(cufftCreate(&plan));
    SUCCEEDS(cufftMakePlanMany(plan, rank, &n[skip], &from.embed[skip], from.stride, from.distance, &to.embed[skip],
                               to.stride, to.distance, type, batch, &work));
  } else if (rank == 1) {
    SUCCEEDS(cufftPlan1d(&plan, n[2], type, batch));
  } else if (batch > 1) {
    SUCCEEDS(cufftPlanMany(&plan, rank, &n[skip], nullptr, 7, 7, nullptr, 7, 7, type, batch));
  } else {
    SUCCEEDS(rank == 2 ? cufftPlan2d(&plan, n[1], n[2], type) : cufftPlan3d(&plan, n[0], n[1], n[2], type));
  }
  return plan;
}

/// A signal to its spectrum with `there`, and back with `back`.
template <class Real>
void check_round_trip(int rank, const Sizes& n, int batch, cufftType there, cufftType back, Way way) {
  const int parts = there == back ? 2 : 1;
  const Sizes kept = {n[0], n[1], parts == 2 ? n[2] : n[2] / 2 + 1};
  Layout signal = dense(parts == 1 && way == Way::kInPlace ? Sizes{n[0], n[1], 2 * kept[2]} : n);
  Layout spectrum = dense(kept);
  if (way == Way::kInterleaved) {
    signal = {{n[0], n[1] + 1, n[2] + 2}, batch, 1};
    spectrum = {{n[0], n[1], kept[2] + 1}, 2, 2 * n[0] * n[1] * (kept[2] + 1)};
  }
  std::vector<Real> input(4 * batch * n[0] * (n[1] + 1) * (n[2] + 2));
  for (Real& value : input) value = std::rand() % 9 - 4;
  const DeviceArray<Real> first(input), second(input);
  const DeviceArray<Real>& middle = way == Way::kInPlace ? first : second;
  const auto value_at = [](const std::vector<Real>& all, size_t place, int count) {
    return Complex(all[place * count], count == 2 ? all[place * count + 1] : 0);
  };
  const std::vector<Sizes> points = indices(n);
  const double tolerance = (sizeof(Real) == 4 ? 1e-5 : 1e-12) * points.size();

  const cufftHandle forward = make_plan(rank, n, batch, there, way, signal, spectrum);
  SUCCEEDS(execute(forward, there, first.get(), middle.get(), CUFFT_FORWARD));
  const std::vector<Real> waves = middle.values();
  const cufftHandle inverse = make_plan(rank, n, batch, back, way, spectrum, signal);
  SUCCEEDS(execute(inverse, back, middle.get(), first.get(), CUFFT_INVERSE));
  const std::vector<Real> again = first.values();
  for (int member = 0; member < batch; ++member) {
    for (const Sizes& k : indices(kept)) {
      Complex sum;
      for (const Sizes& i : points) {
        double turns = 0;
        for (int axis = 0; axis < 3; ++axis) turns += 1.0 * (i[axis] * k[axis] % n[axis]) / n[axis];
        sum += value_at(input, signal.at(member, i), parts) * std::polar(1.0, -2 * M_PI * turns);
      }
      CHECK(std::abs(value_at(waves, spectrum.at(member, k), 2) - sum) < tolerance);
    }
    for (const Sizes& i : points) {
      const size_t place = signal.at(member, i);
      CHECK(std::abs(value_at(again, place, parts) - 1.0 * points.size() * value_at(input, place, parts)) < tolerance);
    }
  }
  SUCCEEDS(cufftDestroy(forward));
  SUCCEEDS(cufftDestroy(inverse));
}

void check_shape(int rank, const Sizes& n) {
  for (const Way way : {Way::kOutOfPlace, Way::kInPlace, Way::kInterleaved}) {
    for (const int batch : {1, 2}) {
      check_round_trip<float>(rank, n, batch, CUFFT_C2C, CUFFT_C2C, way);
      check_round_trip<float>(rank, n, batch, CUFFT_R2C, CUFFT_C2R, way);
      check_round_trip<double>(rank, n, batch, CUFFT_Z2Z, CUFFT_Z2Z, way);
      check_round_trip<double>(rank, n, batch, CUFFT_D2Z, CUFFT_Z2D, way);
    }
  }
}

}  // namespace

int main() {
  for (const int length : {1, 2, 16, 15, 211}) check_shape(1, {1, 1, length});
  check_shape(2, {1, 6, 10});
  check_shape(2, {1, 4, 7});
  check_shape(3, {3, 5, 4});
  check_shape(3, {3, 1, 5});
  std::puts("right");
}
