// What the model is told of the moves on its shortlist. A player calculates only the moves that occur to
// them.

#include "policy/features/v2/features.hpp"

#include <cmath>

#include "policy/features/v1/families.hpp"
#include "policy/features/v1/features.hpp"

namespace plypipe::policy::v2 {
namespace {

using v1::Family, v1::Gain, v1::Loss, v1::PerMilleLoss, v1::RoughLoss, v1::Steps;

constexpr std::size_t kMostLooks = 5;
constexpr float kWorthALook = 2.5F;  // A logit below that of the likeliest move.

using TenthsOfLogit = Steps<2, 5, 8, 12, 16, 20, 25, 30, 40>;

constexpr Family<8> kPlace{0};
constexpr Family<2, TenthsOfLogit::kCount> kLeadOrLag{kPlace.end()};
constexpr Family<Loss::kCount> kLoss{kLeadOrLag.end()};
constexpr Family<PerMilleLoss::kCount> kLossOfChances{kLoss.end()};
constexpr Family<kMostLooks> kRank{kLossOfChances.end()};
constexpr Family<Gain::kCount> kSurprise{kRank.end()};
constexpr Family<6, 2, 2, RoughLoss::kCount> kReplyCaptureCheckAndCost{kSurprise.end()};
constexpr Family<2, RoughLoss::kCount> kMatedAndFirstLoss{kReplyCaptureCheckAndCost.end()};

void describe_look(const Position& position, const MoveProbe& probed, const SecondLook& look,
                   std::span<const SecondLook> all, nn::EmbeddingBags& bags) {
  const MoverValue best = std::ranges::max(all, {}, &SecondLook::score).score;
  bags.add(kLoss(Loss::of(best - look.score)));
  bags.add(kLossOfChances(
      PerMilleLoss::of(static_cast<int>(1000 * (expected_score(best) - expected_score(look.score))))));
  bags.add(
      kRank(std::ranges::count_if(all, [&](const SecondLook& other) { return other.score > look.score; })));
  bags.add(kSurprise(Gain::of(look.score - probed.quiescent)));
  bags.add(kMatedAndFirstLoss(search::is_loss(look.score), RoughLoss::of(all.front().score - look.score)));
  if (!look.reply) return;
  const Position next = after(position, probed.move);
  bags.add(kReplyCaptureCheckAndCost(next.type_on(look.reply.from()), next.is_capture(look.reply),
                                     after(next, look.reply).in_check(),
                                     RoughLoss::of(probed.quiescent - look.score)));
}

void describe_shortlist(FeatureBatch& batch, std::size_t position, std::span<const std::size_t> listed,
                        std::span<const float> logits, nn::EmbeddingBags& bags) {
  const auto lag = [&](std::size_t place) { return logits[listed[0]] - logits[listed[place]]; };
  std::size_t looks = 1;
  while (looks < std::min(listed.size(), kMostLooks) && lag(looks) < kWorthALook) ++looks;
  if (looks == 1) looks = 0;  // Nothing competes.
  std::array<SecondLook, kMostLooks> seen;
  for (std::size_t place = 0; place < looks; ++place)
    seen[place] = batch.second_look(position, listed[place]);

  for (std::size_t place = 0; place < listed.size(); ++place) {
    // Hopeless moves are not listed, so any lead over such a move must look the same.
    const float gap =
        place > 0 ? lag(place) : std::min(listed.size() > 1 ? lag(1) : kWorthALook, kWorthALook);
    bags.add(kPlace(std::min<std::size_t>(place, 7)));
    bags.add(kLeadOrLag(place > 0, TenthsOfLogit::of(static_cast<int>(10 * std::fmin(gap, 10.0F)))));
    if (place < looks)
      describe_look(batch.positions[position], batch.probes[listed[place]], seen[place],
                    std::span(seen).first(looks), bags);
    bags.close();
  }
}

}  // namespace

FeatureSet features() {
  FeatureSet set = v1::features();
  set.version = 2;
  set.shortlist_rows = kMatedAndFirstLoss.end();
  set.describe_shortlist = describe_shortlist;
  return set;
}

}  // namespace plypipe::policy::v2
