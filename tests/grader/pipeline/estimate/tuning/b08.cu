// Present value of coupon bonds with different maturities.
#include "data_b.h"
constexpr int BONDS = 150000;
struct Bond {
  float coupon, yield;
  int periods;
  char name[52];
};
__global__ void priceRecordsPowf(const Bond* bonds, float* price) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= BONDS) return;
  Bond bond = bonds[i];
  float sum = 0;
  for (int t = 1; t <= bond.periods; t++)
    sum += (bond.coupon + (t == bond.periods ? 100 : 0)) * powf(1 + bond.yield, float(-t));
  price[i] = sum;
}
__global__ void priceDoubleExp(const float* coupon, const float* yield, const int* periods, float* price) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= BONDS) return;
  double rate = log(1.0 + yield[i]), sum = 100 * exp(-rate * periods[i]);
  for (int t = 1; t <= periods[i]; t++) sum += coupon[i] * exp(-rate * t);
  price[i] = sum;
}
__global__ void priceBlockPerBond(const float* coupon, const float* yield, const int* periods, float* price) {
  int i = blockIdx.x, t = threadIdx.x + 1;
  if (t <= periods[i]) atomicAdd(price + i, (coupon[i] + (t == periods[i] ? 100 : 0)) * __powf(1 + yield[i], -t));
}
__global__ void priceRepeatedDivision(const float* coupon, const float* yield, const int* periods, float* price) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < BONDS; i += gridDim.x * blockDim.x) {
    float value = 100;
    for (int t = periods[i]; t > 0; t--) value = (value + coupon[i]) / (1 + yield[i]);
    price[i] = value;
  }
}
__global__ void priceFastExp(const float* coupon, const float* yield, const int* periods, float* price) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= BONDS) return;
  float rate = __logf(1 + yield[i]), annuity = 0;
  for (int t = 1; t <= periods[i]; t++) annuity += __expf(-rate * t);
  price[i] = coupon[i] * annuity + 100 * __expf(-rate * periods[i]);
}
int main() {
  std::vector<Bond> host(BONDS);
  std::vector<float> coupons, yields;
  std::vector<int> terms;
  for (Bond& b : host) {
    b = {float(1 + 3 * nextUnit()), float(0.005 + 0.03 * nextUnit()), int(2 + nextRandom() % 59), {}};
    coupons.push_back(b.coupon);
    yields.push_back(b.yield);
    terms.push_back(b.periods);
  }
  Bond* bonds = upload(host);
  float *coupon = upload(coupons), *yield = upload(yields), *price = zeros<float>(5 * BONDS);
  int* periods = upload(terms);
  priceRecordsPowf<<<divUp(BONDS, 512), 512>>>(bonds, price);
  priceDoubleExp<<<divUp(BONDS, 96), 96>>>(coupon, yield, periods, price + BONDS);
  priceBlockPerBond<<<BONDS, 60>>>(coupon, yield, periods, price + 2 * BONDS);
  priceRepeatedDivision<<<20, 128>>>(coupon, yield, periods, price + 3 * BONDS);
  priceFastExp<<<divUp(BONDS, 256), 256>>>(coupon, yield, periods, price + 4 * BONDS);
  return finish();
}
