#include "movevec/views.hpp"

#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "io/tsv.hpp"
#include "stats/linear.hpp"

namespace plypipe::movevec {
namespace {

constexpr int kDecimals = 5;

// Turns games into points.
class GameAverager {
 public:
  GameAverager(const Vectors& vectors, const tokens::WordIndex& words, std::size_t plies)
      : vectors_(vectors), words_(words), plies_(plies), point_(vectors.dimensions) {
    for (std::size_t word = 0; word < words.size(); ++word) rows_.push_back(vectors.words.find(words[word]));
  }

  // Condition tokens such as <result:1-0> lead a game. They are no moves, and would only put on the map what
  // one hopes to read from it.
  std::span<const std::uint32_t> moves_of(std::span<const std::uint32_t> game) const {
    while (!game.empty() && words_[game.front()].starts_with('<')) game = game.subspan(1);
    return game;
  }

  // Empty if no move has a vector. Valid until the next call.
  std::span<const float> point_of(std::span<const std::uint32_t> moves) {
    std::fill(point_.begin(), point_.end(), 0.0F);
    float known = 0;
    for (const std::uint32_t word : moves.first(std::min(plies_, moves.size()))) {
      if (!rows_[word]) continue;
      const auto row = vectors_.row(*rows_[word]);
      std::transform(row.begin(), row.end(), point_.begin(), point_.begin(), std::plus());
      known += 1;
    }
    if (known == 0) return {};
    for (float& value : point_) value /= known;
    return point_;
  }

 private:
  const Vectors& vectors_;
  const tokens::WordIndex& words_;
  std::size_t plies_;
  std::vector<std::optional<std::uint32_t>> rows_;  // By word of the corpus.
  std::vector<float> point_;
};

}  // namespace

void write_neighbours(const Vectors& vectors, const std::vector<std::string>& moves, std::size_t most,
                      Output& out) {
  std::string table = "move\tneighbour\tsimilarity\n";
  for (const std::string& move : moves) {
    const auto word = vectors.words.find(move);
    if (!word)
      throw Error(excerpt(move) + " has no vector; the model spells moves like " + excerpt(vectors.words[0]));
    const auto own = vectors.row(*word);
    std::vector<std::pair<double, std::size_t>> others;  // Minus the cosine, so that the nearest sort first.
    for (std::size_t other = 0; other < vectors.words.size(); ++other)
      if (other != *word)
        others.emplace_back(-std::inner_product(own.begin(), own.end(), vectors.row(other).begin(), 0.0),
                            other);
    std::sort(others.begin(), others.end());
    others.resize(std::min(most, others.size()));
    for (const auto& [distance, other] : others)
      TsvRow(table).add(move).add(vectors.words[other]).add(-distance, kDecimals).end();
  }
  out.write(table);
}

void write_move_map(const Vectors& vectors, Output& out) {
  Plane plane(vectors.dimensions);
  for (std::size_t word = 0; word < vectors.words.size(); ++word) plane.add(vectors.row(word));
  plane.fit();

  std::string table = "move\tx\ty\n";
  for (std::size_t word = 0; word < vectors.words.size(); ++word) {
    const auto [x, y] = plane.project(vectors.row(word));
    TsvRow(table).add(vectors.words[word]).add(x, kDecimals).add(y, kDecimals).end();
  }
  out.write(table);
}

void write_game_map(const Vectors& vectors, Corpus& games, std::size_t plies, Output& out) {
  GameAverager averager(vectors, games.words(), plies);
  Plane plane(vectors.dimensions);
  bool any_known = false;
  games.each_game([&](auto game) {
    const auto point = averager.point_of(averager.moves_of(game));
    if (!point.empty()) plane.add(point);
    any_known |= !point.empty();
  });
  if (!any_known && games.words().size() > 0)
    throw Error("no move of these games has a vector; the model spells moves like " +
                excerpt(vectors.words[0]));
  plane.fit();

  out.write("game\tx\ty\tplies\topening\n");
  std::uint64_t number = 0;
  games.each_game([&](auto game) {
    const auto moves = averager.moves_of(game);
    std::string opening, line;
    if (!moves.empty()) opening = games.words()[moves[0]];
    if (moves.size() > 1) opening += ' ' + games.words()[moves[1]];
    TsvRow row(line);
    row.add(++number);
    if (const auto point = averager.point_of(moves); point.empty()) {
      row.add("").add("");
    } else {
      for (const double place : plane.project(point)) row.add(place, kDecimals);
    }
    row.add(moves.size()).add(opening).end();
    out.write(line);
  });
}

}  // namespace plypipe::movevec
