#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "io/draft.hpp"
#include "io/failure_mark.hpp"
#include "io/output.hpp"

namespace plypipe::inline io {

// All that one run of a tool writes. While it exists, every Output reports to it, so that finished files take
// their places together, none replaces an input that it cannot stand for, and every pipe learns of a failure.
class RunOutputs {
 public:
  RunOutputs();
  RunOutputs(const RunOutputs&) = delete;
  RunOutputs& operator=(const RunOutputs&) = delete;
  ~RunOutputs();

  static RunOutputs* current();  // Null if there is none.

  // An output may replace the input only if it `is_rewritten`, and no loss is noted.
  void protect(const std::string& input, bool is_rewritten);
  void note_loss(std::string_view what);

  // Null unless the path names a pipe other than stdout and stderr. Waits for the reader of a named one.
  FailureGuard* guard(const std::string& path);
  // The same, for a path that is about to be written. Throws UsageError if it is an input that must stay.
  FailureGuard* admit(const std::string& path);
  std::shared_ptr<Output> open_side(const std::string& path);  // One that `publish` finishes.
  void hold(std::unique_ptr<Draft> whole);

  void publish();  // Throws Error, and then leaves every old file.
  void dismiss_guards();

 private:
  std::mutex mutex_;
  std::map<std::string, FailureGuard> guards_;  // By file_identity.
  std::map<std::string, bool> inputs_;          // Likewise; true for those that are rewritten.
  std::vector<std::shared_ptr<Output>> sides_;
  std::vector<std::unique_ptr<Draft>> held_;
  std::atomic<bool> has_loss_ = false;
  std::string loss_;
};

}  // namespace plypipe::inline io
