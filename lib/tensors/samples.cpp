#include "tensors/samples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "io/input.hpp"

namespace plypipe::tensors {
namespace {

constexpr std::uint32_t kSampleStreamVersion = 2;
constexpr std::size_t kLongestId = 128;
constexpr std::uint16_t kBeginId = 0, kEndId = 1;  // <bos> and <eos> in the UCI vocabulary.

// In numpy's notation, which ends in the size.
constexpr std::array<std::string_view, kSampleFieldNames.size() - 1> kSampleFieldTypes{
    "|u1", "|b1", "<i2", "<i2", "<i2", "|u1", "<f4", "<f4", "<f4",  "<f4",
    "<i8", "<i4", "|u1", "<f4", "<f4", "<i2", "<i2", "<f4", "|S96", "|S128"};

std::string shape_text(const std::vector<std::size_t>& shape) {
  std::string text;
  for (const std::size_t size : shape) text += (text.empty() ? "" : ", ") + std::to_string(size);
  return text;
}

float white_result(Result result) {
  return result == Result::Unknown
             ? NAN
             : static_cast<float>(int{result == Result::WhiteWins} - int{result == Result::BlackWins});
}

template <Plain T>
void store_at(char* at, T value, std::size_t index = 0) {
  std::memcpy(at + index * sizeof value, &value, sizeof value);
}

}  // namespace

std::vector<SampleField> SampleShape::distinct_fields() const {
  std::vector<SampleField> all;
  const auto add = [&all](SampleField field) {
    if (std::ranges::count(all, field) == 0) all.push_back(field);
  };
  for (const SampleField field : fields.empty() ? std::vector{SampleField::Default} : fields) {
    if (field != SampleField::Default) add(field);
    for (int i = 0; field == SampleField::Default && i < static_cast<int>(SampleField::Tokens); ++i)
      add(static_cast<SampleField>(i));
  }
  return all;
}

bool is_hindsight(SampleField field) {
  using enum SampleField;
  return std::ranges::count(std::array{Move, Spent, Shares, Result, Eval, Game, Id}, field) > 0;
}

SampleEncoder::SampleEncoder(const SampleShape& shape, Ones ones)
    : layout_(shape.layout), context_(shape.context), ones_(ones) {
  for (const SampleField field : shape.distinct_fields()) {
    Column column{field, {}, row_size_};
    if (field == SampleField::Board) column.shape = {8, 8, layout_.planes()};
    if (field == SampleField::Legal || field == SampleField::Shares) column.shape = {MoveIds::kEnd};
    if (field == SampleField::Tokens) column.shape = {context_};
    const std::size_t item = *parse_number<std::size_t>(name_in(kSampleFieldTypes, field).substr(2)),
                      size =
                          std::accumulate(column.shape.begin(), column.shape.end(), item, std::multiplies());
    row_size_ += ones == Ones::Bits && !column.shape.empty() && item == 1 ? size / 8 : size;
    columns_.push_back(std::move(column));
  }
}

bool SampleEncoder::has(SampleField field) const {
  return std::ranges::count(columns_, field, &Column::field) > 0;
}

std::string SampleEncoder::npy_fields() const {
  std::vector<std::string> entries;
  entries.reserve(columns_.size());
  for (const auto& [field, shape, offset] : columns_)
    entries.push_back(fmt::format("('{}', '{}', ({}{}))", name_in(kSampleFieldNames, field),
                                  name_in(kSampleFieldTypes, field), shape_text(shape),
                                  shape.size() == 1 ? "," : ""));
  return fmt::format("[{}]", join(entries, ", "));
}

std::string SampleEncoder::stream_header() const {
  std::vector<std::string> entries;
  entries.reserve(columns_.size());
  for (const auto& [field, shape, offset] : columns_)
    entries.push_back(fmt::format(R"({{"name":"{}","type":"{}","shape":[{}]}})",
                                  name_in(kSampleFieldNames, field), name_in(kSampleFieldTypes, field),
                                  shape_text(shape)));
  const std::string fields = fmt::format("[{}]", join(entries, ","));
  std::string header(kSampleMagic);
  header += bytes_of(kSampleStreamVersion);
  header += bytes_of(static_cast<std::uint32_t>(fields.size()));
  return header + fields;
}

std::string SampleEncoder::stream_trailer(std::uint64_t samples_of_all_portions) {
  return std::string(bytes_of(std::uint32_t{0})).append(bytes_of(samples_of_all_portions));
}

// A call for each field would cost more than most fields do.
[[gnu::flatten]] void SampleEncoder::append(std::string& out, const Sample& sample) const {
  const std::size_t row = out.size();
  out.append(row_size_, '\0');
  for (const Column& column : columns_) put(&out[row + column.offset], column.field, sample);
}

void SampleEncoder::put(char* at, SampleField field, const Sample& sample) const {
  const Position& position = sample.line.back();
  const Color viewer = layout_.viewer(position);
  const auto store_whole = [at](std::optional<int> number) {
    store_at(at, static_cast<std::int16_t>(std::min(number.value_or(-1), int{INT16_MAX})));
  };
  const auto store_seconds = [at](std::optional<double> seconds) {
    store_at(at, static_cast<float>(seconds.value_or(NAN)));
  };
  const auto store_ones = [&](const auto& for_each) {
    if (ones_ == Ones::Bytes) return for_each([at](std::size_t one) { at[one] = 1; });
    for_each([at](std::size_t one) { at[one / 8] = static_cast<char>(at[one / 8] | 1 << one % 8); });
  };
  switch (field) {
    case SampleField::Board:
      store_ones([&](const auto& set) { for_each_one(layout_, sample.line, set); });
      break;
    case SampleField::Legal:
      store_ones([&](const auto& set) {
        for (const MoveNumbering id_of(layout_, position); const Move move : sample.legal) set(id_of(move));
      });
      break;
    case SampleField::Move:
      store_whole(sample.move ? MoveNumbering(layout_, position)(sample.move) : -1);
      break;
    case SampleField::Elo: store_whole(sample.elo); break;
    case SampleField::OpponentElo: store_whole(sample.opponent_elo); break;
    case SampleField::Speed: store_at(at, sample.speed); break;
    case SampleField::Clock: store_seconds(sample.clock); break;
    case SampleField::OpponentClock: store_seconds(sample.opponent_clock); break;
    case SampleField::Result: store_at(at, seen_by(viewer, white_result(sample.result))); break;
    case SampleField::Eval:
      store_at(at, sample.eval.known() ? static_cast<float>(sample.eval.for_side(viewer)) : NAN);
      break;
    case SampleField::Game: store_at(at, sample.game); break;
    case SampleField::Ply: store_at(at, static_cast<std::int32_t>(sample.moves.size() + 1)); break;
    case SampleField::Side: store_at(at, static_cast<std::uint8_t>(position.mover())); break;
    case SampleField::Increment: store_seconds(sample.increment); break;
    case SampleField::Spent: store_seconds(sample.spent); break;
    case SampleField::HalfmoveClock: store_whole(position.halfmove_clock()); break;
    case SampleField::Tokens: put_tokens(at, sample); break;
    case SampleField::Shares:
      for (const MoveNumbering id_of(layout_, position); const auto& [move, share] : sample.shares)
        store_at(at, share, id_of(move));
      break;
    case SampleField::Fen: std::ranges::copy(to_fen(position), at); break;
    case SampleField::Id:
      if (sample.id.size() > kLongestId)
        throw Error("game " + excerpt(sample.id),
                    fmt::format("the field id holds {} bytes at most", kLongestId));
      std::ranges::copy(sample.id, at);
      break;
    case SampleField::Default: break;
  }
}

// <bos> and the moves, or as many of the last moves as fit, and then <eos> to the end.
void SampleEncoder::put_tokens(char* at, const Sample& sample) const {
  const MoveNumbering id_of(layout_, sample.line.back());
  std::size_t used = 0;
  if (sample.moves.size() < context_) store_at(at, kBeginId, used++);
  for (const Move move : sample.moves.last(std::min(sample.moves.size(), context_)))
    store_at(at, id_of(move), used++);
  while (used < context_) store_at(at, kEndId, used++);
}

}  // namespace plypipe::tensors
