#include "outside/wire.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace plypipe::outside {
namespace {

using tensors::SampleField;
using tensors::SampleShape;

std::size_t size_in_range(simdjson::dom::element value, std::size_t least, std::size_t most) {
  std::uint64_t size = 0;
  if (value.get(size) != simdjson::SUCCESS || size < least || size > most)
    throw Error(
        fmt::format("{} is not a whole number from {} to {}", excerpt(simdjson::minify(value)), least, most));
  return size;
}

void read_wish(std::string_view key, simdjson::dom::element value, SampleShape& shape) {
  constexpr std::array<std::string_view, 2> kViews{"white", "mover"};
  if (key == "fields") {
    for (const std::string_view name : value.get_array())
      shape.fields.push_back(one_of<SampleField>(tensors::kSampleFieldNames, name));
  } else if (key == "planes") {
    for (const std::string_view name : value.get_array()) shape.layout.add_planes(name);
  } else if (key == "view") {
    shape.layout.mover_view = one_of(kViews, std::string_view(value)) == 1;
  } else if (key == "history") {
    shape.layout.history = size_in_range(value, 0, SampleShape::kMostHistory);
  } else if (key == "context") {
    shape.context = size_in_range(value, 1, SampleShape::kMostContext);
  } else {
    throw Error("no such key is known");
  }
}

// As in the samples of a recorded game, where a side has a clock only once it has moved.
void set_times(tensors::Sample& sample, const engine::Query& query) {
  const std::size_t played = query.game->moves.size();
  if (const Game* record = query.record) {
    sample.clock = clock_before(*record, played);
    sample.opponent_clock = opponent_clock_before(*record, played);
    if (const auto period = first_period(record->time_control)) sample.increment = period->increment;
  } else if (const auto& clocks = query.conditions.clocks) {
    if (played >= 2) sample.clock = clocks->own;
    if (played >= 1) sample.opponent_clock = clocks->opponent;
    sample.increment = clocks->increment;
  }
}

// The present position, after as many as `history` earlier ones.
void trace_back(const History& game, std::size_t history, std::vector<Position>& line) {
  line.clear();
  Position position = game.start;
  for (std::size_t left = history == 0 ? 0 : game.moves.size(); left > 0; --left) {
    if (left <= history) line.push_back(position);
    position.play(game.moves[game.moves.size() - left]);
  }
  line.push_back(game.now);
}

[[noreturn]] void throw_useless(std::string_view what, const Position& position) {
  throw Error(fmt::format("gave {} in {}", what, to_fen(position)));
}

// The logits come in the order of the moves' ids.
void read_logits(const tensors::DenseLayout& layout, const engine::Query& query, const char* floats,
                 std::vector<float>& logits) {
  constexpr float kLeast = -1e30F;  // As good as minus infinity, but safe to reckon with.
  const Position& position = query.game->now;
  const tensors::MoveNumbering id_of(layout, position);
  // Reading a set of bits in order is much quicker than sorting.
  std::array<Bitboard, MoveIds::kEnd / 64> ids{};
  std::array<std::uint16_t, MoveIds::kEnd> place_of;
  for (std::size_t i = 0; i < query.moves.size(); ++i) {
    const std::uint16_t id = id_of(query.moves[i]);
    ids[id / 64] |= Bitboard{1} << id % 64;
    place_of[id] = static_cast<std::uint16_t>(i);
  }
  logits.resize(query.moves.size());
  bool allows_any = false;
  for (std::size_t word = 0; word < ids.size(); ++word)
    for (const Square low : Squares(ids[word])) {
      const auto logit = load<float>(std::exchange(floats, floats + sizeof(float)));
      const std::size_t place = place_of[word * 64 + low];
      if (!(logit < INFINITY))
        throw_useless(fmt::format("{} as the logit of {}", std::isnan(logit) ? "NaN" : "infinity",
                                  to_uci(query.moves[place], position.chess960())),
                      position);
      allows_any |= logit > -INFINITY;
      logits[place] = std::clamp(logit, kLeast, -kLeast);
    }
  if (!allows_any) throw_useless("minus infinity as the logit of every legal move", position);
}

// A linear head overshoots, and a count of material does so by far. Unlike a clamp, this keeps their order.
float squeezed(float value) {
  constexpr double kKnee = 0.99;
  if (std::abs(value) <= kKnee) return value;
  const double excess = std::log1p(std::abs(value) - kKnee);
  return std::copysign(static_cast<float>(kKnee + (1 - kKnee) * excess / (1 + excess)), value);
}

}  // namespace

void GreetingHead::check() const {
  constexpr std::uint32_t kLongest = 65536;
  if (version != kWireVersion)
    throw Error(fmt::format("speaks version {} of the wire format, and this release speaks version {}",
                            version, kWireVersion));
  if (json_size > kLongest) throw Error(fmt::format("sent a greeting of more than {} bytes", kLongest));
}

SampleShape parse_greeting(std::string_view json) {
  simdjson::dom::parser parser;
  simdjson::dom::object wishes;
  if (parser.parse(simdjson::padded_string(json)).get(wishes) != simdjson::SUCCESS)
    throw Error("sent a greeting that is no JSON object: " + excerpt(json));
  SampleShape shape;
  for (const auto [key, value] : wishes) {
    const auto refusal = [name = key](std::string_view cause) {
      return Error(fmt::format("asked for {}: {}", excerpt(name), cause));
    };
    try {
      read_wish(key, value, shape);
    } catch (const Error& error) {
      throw refusal(error.what());
    } catch (const simdjson::simdjson_error&) {
      throw refusal("its value has the wrong type");
    }
  }
  shape.fields = shape.distinct_fields();
  std::erase_if(shape.fields, tensors::is_hindsight);
  shape.fields.push_back(SampleField::Legal);
  return shape;
}

std::string encode_queries(const tensors::SampleEncoder& encoder, std::span<const engine::Query> queries) {
  std::string block(bytes_of(static_cast<std::uint32_t>(queries.size())));
  block.reserve(block.size() + queries.size() * encoder.row_size());
  std::vector<Position> line;
  for (const engine::Query& query : queries) {
    trace_back(*query.game, encoder.layout().history, line);
    tensors::Sample sample{.line = line,
                           .moves = query.game->moves,
                           .legal = query.moves,
                           .elo = query.conditions.rating,
                           .opponent_elo = query.conditions.opponent_rating,
                           .speed = query.conditions.speed};
    set_times(sample, query);
    encoder.append(block, sample);
  }
  return block;
}

void AnswerHead::check(std::span<const engine::Query> queries) const {
  std::size_t moves = 0;
  for (const engine::Query& query : queries) moves += query.moves.size();
  if (logits == 0 && values == 0) throw Error("answered with neither logits nor values");
  if (logits != 0 && logits != moves)
    throw Error(fmt::format("answered with {} logits for {} legal moves", logits, moves));
  if (values != 0 && values != queries.size())
    throw Error(fmt::format("answered with {} values for {} positions", values, queries.size()));
}

void decode_answer(const tensors::DenseLayout& layout, std::span<const engine::Query> queries,
                   AnswerHead head, std::string_view floats, std::span<engine::Evaluation> evaluations) {
  const char* next = floats.data();
  for (std::size_t i = 0; i < queries.size() && head.logits != 0; ++i) {
    read_logits(layout, queries[i], next, evaluations[i].logits);
    next += queries[i].moves.size() * sizeof(float);
  }
  for (std::size_t i = 0; i < head.values; ++i) {
    const Position& position = queries[i].game->now;
    const auto value = load<float>(next + i * sizeof(float));
    if (!std::isfinite(value))
      throw_useless(std::isnan(value) ? "NaN as the value" : "an infinite value", position);
    evaluations[i].value = squeezed(layout.viewer(position) == position.mover() ? value : -value);
  }
}

}  // namespace plypipe::outside
