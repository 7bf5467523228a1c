#include "formats/comments.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/text.hpp"
#include "formats/scan.hpp"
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

Eval mate_in(int moves, bool for_white) { return {Eval::Unit::MovesToMate, for_white ? moves : -moves}; }

// "+0.31", "#-3" or "-M3".
std::optional<Eval> parse_score(std::string_view text) {
  const std::size_t mark = text.find_first_of("M#");
  if (mark > 1) return parse_pawns_eval(text);
  const auto moves = parse_number<std::int16_t>(text.substr(mark + 1));
  return moves ? std::optional(mate_in(*moves, text.front() != '-')) : std::nullopt;
}

std::optional<Eval> parse_eval_command(std::string_view text) {
  if (const auto plain = parse_pawns_eval(text)) return plain;
  std::string score(text.substr(0, text.find('/')));
  if (score.size() < text.size()) std::ranges::replace(score, ',', '.');  // PyChess: pawns/depth
  const std::size_t comma = std::min(score.find(','), score.size());
  const auto whole = comma < score.size() ? parse_number<std::int16_t>(score.substr(0, comma)) : std::nullopt;
  if (!whole) return parse_score(score.substr(0, comma));
  // ChessBase: centipawns,depth
  constexpr int kMate = 32767;
  return std::abs(*whole) > 32000 ? mate_in(kMate - std::abs(*whole), *whole > 0) : Eval{.for_white = *whole};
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
    at += 7 + negative + has_tens;
    auto bytes = load<Bytes8>(at);
    if (!matches(bytes, "0.00] ") || tens < 0 || tens > 9) return false;
    const int size = 1000 * tens + 100 * digit(bytes, 0) + 10 * digit(bytes, 2) + digit(bytes, 3);
    set_last(game.evals, plies, std::optional(Eval{.for_white = (size ^ -negative) + negative}));
    at += 6;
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

// "0.3s" or "0.3s,"
std::optional<ClockTime> parse_seconds(std::string_view word) {
  if (word.ends_with(',')) word.remove_suffix(1);
  return word.ends_with('s') ? parse_clock(word.substr(0, word.size() - 1)) : std::nullopt;
}

}  // namespace

void CommentReader::reset() {
  scores_.clear();
  profile_.clear();
  spent_.clear();
}

bool CommentReader::read(std::string_view comment, std::size_t plies, Game& game) {
  if (read_lichess_comment(comment, plies, game)) return true;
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
  if (!has_commands && plies > 0) read_engine_comment(comment.substr(1), plies, game);
}

void CommentReader::read_command(std::string_view name, std::string_view argument, std::size_t plies,
                                 Game& game) {
  const auto time = [argument] {
    if (const auto clock = parse_clock(argument)) return clock;
    std::string joined(argument.substr(0, argument.find(',')));  // A line may be wrapped at a colon.
    std::erase_if(joined, is_space);
    return parse_clock(joined);
  };
  if (name == "clk") {
    set_last(game.clocks, plies, time());
  } else if (name == "eval") {
    set_last(game.evals, plies, parse_eval_command(take_word(argument)));
  } else if (name == "clkc") {
    set_last(game.clocks, plies, clock_of_seconds(parse_number<double>(argument).value_or(-1) / 100));
  } else if (name == "emt") {
    set_last(spent_, plies, time());
  } else if (name == "evp") {
    read_eval_profile(argument);
  }
}

// The first and last ply, then centipawns for White. The start is ply 0.
void CommentReader::read_eval_profile(std::string_view argument) {
  constexpr int kUnknown = 32767, kMate = 30000;
  const auto words = split(argument, ',');
  const auto first = parse_number<std::uint16_t>(trim(words[0]));
  for (std::size_t i = 2; first && i < words.size(); ++i) {
    const int value = parse_number<std::int16_t>(trim(words[i])).value_or(kUnknown),
              plies_to_mate = kMate - std::abs(value);
    if (plies_to_mate >= 0)
      set_last(profile_, *first + i - 2,
               std::optional(plies_to_mate < 1000 ? mate_in((plies_to_mate + 1) / 2, value > 0)
                                                  : Eval{.for_white = value}));
  }
}

// "+0.31/12 0.3s", perhaps after "(Nf3)" and before "tl=9.7s"; or OpenBench's older "+0.31 12/18 300 12345".
void CommentReader::read_engine_comment(std::string_view comment, std::size_t plies, Game& game) {
  comment = comment.substr(0, comment.find('}'));
  std::string_view word = take_word(comment);
  if (word.starts_with('(') && word.ends_with(')')) word = take_word(comment);
  if (word.empty() || is_letter(word.front()) != (word.front() == 'M')) return;
  const Color mover = plies % 2 == 1 ? game.start.mover() : ~game.start.mover();
  const std::size_t slash = word.find('/');
  const std::string_view number = word.substr(0, slash);
  const auto score =
      number.find_first_of(".M#") != std::string_view::npos ? parse_score(number) : std::nullopt;
  const auto words = split_words(comment);
  const bool is_openbench =
      words.size() >= 3 && words[0].find('/') != std::string_view::npos && parse_number<unsigned>(words[1]);
  const bool is_alone = words.empty() && (word.front() == '+' || word.front() == '-' || word == "0.00");
  const bool is_book = word == "+0.00/1";  // As CCRL has them.
  const bool is_new = scores_.empty() || scores_.back().ply < plies;
  if (score && is_new && !is_book && (slash != std::string_view::npos || is_openbench || is_alone))
    scores_.push_back({plies, mover, *score});

  if (is_book) return;
  if (score && is_openbench)
    return set_last(spent_, plies, std::optional(ClockTime(*parse_number<unsigned>(words[1]))));
  set_last(spent_, plies, parse_seconds(score && !words.empty() ? words[0] : word));
  for (const std::string_view other : words)
    if (other.starts_with("tl=")) set_last(game.clocks, plies, parse_seconds(other.substr(3)));
}

void CommentReader::add_engine_scores(Game& game) const {
  // Some programs give every score for White. Clear scores then keep their sign from one move to the next.
  int agreement = 0;
  for (std::size_t i = 1; i < scores_.size(); ++i) {
    const int a = scores_[i - 1].score.for_white, b = scores_[i].score.for_white;
    if (scores_[i - 1].mover != scores_[i].mover && std::min(std::abs(a), std::abs(b)) >= 100)
      agreement += (a > 0) == (b > 0) ? 1 : -1;
  }
  const bool all_for_white = agreement >= 3;
  game.evals.resize(game.moves.size());
  for (auto [ply, mover, eval] : scores_) {
    if (mover == Black && !all_for_white) eval.for_white *= -1;
    if (eval.is_mate()) eval.for_white /= 2;  // The plies are counted from before the move.
    const bool false_mate = eval == kMated && ply < game.moves.size();
    if (!game.evals[ply - 1] && !false_mate) game.evals[ply - 1] = eval;
  }
}

// From the time control and the time of each move. Book moves have none, and earn no increment.
void CommentReader::run_clocks(Game& game) const {
  const auto periods = split(game.time_control, ':');
  std::vector<std::optional<ClockTime>> clocks(game.moves.size());
  for (const std::size_t first : {0, 1}) {
    std::size_t period = 0, moves_in_period = 0;
    auto rules = first_period(periods[0]);
    double left = rules ? rules->base : 0;
    bool running = false;
    for (std::size_t ply = first;
         rules && ply < std::min(spent_.size(), clocks.size()) && (spent_[ply] || !running); ply += 2) {
      running = spent_[ply].has_value();
      if (running) left += rules->increment - static_cast<double>(spent_[ply]->count()) / 1000;
      if (left < -1) return;  // The times do not fit the control.
      const std::size_t slash = periods[period].find('/');
      if (slash != std::string_view::npos &&
          parse_number<std::size_t>(periods[period].substr(0, slash)) == ++moves_in_period) {
        period = std::min(period + 1, periods.size() - 1);
        moves_in_period = 0;
        rules = first_period(periods[period]);
        left += rules ? rules->base : 0;
      }
      if (running) clocks[ply] = clock_of_seconds(std::max(left, 0.0));
    }
  }
  game.clocks = std::move(clocks);
}

void CommentReader::finish(Game& game) {
  if (!scores_.empty()) add_engine_scores(game);
  if (!profile_.empty()) game.evals.resize(game.moves.size());
  for (std::size_t ply = 0; ply < std::min(profile_.size(), game.evals.size()); ++ply)
    if (!game.evals[ply]) game.evals[ply] = profile_[ply];
  if (game.clocks.empty() && !spent_.empty()) run_clocks(game);
  fit_to_plies(game.clocks, game.moves.size());
  fit_to_plies(game.evals, game.moves.size());
}

}  // namespace plypipe::inline formats
