#include "knn/model.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "io/model_file.hpp"

namespace plypipe::knn {
namespace {

constexpr std::size_t kCellWidth = 4;  // First move, result, White's rating, Black's rating.

template <class Choices>
auto read_choice(const Safetensors& file, std::string_view key, const Choices& choices) {
  for (const auto& [word, value] : choices)
    if (word == file.text(key)) return value;
  throw Error(file.name(), fmt::format("its {} is {}, which is unknown", key, excerpt(file.text(key))));
}

Counts read_counts(const Safetensors& file) {
  const std::size_t size = file.shape("games", 1)[0];
  if (size == 0) throw Error(file.name(), "the model holds no games");
  const auto games = file.values<std::uint32_t>("games", {size});
  const auto cells = file.values<std::uint16_t>("cells", {size, kCellWidth});

  Counts counts;
  counts.reserve(size);
  for (std::size_t i = 0; i < size; ++i) {
    const std::uint16_t* row = &cells[i * kCellWidth];
    const Cell cell = {static_cast<FirstMove>(row[0]), static_cast<Result>(row[1]), row[2], row[3]};
    if (row[1] > static_cast<int>(Result::Draw) || games[i] == 0 || (i > 0 && cell <= counts.back().cell))
      throw Error(file.name(), fmt::format("the model is damaged at cell {}", i));
    counts.push_back({cell, games[i]});
  }
  return counts;
}

}  // namespace

std::vector<Color> colors_of(Sides sides) {
  if (sides == Sides::Both) return {White, Black};
  return {sides == Sides::White ? White : Black};
}

std::string model_bytes(const Model& model) {
  std::vector<std::uint16_t> cells;
  std::vector<std::uint32_t> games;
  for (const auto& [cell, count] : model.counts) {
    cells.insert(cells.end(), {static_cast<std::uint16_t>(cell.first_move),
                               static_cast<std::uint16_t>(cell.result), cell.white, cell.black});
    games.push_back(count);
  }
  const auto data_hash =
      hash_bytes(bytes_of_all(std::span(games)), hash_bytes(bytes_of_all(std::span(cells))));

  SafetensorsWriter file(model_metadata(kKnnKind, data_hash));
  file.set("k", std::to_string(model.settings.k));
  file.set("estimator", std::string(estimator_name(model.settings.estimator)));
  file.set("side", std::string(kSides[static_cast<std::size_t>(model.settings.sides)].first));
  file.add("games", {games.size()}, games);
  file.add("cells", {games.size(), kCellWidth}, cells);
  return file.bytes();
}

Model read_model(const Safetensors& file) {
  require_kind(file, kKnnKind);
  return {{.k = static_cast<std::uint32_t>(file.integer("k", 1, Settings::kLargestK)),
           .estimator = read_choice(file, "estimator", kEstimators),
           .sides = read_choice(file, "side", kSides)},
          read_counts(file)};
}

}  // namespace plypipe::knn
