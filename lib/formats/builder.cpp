#include "formats/builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "chess/notation.hpp"
#include "formats/pgn/signs.hpp"
#include "games/shares.hpp"
#include "games/time_control.hpp"
#include "games/values.hpp"
#include "io/encoding.hpp"
#include "io/output.hpp"

namespace plypipe::inline formats {
namespace {

enum class Rules { Standard, FromPosition, Chess960, Other };

Rules rules_named(std::string_view variant) {
  if (variant.empty() || variant == "Standard") return Rules::Standard;
  std::string name;
  for (const char c : variant)
    if (is_letter(c) || is_digit(c)) name += to_lower(c);
  for (const auto* known : {"", "standard", "standardchess", "chess", "normal", "regular", "orthodox",
                            "classic", "classical", "rapid", "blitz", "lightning", "untimed"})
    if (name == known) return Rules::Standard;
  if (name == "fromposition" || name == "oddschess") return Rules::FromPosition;
  if (name.starts_with("chess")) name.erase(0, 5);
  if (name.ends_with("chess")) name.resize(name.size() - 5);
  for (const auto* known : {"960", "fischer", "fischerandom", "fischerrandom", "fischerrandom960", "frc",
                            "dfrc", "doublefischerrandom", "wildfr", "wild22", "freestyle", "9lx"})
    if (name == known) return Rules::Chess960;
  return Rules::Other;
}

void assign_text(std::string& field, std::string_view value) {
  if (is_ascii(value)) {
    field = value;
    return;
  }
  field.clear();
  append_utf8(field, value);
  // Text copied from a web page would otherwise not match the same name typed by hand.
  for (std::size_t at = 0; (at = field.find("\u00A0", at)) != std::string::npos;)
    field.erase(at, 1)[at] = ' ';
  if (trim(field).size() != field.size()) field = std::string(trim(field));
}

// False for nearly every move, and far cheaper than looking for its signs.
bool may_end_in_sign(std::string_view word) {
  if (word == ".") return false;
  if (word.ends_with('+') || word.ends_with('#')) word.remove_suffix(1);
  return word.size() < 2 || word == "TN" || !is_letter(word.front()) ||
         !(is_letter(word.back()) || is_digit(word.back()));
}

bool is_null_move(std::string_view word) {
  return word == "--" || word == "Z0" || word == "0000" || word == "@@@@" || word == "null";
}

}  // namespace

void MoveCache::remember(std::string_view word, const MoveText& text) {
  if (word.size() > kLongestWord) return;
  Entry entry{.word = 0, .to = text.to};
  std::memcpy(&entry.word, word.data(), word.size());
  if (text.form == MoveText::Form::Coordinates) {
    entry.origins[White] = text.origins;
    entry.piece = NoPiece;
  } else if (text.form == MoveText::Form::Piece) {
    const Step white = Step::of(White, text.piece, text.origins, text.to);
    entry = {entry.word,
             {white.origins, Step::of(Black, text.piece, text.origins, text.to).origins},
             text.to,
             text.piece,
             white.may_take};
  }
  std::uint16_t& place = places_[slot(entry.word)];
  if (place == 0) {
    place = static_cast<std::uint16_t>(entries_.size());
    entries_.emplace_back();
    texts_.emplace_back();
  }
  entries_[place] = entry;
  texts_[place] = text;
}

bool names_a_field(TagKey key) {
  return std::ranges::any_of(
      split_words("Result FEN Variant SetUp TimeControl PositionEval MoveShares bm GameId "
                  "White Black Termination ECO WhiteElo BlackElo Date UTCDate Link PuzzleId "
                  "WhiteTimeControl BlackTimeControl"),
      [key](std::string_view name) { return tag_key(name) == key; });
}

void GameBuilder::reset() {
  // Their strings keep their room, and mostly their names.
  if (!game_.tags.empty()) spare_tags_.swap(game_.tags);
  tag_filter_ = 0;
  game_.clear();
  for (std::string* text : {&fen_, &variant_, &linked_id_, &other_id_, &puzzle_id_, &utc_date_, &best_moves_})
    text->clear();
  comments_.reset();
  notes_.reset();
  language_ = given_language_.value_or(Language::English);
  may_be_minutes_ = is_online_ = is_of_runner_ = needs_fen_ = says_illegal_ = met_pawn_letter_ = false;
  flaw_.reset();
}

void GameBuilder::set_tag(TagKey key, std::string_view name, std::string_view value) {
  switch (key) {
    case tag_key("Result"): {
      const auto result = parse_result(trim(value));
      game_.result = result.value_or(Result::Unknown);
      // Such as the forfeit "+/-".
      if (!result && detail_.tags) set_field(tag_key("ResultText"), "ResultText", trim(value));
      break;
    }
    case tag_key("FEN"): fen_ = trim(value); break;
    case tag_key("Variant"): variant_ = trim(value); break;
    case tag_key("SetUp"): needs_fen_ = trim(value) == "1"; break;
    case tag_key("Termination"):
      says_illegal_ = value.size() == 12 && equal_ignoring_case(value, "illegal move");
      if (detail_.fields || detail_.tags) set_field(key, name, trim(value));
      break;
    case tag_key(kSideControlTags[White]): return set_side_control(White, trim(value));
    case tag_key(kSideControlTags[Black]): return set_side_control(Black, trim(value));
    case tag_key("GameDuration"):
    case tag_key("GameStartTime"):
      is_of_runner_ = true;
      if (detail_.tags) set_field(key, name, trim(value));
      break;
    case tag_key("TimeControl"): set_time_control(value, false); break;
    case tag_key(kPositionTag):
      game_.is_position = true;
      game_.position_eval = parse_centipawns_eval(trim(value));
      break;
    case tag_key(kSharesTag):
      if (detail_.shares) notes_.read_shares_tag(value);
      break;
    case tag_key(kBestMovesTag): best_moves_ = value; [[fallthrough]];
    default:
      if (detail_.fields || detail_.tags) set_field(key, name, trim(value));
  }
}

[[gnu::noinline]] void GameBuilder::set_field(TagKey key, std::string_view name, std::string_view value) {
  if (means_unknown(value)) return;
  switch (key) {
    case tag_key("GameId"): return assign_text(game_.id, value);
    case tag_key("White"): return assign_text(game_.white, value);
    case tag_key("Black"): return assign_text(game_.black, value);

    case tag_key("Termination"): return assign_text(game_.termination, value);
    case tag_key("ECO"): return assign_text(game_.eco, value);
    case tag_key("WhiteElo"):
    case tag_key("BlackElo"): {
      auto& rating = key == tag_key("WhiteElo") ? game_.white_elo : game_.black_elo;
      rating = parse_rating(value);
      if (rating || value == "0" || value == "-") return;
      break;  // Such as "unrated", which stays a tag.
    }
    case tag_key("Date"):
      game_.date = parse_date(value, conventions_.dates);
      if (!game_.date.empty() || value.starts_with("????")) return;
      // A date that we cannot be sure of stays a tag, so that it is neither guessed nor lost.
      if (!parse_date(value, DateOrder::DayFirst).empty() ||
          !parse_date(value, DateOrder::MonthFirst).empty())
        doubt(
            "a date's day and month cannot be told apart, so it stays in the tag Date; give --field "
            "day_first=date "
            "or --field month_first=date");
      break;
    case tag_key("PuzzleId"): assign_text(puzzle_id_, value); break;
    case tag_key("UTCDate"): utc_date_ = value; break;
    case tag_key("Site"):
    case tag_key("Link"):
      if (const auto id = id_in_link(value); !id.empty()) assign_text(linked_id_, id);
      is_online_ = is_online_ || !linked_id_.empty() || value == "Chess.com";
      break;
    case tag_key("Event"):
      is_online_ = is_online_ || value.starts_with("Rated ") || value.starts_with("Casual ");
      if (!detail_.tags && detail_.annotations && is_arena(value))
        keep_tag(key, name, value);  // It bears on the clocks.
      break;
    default: take_id_from(key, value);
  }
  if (detail_.tags) keep_tag(key, name, value);
}

// Every tool keeps this tag, as the clocks depend on it.
[[gnu::noinline]] void GameBuilder::set_side_control(Color side, std::string_view control) {
  is_of_runner_ = true;
  if (!means_unknown(control)) keep_tag(tag_key(kSideControlTags[side]), kSideControlTags[side], control);
}

void GameBuilder::take_id_from(TagKey key, std::string_view link) {
  switch (key) {
    case tag_key("LichessURL"):
    case tag_key("GameURL"):
    case tag_key("game_url"):
    case tag_key("GameLink"):
    case tag_key("game_link"):
    case tag_key("Site"):
    case tag_key("Link"):
    case tag_key("URL"):
    case tag_key("Source"):
      if (const auto id = id_in_link(link); !id.empty()) assign_text(other_id_, id);
      is_online_ = is_online_ || !other_id_.empty();
      break;
    default: break;
  }
}

[[gnu::noinline]] void GameBuilder::set_time_control(std::string_view text, bool surely_seconds) {
  if (!detail_.fields && !detail_.tags && !detail_.annotations) return;
  text = trim(text);
  if (means_unknown(text)) return;
  assign_text(game_.time_control, text);
  may_be_minutes_ = false;
  if (!is_digit(text.back()) || text.find_first_not_of("0123456789+") != std::string_view::npos) [[unlikely]]
    if (const std::string seconds = spoken_to_seconds(game_.time_control); !seconds.empty()) {
      set_tag("TimeControlText", text);
      game_.time_control = seconds;
      return;
    }
  if (surely_seconds) return;
  constexpr double kMostMinutes = 180;
  const auto period = text.find_first_of("+:") <= 6 ? first_period(text) : std::nullopt;
  may_be_minutes_ =
      period && period->base >= 1 && period->base <= kMostMinutes && text.find('.') == std::string_view::npos;
}

// Broadcasts give the base in minutes. Without clocks, an increment that dwarfs a base in seconds shows that.
void GameBuilder::settle_time_control() {
  const Period period = *first_period(game_.time_control);
  const auto clock = std::ranges::find_if(game_.clocks, [](const auto& time) { return time.has_value(); });
  const bool in_minutes =
      clock != game_.clocks.end()
          ? static_cast<double>((*clock)->count()) / 1000 > 10 * (period.base + period.increment)
          : period.increment >= 2 && period.base <= 5 * period.increment;
  if (const std::string seconds = minutes_to_seconds(game_.time_control); in_minutes && !seconds.empty())
    set_tag("TimeControlText", std::exchange(game_.time_control, seconds));
}

void GameBuilder::set_position(std::optional<Eval> eval, std::string_view best_moves) {
  game_.is_position = true;
  game_.position_eval = eval;
  if (!best_moves.empty()) set_tag(kBestMovesTag, best_moves);
}

void GameBuilder::read_best_moves() {
  for (const std::string_view word : split_words(best_moves_)) {
    game_.best_moves.push_back(find_move(position_, word));
    if (!game_.best_moves.back()) fail_at_move(Fault::IllegalMove, "illegal best move", word);
  }
}

void GameBuilder::keep_tag(TagKey key, std::string_view name, std::string_view value) {
  const std::size_t place = game_.tags.size();
  Tag& tag = place < spare_tags_.size() ? game_.tags.emplace_back(std::move(spare_tags_[place]))
                                        : game_.tags.emplace_back();
  if (tag.name != name) {
    tag.name.clear();
    append_utf8(tag.name, name);
  }
  assign_text(tag.value, value);
  const std::uint64_t bit = filter_bit(key);
  if ((std::exchange(tag_filter_, tag_filter_ | bit) & bit) != 0)
    if (const auto same = std::ranges::find(game_.tags, tag.name, &Tag::name); &*same != &tag) {
      same->value = tag.value;
      game_.tags.pop_back();
    }
  if (game_.tags.size() > kMostTags) {
    fail_for_too_many_tags();
    game_.tags.clear();
  }
}

void GameBuilder::end_tags() {
  if (!puzzle_id_.empty() && game_.id != puzzle_id_)
    set_tag("PuzzleGame", std::exchange(game_.id, puzzle_id_));
  // Many positions may name the game that they come from.
  if (game_.id.empty()) game_.id = linked_id_.empty() && !game_.is_position ? other_id_ : linked_id_;
  if (game_.date.empty() && !utc_date_.empty()) game_.date = parse_date(utc_date_, conventions_.dates);
}

void GameBuilder::begin_moves() {
  const Rules rules = rules_named(variant_);
  if (rules == Rules::Other)
    return fail(Fault::OtherVariant, "the variant " + excerpt(variant_) + " is not supported");
  if (!means_unknown(fen_)) {
    set_start(rules == Rules::Chess960);
  } else if (needs_fen_ || rules != Rules::Standard) {
    fail(Fault::BadPosition, "the game has a start of its own, but no FEN");
  }
  position_ = game_.start;
  comments_.begin(game_, is_of_runner_);
  if (game_.is_position && !flaw_) read_best_moves();
}

// An unplayed array whose castling rights only Chess960 allows needs no tag to say so.
[[gnu::noinline]] void GameBuilder::set_start(bool chess960) {
  try {
    const std::string fen = plain_ascii(fen_);
    game_.start = parse_fen(fen, chess960);
    constexpr Bitboard kArray = 0xFFFF'0000'0000'FFFF;
    if (game_.start.chess960() || game_.start.occupied() != kArray) return;
    const Position shuffled = parse_fen(fen, true);
    for (const Color color : {White, Black})
      for (const Wing wing : {Wing::Kingside, Wing::Queenside})
        if (shuffled.castling_rook(color, wing) == NoSquare) return;
    if (!shuffled.same_placement_and_rights(game_.start)) game_.start = shuffled;
  } catch (const Error& error) {
    fail(Fault::BadPosition, error.what());
  }
}

void GameBuilder::check_first_number(std::string_view number) {
  if (means_unknown(fen_) && parse_number<unsigned>(number) > 1U)
    fail(Fault::BadPosition, fmt::format("the game begins at move {}, but has no FEN", number));
}

void GameBuilder::restart_moves(Language language) {
  language_ = language;
  met_foreign_move_ = met_pawn_letter_ = false;
  position_ = game_.start;
  game_.moves.clear();
  game_.clocks.clear();
  game_.evals.clear();
  game_.notes.clear();
  comments_.reset();
  comments_.begin(game_, is_of_runner_);
  flaw_.reset();
}

[[gnu::noinline]] bool GameBuilder::try_move(const MoveText& text) {
  const Move move = resolve(position_, text).move;
  if (!move) return false;
  position_.play(move);
  game_.moves.push_back(move);
  return true;
}

[[gnu::noinline]] void GameBuilder::add_move(std::string_view word) {
  auto text = parse_move(word);
  met_pawn_letter_ = met_pawn_letter_ || word.starts_with('P');
  if (language_ != Language::English) {
    met_foreign_move_ = met_foreign_move_ || !text || met_pawn_letter_;
    // Figurines have become English letters by now.
    const auto english = in_english(word, language_);
    if (english || !given_language_) text = english ? parse_move(*english) : std::nullopt;
  }
  if (!text && is_null_move(word)) return fail_at_move(Fault::NullMove, "null move", word);
  if (!text) return fail_at_move(Fault::UnreadableMove, "unreadable move", word);
  // The quick paths, which play what is remembered, would pass over a sign or a pawn's letter.
  if (language_ == Language::English && !word.starts_with('P') &&
      (!detail_.notes || !may_end_in_sign(word) || signs_ending(word).signs.empty()))
    move_cache_.remember(word, *text);
  if (try_move(*text)) return;
  if (resolve(position_, *text).ambiguous) return fail_at_move(Fault::AmbiguousMove, "ambiguous move", word);
  fail_at_move(Fault::IllegalMove, "illegal move", word);
}

void GameBuilder::add_remark(std::string_view comment) {
  if (detail_.notes) add_comment_to(game_.notes, game_.moves.size(), words_of_comment(comment));
}

void GameBuilder::add_signs(std::string_view word) {
  if (detail_.notes && may_end_in_sign(word)) add_signs_to(game_.notes, game_.moves.size(), word);
}

void GameBuilder::add_variation(std::string_view movetext) {
  if (detail_.notes)
    note_at(game_.notes, index_after(game_.moves.size()))
        .variations.push_back({.text = std::string(movetext)});
}

void GameBuilder::fail_at_move(Fault fault, std::string_view problem, std::string_view word) {
  bad_word_ = word;
  fail(fault, fmt::format("{} {} at {}'s move {}", problem, excerpt(word),
                          position_.mover() == White ? "White" : "Black", position_.move_number()));
}

void GameBuilder::forgive_forfeit(std::optional<Ending> told, Result result) {
  if ((!says_illegal_ && told != Ending::IllegalMove) || result != win_for(~position_.mover())) return;
  flaw_.reset();
  game_.result = result;
  set_tag("IllegalMove", bad_word_);
  lose("what followed an illegal move was left out");
}

void GameBuilder::lose(std::string_view what) const {
  if (detail_.notes) note_loss(what);
}

void GameBuilder::doubt(std::string_view literal) {
  if (std::ranges::find(doubts_, literal) == doubts_.end()) doubts_.push_back(literal);
}

void GameBuilder::finish() {
  if (awaits_clocks() && !comments_.shows_seconds()) settle_time_control();
  comments_.finish_clocks(game_);
  if (const auto why = comments_.finish_evals(game_, conventions_.scores);
      !why.empty() && detail_.annotations)
    doubt(why);
  game_.is_position = game_.is_position && game_.moves.empty();
  try {
    notes_.finish(game_, language_);
  } catch (const Error& error) {
    fail(Fault::Malformed, error.what());
  }
}

[[gnu::noinline]] void GameBuilder::fail_for_too_many_tags() {
  fail(Fault::OverLimit, fmt::format("over the limit of {} tags a game", kMostTags));
}

void GameBuilder::fail_for_size() { flaw_ = Flaw{Fault::OverLimit, "over the limit of 1 MiB a game"}; }

[[gnu::noinline]] void GameBuilder::fail(Fault fault, std::string cause) {
  if (!flaw_) flaw_ = Flaw{fault, std::move(cause)};
}

}  // namespace plypipe::inline formats
