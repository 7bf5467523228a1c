#include "match/results_text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "io/display.hpp"
#include "io/tsv.hpp"

namespace plypipe::match {
namespace {

using ReportJson = nlohmann::ordered_json;

constexpr std::size_t kMostInGrid = 30;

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

std::string points_text(const GameCounts& games) {
  return fmt::format("{}/{}", points_in(games), games_in(games));
}

// Adding 0 takes the sign off a negative zero.
double rounded(double number, double steps = 1e4) { return std::round(number * steps) / steps + 0; }

ReportJson counts_json(const GameCounts& counts) {
  return {{"wins", counts[2]}, {"draws", counts[1]}, {"losses", counts[0]}};
}

void add_figure(TsvRow& row, double number) {
  row.add(std::isfinite(number) ? fmt::format("{}", rounded(number)) : "");
}

constexpr std::string_view kOutcomeColumns = "games\twins\tdraws\tlosses\tscore\telo\telo_low\telo_high";

void add_outcome(TsvRow& row, const MatchResults& results) {
  row.add(results.game_count()).add(results.games[2]).add(results.games[1]).add(results.games[0]);
  const EloEstimate elo = estimate_elo(results.counts());
  for (const double number : {score_in(results.games), elo.elo, elo.low, elo.high}) add_figure(row, number);
}

// A grid, or for many players a line for each opponent that was met.
std::string crosstable(const RatingList& list) {
  std::string out;
  const bool grid = list.size() <= kMostInGrid;
  TsvRow header(out);
  header.add("rank").add("player");
  for (std::size_t place = 1; grid && place <= list.size(); ++place) header.add(place);
  if (!grid) header.add("opponent").add("points");
  header.end();
  for (std::size_t place = 0; const ListedPlayer& player : list) {
    ++place;
    if (!grid) {
      for (const auto& [other, games] : player.against)
        TsvRow(out).add(place).add(player.name).add(list[other].name).add(points_text(games)).end();
      continue;
    }
    TsvRow row(out);
    row.add(place).add(player.name);
    for (std::size_t other = 0; other < list.size(); ++other)
      row.add(player.against.contains(other) ? points_text(player.against.at(other)) : "-");
    row.end();
  }
  return out;
}

}  // namespace

std::string match_report_text(const MatchResults& results, const std::optional<Sprt>& test) {
  std::string out = fmt::format("{} against {}: {} game{}, score {:.1f}%\n\n", or_unknown(results.player),
                                or_unknown(results.opponent), results.game_count(),
                                results.game_count() == 1 ? "" : "s", 100 * score_in(results.games));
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
                     elo.high, results.uses_pairs() ? results.pair_count() : games_in(results.singles),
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

// An infinite number becomes null.
std::string match_report_json(const MatchResults& results, const std::optional<Sprt>& test) {
  ReportJson endings = ReportJson::object();
  for (const auto& [ending, counts] : results.by_ending) endings[ending] = counts_json(counts);
  const EloEstimate elo = estimate_elo(results.counts());
  ReportJson report{
      {"player", results.player}, {"opponent", results.opponent}, {"games", results.game_count()}};
  report.update(counts_json(results.games));
  report.update({{"score", rounded(score_in(results.games))},
                 {"as_white", counts_json(results.by_color[White])},
                 {"as_black", counts_json(results.by_color[Black])},
                 {"endings", endings},
                 {"unfinished", results.unfinished},
                 {"repeats", results.repeats()},
                 {"pairs", results.pair_count()},
                 {"pentanomial", results.pairs},
                 {"basis", results.uses_pairs() ? "pairs" : "games"},
                 {"elo", rounded(elo.elo)},
                 {"elo_low", rounded(elo.low)},
                 {"elo_high", rounded(elo.high)},
                 {"normalized_elo", rounded(elo.normalized.value_or(NAN))},
                 {"los", rounded(elo.superiority)}});
  if (test) {
    report["sprt"] = {{"elo0", test->elo0},
                      {"elo1", test->elo1},
                      {"alpha", test->alpha},
                      {"beta", test->beta},
                      {"scale", scale_text(test->scale)},
                      {"llr", rounded(test->log_likelihood_ratio(results.counts()))},
                      {"lower", rounded(test->lower_bound())},
                      {"upper", rounded(test->upper_bound())},
                      {"decision", decision_text(test->decide(results.counts()))}};
  }
  return report.dump() + '\n';
}

std::string match_table(std::span<const NamedMatch> matches) {
  std::string out = fmt::format("match\t{}\tforfeits\tmedian_forfeit_ply\n", kOutcomeColumns);
  for (const auto& [name, results] : matches) {
    TsvRow row(out);
    add_outcome(row.add(name), results);
    std::vector<std::size_t> plies = results.forfeit_plies;
    std::ranges::sort(plies);
    row.add(plies.size());
    add_figure(row, plies.empty()
                        ? NAN
                        : static_cast<double>(plies[(plies.size() - 1) / 2] + plies[plies.size() / 2]) / 2);
    row.end();
  }
  return out;
}

std::string rounds_table(std::span<const NamedMatch> matches) {
  std::string out = fmt::format("round\t{}\tpromoted\ttotal_elo\n", kOutcomeColumns);
  double total = 0;
  for (std::size_t round = 0; const NamedMatch& match : matches) {
    TsvRow row(out);
    add_outcome(row.add(++round), match.results);
    const EloEstimate elo = estimate_elo(match.results.counts());
    total += elo.gain_without_luck();
    add_figure(row.add(elo.shows_gain() ? "yes" : "no"), total);
    row.end();
  }
  return out;
}

std::string rating_table(const RatingList& list) {
  std::string out = "rank\tplayer\telo\telo_low\telo_high\tgames\twins\tdraws\tlosses\tscore\tpool\n";
  for (std::size_t place = 0; const auto& [name, rating, games, against] : list) {
    TsvRow row(out);
    row.add(++place)
        .add(name)
        .add(rating.elo, 1)
        .add(rating.elo - rating.margin, 1)
        .add(rating.elo + rating.margin, 1);
    row.add(games_in(games)).add(games[2]).add(games[1]).add(games[0]);
    row.add(score_in(games), 4).add(rating.pool + 1).end();
  }
  return out;
}

std::string rating_report_text(const RatingList& list) {
  RatingList shown = list;
  for (ListedPlayer& player : shown) player.name = printable(player.name);
  return aligned(rating_table(shown)) + '\n' + aligned(crosstable(shown));
}

std::string rating_report_json(const RatingList& list) {
  std::string out;
  for (const auto& [name, rating, games, against] : list) {
    ReportJson line{{"player", name},
                    {"elo", rounded(rating.elo, 10)},
                    {"elo_low", rounded(rating.elo - rating.margin, 10)},
                    {"elo_high", rounded(rating.elo + rating.margin, 10)}};
    line.update(counts_json(games));
    line["pool"] = rating.pool + 1;
    // Appended, as a search for each name would take the square of the opponents in time.
    ReportJson::object_t opponents;
    for (const auto& [other, counts] : against) opponents.emplace_back(list[other].name, counts_json(counts));
    line["opponents"] = std::move(opponents);
    out += line.dump() + '\n';
  }
  return out;
}

}  // namespace plypipe::match
