#include "census/census.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "census/opening_family.hpp"
#include "chess/notation.hpp"
#include "games/player_finder.hpp"
#include "io/display.hpp"
#include "stats/elo.hpp"

namespace plypipe::census {
namespace {

// More than the 100 columns that are shown, in Latin, Cyrillic or Chinese.
constexpr std::size_t kNameBytes = 204;

void set_name(GameFacts::Name& name, std::string_view text) {
  std::size_t size = std::min(text.size(), kNameBytes);
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;  // Whole characters.
  name.key = hash_bytes(text);
  name.text = text.substr(0, size);
}

constexpr std::size_t kNameColumns = 100;

// Halves round away from zero, so that Black's table mirrors White's.
int gap_bin(int lead) {
  const int steps = (std::min(std::abs(lead), kWidestGap) + kGapStep / 2) / kGapStep;
  return kWidestGap / kGapStep + (lead < 0 ? -steps : steps);
}

void gather_facts(const Game& game, const Settings& settings, GameFacts& facts) {
  facts.elo = {game.white_elo.value_or(0), game.black_elo.value_or(0)};
  facts.expected = facts.rated() ? score_of_elo(facts.elo[White] - facts.elo[Black]) : 0;
  facts.result = game.result;
  facts.speed = speed_of(game.time_control);
  facts.ending = words_for(ending_of(game)).coarse;
  facts.plies = static_cast<int>(game.moves.size());
  facts.year = parse_number<int>(std::string_view(game.date).substr(0, 4)).value_or(0);
  facts.date = game.date;
  facts.from_start = !game.moves.empty() && game.start.is_standard_start();
  if (facts.from_start) facts.first_move = game.moves.front();
  const auto line =
      std::span(game.moves).first(facts.from_start ? std::min(game.moves.size(), settings.tree_plies) : 0);
  facts.line.assign(line.begin(), line.end());
  for (const Color color : {White, Black}) set_name(facts.players[color], game.player(color));
  set_name(facts.opening, opening_of(game));
  set_name(facts.time_control, game.time_control);
}

}  // namespace

void Census::Tally::add(const GameFacts& game, Color side) {
  ++count;
  plies += game.plies;
  wins += game.result == win_for(side);
  draws += game.result == Result::Draw;
  losses += game.result == win_for(~side);
  if (!game.rated() || game.result == Result::Unknown) return;
  ++rated;
  expected += side == White ? game.expected : 1 - game.expected;
}

Census::Tally& Census::Tally::operator+=(const Tally& other) {
  for (const auto sum :
       {&Tally::count, &Tally::wins, &Tally::draws, &Tally::losses, &Tally::plies, &Tally::rated})
    this->*sum += other.*sum;
  expected += other.expected;
  return *this;
}

Census::Banded& Census::Banded::operator+=(const Banded& other) {
  for (std::size_t place = 0; place < size(); ++place) (*this)[place] += other[place];
  return *this;
}

StatRow Census::Tally::row(Table table, std::string_view group, std::string_view item,
                           std::uint64_t whole) const {
  const auto mean = [](double sum, std::uint64_t number) { return number == 0 ? kUnknown : sum / number; };
  return {.table = table,
          .group = std::string(group),
          .item = printable(item, kNameColumns),
          .count = count,
          .share = mean(count, whole),
          .wins = wins,
          .draws = draws,
          .losses = losses,
          .expected = mean(expected, rated),
          .mean_plies = mean(plies, count)};
}

void Census::add_banded(Banded& tallies, const GameFacts& game) const {
  tallies[0].add(game);
  if (of_one_player_) return tallies[1 + game.side].add(game);
  const int rating = (game.elo[White] + game.elo[Black]) / (game.rated() ? 2 : 1);
  if (rating > 0) tallies[1 + std::min(rating / kBandWidth, kBands - 1)].add(game);
}

void Census::add_side(const GameFacts& game, Color side) {
  colors_[side].add(game, side);
  if (game.elo[side] > 0) ratings_.at(game.elo[side] / kRatingStep).add(game, side);
  if (game.rated()) gaps_[side][gap_bin(game.elo[side] - game.elo[~side])].add(game, side);
  const GameFacts::Name& listed = game.players[of_one_player_ ? ~side : side];
  const bool counted_as_white = !of_one_player_ && side == Black && listed.key == game.players[White].key;
  if (!listed.text.empty() && !counted_as_white) players_.add(listed.key, listed.text).add(game, side);
  if (!of_one_player_) return;
  if (game.elo[~side] > 0) opponent_ratings_.at(game.elo[~side] / kRatingStep).add(game);
  if (game.elo[side] == 0 || game.date.empty()) return;
  Day& day = history_[{game.speed, game.date}];
  day.tally.add(game);
  day.ratings += game.elo[side];
}

void Census::add(const GameFacts& game) {
  const auto& [white, black] = game.players;
  totals_[Games].add(game);
  if (game.rated()) totals_[Rated].add(game);
  if (game.speed != Speed::Unknown) {
    totals_[Timed].add(game);
    time_controls_.add(game.time_control.key, game.time_control.text).add(game);
  }
  if (!white.text.empty() || !black.text.empty()) totals_[Named].add(game);

  add_side(game, game.side);
  if (!of_one_player_) add_side(game, ~game.side);

  const auto speed = static_cast<std::size_t>(game.speed);
  const int length = std::min(game.plies, kLongestLength) / kLengthStep;
  speeds_[speed].add(game);
  lengths_[length].add(game);
  lengths_by_speed_[speed][length].add(game);
  endings_[static_cast<std::size_t>(game.ending)].add(game);

  if (game.year > 0) {
    totals_[Dated].add(game);
    years_[game.year].add(game);
  }
  if (!game.opening.text.empty()) {
    totals_[WithOpening].add(game);
    add_banded(with_opening_, game);
    add_banded(openings_.add(game.opening.key, game.opening.text), game);
  }
  if (game.from_start) {
    auto known = std::find_if(first_moves_.begin(), first_moves_.end(),
                              [&](const auto& entry) { return entry.first == game.first_move; });
    if (known == first_moves_.end()) known = first_moves_.insert(known, {game.first_move, {}});
    totals_[FromStart].add(game);
    add_banded(from_start_, game);
    add_banded(known->second, game);
  }
  if (!game.line.empty()) add_to_tree(game);
}

void Census::add_to_tree(const GameFacts& game) {
  tree_.front().tally.add(game);
  for (std::size_t node = 0; const Move move : game.line) {
    auto& children = tree_[node].children;
    const auto known =
        std::find_if(children.begin(), children.end(), [move](auto& child) { return child.first == move; });
    node = (known != children.end() ? *known : children.emplace_back(move, tree_.size())).second;
    if (node == tree_.size()) tree_.emplace_back();
    tree_[node].tally.add(game);
  }
}

void Census::append_tree(StatRows& rows, std::size_t node, const Position& position, const std::string& line,
                         std::size_t top) const {
  auto children = tree_[node].children;
  std::stable_sort(children.begin(), children.end(), [this](auto& a, auto& b) {
    return tree_[a.second].tally.count > tree_[b.second].tally.count;
  });
  children.resize(std::min(children.size(), top));
  for (const auto& [move, child] : children) {
    const std::string san = to_san(position, move);
    rows.push_back(
        tree_[child].tally.row(Table::Tree, node == 0 ? "all" : line, san, tree_[node].tally.count));
    append_tree(rows, child, after(position, move), node == 0 ? san : fmt::format("{} {}", line, san), top);
  }
}

GameStats count_games(const InputOptions& input, const Settings& settings, const Log& log) {
  const OpeningNames names(settings.openings_path, log);
  std::optional<PlayerFinder> player;
  GameQuery query{{.annotations = false}};
  if (!settings.player.empty()) {
    player.emplace(settings.player);
    query.admit = [&player](const Game& game) { return player->side_in(game).has_value(); };
  }
  const auto gather = [&](const Game& game, GameFacts& facts, Job) {
    if (player) facts.side = player->side_in(game).value_or(White);
    if (names.empty() || !game.tag("Opening").empty()) return gather_facts(game, settings, facts);
    Game named = game;
    names.fill_in(named);
    gather_facts(named, settings, facts);
  };
  const auto census = std::make_unique<Census>(player.has_value());
  const auto count = [&](const GameFacts& facts) {
    census->add(facts);
    return true;
  };
  map_games<GameFacts>(input, query, {gather, count}, log);
  if (player) player->require_found();
  return {census->finish(settings.top), settings.player};
}

void Census::append_banded(StatRows& rows, Table table, const NamedRows& items, const Banded& wholes) const {
  for (int place = 0; place <= (of_one_player_ ? 2 : kBands); ++place) {
    const int low = (place - 1) * kBandWidth;
    const std::string group = place == 0        ? "all"
                              : of_one_player_  ? std::string(kColorNames[place - 1])
                              : place == kBands ? fmt::format("{}+", low)
                                                : fmt::format("{}-{}", low, low + kBandWidth - 1);
    for (const auto& [name, tallies] : items)
      rows.push_back((*tallies)[place].row(table, group, name, wholes[place].count));
  }
}

void Census::append_history(StatRows& rows) const {
  std::array<std::uint64_t, kSpeedNames.size()> wholes{};
  for (const auto& [when, day] : history_) wholes[static_cast<std::size_t>(when.first)] += day.tally.count;
  for (const auto& [when, day] : history_) {
    const auto speed = static_cast<std::size_t>(when.first);
    rows.push_back(day.tally.row(Table::History, kSpeedNames[speed], when.second, wholes[speed]));
    rows.back().rating = day.ratings / day.tally.count;
  }
}

void Census::append_ratings(StatRows& rows) const {
  const auto append = [&rows](Table table, const RatingBins& bins) {
    std::uint64_t whole = 0;
    for (const Tally& bin : bins) whole += bin.count;
    for (int bin = 0; bin < std::ssize(bins); ++bin)
      rows.push_back(bins[bin].row(table, "all", std::to_string(bin * kRatingStep), whole));
  };
  append(Table::Ratings, ratings_);
  append(Table::OpponentRatings, opponent_ratings_);
  for (const Color side : {White, Black})
    rows.push_back(colors_[side].row(Table::Colors, "all", kColorNames[side], totals_[Games].count));
  for (const Color side : {White, Black})
    for (int bin = 0; bin < std::ssize(gaps_[side]); ++bin)
      rows.push_back(gaps_[side][bin].row(Table::Gaps, kColorNames[side],
                                          std::to_string(bin * kGapStep - kWidestGap), totals_[Rated].count));
}

void Census::append_lengths(StatRows& rows) const {
  const auto append = [&](std::string_view group, const Lengths& bins, const Tally& whole) {
    for (int bin = 0; bin < std::ssize(bins); ++bin)
      rows.push_back(bins[bin].row(Table::Lengths, group, std::to_string(bin * kLengthStep), whole.count));
  };
  for (std::size_t speed = 0; speed < speeds_.size(); ++speed)
    rows.push_back(speeds_[speed].row(Table::Speeds, "all", kSpeedNames[speed], totals_[Games].count));
  append("all", lengths_, totals_[Games]);
  for (std::size_t speed = 0; speed < speeds_.size(); ++speed)
    append(kSpeedNames[speed], lengths_by_speed_[speed], speeds_[speed]);
}

void Census::append_openings(StatRows& rows, std::size_t top) {
  NamedRows moves, openings;
  for (const auto& [move, tallies] : first_moves_) moves.emplace_back(to_san(Position(), move), &tallies);
  std::sort(moves.begin(), moves.end(), [](const auto& a, const auto& b) {
    return std::tie(b.second->front().count, a.first) < std::tie(a.second->front().count, b.first);
  });
  append_banded(rows, Table::FirstMoves, moves, from_start_);

  const auto listed = openings_.take_top(top);
  for (const auto& opening : listed) openings.emplace_back(opening.name, &opening.value);
  append_banded(rows, Table::Openings, openings, with_opening_);
}

StatRows Census::finish(std::size_t top) {
  static_assert(kTotalNames.size() == kTotalCount);
  const std::uint64_t games = totals_[Games].count;
  StatRows rows;
  for (std::size_t total = 0; total < totals_.size(); ++total)
    rows.push_back(totals_[total].row(Table::Totals, "all", kTotalNames[total], games));
  append_ratings(rows);
  append_lengths(rows);
  append_openings(rows, top);
  for (std::size_t ending = 0; ending < endings_.size(); ++ending)
    rows.push_back(endings_[ending].row(Table::Endings, "all", kEndingClassNames[ending], games));
  for (const auto& [year, tally] : years_)
    rows.push_back(tally.row(Table::Years, "all", std::to_string(year), totals_[Dated].count));
  for (const auto& player : players_.take_top(top))
    rows.push_back(player.value.row(Table::Players, "all", player.name, totals_[Named].count));
  for (const auto& control : time_controls_.take_top(top))
    rows.push_back(control.value.row(Table::TimeControls, "all", control.name, totals_[Timed].count));
  append_history(rows);
  append_tree(rows, 0, Position(), "", top);

  std::erase_if(rows, [](const StatRow& row) { return row.count == 0 && row.table != Table::Totals; });
  return rows;
}

}  // namespace plypipe::census
