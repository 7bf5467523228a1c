#pragma once

#include <functional>
#include <vector>

#include "games/chunks.hpp"

namespace plypipe {

struct Reject {
  Flaw flaw;
  std::string_view text;       // Within the chunk.
  std::uint64_t lines_before;  // These three count from the start of the chunk.
  std::uint64_t records_before;
  std::size_t accepted_before;
};

// A chunk, and what became of its records.
struct Batch {
  Chunk chunk;
  std::uint64_t lines = 0;
  std::uint64_t records = 0;
  std::size_t accepted = 0;
  std::vector<Reject> rejects;
};

// Parses chunks. Each thread needs its own.
class BatchParser : private GameSink {
 public:
  using Admit = std::function<bool(const Game&)>;
  using Accept = std::function<void(const Game&)>;

  BatchParser(GameDetail detail, Admit admit) : builder_(detail), admit_(std::move(admit)) {}

  void parse(Batch& batch, const Accept& accept);

 private:
  GameBuilder& builder() override { return builder_; }
  bool admit(bool judge_later) override;
  void end_record(std::string_view text) override;
  void count_lines_up_to(const char* place);

  GameBuilder builder_;
  Admit admit_;
  Batch* batch_ = nullptr;
  const Accept* accept_ = nullptr;
  const char* counted_ = nullptr;
  bool dropped_ = false;
  bool judge_later_ = false;
};

}  // namespace plypipe
