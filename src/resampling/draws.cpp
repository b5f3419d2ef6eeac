#include "resampling/draws.hpp"

#include "core/sampler.hpp"

namespace pwinfer {

DrawSource indexed(Sizes sizes, std::function<void(Index, Weights, Weights)> draw) {
  return [sizes, draw = std::move(draw)](Index first, Index count) {
    return Resamples{count, sizes, [=](Index b, Weights r, Weights s) { draw(first + b, r, s); }};
  };
}

DrawSource seeded(Sizes sizes, Key key, std::function<void(Streams&, Weights, Weights)> draw) {
  return indexed(sizes, [key, spare_key = key.with("spare"), draw = std::move(draw)](
                            Index index, Weights r, Weights s) {
    Streams random{{key, index}, {spare_key, index}};
    draw(random, r, s);
  });
}

DrawSource samples_from(const Vector& r, const Vector& s, Sizes sizes, std::uint64_t seed) {
  const auto samplers = std::make_shared<const std::array<Sampler, 2>>(
      std::array{Sampler::with_replacement(r, sizes.n), Sampler::with_replacement(s, sizes.m)});
  return seeded(sizes, Key(seed, "samples"), [samplers](Streams& random, Weights x, Weights y) {
    (*samplers)[0].draw(random.main, random.spare, x);
    (*samplers)[1].draw(random.main, random.spare, y);
  });
}

}  // namespace pwinfer
