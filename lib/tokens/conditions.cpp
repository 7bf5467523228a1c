#include "tokens/conditions.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace plypipe {
namespace {

constexpr int kRatingBands = 40;
constexpr int kFirstRating = 3;  // For each colour: unknown, then the bands.
constexpr int kFirstSpeed = kFirstRating + 2 * (1 + kRatingBands);
constexpr int kFirstResult = kFirstSpeed + static_cast<int>(kSpeedNames.size());
constexpr std::size_t kReserved = 144;  // With the UCI moves, a multiple of 64, which suits matrix products.

}  // namespace

const std::vector<std::string>& reserved_tokens() {
  static const std::vector<std::string> reserved = [] {
    std::vector<std::string> tokens{"<bos>", "<eos>", "<unk>"};
    for (const char* color : {"white", "black"}) {
      tokens.push_back(fmt::format("<{}:unknown>", color));
      for (int band = 0; band < kRatingBands; ++band)
        tokens.push_back(fmt::format("<{}:{}>", color, band * 100));
    }
    for (const std::string_view speed : kSpeedNames) tokens.push_back(fmt::format("<speed:{}>", speed));
    for (const Result result : {Result::Unknown, Result::WhiteWins, Result::BlackWins, Result::Draw})
      tokens.push_back(fmt::format("<result:{}>", result_text(result)));
    while (tokens.size() < kReserved) tokens.push_back(fmt::format("<spare:{}>", tokens.size()));
    return tokens;
  }();
  return reserved;
}

TokenId rating_token(Color color, std::optional<int> elo) {
  const int band = elo ? 1 + std::clamp(*elo / 100, 0, kRatingBands - 1) : 0;
  return static_cast<TokenId>(kFirstRating + color * (1 + kRatingBands) + band);
}

TokenId speed_token(Speed speed) { return static_cast<TokenId>(kFirstSpeed + static_cast<int>(speed)); }

TokenId result_token(Result result) { return static_cast<TokenId>(kFirstResult + static_cast<int>(result)); }

std::vector<TokenId> Conditions::tokens_of(const Game& game) const {
  std::vector<TokenId> tokens;
  if (ratings) tokens = {rating_token(White, game.white_elo), rating_token(Black, game.black_elo)};
  if (speed) tokens.push_back(speed_token(speed_of(game.time_control)));
  if (result) tokens.push_back(result_token(game.result));
  return tokens;
}

}  // namespace plypipe
