#include "grader/classroom/sha256.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace lab {
namespace {

using std::rotr;
using State = std::array<uint32_t, 8>;

constexpr size_t kBlockBytes = 64;
constexpr size_t kRounds = 64;

/// The standard's constants: the first 32 bits after the point, in the roots of the first primes.
template <size_t kCount>
std::array<uint32_t, kCount> fractions_of_roots(double exponent) {
  std::array<uint32_t, kCount> fractions{};
  size_t found = 0;
  for (unsigned number = 2; found < kCount; ++number) {
    unsigned divisor = 2;
    while (number % divisor != 0) ++divisor;
    if (divisor < number) continue;
    fractions[found++] = static_cast<uint32_t>(std::ldexp(std::fmod(std::pow(number, exponent), 1.0), 32));
  }
  return fractions;
}

void absorb(State& state, std::string_view block) {
  static const auto kAddends = fractions_of_roots<kRounds>(1.0 / 3);
  std::array<uint32_t, kRounds> words{};
  for (size_t i = 0; i < kBlockBytes; ++i) words[i / 4] = words[i / 4] << 8U | static_cast<unsigned char>(block[i]);
  for (size_t i = kBlockBytes / 4; i < kRounds; ++i) {
    const uint32_t far = words[i - 15];
    const uint32_t near = words[i - 2];
    words[i] = words[i - 16] + (rotr(far, 7) ^ rotr(far, 18) ^ (far >> 3U)) + words[i - 7] +
               (rotr(near, 17) ^ rotr(near, 19) ^ (near >> 10U));
  }

  State now = state;
  for (size_t i = 0; i < kRounds; ++i) {
    const auto [a, b, c, d, e, f, g, h] = now;
    const uint32_t choice =
        h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) + kAddends[i] + words[i];
    const uint32_t majority = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    now = {choice + majority, a, b, c, d + choice, e, f, g};
  }
  for (size_t i = 0; i < state.size(); ++i) state[i] += now[i];
}

}  // namespace

std::string sha256(std::string_view bytes) {
  static const State kStart = fractions_of_roots<8>(0.5);
  State state = kStart;
  const uint64_t bits = 8 * uint64_t{bytes.size()};
  for (; bytes.size() >= kBlockBytes; bytes.remove_prefix(kBlockBytes)) absorb(state, bytes);

  std::string tail = std::string(bytes) + '\x80';
  while ((tail.size() + sizeof bits) % kBlockBytes != 0) tail += '\0';
  for (size_t i = sizeof bits; i > 0; --i) tail += static_cast<char>(bits >> (8 * (i - 1)));
  for (size_t at = 0; at < tail.size(); at += kBlockBytes) absorb(state, std::string_view(tail).substr(at));

  std::string text;
  for (const uint32_t word : state) text += fmt::format("{:08x}", word);
  return text;
}

}  // namespace lab
