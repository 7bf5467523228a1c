#include "formats/dialects/runners.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "games/values.hpp"

namespace plypipe::inline formats {
namespace {

// "0.3s" or "300ms", perhaps before a comma.
std::optional<ClockTime> parse_duration(std::string_view word) {
  if (word.ends_with(',')) word.remove_suffix(1);
  if (!word.ends_with('s')) return std::nullopt;
  const bool in_milliseconds = word.ends_with("ms");
  const auto time = parse_clock(word.substr(0, word.size() - (in_milliseconds ? 2 : 1)));
  return time && in_milliseconds ? *time / 1000 : time;
}

// fastchess gives the unit. TCEC has milliseconds, and once had H:MM:SS.
std::optional<ClockTime> parse_keyed_time(std::string_view value) {
  if (const auto milliseconds = parse_number<unsigned>(value)) return ClockTime(*milliseconds);
  return value.find(':') != std::string_view::npos ? parse_clock(value) : parse_duration(value);
}

// As in "d=32, mt=31500, tl=1771500, wv=0.35,".
void read_keyed_values(std::string_view words, EngineComment& comment) {
  for (std::string_view word; !(word = take_word(words)).empty();) {
    if (word.ends_with(',')) word.remove_suffix(1);
    if (word.starts_with("tl=")) comment.left = parse_keyed_time(word.substr(3));
    if (word.starts_with("mt=")) comment.spent = parse_keyed_time(word.substr(3));
    if (word.starts_with("wv=")) comment.score = parse_engine_score(word.substr(3));
    comment.is_for_white = comment.is_for_white || word.starts_with("wv=");
  }
  comment.is_of_runner = comment.is_of_runner || comment.left;
}

}  // namespace

std::optional<Eval> parse_engine_score(std::string_view text) {
  const std::size_t mark = text.find_first_of("M#");
  if (mark > 1) return parse_pawns_eval(text);
  const auto count = parse_number<std::int16_t>(text.substr(mark + 1));
  if (!count) return std::nullopt;
  return Eval{Eval::Unit::MovesToMate, text.front() == '-' ? -*count : *count};
}

// "+0.31/12 0.3s", perhaps after "(Nf3)"; OpenBench's older "+0.31 12/18 300 12345"; or a score or a time
// alone.
EngineComment EngineComment::of(std::string_view words) {
  EngineComment comment;
  std::string_view rest = words, word = take_word(rest);
  if (word.starts_with('(') && word.ends_with(')')) word = take_word(rest);
  if (word.empty() || word == "+0.00/1") return comment;  // A move from the book, as CCRL has it.
  const std::size_t slash = word.find('/');
  const std::string_view number = word.substr(0, slash), second = take_word(rest);
  const auto score =
      number.find_first_of(".M#") != std::string_view::npos ? parse_engine_score(number) : std::nullopt;
  const auto milliseconds = parse_number<unsigned>(take_word(rest));
  if (score && second.find('/') != std::string_view::npos && milliseconds && !trim(rest).empty())
    return {.score = score, .is_of_runner = true, .spent = ClockTime(*milliseconds)};

  const bool is_alone = second.empty() && (word.front() == '+' || word.front() == '-' || word == "0.00");
  if (slash != std::string_view::npos || is_alone) comment.score = score;
  comment.spent = parse_duration(score && !second.empty() ? second : word);
  // The programs that score for White give whole seconds.
  comment.is_of_runner = comment.score && comment.spent && second.find('.') != std::string_view::npos;
  if (words.find('=') != std::string_view::npos) read_keyed_values(words, comment);
  return comment;
}

void EngineScores::add(std::size_t plies, const EngineComment& comment) {
  if (comment.score && (scores_.empty() || scores_.back().plies < plies))
    scores_.push_back({plies, *comment.score, comment.is_for_white});
}

// Scores for White keep their sign from move to move, and the mover's change it. Two hopeful engines agree in
// small ones too.
Viewpoint EngineScores::viewpoint() const {
  int keep = 0, clearly_keep = 0, change = 0;
  for (std::size_t i = 1; i < scores_.size(); ++i) {
    const int a = scores_[i - 1].eval.for_white, b = scores_[i].eval.for_white;
    const int least = std::min(std::abs(a), std::abs(b));
    if (scores_[i - 1].plies + 1 != scores_[i].plies || least < 20) continue;
    ++((a > 0) == (b > 0) ? keep : change);
    clearly_keep += (a > 0) == (b > 0) && least >= 100 ? 1 : 0;
  }
  if (clearly_keep >= 3 && keep > 2 * change) return Viewpoint::OfWhite;
  return change >= 3 && change > 2 * keep ? Viewpoint::OfMover : Viewpoint::Unknown;
}

bool EngineScores::add_to(Game& game, Viewpoint viewpoint) const {
  bool has_all = true;
  game.evals.resize(game.moves.size());
  for (const auto& [plies, score, is_for_white] : scores_) {
    const Color mover = plies % 2 == 1 ? game.start.mover() : ~game.start.mover();
    auto eval = for_white(score, mover, is_for_white ? Viewpoint::OfWhite : viewpoint);
    if (game.evals[plies - 1]) continue;
    has_all = has_all && eval;
    if (eval && eval->is_mate()) eval->for_white /= 2;  // The plies are counted from before the move.
    if (eval != kMated || plies == game.moves.size()) game.evals[plies - 1] = eval;
  }
  return has_all;
}

// Only a side or a name may come before the phrase, as an annotator may say that White nearly lost on time.
std::optional<Ending> ending_in_comment(std::string_view comment) {
  constexpr std::array<std::pair<std::string_view, Ending>, 12> kPhrases{{
      {" forfeits on time", Ending::TimeForfeit},
      {" loses on time", Ending::TimeForfeit},
      {" lost on time", Ending::TimeForfeit},
      {" wins on time", Ending::TimeForfeit},
      {" won on time", Ending::TimeForfeit},
      {" ran out of time and ", Ending::TimeForfeit},
      {" makes an illegal move", Ending::IllegalMove},
      {" forfeits by disconnection", Ending::Abandoned},
      {" disconnects", Ending::Abandoned},
      {" connection stalls", Ending::Abandoned},
      {" wins by adjudication", Ending::AdjudicatedWin},
      {"draw by adjudication", Ending::AdjudicatedDraw},
  }};
  const std::string words = lower_case(join(split_words(comment), " "));
  for (const auto& [phrase, ending] : kPhrases) {
    const std::size_t at = words.find(phrase);
    if (at == std::string::npos) continue;
    const std::string_view before = std::string_view(words).substr(0, at);
    if (split_words(before.substr(before.find_last_of("{,.;") + 1)).size() <= 1) return ending;
  }
  return std::nullopt;
}

}  // namespace plypipe::inline formats
