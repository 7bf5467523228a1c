#include <algorithm>

#include "games/format.hpp"
#include "games/pgn_parser.hpp"
#include "games/pgn_shortcuts.hpp"

namespace plypipe {
namespace {

class PgnFormat : public Format {
 public:
  std::size_t last_boundary(std::string_view text) const override {
    if (const std::size_t plain = last_plain_boundary(text)) return plain;

    // That a game starts somewhere is certain once its first line, or a good part of it, is there.
    constexpr std::size_t kEnoughOfALine = 1024;
    const std::size_t certain =
        std::max(text.find_last_of("\r\n") + 1, text.size() - std::min(text.size(), kEnoughOfALine));
    std::size_t boundary = 0;
    for (PgnParser parser(text, TextEnd::More); parser.find_game() && !parser.starved();) {
      const std::size_t start = parser.game_text().data() - text.data();
      if (start >= certain) break;
      boundary = start;
      parser.read_tags(nullptr);
      parser.read_moves(nullptr);
    }
    return boundary;
  }

  void parse(std::string_view text, TextEnd end, GameSink& sink) const override {
    GameBuilder& builder = sink.builder();
    for (PgnParser parser(text, end); parser.find_game();) {
      builder.reset();
      parser.read_tags(&builder);
      // Only its moves can show that text without tags is a game at all.
      parser.read_moves(sink.admit(!parser.has_tags()) ? &builder : nullptr);
      sink.end_record(parser.game_text());
    }
  }

  char restart_mark(std::string_view large_record) const override {
    return trim(large_record).starts_with('[') ? '[' : '\0';
  }
};

}  // namespace

std::unique_ptr<Format> pgn_format() { return std::make_unique<PgnFormat>(); }

}  // namespace plypipe
