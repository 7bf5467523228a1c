#include "formats/json/plain_record.hpp"

#include <algorithm>
#include <cstring>

#include "base/text.hpp"
#include "formats/json/record.hpp"
#include "formats/pgn/parser.hpp"
#include "games/values.hpp"

namespace plypipe::inline formats {
namespace {

class PlainRecord {
 public:
  PlainRecord(const char* start, GameSink& sink)
      : at_(start), sink_(sink), builder_(sink.builder()), game_(builder_.game()) {}

  // Returns where it ends, or null.
  const char* read() {
    builder_.reset();
    if (builder_.language() != Language::English || !take("{") || !read_fields() || !take("\"moves\":\""))
      return nullptr;
    const char* moves = at_;
    at_ += std::strcspn(at_, "\"\\\n");
    const char* moves_end = at_;
    if (!take("\"")) return nullptr;
    const std::string_view clocks = take_list(",\"clocks\":["), evals = take_list(",\"evals\":[");
    if (take(",\"tags\":{") && !read_tags()) return nullptr;
    const std::string_view notes = take(",\"ply_notes\":") ? take_nested() : std::string_view();
    if (!take("}") || builder_.flaw()) return nullptr;
    if (!sink_.admit()) return builder_.flaw() ? nullptr : at_;
    const bool read = play(moves, moves_end) && read_list(clocks, game_.clocks, read_clock) &&
                      read_list(evals, game_.evals, read_eval);
    if (!notes.empty()) read_json_notes(notes, builder_);
    return read ? at_ : nullptr;
  }

 private:
  template <std::size_t N>
  bool take(const char (&text)[N]) {
    if (std::memcmp(at_, text, N - 1) != 0) return false;
    at_ += N - 1;
    return true;
  }

  // The opening quote is taken already. Null for one with escapes.
  std::string_view take_string() {
    const char* start = std::exchange(at_, find_quote_escape_or_control(at_));
    return take("\"") ? std::string_view(start, at_ - 1) : std::string_view();
  }

  template <std::size_t N>
  bool read_text(const char (&opening)[N], TagKey key, std::string_view tag) {
    if (!take(opening)) return true;
    const std::string_view value = take_string();
    key == tag_key("TimeControl") ? builder_.set_time_control(value, true)
                                  : builder_.set_tag(key, tag, value);
    return value.data() != nullptr && take(",");
  }

  template <std::size_t N>
  bool read_rating(const char (&opening)[N], std::optional<int>& rating) {
    if (!take(opening)) return true;
    rating = static_cast<int>(take_digits(at_, 4));
    return rating != 0 && take(",");
  }

  bool read_result() {
    game_.result = take("\"result\":\"1-0\",")       ? Result::WhiteWins
                   : take("\"result\":\"0-1\",")     ? Result::BlackWins
                   : take("\"result\":\"1/2-1/2\",") ? Result::Draw
                                                     : Result::Unknown;
    return game_.result != Result::Unknown || take("\"result\":\"*\",");
  }

  bool read_fields() {
    const bool read = read_text("\"id\":\"", tag_key("GameId"), "GameId") &&
                      read_text("\"white\":\"", tag_key("White"), "White") &&
                      read_text("\"black\":\"", tag_key("Black"), "Black") &&
                      read_rating("\"white_elo\":", game_.white_elo) &&
                      read_rating("\"black_elo\":", game_.black_elo) && read_result() &&
                      read_text("\"date\":\"", tag_key("Date"), "Date") &&
                      read_text("\"time_control\":\"", tag_key("TimeControl"), "TimeControl") &&
                      read_text("\"termination\":\"", tag_key("Termination"), "Termination") &&
                      read_text("\"eco\":\"", tag_key("ECO"), "ECO");
    if (take("\"chess960\":true,")) builder_.set_tag("Variant", "Chess960");
    return read && read_text("\"fen\":\"", tag_key("FEN"), "FEN");
  }

  bool read_tags() {
    do {
      if (!take("\"")) return false;
      const std::string_view name = take_string();
      if (name.data() == nullptr || !take(":\"")) return false;
      const std::string_view value = take_string();
      if (value.data() == nullptr) return false;
      builder_.set_tag(tag_key_of_padded(name), name, value);
    } while (take(","));
    return take("}");
  }

  // Its entries, and the closing bracket.
  template <std::size_t N>
  std::string_view take_list(const char (&opening)[N]) {
    if (!take(opening)) return {};
    const char* start = at_;
    at_ += std::strcspn(at_, "]\n");
    take("]");
    return {start, at_};
  }

  // A list, with all that is in it. Stops at the end of the line.
  [[gnu::noinline]] std::string_view take_nested() {
    const char* start = at_;
    for (int depth = 0, in_string = 0; *at_ != '\0' && !is_line_end(*at_);) {
      const char c = *at_++;
      if (c == '\\' && (*at_ == '"' || *at_ == '\\')) ++at_;
      in_string ^= int{c == '"'};
      depth += in_string != 0 ? 0 : int{c == '['} - int{c == ']'};
      if (depth == 0) break;
    }
    return {start, at_};
  }

  bool play(const char* at, const char* end) {
    const auto step_at = [&](std::size_t i, Color mover) {
      const auto offsets = load<std::uint32_t>(at + 5 * i) - load<std::uint32_t>("a1a1");
      if ((offsets & 0xF8F8F8F8) != 0 || (at[5 * i + 4] & ~2) != ' ')
        return Step{};  // A space, or the closing quote.
      const std::uint32_t squares = offsets | offsets >> 5;
      return Step::between(builder_.position(), mover, static_cast<Square>(squares & 63),
                           static_cast<Square>(squares >> 16 & 63));
    };
    while (at < end) {
      at += 5 *
            builder_.play_steps(std::min<std::size_t>((end + 1 - at) / 5, GameBuilder::kLongestRun), step_at);
      if (at >= end) break;
      const std::string_view word(at, std::find(at, end, ' '));
      const MoveCache::Entry* known =
          word.size() == 4 ? builder_.move_cache().find(load<std::uint32_t>(at)) : nullptr;
      if (known == nullptr || !builder_.try_move(builder_.move_cache().text_of(known)))
        builder_.add_move(word);
      if (builder_.flaw()) return false;
      at = word.end() + 1;
    }
    return true;
  }

  static std::int64_t take_digits(const char*& at, int most) {
    std::int64_t value = 0;
    for (; most > 0 && is_digit(*at); --most) value = value * 10 + (*at++ - '0');
    return value;
  }

  static ClockTime read_clock(const char*& at) {
    std::int64_t milliseconds = 1000 * take_digits(at, 9);
    if (*at != '.') return ClockTime(milliseconds);
    ++at;
    for (int weight = 100; weight > 0 && is_digit(*at); weight /= 10)
      milliseconds += std::int64_t{weight} * (*at++ - '0');
    return ClockTime(milliseconds);
  }

  static Eval read_eval(const char*& at) {
    const bool mate = at[0] == '"' && at[1] == '#';
    at += mate ? 2 : 0;
    const bool negative = *at == '-';
    at += negative ? 1 : 0;
    const auto size = static_cast<std::int32_t>(take_digits(at, 9));
    at += mate && *at == '"' ? 1 : 0;
    return {mate ? Eval::Unit::MovesToMate : Eval::Unit::Centipawns, negative ? -size : size};
  }

  // A list that no one asked for need only have the right length.
  template <class T, class Read>
  bool read_list(std::string_view list, std::vector<std::optional<T>>& out, const Read& read) {
    if (list.empty()) return true;
    if (!builder_.detail().annotations)
      return count_places(list, [](const char* at) { return *at == ','; }) + 1 == game_.moves.size();
    out.resize(game_.moves.size());
    const char* at = list.data();
    for (std::optional<T>& entry : out) {
      const char* start = at;
      if (std::memcmp(at, "null", 4) == 0) {
        at += 4;
      } else {
        entry = read(at);
      }
      if (at == start || *at != (&entry == &out.back() ? ']' : ',')) return false;
      ++at;
    }
    return !out.empty();
  }

  const char* at_;
  GameSink& sink_;
  GameBuilder& builder_;
  Game& game_;
};

}  // namespace

[[gnu::flatten]] std::size_t read_plain_record(const char* start, GameSink& sink) {
  const char* end = PlainRecord(start, sink).read();
  if (end == nullptr) return 0;
  sink.columns_seen().results = true;
  sink.columns_seen().ratings = sink.columns_seen().ratings || sink.builder().game().white_elo;
  return end - start;
}

}  // namespace plypipe::inline formats
