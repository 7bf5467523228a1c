#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace plypipe {

// Tells a game that breaks an engine from an engine that is broken. The records of failed games are held
// back until a game succeeds, so that a run which stops leaves none behind.
class FailureStreak {
 public:
  static constexpr std::size_t kLongest = 3;

  explicit FailureStreak(std::function<void(std::string_view)> write) : write_(std::move(write)) {}

  void succeeded(std::string_view record) {
    any_succeeded_ = true;
    release();
    write_(record);
  }

  void failed(std::string_view record, std::string_view cause) {
    held_.emplace_back(record);
    cause_ = cause;
    if (held_.size() == kLongest) throw Error(cause_, "stopping, as it fails in game after game");
  }

  void finish() {
    if (!held_.empty() && !any_succeeded_) throw Error(cause_, "stopping, as it failed in every game");
    release();
  }

  void assume_success() { any_succeeded_ = true; }  // In an earlier part of the run.

 private:
  void release() {
    for (const std::string& record : held_) write_(record);
    held_.clear();
  }

  std::function<void(std::string_view)> write_;
  std::vector<std::string> held_;
  std::string cause_;
  bool any_succeeded_ = false;
};

}  // namespace plypipe
