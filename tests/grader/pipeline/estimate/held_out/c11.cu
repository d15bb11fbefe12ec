// Solve Kepler's equation for many orbits by Newton iteration.
#include <algorithm>
#include "data.h"
constexpr int N = 720000, MAX_STEPS = 12;
template <class Real>
__global__ void keplerUntilConverged(const float2* orbit, float* anomaly) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x) {
    Real e = orbit[i].x, mean = orbit[i].y, angle = e > Real(0.8) ? Real(3.14159265) : mean;
    for (int step = 0; step < MAX_STEPS; step++) {
      Real change = (angle - e * sin(angle) - mean) / (1 - e * cos(angle));
      angle -= change;
      if (fabs(change) < Real(1e-4)) break;
    }
    anomaly[i] = angle;
  }
}
__global__ void keplerBranchPerMethod(const float2* orbit, float* anomaly) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= N) return;
  float e = orbit[i].x, mean = orbit[i].y, angle = mean;
  if (e < 0.3f) {
    for (int step = 0; step < 8; step++) angle = mean + e * sinf(angle);
  } else if (e < 0.8f) {
    for (int step = 0; step < 5; step++) angle -= (angle - e * sinf(angle) - mean) / (1 - e * cosf(angle));
  } else {
    angle = 3.14159265f;
    for (int step = 0; step < 8; step++) angle -= (angle - e * sinf(angle) - mean) / (1 - e * cosf(angle));
  }
  anomaly[i] = angle;
}
__global__ void keplerFixedStepsIntrinsics(const float2* orbit, float* anomaly) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= N) return;
  float e = orbit[i].x, mean = orbit[i].y, angle = 3.14159265f;
  for (int step = 0; step < 2 * MAX_STEPS; step++)
    angle -= __fdividef(angle - e * __sinf(angle) - mean, 1 - e * __cosf(angle));
  anomaly[i] = angle;
}
int main() {
  std::vector<float2> host(N);
  for (float2& o : host) o = {0.97f * nextUnit(), 6.28f * nextUnit()};
  float2* orbit = toDevice(host);
  std::sort(host.begin(), host.end(), [](float2 a, float2 b) { return a.x < b.x; });
  float2* sorted = toDevice(host);
  float* anomaly = zeros<float>(N);
  keplerUntilConverged<double><<<ceilDiv(N, 256), 256>>>(orbit, anomaly);
  keplerUntilConverged<float><<<30, 100>>>(orbit, anomaly);
  keplerUntilConverged<float><<<ceilDiv(N, 12), 12>>>(orbit, anomaly);
  keplerBranchPerMethod<<<ceilDiv(N, 768), 768>>>(orbit, anomaly);
  keplerBranchPerMethod<<<ceilDiv(N, 128), 128>>>(sorted, anomaly);
  keplerFixedStepsIntrinsics<<<ceilDiv(N, 256), 256>>>(orbit, anomaly);
  return finish();
}
