#include "resampling/draws.hpp"

#include "core/sampler.hpp"

namespace pwinfer {

Draw seeded(Key key, std::function<void(Streams&, Weights, Weights)> draw) {
  return [key, spare_key = key.with("spare"), draw = std::move(draw)](Index index, Weights r,
                                                                      Weights s) {
    Streams random{{key, index}, {spare_key, index}};
    draw(random, r, s);
  };
}

DrawSource source_of(Sizes sizes, Draw draw) {
  return [sizes, draw = std::move(draw)](Index first, Index count) {
    return Resamples{count, sizes, [=](Index b, Weights r, Weights s) { draw(first + b, r, s); }};
  };
}

DrawSource samples_from(const Vector& r, const Vector& s, Sizes sizes, std::uint64_t seed) {
  const auto samplers = std::make_shared<const std::array<Sampler, 2>>(
      std::array{Sampler::with_replacement(r, sizes.n), Sampler::with_replacement(s, sizes.m)});
  return source_of(sizes,
                   seeded(Key(seed, "samples"), [samplers](Streams& random, Weights x, Weights y) {
                     (*samplers)[0].draw(random.main, random.spare, x);
                     (*samplers)[1].draw(random.main, random.spare, y);
                   }));
}

}  // namespace pwinfer
