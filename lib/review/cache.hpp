#pragma once

#include <atomic>
#include <fstream>
#include <functional>
#include <mutex>
#include <string>
#include <unordered_map>

#include "base/log.hpp"
#include "engine/engine.hpp"

namespace plypipe::review {

// What an engine has answered about each game, kept in a file for later runs. A search depends on the earlier
// ones of its game, so answers are given again only while the questions come in the same order. Of an answer,
// the move, score and line are kept. Safe to share between threads.
//
// The file is text: a heading, then a line a game with a key, a checksum and the answers. It is only added
// to, and a damaged line is passed over.
class SearchCache {
 public:
  // With an empty path it keeps nothing. Throws Error, as for a file that is something else.
  SearchCache(std::string path, const engine::Spec& engine);
  SearchCache(const SearchCache&) = delete;
  SearchCache& operator=(const SearchCache&) = delete;
  ~SearchCache();

  // Begins a new game, and has `work` analyse it with an engine that stands in for the given one.
  void search(engine::Engine& engine, const Game& game, const std::function<void(engine::Engine&)>& work);

  void report(const Log& log) const;  // How many games were new.

 private:
  void read_index();
  std::string answers_for(std::uint64_t key);

  std::string path_;
  std::uint64_t engine_key_ = 0;
  int fd_ = -1;
  std::atomic<std::uint64_t> games_ = 0, new_games_ = 0;

  std::mutex mutex_;  // Guards the files.
  std::ifstream earlier_;
  std::unordered_map<std::uint64_t, std::streamoff> places_;  // Of the answers in `earlier_`.
};

// An answer as the cache holds it, such as "cp -20 e2e4 e7e5". Nothing unless its moves are legal.
std::optional<engine::Answer> parse_cached_answer(std::string_view text, Position position);

}  // namespace plypipe::review
