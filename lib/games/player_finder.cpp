#include "games/player_finder.hpp"

#include <algorithm>
#include <iterator>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/encoding.hpp"

namespace plypipe::inline games {
namespace {

// Sorted, with a space around each word, so that neither the order of the words nor their commas count.
std::vector<int> letter_pairs_of(std::string_view name) {
  std::vector<int> pairs;
  int last = ' ';
  for (const char c : std::string(name) + ' ') {
    const int next = is_letter(c) || is_digit(c) || (c & 0x80) != 0 ? static_cast<unsigned char>(c) : ' ';
    if (last != ' ' || next != ' ') pairs.push_back(last << 8 | next);
    last = next;
  }
  std::ranges::sort(pairs);
  return pairs;
}

}  // namespace

PlayerFinder::PlayerFinder(std::string_view name)
    : name_(trim(name)), folded_(fold_case(name_)), letter_pairs_(letter_pairs_of(folded_)) {}

std::optional<Color> PlayerFinder::side_in(const Game& game) {
  for (const Color side : {White, Black}) {
    const std::string folded = fold_case(game.player(side));
    if (folded == folded_) {
      found_ = true;
      return side;
    }
    if (!found_) consider(game.player(side), folded);
  }
  return std::nullopt;
}

// By Dice's coefficient, which finds a slip of the finger as well as a surname alone.
void PlayerFinder::consider(const std::string& name, std::string_view folded) {
  const std::vector<int> pairs = letter_pairs_of(folded);
  std::vector<int> shared;
  std::ranges::set_intersection(pairs, letter_pairs_, std::back_inserter(shared));
  if (shared.empty()) return;
  const double likeness = 2.0 * shared.size() / (pairs.size() + letter_pairs_.size());
  if (likeness < likeness_) return;
  const std::lock_guard lock(mutex_);
  if (likeness > likeness_ || (likeness == likeness_ && name < nearest_)) {
    likeness_ = likeness;
    nearest_ = name;
  }
}

void PlayerFinder::require_found() const {
  if (found_) return;
  throw Error("no game of " + excerpt(name_) +
              (nearest_.empty() ? "" : "; the nearest name is " + excerpt(nearest_)));
}

}  // namespace plypipe::inline games
