// Stockfish's plain format, which has the lines fen, move, score, ply, result and e for each position. The
// score and the result are the mover's.

#include "base/text.hpp"
#include "formats/cells.hpp"
#include "formats/format.hpp"
#include "games/values.hpp"

namespace plypipe::inline formats {
namespace {

// Stockfish counts a mate down from 32000 in plies, and pos2tensor from 10000 in moves.
std::optional<Eval> eval_of_plain_score(int score) {
  constexpr int kNone = 32002, kTheirMate = 32000, kOurMate = 10000;
  const int moves = kOurMate - std::abs(score);
  if (moves >= 0 && moves < 100) return Eval{Eval::Unit::MovesToMate, score > 0 ? moves : -moves};
  return std::abs(score) == kNone ? std::nullopt : std::optional(eval_of_score(score, kTheirMate));
}

// False if it lacks its last line.
bool read_plain_entry(std::string_view entry, GameBuilder& builder) {
  Color mover = White;
  std::optional<Eval> eval;
  std::string_view move;
  bool ended = false;
  while (!(entry = trim(entry)).empty()) {
    const std::string_view line = take_line(entry);
    std::string_view value = line;
    const std::string_view key = take_word(value);
    const auto number = parse_number<std::int16_t>(value = trim(value));
    if (ended || !(key == "fen" || key == "move" || key == "e" || number)) {
      builder.fail(Fault::Malformed, excerpt(line) + " is no line of the plain format");
    } else if (key == "fen") {
      builder.set_tag("FEN", value);
      mover = mover_in_fen(value).value_or(White);
    } else if (key == "move") {
      move = value;
    } else if (key == "score") {
      eval = eval_of_plain_score(*number);
    } else if (key == "result") {
      builder.game().result = number == 0 ? Result::Draw : win_for(number > 0 ? mover : ~mover);
    }
    ended = ended || key == "e";
  }
  if (!ended) builder.fail(Fault::CutOff, "the position lacks its last line, 'e'");
  builder.set_position(eval ? std::optional(for_white(*eval, mover)) : std::nullopt, move);
  return ended;
}

class PlainFormat : public Format {
 public:
  std::size_t last_boundary(std::string_view text) const override { return text.rfind(kNextEntry) + 1; }

  CutEvidence parse(std::string_view text, TextEnd /*end*/, GameSink& sink) const override {
    CutEvidence evidence;
    while (!(text = trim(text)).empty()) {
      const std::string_view entry = text.substr(0, text.find(kNextEntry));
      text.remove_prefix(entry.size());
      sink.builder().reset();
      evidence.last =
          read_plain_entry(entry, sink.builder()) ? CutEvidence::Last::Ended : CutEvidence::Last::Unfinished;
      sink.admit();
      sink.end_record(entry);
    }
    return evidence;
  }

  std::size_t first_sure_boundary(std::string_view text) const override {
    const std::size_t end = text.find(kNextEntry);
    return end == std::string_view::npos ? end : end + 1;
  }

  std::string_view noun() const override { return "position"; }

 private:
  static constexpr std::string_view kNextEntry = "\nfen ";
};

}  // namespace

std::unique_ptr<Format> plain_format() { return std::make_unique<PlainFormat>(); }

}  // namespace plypipe::inline formats
