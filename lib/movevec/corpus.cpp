#include "movevec/corpus.hpp"

#include "base/bytes.hpp"
#include "base/progress.hpp"
#include "base/text.hpp"
#include "io/input.hpp"
#include "io/line_reader.hpp"
#include "io/stream_kind.hpp"

namespace plypipe::movevec {
namespace {

Input open_tokens(const std::string& path, const Log& log) {
  Input input = open_text(path, log);
  const StreamKind kind = sniff_kind(input);
  if (kind == StreamKind::Text || kind == StreamKind::Empty) return input;
  if (kind == StreamKind::Games)
    throw Error(input.name(), "holds games, not tokens; pipe them through pgn2tokens first");
  if (kind == StreamKind::Binary)
    throw Error(input.name(), "holds binary data, not tokens as text; run pgn2tokens without --format u16");
  throw_wrong_kind(input, kind, StreamKind::Text);
}

}  // namespace

void Corpus::add_game(std::string_view tokens) {
  game_.clear();
  for (std::string_view word; !(word = take_word(tokens)).empty();) game_.push_back(words_.add(word));
  if (words_.size() > kMostWords)
    throw Error("there are over a million distinct tokens, which cannot be moves");
  counts_.resize(words_.size());
  for (const std::uint32_t word : game_) ++counts_[word];
  spool_.add(bytes_of_all(std::span(game_)));
}

void Corpus::read(const std::vector<std::string>& paths, const Log& log) {
  Progress progress(log, "games");
  std::uint64_t games = 0;
  for (const std::string& path : paths) {
    LineReader lines(open_tokens(path, log));
    while (const auto line = lines.next()) {
      add_game(*line);
      if (++games % 1024 == 0) progress.update(games, lines.input().share_read());
    }
  }
}

void Corpus::each_game(const std::function<void(std::span<const std::uint32_t>)>& visit) {
  static_assert(std::is_same_v<Spool::RecordSize, std::uint32_t>, "a block is read as an array of these");
  spool_.flush();
  std::vector<std::uint32_t> numbers;
  for (const Spool::Block& block : spool_.blocks()) {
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
