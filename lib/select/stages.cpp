#include "select/stages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/bytes.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "io/sorter.hpp"
#include "select/identity.hpp"

namespace plypipe::select {
namespace {

class Ordering : public Stage {
 public:
  Ordering(std::function<std::string(const Outgoing&)> key_of, std::size_t memory_bytes, std::uint64_t most)
      : key_of_(std::move(key_of)), sorter_(memory_bytes, most) {}

  bool add(const Outgoing& game, const Next&) override {
    sorter_.add(key_of_(game), bytes_.assign(bytes_of(game.labels)).append(game.record));
    return true;
  }

  void finish(const Next& next, const Log&) override {
    sorter_.drain([&next](std::string_view key, std::string_view bytes) {
      return next({bytes.substr(sizeof(Outgoing::Labels)), key, load<Outgoing::Labels>(bytes.data())});
    });
  }

 private:
  std::function<std::string(const Outgoing&)> key_of_;
  Sorter sorter_;
  std::string bytes_;
};

// A game counts toward one quota only if the other lets it pass too.
class Rationing : public Stage {
 public:
  explicit Rationing(const Quotas& quotas) : quotas_(quotas) {}

  bool add(const Outgoing& game, const Next& next) override {
    const auto has_enough = [this](std::uint64_t player) {
      return player != 0 && by_player_[player] == quotas_.per_player;
    };
    if (std::ranges::any_of(game.labels.players, has_enough)) return true;
    if (quotas_.per_band && by_band_[game.labels.band]++ >= *quotas_.per_band) return true;
    const auto [white, black] = game.labels.players;
    if (white != 0) ++by_player_[white];
    if (black != 0 && black != white) ++by_player_[black];
    return next(game);
  }

  void finish(const Next&, const Log& log) override {
    std::vector<std::string> thin;
    for (const auto& [band, games] : by_band_)
      if (games < quotas_.per_band) thin.push_back(fmt::format("{} at {}", games, band * quotas_.band_width));
    if (!thin.empty())
      log.note(
          fmt::format("bands with fewer than {} games: {}", quotas_.per_band.value_or(0), join(thin, ", ")));
  }

 private:
  Quotas quotas_;
  std::map<std::int64_t, std::uint64_t> by_band_;
  std::unordered_map<std::uint64_t, std::uint64_t> by_player_;
};

class Limiting : public Stage {
 public:
  explicit Limiting(std::uint64_t most) : left_(most) {}

  bool add(const Outgoing& game, const Next& next) override { return next(game) && --left_ > 0; }

 private:
  std::uint64_t left_;
};

class Keeping : public Stage {
 public:
  explicit Keeping(std::function<bool(const Outgoing&)> test) : test_(std::move(test)) {}

  bool add(const Outgoing& game, const Next& next) override { return !test_(game) || next(game); }

 private:
  std::function<bool(const Outgoing&)> test_;
};

}  // namespace

std::optional<Outgoing::Labels> Quotas::labels_of(const Game& game) const {
  Outgoing::Labels labels{.identity = identity_of(game)};
  if (per_band) {
    if (!game.white_elo || !game.black_elo) return std::nullopt;
    labels.band = (*game.white_elo + *game.black_elo) / 2 / band_width;
  }
  if (per_player) labels.players = {player_key(game, White).value_or(0), player_key(game, Black).value_or(0)};
  return labels;
}

std::unique_ptr<Stage> ordering(std::function<std::string(const Outgoing&)> key_of, std::size_t memory_bytes,
                                std::uint64_t most) {
  return std::make_unique<Ordering>(std::move(key_of), memory_bytes, most);
}

std::unique_ptr<Stage> rationing(const Quotas& quotas) { return std::make_unique<Rationing>(quotas); }
std::unique_ptr<Stage> limiting(std::uint64_t most) { return std::make_unique<Limiting>(most); }

std::unique_ptr<Stage> keeping(std::function<bool(const Outgoing&)> test) {
  return std::make_unique<Keeping>(std::move(test));
}

Outlet::Outlet(std::vector<std::unique_ptr<Stage>> stages, GameFormat format, const std::string& path)
    : stages_(std::move(stages)), out_(path) {
  for (std::size_t i = 0; i < stages_.size(); ++i)
    into_.emplace_back([this, i](const Outgoing& game) { return stages_[i]->add(game, into_[i + 1]); });
  into_.emplace_back([this](const Outgoing& game) {
    out_.write(game.record);
    ++written_;
    return true;
  });
  out_.write(format_header(format));
}

void Outlet::finish(unsigned threads, const Log& log) {
  with_helpers(stages_.empty() ? 1 : threads, [&] {
    for (std::size_t i = 0; i < stages_.size(); ++i) stages_[i]->finish(into_[i + 1], log);
  });
  out_.finish();
}

}  // namespace plypipe::select
