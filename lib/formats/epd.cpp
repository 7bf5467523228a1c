#include <algorithm>

#include "base/text.hpp"
#include "formats/cells.hpp"
#include "formats/format.hpp"
#include "games/values.hpp"
#include "io/encoding.hpp"

namespace plypipe::inline formats {
namespace {

bool is_blank_or_comment(std::string_view line) { return trim(line).empty() || trim(line).front() == '#'; }

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::string_view unquoted(std::string_view text) {
  text = trim(text);
  return text.size() > 1 && (text.front() == '"' || text.front() == '[') ? text.substr(1, text.size() - 2)
                                                                         : text;
}

// The four fields of EPD, and the two counters if they follow.
std::string_view take_fen(std::string_view& line) {
  const std::string_view whole = line;
  std::string_view rest = line.substr(0, line.find_first_of(";|,\t[\""));
  for (int field = 0; field < 6; ++field) {
    const std::string_view word = take_word(rest);
    if (word.empty() || (field >= 4 && !parse_number<unsigned>(word))) break;
    line = {word.end(), whole.end()};
  }
  return {whole.begin(), line.begin()};
}

class PositionLine {
 public:
  explicit PositionLine(GameBuilder& builder) : builder_(builder) {}

  void read(std::string_view line) {
    fen_ = take_fen(line);
    std::string_view fields = fen_;
    take_word(fields);
    for_black_ = take_word(fields) == "b";
    const std::string_view separators = line.find(';') != std::string_view::npos ? ";" : "|,\t";
    for (bool quoted = false; !line.empty();) {
      const auto* end = std::ranges::find_if(line, [&](char c) {
        quoted = quoted != (c == '"');
        return !quoted && separators.find(c) != std::string_view::npos;
      });
      read_item(trim({line.begin(), end}));
      line = {std::min(end + 1, line.end()), line.end()};
    }
    builder_.set_tag("FEN", fen_);
    builder_.set_position(eval_, best_);
  }

 private:
  // An operation of EPD, or a bare value: bullet has the score and then the result, others a result alone.
  void read_item(std::string_view item) {
    if (item.empty()) return;
    if (!is_letter(item.front())) {
      const bool is_result = eval_ || item.front() == '[' || parse_result(unquoted(item));
      is_result ? set_result(unquoted(item))
                : set_eval(item, has_fraction(item) ? parse_pawns_eval(item) : parse_centipawns_eval(item));
      return;
    }
    const std::string_view whole = item, opcode = take_word(item), value = unquoted(item);
    if (opcode == "hmvc" || opcode == "fmvn") {
      fen_.append(" ").append(whole).append(";");
    } else if (opcode == "bm") {
      best_ = value;
    } else if (opcode == "ce" || opcode == "dm") {  // For the side to move.
      set_eval(value, parse_centipawns_eval(std::string(opcode == "dm" ? "#" : "").append(value)));
      if (eval_ && for_black_) eval_->for_white *= -1;
    } else if (opcode == "c9" && parse_result(value)) {
      set_result(value);
    } else {
      builder_.set_tag(opcode == "id" ? "GameId" : opcode, value);
    }
  }

  void set_eval(std::string_view text, std::optional<Eval> eval) {
    eval_ = eval;
    if (!eval) builder_.fail(Fault::Malformed, excerpt(text) + " is not an eval");
  }

  void set_result(std::string_view text) {
    const auto result = parse_result(text) ? parse_result(text) : parse_outcome_for(White, text);
    if (!result) builder_.fail(Fault::Malformed, excerpt(text) + " is not a result");
    builder_.game().result = result.value_or(Result::Unknown);
  }

  GameBuilder& builder_;
  std::string fen_;
  std::string_view best_;
  std::optional<Eval> eval_;
  bool for_black_ = false;
};

class EpdFormat : public Format {
 public:
  std::size_t last_boundary(std::string_view text) const override {
    // The last line is kept back, in case the file ends with it.
    return text.substr(0, text.find_last_not_of("\r\n")).find_last_of("\r\n") + 1;
  }

  CutEvidence parse(std::string_view text, TextEnd end, GameSink& sink) const override {
    CutEvidence evidence;
    GameBuilder& builder = sink.builder();
    for (const char* text_end = text.end(); !text.empty();) {
      if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
      const std::string_view line = take_line(text);
      if (is_blank_or_comment(line)) continue;
      builder.reset();
      if (line.end() == text_end && end == TextEnd::CutOff)
        builder.fail(Fault::CutOff, "the line is cut off");
      PositionLine(builder).read(trim(line));
      sink.admit();
      if (line.end() == text_end && builder.flaw()) evidence.last = CutEvidence::Last::Unfinished;
      sink.end_record(line);
    }
    return evidence;
  }

  std::size_t first_sure_boundary(std::string_view text) const override {
    const std::size_t end = text.find('\n');
    return end == std::string_view::npos ? end : end + 1;
  }

  std::string_view noun() const override { return "position"; }
};

}  // namespace

bool starts_with_position(std::string_view text) {
  std::string_view line;
  while (!text.empty() && is_blank_or_comment(line)) line = take_line(text);
  const std::string_view word = take_word(line);
  return std::ranges::count(word, '/') >= 3 &&
         std::ranges::all_of(word, [](char c) { return is_letter(c) || is_digit(c) || c == '/'; });
}

std::unique_ptr<Format> epd_format() { return std::make_unique<EpdFormat>(); }

}  // namespace plypipe::inline formats
