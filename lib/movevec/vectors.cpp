#include "movevec/vectors.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/bytes.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "io/input.hpp"
#include "io/source.hpp"

namespace plypipe::movevec {
namespace {

void read_row(const LineReader& lines, std::string_view line, Vectors& vectors) {
  const auto fields = split_words(line);
  if (fields.size() != vectors.dimensions + 1)
    throw Error(lines.where(), fmt::format("expected a word and {} numbers", vectors.dimensions));
  if (vectors.words.find(fields[0])) throw Error(lines.where(), excerpt(fields[0]) + " has a vector already");
  vectors.words.add(fields[0]);
  for (const std::string_view field : std::span(fields).subspan(1)) {
    const auto value = parse_number<float>(field);
    if (!value || !std::isfinite(*value)) throw Error(lines.where(), excerpt(field) + " is not a number");
    vectors.values.push_back(*value);
  }
}

}  // namespace

void Vectors::normalise() {
  for (std::size_t word = 0; word < words.size(); ++word) {
    const std::span own(&values[word * dimensions], dimensions);
    double squares = 0;
    for (const double value : own) squares += value * value;
    if (squares == 0) continue;
    for (float& value : own) value = static_cast<float>(value / std::sqrt(squares));
  }
}

void write_vectors(const Vectors& vectors, Output& out) {
  out.write(fmt::format("{} {}\n", vectors.words.size(), vectors.dimensions));
  for (std::size_t word = 0; word < vectors.words.size(); ++word) {
    std::string line = vectors.words[word];
    for (const float value : vectors.row(word)) line += fmt::format(" {}", value);
    out.write(line + '\n');
  }
}

Vectors read_vectors(Input input) {
  LineReader lines(std::move(input));
  const auto header = split_words(lines.next().value_or(""));
  const auto number = [&](std::size_t i) {
    return header.size() == 2 ? parse_number<std::size_t>(header[i]).value_or(0) : 0;
  };
  const std::size_t count = number(0);
  Vectors vectors = {.dimensions = number(1)};
  if (count == 0 || vectors.dimensions == 0)
    throw Error(lines.input().name(),
                "holds no vectors in word2vec's text format; movevec makes them from tokens");
  if (vectors.dimensions > Vectors::kMostDimensions)
    throw Error(lines.where(), fmt::format("more than {} dimensions", Vectors::kMostDimensions));

  while (const auto line = lines.next())
    if (!trim(*line).empty()) read_row(lines, *line, vectors);
  if (vectors.words.size() != count)
    throw Error(lines.input().name(),
                fmt::format("announces {} vectors, but holds {}", count, vectors.words.size()));
  return vectors;
}

void Corpus::add_game(const tokens::Words& game) {
  game_.clear();
  for (const std::string_view word : game) game_.push_back(words_.add(word));
  if (words_.size() > kMostWords)
    throw Error("there are over a million distinct tokens, which cannot be moves");
  counts_.resize(words_.size());
  for (const std::uint32_t word : game_) ++counts_[word];
  spool_.add(bytes_of_all(std::span(game_)));
}

void Corpus::each_game(const std::function<void(std::span<const std::uint32_t>)>& visit) {
  static_assert(std::is_same_v<train::Spool::RecordSize, std::uint32_t>,
                "a block is read as an array of these");
  spool_.flush();
  std::vector<std::uint32_t> numbers;
  for (const train::Spool::Block& block : spool_.blocks()) {
    numbers.resize(block.size / sizeof numbers[0]);
    spool_.read(block, reinterpret_cast<char*>(numbers.data()));
    for (std::span<const std::uint32_t> rest = numbers; !rest.empty();) {
      const std::size_t length = rest[0] / sizeof numbers[0];
      visit(rest.subspan(1, length));
      rest = rest.subspan(1 + length);
    }
  }
}

}  // namespace plypipe::movevec
