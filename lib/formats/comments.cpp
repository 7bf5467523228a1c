#include "formats/comments.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/text.hpp"
#include "formats/scan.hpp"
#include "games/moves.hpp"
#include "games/time_control.hpp"
#include "games/values.hpp"

namespace plypipe::inline formats {
namespace {

template <class T>
void set_last(std::vector<std::optional<T>>& by_ply, std::size_t plies, std::optional<T> value) {
  if (!value || plies == 0) return;
  if (by_ply.size() + 1 != plies) by_ply.resize(plies - 1);
  by_ply.push_back(value);
}

template <class T>
void fit_to_plies(std::vector<std::optional<T>>& by_ply, std::size_t plies) {
  if (!by_ply.empty()) by_ply.resize(plies);
  if (std::ranges::none_of(by_ply, [](const auto& entry) { return entry.has_value(); })) by_ply.clear();
}

std::optional<Eval> parse_eval_command(std::string_view text) {
  if (const auto plain = parse_pawns_eval(text)) return plain;
  std::string score(text.substr(0, text.find('/')));
  if (score.size() < text.size()) std::ranges::replace(score, ',', '.');  // PyChess: pawns/depth
  const auto centipawns = parse_chessbase_eval(score);
  return centipawns ? centipawns : parse_engine_score(score.substr(0, score.find(',')));
}

// Whether the bytes are the pattern's, in which a 0 stands for any digit. Leaves the digits' values in them.
bool matches(Bytes8& bytes, std::string_view pattern) {
  Bytes8 wanted = 0, leeway = 0;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    wanted |= Bytes8{static_cast<unsigned char>(pattern[i])} << (8 * i);
    leeway |= Bytes8{pattern[i] == '0' ? 0x76U : 0x7FU} << (8 * i);
  }
  bytes ^= wanted;
  return ((bytes | (bytes + leeway)) & every_byte(0x80) >> (64 - 8 * pattern.size())) == 0;
}

// "{ [%eval -0.17] [%clk 0:09:58] }", or with one of the two, which is nearly every comment of a
// dump.
bool read_lichess_comment(std::string_view text, std::size_t plies, Game& game) {
  const char* at = text.data();
  const auto digit = [](Bytes8 values, int place) { return static_cast<int>(values >> (8 * place) & 15); };
  if (std::memcmp(at, "{ [", 3) != 0) return false;
  at += 2;
  if (std::memcmp(at, "[%eval ", 7) == 0) {
    const int negative = at[7] == '-' ? 1 : 0, has_tens = is_digit(at[8 + negative]) ? 1 : 0;
    const int tens = has_tens * (at[7 + negative] - '0');
    const char* number = at + 7;
    at = number + negative + has_tens;
    if (auto bytes = load<Bytes8>(at); matches(bytes, "0.00] ") && tens >= 0 && tens <= 9) [[likely]] {
      const int size = 1000 * tens + 100 * digit(bytes, 0) + 10 * digit(bytes, 2) + digit(bytes, 3);
      set_last(game.evals, plies, std::optional(Eval{.for_white = (size ^ -negative) + negative}));
      at += 6;
    } else {  // A mate, or another number of digits.
      at = std::find(number, number + 8, ']');
      const auto eval = parse_pawns_eval({number, at});
      if (!eval || std::memcmp(at, "] ", 2) != 0) return false;
      set_last(game.evals, plies, eval);
      at += 2;
    }
  }
  if (std::memcmp(at, "[%clk ", 6) == 0) {
    auto bytes = load<Bytes8>(at + 6);
    if (!matches(bytes, "0:00:00]")) return false;
    const int seconds = 3600 * digit(bytes, 0) + 600 * digit(bytes, 2) + 60 * digit(bytes, 3) +
                        10 * digit(bytes, 5) + digit(bytes, 6);
    set_last(game.clocks, plies, std::optional(ClockTime(1000 * seconds)));
    at += 15;
  }
  return *at == '}';
}

}  // namespace

void CommentReader::reset() {
  scores_.clear();
  profile_.clear();
  spent_.clear();
  has_timestamps_ = false;
}

void CommentReader::begin(const Game& game, bool has_runner_tags) {
  is_daily_ = is_daily(game.time_control);
  is_of_runner_ = has_runner_tags;
}

bool CommentReader::read(std::string_view comment, std::size_t plies, Game& game) {
  if (!is_daily_ && read_lichess_comment(comment, plies, game)) return true;
  read_any(comment, plies, game);
  return false;
}

[[gnu::noinline]] void CommentReader::read_any(std::string_view comment, std::size_t plies, Game& game) {
  bool has_commands = false;
  for (std::size_t at = 0; at + 1 < comment.size(); ++at) {
    if (comment[at] != '[' || comment[at + 1] != '%') continue;
    has_commands = true;
    const std::size_t name = at += 2;
    while (at < comment.size() && is_letter(comment[at])) ++at;
    const std::size_t argument = at;
    while (at < comment.size() && comment[at] != ']') ++at;
    read_command(comment.substr(name, argument - name), trim(comment.substr(argument, at - argument)), plies,
                 game);
  }
  if (has_commands || plies == 0) return;
  const std::string_view words = comment.substr(1, comment.find('}') - 1);
  const auto engine = is_ascii(words) ? EngineComment::of(words) : EngineComment::of(plain_ascii(words));
  scores_.add(plies, engine);
  set_last(spent_, plies, engine.spent);
  set_last(game.clocks, plies, engine.left);
  is_of_runner_ = is_of_runner_ || engine.is_of_runner;
}

void CommentReader::read_command(std::string_view name, std::string_view argument, std::size_t plies,
                                 Game& game) {
  const auto time = [argument] {
    if (const auto clock = parse_clock(argument)) return clock;
    std::string joined(argument.substr(0, argument.find(',')));  // A line may be wrapped at a colon.
    std::erase_if(joined, is_space);
    return parse_clock(joined);
  };
  if (name == "clk" && !is_daily_) {
    set_last(game.clocks, plies, time());
  } else if (name == "eval") {
    set_last(game.evals, plies, parse_eval_command(take_word(argument)));
  } else if (name == "clkc") {
    set_last(game.clocks, plies, clock_of_seconds(parse_number<double>(argument).value_or(-1) / 100));
  } else if (name == "emt") {
    set_last(spent_, plies, time());
  } else if (const auto tenths = parse_number<unsigned>(argument); name == "timestamp" && tenths) {
    set_last(spent_, plies, std::optional(ClockTime(std::int64_t{100} * *tenths)));
    has_timestamps_ = true;
  } else if (name == "evp") {
    profile_.read(argument);
  }
}

// One side's, from the time of each move. Book moves have none, and earn no increment. False if the times do
// not fit the control.
bool CommentReader::run_clock(std::size_t first, Game& game) const {
  const std::string_view control = time_control_of(game, first);
  double left = first_period(control).value_or(Period{}).base;
  bool running = false;
  for (std::size_t ply = first;
       ply < std::min(spent_.size(), game.clocks.size()) && (spent_[ply] || !running); ply += 2) {
    const auto period = period_after(control, ply / 2);
    if (!period) break;
    running = spent_[ply].has_value();
    if (running)
      left +=
          period->increment - std::max(static_cast<double>(spent_[ply]->count()) / 1000 - period->delay, 0.0);
    if (left < -1) return false;
    left += time_added_after(control, ply / 2 + 1);
    if (running) game.clocks[ply] = clock_of_seconds(std::max(left, 0.0));
  }
  return true;
}

void CommentReader::finish_clocks(Game& game) const {
  if (game.clocks.empty() && !spent_.empty() && !is_daily_) {
    game.clocks.resize(game.moves.size());
    if (!run_clock(0, game) || !run_clock(1, game)) game.clocks.clear();
  }
  fit_to_plies(game.clocks, game.moves.size());
}

std::string_view CommentReader::finish_evals(Game& game, Viewpoint given) const {
  std::string_view doubt;
  if (!scores_.empty() && !scores_.add_to(game, given != Viewpoint::Usual ? given
                                                : is_of_runner_           ? Viewpoint::OfMover
                                                                          : scores_.viewpoint()))
    doubt =
        "nothing shows for which side the scores in a game's comments are, so Black's are no evals; give "
        "--field "
        "for_white=comments or --field for_mover=comments";
  if (!profile_.empty() && !profile_.add_to(game))
    doubt =
        "a game's [%evp] fits neither its moves nor those of the game that it was cut from, and gives no "
        "evals";
  fit_to_plies(game.evals, game.moves.size());
  return doubt;
}

}  // namespace plypipe::inline formats
