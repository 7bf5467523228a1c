#include "match/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "games/game.hpp"
#include "io/display.hpp"
#include "io/json.hpp"
#include "io/tsv.hpp"

namespace plypipe::match {
namespace {

// What the two games of a pair have in common, whichever runner played them.
std::uint64_t meeting_key(const Game& game, Color color) {
  const auto start = static_cast<std::uint64_t>(position_key(game.start));
  return hash_bytes(game.player(~color), hash_bytes(game.tag("Event"), start));
}

// Most runners give both games one round: "7" twice, or "7.1" and "7.2".
std::uint64_t round_key(const Game& game, std::uint64_t opening) {
  const std::string_view round = game.tag("Round");
  return hash_bytes(round.substr(0, round.find('.')), opening);
}

// No tag says where another runner's book ends, but any book has a first move for each side.
std::uint64_t opening_key(const Game& game, std::uint64_t meeting) {
  const std::size_t plies =
      parse_number<std::size_t>(game.tag("OpeningPlies")).value_or(game.start.is_standard_start() ? 2 : 0);
  return hash_bytes(bytes_of_all(std::span(game.moves).first(std::min(plies, game.moves.size()))), meeting);
}

// In the record's own words, if it has any.
std::string way_of_ending(const Game& game) {
  if (!game.tag("Ending").empty()) return std::string(game.tag("Ending"));
  if (!game.termination.empty() && !equal_ignoring_case(game.termination, "normal"))
    return lower_case(game.termination);
  return std::string(words_for(ending_of(game)).name);
}

double score_of(const MatchResults& results) {
  return (results.games[2] + results.games[1] / 2.0) / results.game_count();
}

std::string_view decision_text(Sprt::Decision decision) {
  if (decision == Sprt::Decision::Undecided) return "undecided";
  return decision == Sprt::Decision::Accepted ? "accepted" : "rejected";
}

std::string_view scale_text(Sprt::Scale scale) {
  return scale == Sprt::Scale::Logistic ? "logistic" : "normalized";
}

std::string or_unknown(std::string_view name) { return name.empty() ? "?" : printable(name); }

std::string text_row(std::string_view label, const GameCounts& counts) {
  return fmt::format("{:<24}{:>8}{:>8}{:>8}\n", label, counts[2], counts[1], counts[0]);
}

std::string json_number(std::optional<double> number) {
  return number && std::isfinite(*number) ? fmt::format("{:.4f}", *number) : "null";
}

}  // namespace

std::optional<Color> Tally::color_of_player(const Game& game) {
  const Color marked = game.tag("EngineColor") == "black" ? Black : White;
  std::string& player = results_.player;
  if (player.empty() && results_.game_count() == 0) player = game.player(marked);
  if (game.player(marked) == player) return marked;
  if (game.player(~marked) == player) return ~marked;
  return std::nullopt;
}

void Tally::add(const Game& game) {
  const std::optional<Color> color = color_of_player(game);
  if (!color || game.result == Result::Unknown) {
    ++(color ? results_.unfinished : results_.of_others);
    // It still takes its partner, which would otherwise pair with a game of the next opening.
    if (color) find_partner(game, *color, std::nullopt);
    return;
  }
  const std::string& opponent = game.player(~*color);
  results_.opponent = results_.game_count() == 0 || results_.opponent == opponent ? opponent : "the field";

  const int half_points = game.result == Result::Draw ? 1 : game.result == win_for(*color) ? 2 : 0;
  ++results_.games[half_points];
  ++results_.by_color[*color][half_points];
  ++results_.by_ending[way_of_ending(game)][half_points];
  if (half_points == 0 && game.tag("Ending") == words_for(Ending::IllegalMove).name)
    results_.forfeit_plies.push_back(game.moves.size() + 1);
  if (!game.moves.empty() && !seen_.insert(hash_bytes(opponent, hash_of_play(game) + *color)))
    ++results_.repeats;

  find_partner(game, *color, half_points);
}

void Tally::find_partner(const Game& game, Color color, std::optional<int> half_points) {
  const std::uint64_t opening = opening_key(game, meeting_key(game, color)), round = round_key(game, opening);
  const auto take = [&](std::uint64_t key) {
    const auto found = waiting_.find(key + ~color);
    if (found == waiting_.end()) return false;
    if (half_points && found->second) ++results_.pairs[*found->second + *half_points];
    waiting_.erase(found);
    return true;
  };
  const bool follows_partner = !rounds_pair_ && previous_ && previous_->opening == opening;
  const bool by_round = take(round);
  rounds_pair_ |= by_round;
  if (by_round || (follows_partner && take(previous_->round))) {
    previous_.reset();
    return;
  }
  waiting_.emplace(round + color, half_points);
  previous_ = {round, opening};
}

std::string match_report_text(const MatchResults& results, const std::optional<Sprt>& test) {
  std::string out = fmt::format("{} against {}: {} game{}, score {:.1f}%\n\n", or_unknown(results.player),
                                or_unknown(results.opponent), results.game_count(),
                                results.game_count() == 1 ? "" : "s", 100 * score_of(results));
  out += fmt::format("{:<24}{:>8}{:>8}{:>8}\n", "", "wins", "draws", "losses");
  out += text_row("all", results.games);
  out += text_row("as White", results.by_color[White]) + text_row("as Black", results.by_color[Black]);
  for (const auto& [ending, counts] : results.by_ending) out += text_row("by " + printable(ending), counts);
  out += '\n';

  const PairCounts& pairs = results.pairs;
  if (results.uses_pairs()) {
    out += fmt::format("Pairs  {} {} {} {} {} with 0, 0.5, 1, 1.5 and 2 points\n", pairs[0], pairs[1],
                       pairs[2], pairs[3], pairs[4]);
  }
  const EloEstimate elo = estimate_elo(results.counts());
  out += fmt::format("Elo    {:+.1f}, 95% interval {:+.1f} to {:+.1f}, from {} {}\n", elo.elo, elo.low,
                     elo.high, results.uses_pairs() ? results.pair_count() : results.game_count(),
                     results.uses_pairs() ? "pairs" : "single games");
  if (elo.normalized) out += fmt::format("nElo   {:+.1f}\n", *elo.normalized);
  out += fmt::format("LOS    {:.1f}%\n", 100 * elo.superiority);
  if (test) {
    out += fmt::format("SPRT   {}: LLR {:.2f} ({:.2f}, {:.2f}) for {} against {} {} Elo\n",
                       decision_text(test->decide(results.counts())),
                       test->log_likelihood_ratio(results.counts()), test->lower_bound(), test->upper_bound(),
                       test->elo1, test->elo0, scale_text(test->scale));
  }
  return out;
}

std::string match_report_json(const MatchResults& results, const std::optional<Sprt>& test) {
  std::string out =
      fmt::format(R"({{"player":{},"opponent":{},"games":{},{},"score":{})", json_string(results.player),
                  json_string(results.opponent), results.game_count(), json_members(results.games),
                  json_number(score_of(results)));
  out += fmt::format(R"(,"as_white":{{{}}},"as_black":{{{}}},"endings":{{)",
                     json_members(results.by_color[White]), json_members(results.by_color[Black]));
  for (const auto& [ending, counts] : results.by_ending)
    out +=
        fmt::format("{}{}:{{{}}}", out.back() == '{' ? "" : ",", json_string(ending), json_members(counts));
  out += fmt::format(R"(}},"unfinished":{},"repeats":{},"pairs":{})", results.unfinished, results.repeats,
                     results.pair_count());

  const PairCounts& pairs = results.pairs;
  const EloEstimate elo = estimate_elo(results.counts());
  out += fmt::format(R"(,"pentanomial":[{},{},{},{},{}],"basis":"{}")", pairs[0], pairs[1], pairs[2],
                     pairs[3], pairs[4], results.uses_pairs() ? "pairs" : "games");
  out += fmt::format(R"(,"elo":{},"elo_low":{},"elo_high":{},"normalized_elo":{},"los":{})",
                     json_number(elo.elo), json_number(elo.low), json_number(elo.high),
                     json_number(elo.normalized), json_number(elo.superiority));
  if (test) {
    out += fmt::format(R"(,"sprt":{{"elo0":{},"elo1":{},"alpha":{},"beta":{},"scale":"{}")", test->elo0,
                       test->elo1, test->alpha, test->beta, scale_text(test->scale));
    out += fmt::format(R"(,"llr":{},"lower":{},"upper":{},"decision":"{}"}})",
                       json_number(test->log_likelihood_ratio(results.counts())),
                       json_number(test->lower_bound()), json_number(test->upper_bound()),
                       decision_text(test->decide(results.counts())));
  }
  return out + "}\n";
}

std::string match_table_row(std::string_view match, const MatchResults& results) {
  std::string out;
  TsvRow row(out);
  const auto add = [&row](double number) {
    row.add(std::isfinite(number) ? fmt::format("{}", std::round(number * 1e4) / 1e4 + 0) : "");
  };
  row.add(match).add(results.game_count()).add(results.games[2]).add(results.games[1]).add(results.games[0]);
  const EloEstimate elo = estimate_elo(results.counts());
  for (const double number : {score_of(results), elo.elo, elo.low, elo.high}) add(number);
  std::vector<std::size_t> plies = results.forfeit_plies;
  std::sort(plies.begin(), plies.end());
  row.add(plies.size());
  add(plies.empty() ? NAN : static_cast<double>(plies[(plies.size() - 1) / 2] + plies[plies.size() / 2]) / 2);
  row.end();
  return out;
}

std::string json_members(const GameCounts& counts) {
  return fmt::format(R"("wins":{},"draws":{},"losses":{})", counts[2], counts[1], counts[0]);
}

}  // namespace plypipe::match
