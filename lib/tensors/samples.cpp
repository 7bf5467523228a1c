#include "tensors/samples.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <numeric>

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "chess/movegen.hpp"
#include "chess/notation.hpp"
#include "io/input.hpp"

namespace plypipe::tensors {
namespace {

constexpr std::uint32_t kSampleStreamVersion = 1;

constexpr std::array<std::string_view, kSampleFieldNames.size()> kSampleFieldTypes{
    "|u1", "|b1", "<i2", "<i2", "<i2", "|u1", "<f4", "<f4", "<f4", "<f4", "<i8", "<i4", "|u1"};

std::string_view field_name(SampleField field) { return kSampleFieldNames[static_cast<std::size_t>(field)]; }

std::string shape_text(const std::vector<std::size_t>& shape) {
  std::string text;
  for (const std::size_t size : shape) text += (text.empty() ? "" : ", ") + std::to_string(size);
  return text;
}

// Numbers the moves of a position as one side sees them.
auto move_numbering(const Position& position, Color viewer) {
  constexpr int kBothRanks = 56 | 56 << 6;
  return [&ids = move_ids(), flip = viewer == White ? 0 : kBothRanks,
          chess960 = position.chess960()](Move move) {
    return ids.of(std::bit_cast<Move>(static_cast<std::uint16_t>(move.bits() ^ flip)), chess960);
  };
}

float white_result(Result result) {
  return result == Result::Unknown
             ? NAN
             : static_cast<float>(int{result == Result::WhiteWins} - int{result == Result::BlackWins});
}

float white_eval(const Game& game, const Turn& turn, double scale) {
  if (turn.index == 0 || game.evals.empty() || !game.evals[turn.index - 1]) return NAN;
  return WhiteScore::of(*game.evals[turn.index - 1], turn.position.mover()).scaled(scale).for_white;
}

}  // namespace

std::vector<Turn> sampled_turns(const Game& game, const Sampling& sampling, const DropRules& rules) {
  std::vector<Turn> turns;
  turns.reserve(game.moves.size());
  PositionFilter filter(rules, game.start);
  Position position = game.start;
  for (std::size_t index = 0; index < game.moves.size(); ++index) {
    if (sampling.moves.keeps(static_cast<int>(index) + 1, clock_before(game, index)) &&
        !filter.drops(position, game.moves[index], index))
      turns.push_back({position, index});
    position.play(game.moves[index]);
    filter.reach(position);
  }
  if (sampling.per_game == 0 || turns.size() <= sampling.per_game) return turns;

  Random random(sampling.seed, hash_of_play(game));
  std::vector<Turn> chosen;
  for (std::size_t left = turns.size(); const Turn& turn : turns)
    if (random.below(left--) < sampling.per_game - chosen.size()) chosen.push_back(turn);
  return chosen;
}

SampleEncoder::SampleEncoder(const std::vector<SampleField>& fields, const DenseLayout& layout,
                             double eval_scale, Ones ones)
    : layout_(layout), eval_scale_(eval_scale), ones_(ones) {
  for (const SampleField field : fields) {
    if (std::ranges::count(columns_, field, &Column::field) > 0) continue;
    Column column{field, kSampleFieldTypes[static_cast<std::size_t>(field)], {}, row_size_};
    if (field == SampleField::Board) column.shape = {8, 8, layout.planes()};
    if (field == SampleField::Legal) column.shape = {MoveIds::kEnd};
    const std::size_t size =
        std::accumulate(column.shape.begin(), column.shape.end(),
                        static_cast<std::size_t>(column.type.back() - '0'), std::multiplies());
    row_size_ += !column.shape.empty() && ones == Ones::Bits ? size / 8 : size;
    columns_.push_back(std::move(column));
  }
}

std::string SampleEncoder::npy_fields() const {
  std::vector<std::string> entries;
  entries.reserve(columns_.size());
  for (const Column& column : columns_)
    entries.push_back(fmt::format("('{}', '{}', ({}{}))", field_name(column.field), column.type,
                                  shape_text(column.shape), column.shape.size() == 1 ? "," : ""));
  return fmt::format("[{}]", join(entries, ", "));
}

std::string SampleEncoder::stream_header() const {
  std::vector<std::string> entries;
  entries.reserve(columns_.size());
  for (const Column& column : columns_)
    entries.push_back(fmt::format(R"({{"name":"{}","type":"{}","shape":[{}]}})", field_name(column.field),
                                  column.type, shape_text(column.shape)));
  const std::string fields = fmt::format("[{}]", join(entries, ","));
  std::string header(kSampleMagic);
  header += bytes_of(kSampleStreamVersion);
  header += bytes_of(static_cast<std::uint32_t>(fields.size()));
  return header + fields;
}

void SampleEncoder::append(std::string& out, const GameFacts& facts, const Turn& turn) const {
  const std::size_t row = out.size();
  out.append(row_size_, '\0');
  for (const Column& column : columns_) put(&out[row + column.offset], column.field, facts, turn);
}

void SampleEncoder::put(char* at, SampleField field, const GameFacts& facts, const Turn& turn) const {
  const auto& [position, index] = turn;
  const Game& game = facts.game;
  const Color mover = position.mover(), viewer = layout_.viewer(position);
  const auto store = [at](auto value) { std::memcpy(at, &value, sizeof value); };
  const auto store_rating = [&](Color side) {
    store(static_cast<std::int16_t>(game.elo(side).value_or(-1)));
  };
  const auto store_clock = [&](std::optional<double> seconds) {
    store(static_cast<float>(seconds.value_or(NAN)));
  };
  const auto set = [at, shift = ones_ == Ones::Bits ? 3 : 0](std::size_t one) {
    at[one >> shift] = static_cast<char>(at[one >> shift] | 1 << (one & ((1 << shift) - 1)));
  };
  switch (field) {
    case SampleField::Board: for_each_one(layout_, position, set); break;
    case SampleField::Legal:
      for (const auto id_of = move_numbering(position, viewer); const Move move : legal_moves(position))
        set(id_of(move));
      break;
    case SampleField::Move: store(move_numbering(position, viewer)(game.moves[index])); break;
    case SampleField::Elo: store_rating(mover); break;
    case SampleField::OpponentElo: store_rating(~mover); break;
    case SampleField::Speed: store(facts.speed); break;
    case SampleField::Clock: store_clock(clock_before(game, index)); break;
    case SampleField::OpponentClock: store_clock(opponent_clock_before(game, index)); break;
    case SampleField::Result: store(seen_by(viewer, white_result(game.result))); break;
    case SampleField::Eval: store(seen_by(viewer, white_eval(game, turn, eval_scale_))); break;
    case SampleField::Game: store(facts.hash); break;
    case SampleField::Ply: store(static_cast<std::int32_t>(index + 1)); break;
    case SampleField::Side: store(static_cast<std::uint8_t>(mover)); break;
  }
}

void ShuffleBuffer::add(std::string_view rows, std::string& out) {
  if (capacity_ == 0) {
    out += rows;
    return;
  }
  for (; !rows.empty(); rows.remove_prefix(row_size_)) {
    if (rows_.size() < capacity_ * row_size_) {
      rows_ += rows.substr(0, row_size_);
    } else {
      char* const place = &rows_[random_.below(capacity_) * row_size_];
      out.append(place, row_size_);
      rows.copy(place, row_size_);
    }
  }
}

bool ShuffleBuffer::take(std::string& out) {
  if (rows_.empty()) return false;
  const std::size_t last = rows_.size() - row_size_,
                    place = random_.below(rows_.size() / row_size_) * row_size_;
  out.append(rows_, place, row_size_);
  std::memmove(&rows_[place], &rows_[last], row_size_);
  rows_.resize(last);
  return true;
}

}  // namespace plypipe::tensors
