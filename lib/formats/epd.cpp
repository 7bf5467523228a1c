#include <algorithm>

#include "base/text.hpp"
#include "formats/cells.hpp"
#include "formats/row_format.hpp"
#include "games/values.hpp"
#include "io/encoding.hpp"

namespace plypipe::inline formats {
namespace {

bool is_blank_or_comment(std::string_view line) { return trim(line).empty() || trim(line).front() == '#'; }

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

// What follows the FEN.
std::vector<std::string_view> items_of(std::string_view line) {
  std::vector<std::string_view> items;
  const std::string_view separators = line.find(';') != std::string_view::npos ? ";" : "|,\t";
  for (bool quoted = false; !line.empty();) {
    const auto* end = std::ranges::find_if(line, [&](char c) {
      quoted = quoted != (c == '"');
      return !quoted && separators.find(c) != std::string_view::npos;
    });
    if (const std::string_view item = trim({line.begin(), end}); !item.empty()) items.push_back(item);
    line = {std::min(end + 1, line.end()), line.end()};
  }
  return items;
}

// An eval or a result, as all the lines of a tuning set must show.
bool is_bare_value(const std::vector<std::string_view>& items) {
  const auto is_operation = [](std::string_view item) { return is_letter(item.front()); };
  return !items.empty() && parse_pawns_eval(items[0]) &&
         std::all_of(items.begin() + 1, items.end(), is_operation);
}

class PositionLine {
 public:
  PositionLine(GameBuilder& builder, Column bare_value, Viewpoint viewpoint)
      : builder_(builder), bare_value_(bare_value), viewpoint_(viewpoint) {}

  void read(std::string_view line) {
    fen_ = take_fen(line);
    mover_ = mover_in_fen(fen_).value_or(White);
    const std::vector<std::string_view> items = items_of(line);
    for (const std::string_view item : items)
      is_letter(item.front()) ? read_operation(item)
                              : read_value(item, is_bare_value(items) ? bare_value_ : Column::Score);
    builder_.set_tag("FEN", fen_);
    builder_.set_tag("Note", join(notes_, "; "));
    builder_.set_position(eval_, join(best_, " "));
  }

 private:
  // bullet has the score and then the result, and others a result alone. After an operation, it may be a
  // note.
  void read_value(std::string_view item, Column column) {
    const bool is_result =
        has_score_ || column == Column::Result || item.front() == '[' || parse_result(unquoted(item));
    const bool is_value =
        is_result ? result_in(unquoted(item)).has_value() : parse_pawns_eval(item).has_value();
    if (column == Column::Unknown || (has_operation_ && !is_value)) return notes_.push_back(item);
    if (is_result) return set_result(unquoted(item));
    const bool in_pawns = column == Column::Pawns || (column == Column::Score && has_fraction(item));
    set_eval(item, in_pawns ? parse_pawns_eval(item) : parse_centipawns_eval(item), viewpoint_);
  }

  // The scores of EPD are the mover's. Suites of mates write "bm #2" for "dm 2".
  void read_operation(std::string_view item) {
    const std::string_view whole = item, opcode = take_word(item), value = unquoted(item);
    has_operation_ = true;
    if (opcode == "hmvc" || opcode == "fmvn") {
      fen_.append(" ").append(whole).append(";");
    } else if (opcode == "bm") {
      for (const std::string_view word : split_words(value))
        word.starts_with('#') ? set_eval(word, parse_centipawns_eval(word), Viewpoint::OfMover)
                              : best_.push_back(word);
    } else if (opcode == "ce" || opcode == "dm") {
      constexpr int kMate = 32767;
      auto eval = parse_centipawns_eval(std::string(opcode == "dm" ? "#" : "").append(value));
      if (eval && !eval->is_mate()) eval = eval_of_score(eval->for_white, kMate);
      set_eval(value, eval, Viewpoint::OfMover);
    } else if (opcode == "c9" && parse_result(value)) {
      set_result(value);
    } else {
      builder_.set_tag(opcode == "id" ? "GameId" : opcode, value);
    }
  }

  void set_eval(std::string_view text, std::optional<Eval> eval, Viewpoint viewpoint) {
    if (!eval) return builder_.fail(Fault::Malformed, excerpt(text) + " is not an eval");
    eval_ = for_white(*eval, mover_, viewpoint);
    has_score_ = true;
    if (!eval_) builder_.lose("an eval was left out");
  }

  static std::optional<Result> result_in(std::string_view text) {
    return parse_result(text) ? parse_result(text) : parse_outcome_for(White, text);
  }

  void set_result(std::string_view text) {
    if (!result_in(text)) builder_.fail(Fault::Malformed, excerpt(text) + " is not a result");
    builder_.game().result = result_in(text).value_or(Result::Unknown);
  }

  GameBuilder& builder_;
  Column bare_value_;
  Viewpoint viewpoint_;
  std::string fen_;
  Color mover_ = White;
  std::vector<std::string_view> best_, notes_;
  std::optional<Eval> eval_;
  bool has_score_ = false, has_operation_ = false;
};

class EpdFormat : public RowFormat {
 public:
  EpdFormat(Input& input, const FieldNames& field_names) : RowFormat(field_names, false) {
    survey(input, false);
  }

  std::size_t last_boundary(std::string_view text) const override {
    // The last line is kept back, in case the file ends with it.
    return text.substr(0, text.find_last_not_of("\r\n")).find_last_of("\r\n") + 1;
  }

  CutEvidence parse(std::string_view text, TextEnd end, GameSink& sink) const override {
    CutEvidence evidence;
    GameBuilder& builder = sink.builder();
    const Column bare_value = names.meaning_of(kBareValue).column;
    for (const char* text_end = text.end(); !text.empty();) {
      if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
      const std::string_view line = take_line(text);
      if (is_blank_or_comment(line)) continue;
      builder.reset();
      if (line.end() == text_end && end == TextEnd::CutOff)
        builder.fail(Fault::CutOff, "the line is cut off");
      PositionLine(builder, bare_value, names.conventions.scores).read(trim(line));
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

 private:
  std::string_view take_row(std::string_view& text) const override {
    while (!text.empty())
      if (const std::string_view line = take_line(text); !is_blank_or_comment(line)) return line;
    return {};
  }

  std::optional<std::vector<Cell>> cells_of(std::string_view row) const override {
    row = trim(row);
    std::vector<Cell> cells{{"fen", std::string(take_fen(row))}};
    const std::vector<std::string_view> items = items_of(row);
    cells.push_back({std::string(kBareValue), std::string(is_bare_value(items) ? items[0] : "")});
    return cells;
  }
};

}  // namespace

bool starts_with_position(std::string_view text) {
  std::string_view line;
  while (!text.empty() && is_blank_or_comment(line)) line = take_line(text);
  const std::string_view word = take_word(line);
  return std::ranges::count(word, '/') >= 3 &&
         std::ranges::all_of(word, [](char c) { return is_letter(c) || is_digit(c) || c == '/'; });
}

std::unique_ptr<Format> epd_format(Input& input, const FieldNames& names) {
  return std::make_unique<EpdFormat>(input, names);
}

}  // namespace plypipe::inline formats
