#include "formats/pgn/shortcuts.hpp"

#include <array>
#include <cstring>
#include <span>

#include "base/text.hpp"
#include "formats/pgn/lexer.hpp"

namespace plypipe::inline formats {
namespace {

// Skips "12." or "12..." and a space. Numbers follow a pattern, so these branches are foreseen, and the
// move can be loaded without waiting for its number.
const char* skip_move_number(const char* at) {
  const char* stop = at + 1;
  while (is_digit(*stop)) ++stop;
  if (*stop != '.' || *at == '0') [[unlikely]]
    return at;
  while (*stop == '.') ++stop;
  return *stop == ' ' ? stop + 1 : stop;
}

// Whether the last brace in the text, if there is one, is a closing one.
bool ends_outside_comments(std::string_view text) {
  const auto* open = static_cast<const char*>(memrchr(text.data(), '{', text.size()));
  return open == nullptr || std::string_view(open, text.end()).find('}') != std::string_view::npos;
}

// Whether the byte may be part of a result, or change the meaning of one that follows. No branches,
// so that a loop over it is vectorised.
std::uint8_t needs_a_look(const char* at) {
  const auto flag = [](bool condition) { return static_cast<std::uint8_t>(condition); };
  const char c = at[0];
  return (flag(c == '-') & flag(static_cast<std::uint8_t>(at[-1] - '0') < 3)) | flag(c == '*') |
         flag(c == ';') | flag(c == '(') | (flag(c == '[') ^ flag(at[1] == '%'));
}

bool ends_in_plain_result(std::string_view line) {
  const std::string_view last = line.substr(line.rfind(' ') + 1);
  const auto has = [line](char c) { return line.find(c) != std::string_view::npos; };
  return !last.empty() && plain_result_size(last.data()) == last.size() && !has(';') && !has('"') &&
         !line.starts_with('%') && !line.starts_with('[') && !line.starts_with('\xEF');
}

// A move with the number before it and the comment after it.
struct PlainMove {
  const MoveCache::Entry* entry;  // Null if this is anything else.
  const char* comment;
  const char* end;
};

const char* read_plain_move(const char* at, const char* text_end, const MoveCache& cache,
                            bool stop_at_line_end, PlainMove& move) {
  if (is_digit(*at)) at = skip_move_number(at);
  const auto bytes = load<Bytes8>(at);
  const unsigned size = first_flagged(bytes_below(bytes, '!'));
  move.entry = cache.find(bytes & ((Bytes8{1} << (8 * size)) - 1));
  move.comment = nullptr;
  at += size;
  if (*at == ' ') [[likely]] {
    ++at;
  } else if (!stop_at_line_end && is_line_end(*at)) {
    at += at[1] == '\n' ? 2 : 1;
  }
  if (*at == '{') {
    const auto* close = static_cast<const char*>(std::memchr(at, '}', kShortComment));
    if (close != nullptr && close < text_end) {
      move.comment = at;
      at = close + 1;
      if (*at == ' ') [[likely]]
        ++at;
    }
  }
  return move.end = at;
}

}  // namespace

// Reads a run of moves, then plays it. A missed branch in playing then never waits on the cache look-ups,
// which overlap each other.
[[gnu::flatten]] const char* play_plain_moves(const char* at, const char* end, GameBuilder& builder,
                                              bool stop_at_line_end) {
  const bool wants_comments = builder.wants_comments();
  if (*at == ' ') ++at;
  const MoveCache& cache = builder.move_cache();
  for (std::array<PlainMove, GameBuilder::kLongestRun> run;;) {
    std::size_t count = 0, done = 0;
    for (const char* next = at; count < run.size(); ++count) {
      next = read_plain_move(next, end, cache, stop_at_line_end, run[count]);
      if (run[count].entry == nullptr) break;
    }
    while (done < count) {
      const PlainMove* rest = &run[done];
      done += builder.play_steps(count - done, [&](std::size_t i, Color mover) {
        return rest[i].entry->step(builder.position(), mover);
      });
      if (done == count || !builder.try_move(cache.text_of(run[done].entry))) break;
      ++done;
    }
    for (std::size_t i = 0; wants_comments && i < done; ++i)
      if (run[i].comment != nullptr) builder.add_comment({run[i].comment, run[i].end}, done - 1 - i);
    if (done > 0) at = run[done - 1].end;
    if (done < run.size()) return at;
  }
}

[[gnu::flatten]] std::size_t plain_result_size(const char* at) {
  const std::string_view text(at, 8);
  const std::size_t size = text.starts_with("1-0") || text.starts_with("0-1") ? 3
                           : text.starts_with("1/2-1/2")                      ? 7
                           : text.starts_with('*')                            ? 1
                                                                              : 0;
  return is_line_end(at[size]) ? size : 0;
}

const char* find_plain_result(const char* at, const char* end) {
  constexpr int kBlock = 32;
  const char* start = at;
  for (; at < end; at += kBlock) {
    std::uint8_t any = 0;
    for (int i = 0; i < kBlock; ++i) any |= needs_a_look(at + i);
    if (any != 0) break;
  }
  while (at < end && needs_a_look(at) == 0) ++at;
  if (at >= end || *at != '-') return nullptr;

  const char* result = at - (at[-1] == '2' ? 3 : 1);
  const bool found =
      result > start && is_space(result[-1]) && plain_result_size(result) != 0 && *start != '%';
  return found && ends_outside_comments({start, result}) ? result : nullptr;
}

std::size_t last_plain_boundary(std::string_view text) {
  constexpr std::size_t kFarthest = std::size_t{32} << 10;
  for (std::size_t at = text.size(); at > 1 && text.size() - at < kFarthest;) {
    --at;
    if (!is_line_end(text[at - 1]) || !starts_quoted_tag(&text[at])) continue;
    std::string_view line = text.substr(0, at);
    while (!line.empty() && is_line_end(line.back())) line.remove_suffix(1);
    if (line.ends_with(']')) continue;
    std::size_t line_start = line.size();
    while (line_start > 0 && !is_line_end(line[line_start - 1])) --line_start;
    if (ends_in_plain_result(line.substr(line_start)) && ends_outside_comments(line)) return at;
  }
  return 0;
}

}  // namespace plypipe::inline formats
