#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "io/display.hpp"
#include "report/figures.hpp"

namespace plypipe::report {
namespace {

constexpr std::size_t kMostPoints = 1000, kMostOpenings = 6;
constexpr std::array<std::string_view, 6> kPieces{"pawn", "knight", "bishop", "rook", "queen", "king"};

constexpr std::array<std::string_view, 24> kBestKnownMoves{
    "e4",  "d4", "Nf3",  "O-O", "e5",    "c5",    "O-O-O", "Nf6",  "c4", "Bb5", "Bc4", "d5",
    "Nc3", "e6", "exd5", "Qh5", "Bxf7+", "Qxd8+", "Re1",   "Rfe8", "h4", "Kg2", "Kf7", "Ke3"};

// Of a move in SAN; empty for any other token.
std::string_view piece_of(std::string_view move) {
  if (move.size() < 2) return "";
  if (move.starts_with("O-O")) return kPieces.back();
  if (const std::size_t piece = std::string_view("NBRQK").find(move[0]); piece != std::string_view::npos)
    return kPieces[1 + piece];
  const bool is_uci = move.size() >= 4 && is_digit(move[1]) && is_digit(move[3]);
  return move[0] >= 'a' && move[0] <= 'h' && !is_uci ? kPieces.front() : "";
}

// How far the colours gather: how often a point's nearest neighbour has its colour, and how often any
// other point has. Points of the faint series, which have no colour in common, take no part.
std::string gathering(const Panel& panel, std::string_view likeness) {
  std::vector<std::pair<const Point*, const Series*>> points;
  double alike = 0, near_alike = 0;
  for (const Series& series : panel.series) {
    if (series.ink == Ink::Faint) continue;
    for (const Point& point : series.points) points.emplace_back(&point, &series);
    alike += series.points.size() * (series.points.size() - 1.0);
  }
  if (points.size() < 2) return "";
  for (const auto& [point, series] : points) {
    const auto distance = [from = point](const auto& other) {
      const double across = other.first->x - from->x, down = other.first->y - from->y;
      return other.first == from ? HUGE_VAL : across * across + down * down;
    };
    const auto nearest = std::min_element(points.begin(), points.end(),
                                          [&](auto& a, auto& b) { return distance(a) < distance(b); });
    near_alike += nearest->second == series ? 1 : 0;
  }
  const double count = points.size();
  return fmt::format(
      " Among the coloured points, the nearest neighbour {} in {} of cases; chance would give {}.", likeness,
      percent(near_alike / count), percent(alike / count / (count - 1)));
}

Panel colored(const Map& points, std::span<const std::string_view> names,
              const std::function<std::string_view(std::string_view)>& name_of) {
  std::vector<Series> series{{"other", Mark::Dots, Ink::Faint}};  // First, so that it lies beneath.
  for (const std::string_view name : names) series.push_back({std::string(name), Mark::Dots});
  for (const Point& point : points) {
    const std::size_t place = std::find(names.begin(), names.end(), name_of(point.label)) - names.begin();
    series[place == names.size() ? 0 : 1 + place].points.push_back(point);
  }
  Panel panel;
  for (Series& one : series) panel.add(std::move(one));
  return panel;
}

Panel move_panel(Map moves) {
  moves.resize(std::min(moves.size(), kMostPoints));  // The commonest come first.
  Panel panel = colored(moves, kPieces, piece_of);
  for (const std::string_view move : kBestKnownMoves)
    if (const auto found = std::ranges::find(moves, move, &Point::label); found != moves.end())
      panel.callouts.push_back(*found);
  panel.sentence = fmt::format("The {} commonest moves.", with_commas(moves.size())) +
                   gathering(panel, "moves the same piece");
  return panel;
}

std::string_view first_move(std::string_view opening) { return opening.substr(0, opening.find(' ')); }
std::string_view both_moves(std::string_view opening) { return opening; }

Panel by_commonest(const Map& games, std::string_view (*name_of)(std::string_view)) {
  std::map<std::string_view, std::size_t> counts;
  for (const Point& game : games) ++counts[name_of(game.label)];
  std::vector<std::string_view> names;
  names.reserve(counts.size());
  for (const auto& [name, count] : counts) names.push_back(name);
  std::stable_sort(names.begin(), names.end(), [&](auto a, auto b) { return counts[a] > counts[b]; });
  names.resize(std::min(names.size(), kMostOpenings));
  return colored(games, names, name_of);
}

Panel game_panel(const Map& all) {
  Map games;
  const std::size_t shown = std::min(all.size(), kMostPoints);
  for (std::size_t i = 0; i < shown; ++i) games.push_back(all[i * all.size() / shown]);

  // Games with random openings seldom share two moves.
  Panel panel = by_commonest(games, both_moves);
  const bool too_grey =
      panel.drawn() && panel.series[0].ink == Ink::Faint && panel.series[0].points.size() > 0.7 * shown;
  if (too_grey) panel = by_commonest(games, first_move);
  panel.sentence =
      fmt::format("A sample of {}.", counted(shown, "game")) +
      gathering(panel, too_grey ? "begins with the same move" : "begins with the same two moves");
  return panel;
}

}  // namespace

std::vector<Figure> map_figures(Datasets datasets) {
  std::vector<Figure> figures;
  const auto add = [&](Figure figure, std::optional<Map> Tables::* member,
                       const std::function<Panel(const Map&)>& draw) {
    if (std::none_of(datasets.begin(), datasets.end(),
                     [&](auto& dataset) { return (dataset.*member).has_value(); }))
      return;
    figure.x.label = "first principal component (no unit)";
    figure.y.label = "second component (no unit)";
    if (datasets.size() > 1) figure.note += " Each dataset has its own vectors and components.";
    for (const Tables& dataset : datasets) {
      const std::optional<Map>& map = dataset.*member;
      figure.panels.push_back(
          map && map->size() > 1
              ? draw(*map)
              : Panel{.sentence = "There is no map: it needs more games from the standard start."});
      figure.panels.back().name = dataset.name;
    }
    figures.push_back(std::move(figure));
  };
  add({"move-map", "A map of moves, by piece",
       "Word2vec puts moves close together if they are played amid the same other moves."},
      &Tables::move_map, move_panel);
  add({"game-map", "A map of games, by opening",
       "A game lies at the mean of the vectors of its early moves."},
      &Tables::game_map, game_panel);
  return figures;
}

}  // namespace plypipe::report
