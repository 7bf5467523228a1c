#pragma once

#include <array>
#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/reader.hpp"
#include "train/spool.hpp"

namespace plypipe::train {

std::uint64_t name_key(std::string_view name);  // The same in any letter case.

class NameCounts {
 public:
  void add(const std::string& name) {
    if (!name.empty()) ++counts_[name];
  }
  std::vector<std::string> commonest(std::size_t fewest_games, std::size_t most) const;

 private:
  std::unordered_map<std::string, std::size_t> counts_;
};

using LearnedSides = std::array<bool, 2>;  // By colour.
// Gets a game and its number in the input. Gives its record, or nothing to leave it out.
using EncodeGame = std::function<std::string(const Game&, std::uint64_t, LearnedSides)>;

// Where one player's games go. The latest of each speed are the data's judged side, and others are held out
// to choose the weights by; or, unless it `judges`, the latest are its test side.
struct HoldOut {
  double share;
  TrainingData& data;
  bool judges = true;
};

// Reads one player's games, and holds out the latest. `names` are the ways in which the games spell the
// player. Returns the first of them as the games have it. Throws Error if none does.
std::string read_player_games(const InputOptions& input, const std::vector<std::string>& names,
                              const EncodeGame& encode, const HoldOut& hold_out, const Log& log);

}  // namespace plypipe::train
