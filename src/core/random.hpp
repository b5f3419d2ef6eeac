#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <string_view>

#include "pwinfer/types.hpp"

namespace pwinfer {

/// Names a family of random streams by a seed, a purpose and whatever else they depend on.
class Key {
 public:
  Key(std::uint64_t seed, std::string_view purpose);

  [[nodiscard]] Key with(std::string_view text) const;
  [[nodiscard]] Key with(double number) const;
  [[nodiscard]] Key with(Index number) const;
  [[nodiscard]] Key with(const Matrix& numbers) const;

  [[nodiscard]] std::uint64_t bits() const { return bits_; }

 private:
  void absorb(std::uint64_t word);

  std::uint64_t bits_ = 0;
};

/// The random bits of one work item: Philox (Salmon et al. 2011) with the item in its counter.
class Stream {
 public:
  using result_type = std::uint32_t;

  Stream(Key key, Index item) : key_(key.bits()), item_(item) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }

  result_type operator()() {
    if (next_ == buffer_size) refill();
    return buffer_[next_++];
  }

  /// Calls `use(i, bits)` for each i below `count`, in a loop with no test for a refill.
  template <class Use>
  void draw(Index count, Use use) {
    for (Index i = 0; i < count;) {
      if (next_ == buffer_size) refill();
      const Index run = std::min(count - i, buffer_size - next_);
      const result_type* bits = buffer_.data() + next_;
      for (Index j = 0; j < run; ++j) use(i + j, bits[j]);
      next_ += run;
      i += run;
    }
  }

  /// Uniform on (0, 1), with 52 random bits.
  double uniform();
  double normal();

  static constexpr Index buffer_size = 128;

 private:
  void refill();

  std::array<result_type, buffer_size> buffer_;
  std::uint64_t key_;
  std::uint64_t item_;
  std::uint64_t position_ = 0;
  Index next_ = buffer_size;
};

Matrix normal_matrix(Index rows, Index columns, Stream& stream);

/// A uniform draw from the probability simplex.
Vector flat_dirichlet(Index size, Stream& stream);

/// A draw from the Gaussian with covariance diag(r) - rr', given the square roots of r.
void multinomial_gaussian(const Vector& root_r, Stream& stream, Eigen::Ref<Vector> out);

}  // namespace pwinfer
