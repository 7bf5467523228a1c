#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "base/range.hpp"
#include "formats/writer.hpp"
#include "io/output.hpp"

// The steps that order and ration a whole stream of games, after single games have been chosen.

namespace plypipe::select {

inline constexpr std::size_t kSortingMib = 512;  // The default.

// A game on its way out, with what the stages go by.
struct Outgoing {
  struct Labels {
    std::uint64_t identity = 0;
    std::int64_t band = 0;
    std::array<std::uint64_t, 2> players{};  // 0 for no name.
  };

  std::string_view record, sort_key;
  Labels labels;
};

struct Quotas {
  std::optional<std::uint64_t> per_band, per_player;  // The most games.
  int band_width = 100;

  // Nothing for a game that has no band where one is needed.
  std::optional<Outgoing::Labels> labels_of(const Game& game) const;
};

class Stage {
 public:
  using Next = std::function<bool(const Outgoing&)>;  // False once it wants no more.

  virtual ~Stage() = default;

  virtual bool add(const Outgoing& game, const Next& next) = 0;  // Likewise.
  virtual void finish(const Next&, const Log&) {}
};

// Passes on the first `most` games by a key, at the end. Games with equal keys keep their order.
std::unique_ptr<Stage> ordering(std::function<std::string(const Outgoing&)> key_of, std::size_t memory_bytes,
                                std::uint64_t most = UINT64_MAX);
std::unique_ptr<Stage> rationing(const Quotas& quotas);
std::unique_ptr<Stage> limiting(std::uint64_t most);  // At least 1.
std::unique_ptr<Stage> keeping(std::function<bool(const Outgoing&)> test);

// Stages in a row, and the file that they end in.
class Outlet {
 public:
  Outlet(std::vector<std::unique_ptr<Stage>> stages, GameFormat format, const std::string& path);
  Outlet(const Outlet&) = delete;
  Outlet& operator=(const Outlet&) = delete;

  void add(const Outgoing& game) { full_ = full_ || !into_.front()(game); }
  void flush() { out_.flush(); }
  void finish(unsigned threads, const Log& log);

  bool is_full() const { return full_; }
  std::uint64_t written() const { return written_; }

 private:
  std::vector<std::unique_ptr<Stage>> stages_;
  std::vector<Stage::Next> into_;  // Each stage, and then the file.
  Output out_;
  bool full_ = false;
  std::uint64_t written_ = 0;
};

}  // namespace plypipe::select
