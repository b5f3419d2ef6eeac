#include "core/random.hpp"

#include <Random123/philox.h>

#include <bit>
#include <boost/random/normal_distribution.hpp>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/random.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pwinfer::HWY_NAMESPACE {

// The compiler vectorises this loop for each instruction set. All of them give the same bits.
HWY_FLATTEN void fill(std::uint64_t key, std::uint64_t item, std::uint64_t position,
                      std::uint32_t* HWY_RESTRICT out) {
  constexpr std::uint32_t count = Stream::buffer_size / 4;
  const auto low = [](std::uint64_t word) { return static_cast<std::uint32_t>(word); };
  for (std::uint32_t i = 0; i < count; ++i) {
    const philox4x32_ctr_t counter{{low(position), i, low(item), low(item >> 32U)}};
    const philox4x32_ctr_t bits = philox4x32_R(10, counter, {{low(key), low(key >> 32U)}});
    for (std::uint32_t word = 0; word < 4; ++word) out[word * count + i] = bits.v[word];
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

void Key::absorb(std::uint64_t word) { bits_ = philox2x64_R(10, {{word, 0}}, {{bits_}}).v[0]; }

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
  Matrix result(rows, columns);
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
