#include "core/random.hpp"

#include <bit>
#include <boost/random/normal_distribution.hpp>
#include <cmath>

#include "core/memory.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/random.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {

// Philox4x32-10, bit for bit as in Random123. The compiler vectorises the loop for each target.
void fill(std::uint64_t key, std::uint64_t item, std::uint64_t position,
          std::uint32_t* HWY_RESTRICT out) {
  constexpr std::uint32_t count = Stream::buffer_size / 4;
  const auto low = [](std::uint64_t word) { return static_cast<std::uint32_t>(word); };
  const auto high = [](std::uint64_t word) { return static_cast<std::uint32_t>(word >> 32U); };
  for (std::uint32_t i = 0; i < count; ++i) {
    std::array<std::uint32_t, 4> words{low(position), i, low(item), high(item)};
    for (std::uint32_t round = 0; round < 10; ++round) {
      const std::uint64_t first = std::uint64_t{0xD2511F53} * words[0];
      const std::uint64_t second = std::uint64_t{0xCD9E8D57} * words[2];
      words = {high(second) ^ words[1] ^ (low(key) + round * 0x9E3779B9U), low(second),
               high(first) ^ words[3] ^ (high(key) + round * 0xBB67AE85U), low(first)};
    }
    for (std::uint32_t word = 0; word < 4; ++word) out[word * count + i] = words[word];
  }
}

}  // namespace pwinfer::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pwinfer {

HWY_EXPORT(fill);

Key::Key(std::uint64_t seed, std::string_view purpose) {
  absorb(seed);
  *this = with(purpose);
}

// Philox2x64-10, with the word as its counter and the bits so far as its key.
void Key::absorb(std::uint64_t word) {
  std::uint64_t other = 0;
  for (std::uint64_t round = 0; round < 10; ++round) {
    std::uint64_t high = 0;
    const std::uint64_t low = hwy::Mul128(0xD2B74407B1CE6E93, word, &high);
    word = high ^ other ^ (bits_ + round * 0x9E3779B97F4A7C15);
    other = low;
  }
  bits_ = word;
}

Key Key::with(std::string_view text) const {
  Key key = with(std::ssize(text));
  for (const char c : text) key.absorb(static_cast<unsigned char>(c));
  return key;
}

Key Key::with(double number) const { return with(std::bit_cast<Index>(number + 0.0)); }

Key Key::with(Index number) const {
  Key key = *this;
  key.absorb(number);
  return key;
}

Key Key::with(const Matrix& numbers) const {
  Key key = with(numbers.rows()).with(numbers.cols());
  for (const double number : numbers.reshaped()) key = key.with(number);
  return key;
}

void Stream::refill() {
  HWY_DYNAMIC_DISPATCH(fill)(key_, item_, position_++, buffer_.data());
  next_ = 0;
}

double Stream::uniform() {
  const std::uint64_t high = (*this)();
  const std::uint64_t bits = high << 20U | (*this)() >> 12U;
  return (static_cast<double>(bits) + 0.5) * 0x1p-52;
}

double Stream::normal() { return boost::random::normal_distribution<double>()(*this); }

Matrix normal_matrix(Index rows, Index columns, Stream& stream) {
  Matrix result = large_matrix(rows, columns);
  for (double& entry : result.reshaped()) entry = stream.normal();
  return result;
}

Vector flat_dirichlet(Index size, Stream& stream) {
  Vector weights(size);
  for (double& weight : weights) weight = -std::log(stream.uniform());
  return weights / weights.sum();
}

void multinomial_gaussian(const Vector& root_r, Stream& stream, Eigen::Ref<Vector> out) {
  double sum = 0;
  for (Index i = 0; i < root_r.size(); ++i) {
    out[i] = root_r[i] > 0 ? root_r[i] * stream.normal() : 0;
    sum += out[i];
  }
  out -= sum * root_r.cwiseAbs2();
}

}  // namespace pwinfer
#endif
