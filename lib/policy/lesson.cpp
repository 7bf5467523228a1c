#include "policy/lesson.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "chess/fen.hpp"
#include "io/encoding.hpp"

namespace plypipe::policy {
namespace {

// A record is two of these, the start's FEN unless it is the standard one, a line feed, and the moves.
struct PackedSide {
  std::uint64_t name;
  std::int16_t rating, year;  // 0 if unknown.
  std::uint16_t speed, learned;
};
static_assert(std::has_unique_object_representations_v<PackedSide>, "padding would change the data's hash");

std::int16_t packed(std::optional<int> value, Range range) {
  return static_cast<std::int16_t>(value ? std::clamp(*value, range.least, range.most) : 0);
}

std::optional<int> unpacked(std::int16_t value) {
  return value != 0 ? std::optional<int>(value) : std::nullopt;
}

}  // namespace

std::uint64_t name_key(std::string_view name) { return hash_bytes(fold_case(name)); }

Lesson Lesson::of(const Game& game) {
  const auto side = [&game](Color color) {
    return Side{.conditions = conditions_of(game, color), .name = name_key(game.player(color))};
  };
  return {game.start, game.moves, {side(White), side(Black)}};
}

std::string Lesson::encode() const {
  std::string record;
  for (const auto& [learned, conditions, name] : sides)
    record += bytes_of(PackedSide{name, packed(conditions.rating, kRatings), packed(conditions.year, kYears),
                                  static_cast<std::uint16_t>(conditions.speed), learned});
  if (!start.is_standard_start()) record += to_fen(start);
  record += '\n';
  return record.append(bytes_of_all(std::span(moves)));
}

Lesson Lesson::decode(std::string_view record) {
  Lesson lesson;
  for (Side& side : lesson.sides) {
    const auto stored = load<PackedSide>(record.data());
    record.remove_prefix(sizeof stored);
    side = {stored.learned != 0,
            {unpacked(stored.rating), unpacked(stored.year), static_cast<Speed>(stored.speed)},
            stored.name};
  }
  const std::size_t fen_size = record.find('\n');
  if (fen_size > 0) lesson.start = parse_fen(record.substr(0, fen_size));
  for (std::size_t at = fen_size + 1; at < record.size(); at += sizeof(Move))
    lesson.moves.push_back(load<Move>(&record[at]));
  return lesson;
}

}  // namespace plypipe::policy
