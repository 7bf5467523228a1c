#include "games/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "chess/notation.hpp"
#include "games/values.hpp"
#include "io/encoding.hpp"

namespace plypipe::inline games {
namespace {

enum class Rules { Standard, Chess960, Other };

Rules rules_named(std::string_view variant) {
  if (variant.empty() || variant == "Standard") return Rules::Standard;
  std::string name;
  for (const char c : variant)
    if (is_letter(c) || is_digit(c)) name += to_lower(c);
  for (const auto* known : {"", "standard", "chess", "normal", "classical", "fromposition", "oddschess"})
    if (name == known) return Rules::Standard;
  for (const auto* known :
       {"chess960", "960", "fischerandom", "fischerrandom", "fischerrandomchess", "frc", "freestyle"})
    if (name == known) return Rules::Chess960;
  return Rules::Other;
}

void assign_text(std::string& field, std::string_view value) {
  field.clear();
  append_utf8(field, value);
  // Text copied from a web page would otherwise not match the same name typed by hand.
  for (std::size_t at = 0; (at = field.find("\u00A0", at)) != std::string::npos;)
    field.erase(at, 1)[at] = ' ';
  if (trim(field).size() != field.size()) field = std::string(trim(field));
}

bool is_null_move(std::string_view word) {
  return word == "--" || word == "Z0" || word == "0000" || word == "@@@@" || word == "null";
}

template <class T>
void set_last(std::vector<std::optional<T>>& by_ply, std::size_t plies, std::optional<T> value) {
  if (!value) return;
  if (by_ply.size() + 1 != plies) by_ply.resize(plies - 1);
  by_ply.push_back(value);
}

template <class T>
void fit_to_plies(std::vector<std::optional<T>>& by_ply, std::size_t plies) {
  if (!by_ply.empty()) by_ply.resize(plies);
  if (std::none_of(by_ply.begin(), by_ply.end(), [](const auto& entry) { return entry.has_value(); }))
    by_ply.clear();
}

// The first argument of a command such as "[%eval 0.17,20]", given the text after its name.
std::string_view argument(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  std::size_t size = 0;
  while (size < text.size() && text[size] != ']' && text[size] != ',' && !is_space(text[size])) ++size;
  return text.substr(0, size);
}

struct Status {
  std::string_view name, termination;
  bool finished;
};

// The terminations are those of Lichess's own PGN.
constexpr std::array<Status, 15> kStatuses{{
    {"created", "Unterminated", false},
    {"started", "Unterminated", false},
    {"aborted", "Abandoned", false},
    {"nostart", "Abandoned", false},
    {"unknownfinish", "", false},
    {"cheat", "Rules infraction", true},
    {"timeout", "Time forfeit", true},
    {"outoftime", "Time forfeit", true},
    {"out of time", "Time forfeit", true},
    {"mate", "Normal", true},
    {"resign", "Normal", true},
    {"stalemate", "Normal", true},
    {"draw", "Normal", true},
    {"insufficientmaterialclaim", "Normal", true},
    {"variantend", "Normal", true},
}};

}  // namespace

std::string_view id_in_link(std::string_view link) {
  const auto has = [link](std::string_view part) { return link.find(part) != std::string_view::npos; };
  const std::string_view last = link.substr(link.rfind('/') + 1);
  if (has("chess.com/game/") || has("chess.com/live/game/")) return last;
  const bool on_lichess = link.substr(0, link.size() - last.size()).ends_with("lichess.org/");
  return on_lichess && last.size() == 8 ? last : std::string_view();
}

void GameBuilder::reset() {
  game_.clear();
  for (std::string* text : {&fen_, &variant_, &linked_id_, &utc_date_}) text->clear();
  flaw_.reset();
}

void GameBuilder::set_tag(TagKey key, std::string_view name, std::string_view value) {
  switch (key) {
    case tag_key("Result"): game_.result = parse_result(trim(value)).value_or(Result::Unknown); break;
    case tag_key("FEN"): fen_ = trim(value); break;
    case tag_key("Variant"): variant_ = trim(value); break;
    case tag_key("SetUp"): break;
    default:
      if (detail_.fields || detail_.tags) set_field(key, name, trim(value));
  }
}

void GameBuilder::set_field(TagKey key, std::string_view name, std::string_view value) {
  if (means_unknown(value)) return;
  switch (key) {
    case tag_key("GameId"): return assign_text(game_.id, value);
    case tag_key("White"): return assign_text(game_.white, value);
    case tag_key("Black"): return assign_text(game_.black, value);
    case tag_key("TimeControl"): return assign_text(game_.time_control, value);
    case tag_key("Termination"): return assign_text(game_.termination, value);
    case tag_key("ECO"): return assign_text(game_.eco, value);
    case tag_key("WhiteElo"): game_.white_elo = parse_rating(value); return;
    case tag_key("BlackElo"): game_.black_elo = parse_rating(value); return;
    case tag_key("Date"):
      game_.date = parse_date(value);
      // A date that we cannot be sure of stays a tag, so that it is neither guessed nor lost.
      if (!game_.date.empty() || value.starts_with("????")) return;
      break;
    case tag_key("UTCDate"): utc_date_ = value; break;
    case tag_key("Site"):
    case tag_key("Link"):
      if (const auto id = id_in_link(value); !id.empty()) assign_text(linked_id_, id);
      break;
    default: break;
  }
  if (detail_.tags) keep_tag(name, value);
}

void GameBuilder::keep_tag(std::string_view name, std::string_view value) {
  Tag tag;
  append_utf8(tag.name, name);
  const auto same =
      std::find_if(game_.tags.begin(), game_.tags.end(), [&](const Tag& t) { return t.name == tag.name; });
  assign_text(same != game_.tags.end() ? same->value : game_.tags.emplace_back(std::move(tag)).value, value);
  if (game_.tags.size() > kMostTags) {
    fail_for_too_many_tags();
    game_.tags.clear();
  }
}

void GameBuilder::end_tags() {
  if (game_.id.empty()) game_.id = linked_id_;
  if (game_.date.empty() && !utc_date_.empty()) game_.date = parse_date(utc_date_);
}

void GameBuilder::begin_moves() {
  const Rules rules = rules_named(variant_);
  if (rules == Rules::Other)
    return fail(Fault::OtherVariant, "the variant " + excerpt(variant_) + " is not supported");
  try {
    if (!means_unknown(fen_)) {
      game_.start = parse_fen(plain_ascii(fen_), rules == Rules::Chess960);
    } else if (rules == Rules::Chess960) {
      game_.start = parse_fen(to_fen(Position()), true);
    }
  } catch (const Error& error) {
    fail(Fault::BadPosition, error.what());
  }
  position_ = game_.start;
}

void GameBuilder::add_move(std::string_view word) {
  const auto text = parse_move(word);
  if (!text && is_null_move(word)) return fail_at_move(Fault::NullMove, "null move", word);
  if (!text) return fail_at_move(Fault::UnreadableMove, "unreadable move", word);
  move_cache_.remember(word, *text);
  if (try_move(*text)) return;
  if (resolve(position_, *text).ambiguous) return fail_at_move(Fault::AmbiguousMove, "ambiguous move", word);
  fail_at_move(Fault::IllegalMove, "illegal move", word);
}

void GameBuilder::fail_at_move(Fault fault, std::string_view problem, std::string_view word) {
  bad_word_ = word;
  fail(fault, fmt::format("{} {} at {}'s move {}", problem, excerpt(word),
                          position_.mover() == White ? "White" : "Black", position_.move_number()));
}

void GameBuilder::add_comment(std::string_view comment) {
  const std::size_t plies = game_.moves.size();
  if (!detail_.annotations || plies == 0) return;
  for (std::size_t at = 0; at + 1 < comment.size(); ++at) {
    if (comment[at] != '[' || comment[at + 1] != '%') continue;
    const std::string_view command = comment.substr(at + 2);
    std::string_view value = command.substr(0, 0);
    if (command.starts_with("clk")) {
      value = argument(command.substr(3));
      set_last(game_.clocks, plies, parse_clock(value));
    } else if (command.starts_with("eval")) {
      value = argument(command.substr(4));
      set_last(game_.evals, plies, parse_pawns_eval(value));
    }
    at = value.end() - comment.begin();
  }
}

void GameBuilder::finish() {
  fit_to_plies(game_.clocks, game_.moves.size());
  fit_to_plies(game_.evals, game_.moves.size());
}

void GameBuilder::fail_for_too_many_tags() {
  fail(Fault::OverLimit, fmt::format("over the limit of {} tags a game", kMostTags));
}

void GameBuilder::fail_for_size() { flaw_ = Flaw{Fault::OverLimit, "over the limit of 1 MiB a game"}; }

void GameBuilder::fail(Fault fault, std::string cause) {
  if (!flaw_) flaw_ = Flaw{fault, std::move(cause)};
}

void apply_lichess_status(std::string_view status, GameBuilder& builder) {
  builder.set_tag("Status", status);
  for (const Status& known : kStatuses) {
    if (!equal_ignoring_case(status, known.name)) continue;
    builder.set_tag("Termination", known.termination);
    if (known.finished && builder.game().result == Result::Unknown) builder.game().result = Result::Draw;
  }
}

}  // namespace plypipe::inline games
