#include "tokens/reader.hpp"

#include <fmt/format.h>

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "chess/move_text.hpp"
#include "io/encoding.hpp"
#include "io/failure_mark.hpp"
#include "io/input.hpp"
#include "io/rejects.hpp"
#include "io/source.hpp"

namespace plypipe::tokens {
namespace {

constexpr std::size_t kLongestGame = std::size_t{1} << 20;  // In tokens.

// Half of "e2e4" is a move too, but not among coordinates.
bool is_half_a_token(const Words& words) {
  const auto last = parse_move(words.back()),
             before = parse_move(words.size() > 1 ? words[words.size() - 2] : "");
  const auto is_lettered = [&](std::size_t back) {
    return words.size() > back && Vocabulary::pieces().find(words[words.size() - 1 - back]);
  };
  return !last || (before && before->piece == NoPiece && last->piece != NoPiece) ||
         (is_lettered(2) && is_lettered(1) && !is_lettered(0));
}

void read_lines(Input input, const VisitGame& visit) {
  LineReader lines(std::move(input));
  Words words;
  while (auto line = lines.next()) {
    words.clear();
    for (auto word = take_word(*line); !word.empty(); word = take_word(*line))
      if (word != "<bos>" && word != "<eos>") words.push_back(word);
    if (!lines.line_ended() && lines.line_number() > 1 && !words.empty() && is_half_a_token(words))
      throw TruncatedError(lines.where(), "is cut off in the middle of a token");
    try {
      visit(words);
    } catch (const Error& error) {
      throw Error(lines.where(), error.what());
    }
  }
}

// Ids do not say which vocabulary they are of, but under another the moves are all but surely illegal.
void require_legal(const Words& words, const Vocabulary& ids) {
  Position position;
  for (const std::string_view word : words) {
    if (ids.special().unknown && word == ids.text(*ids.special().unknown)) return;
    if (!condition_kind(word).empty()) continue;
    const Move move = find_move(position, word);
    if (move == Move{})
      throw Error(excerpt(word) + " is not a legal move; name the vocabulary of these ids with --tokenizer");
    position.play(move);
  }
}

class IdReader {
 public:
  IdReader(const Vocabulary& ids, const VisitGame& visit) : ids_(ids), visit_(visit) {}

  void read(Input& input) {
    for (std::string_view bytes; (bytes = input.peek_available(1)).size() >= sizeof(TokenId);) {
      const std::size_t whole = bytes.size() / sizeof(TokenId) * sizeof(TokenId);
      try {
        for (std::size_t at = 0; at < whole; at += sizeof(TokenId)) take(load<TokenId>(&bytes[at]));
      } catch (const Error& error) {
        throw Error(fmt::format("{}: game {}", input.name(), games_ + 1), error.what());
      }
      input.skip(whole);
    }
    input.throw_if_failed();
    if (!input.peek(1).empty() || (!words_.empty() && ids_.special().end))
      throw TruncatedError(input.name(), fmt::format("is cut off inside game {}", games_ + 1));
    end_game();
  }

 private:
  static constexpr std::uint64_t kGamesChecked = 16;

  void take(TokenId id) {
    if (index_of(id) >= ids_.size())
      throw Error(fmt::format("the id {} is not in the vocabulary; name the right one with --tokenizer",
                              index_of(id)));
    const auto [begin, end, unknown] = ids_.special();
    if (id == begin && id != end && end && !words_.empty())
      throw Error("is cut off, and another game begins");
    if (id == begin || id == end) {
      end_game();
    } else if (words_.size() == kLongestGame) {
      throw Error(fmt::format("is longer than the limit of {} tokens", kLongestGame));
    } else {
      words_.push_back(ids_.text(id));
    }
  }

  void end_game() {
    if (words_.empty()) return;
    if (games_ < kGamesChecked) require_legal(words_, ids_);
    visit_(words_);
    words_.clear();
    ++games_;
  }

  const Vocabulary& ids_;
  const VisitGame& visit_;
  Words words_;
  std::uint64_t games_ = 0;
};

}  // namespace

void read_token_games(Input input, const Vocabulary& ids, const VisitGame& visit) {
  const auto begin = ids.special().begin;
  const bool begins_as_ids = begin && input.peek(sizeof(TokenId)) == bytes_of(*begin);
  if (input.peek(sizeof(TokenId)) == kFailureMark.substr(0, 1))
    throw TruncatedError(input.name(), "is cut off before its first game");
  const StreamKind kind = sniff_kind(input);
  if (begins_as_ids || (kind == StreamKind::Binary && !begin)) return IdReader(ids, visit).read(input);

  Input text = as_text(std::move(input));
  const StreamKind text_kind = sniff_kind(text);
  if (text_kind == StreamKind::Games)
    throw Error(text.name(), "holds games, not tokens; pipe them through pgn2tokens first");
  if (text_kind == StreamKind::Tensors || text_kind == StreamKind::Npy)
    throw Error(text.name(), "holds tensors, not tokens; use pgn2tokens in place of pos2tensor");
  if (text_kind == StreamKind::Model || text_kind == StreamKind::Binary)
    throw Error(text.name(), "is neither the text of pgn2tokens nor ids that start with the begin token");
  read_lines(std::move(text), visit);
}

void read_token_games(const InputOptions& input, const Vocabulary& ids, const VisitGame& visit,
                      const Log& log) {
  RejectLog rejects(input, "game", log);
  Progress progress(log, "games");
  std::uint64_t games = 0;
  const auto count_and_visit = [&](const Words& words) {
    visit(words);
    if (++games % 1024 == 0) progress.update(games, std::nullopt);
  };
  for (const std::string& path : input.paths) {
    try {
      read_token_games(open_input(path, log), ids, count_and_visit);
    } catch (const TruncatedError& error) {
      rejects.cut_off(error);
    }
  }
  rejects.finish({}, std::nullopt);
}

std::uint32_t WordIndex::add(std::string_view word) {
  if (const auto number = find(word)) return *number;
  const auto number = static_cast<std::uint32_t>(words_.size());
  numbers_.emplace(words_.emplace_back(word), number);
  return number;
}

std::optional<std::uint32_t> WordIndex::find(std::string_view word) const {
  const auto found = numbers_.find(word);
  if (found == numbers_.end()) return std::nullopt;
  return found->second;
}

}  // namespace plypipe::tokens
