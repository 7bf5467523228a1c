#include "io/run_outputs.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cassert>
#include <filesystem>
#include <utility>

#include "io/file.hpp"
#include "io/path.hpp"

namespace plypipe::inline io {
namespace {

RunOutputs* current_run = nullptr;  // Global, as a process is one run, and no writer may be left out.

}  // namespace

RunOutputs::RunOutputs() {
  assert(current_run == nullptr);
  current_run = this;
}

RunOutputs::~RunOutputs() { current_run = nullptr; }

RunOutputs* RunOutputs::current() { return current_run; }

void RunOutputs::protect(const std::string& input, bool is_rewritten) {
  if (is_file(input)) inputs_[file_identity(input)] |= is_rewritten;
}

void RunOutputs::note_loss(std::string_view what) {
  if (!has_loss_.load(std::memory_order_relaxed) && !has_loss_.exchange(true)) loss_ = what;
}

FailureGuard* RunOutputs::guard(const std::string& path) {
  const std::optional<int> open_already = descriptor_named(path);
  std::error_code ignored;
  if (is_stdout(path) || open_already == STDERR_FILENO) return nullptr;
  if (!std::filesystem::is_fifo(path, ignored) &&
      !(open_already && std::filesystem::is_socket(path, ignored)))
    return nullptr;
  const std::string identity = file_identity(path);
  const std::scoped_lock lock(mutex_);
  if (!guards_.contains(identity)) {
    const int fd = open_already ? *open_already : open(path.c_str(), O_WRONLY | O_CLOEXEC);
    guards_.try_emplace(identity, fd);
    if (!open_already) close(fd);
  }
  return &guards_.at(identity);
}

FailureGuard* RunOutputs::admit(const std::string& path) {
  const auto input = is_stdout(path) ? inputs_.end() : inputs_.find(file_identity(path));
  if (input != inputs_.end() && !input->second)
    throw UsageError(path, "is an input, and the output cannot hold what is in it; choose another name");
  return guard(path);
}

std::shared_ptr<Output> RunOutputs::open_side(const std::string& path) {
  if (endings_of(path).format == "parquet")
    throw UsageError(path, "this file is text, and cannot be Parquet");
  sides_.push_back(std::make_shared<Output>(path));
  sides_.back()->outlast_reader();
  return sides_.back();
}

void RunOutputs::hold(std::unique_ptr<Draft> whole) {
  const std::scoped_lock lock(mutex_);
  held_.push_back(std::move(whole));
}

void RunOutputs::publish() {
  for (const auto& side : std::exchange(sides_, {})) side->finish();
  const auto drafts = std::exchange(held_, {});
  for (const auto& draft : drafts)
    if (has_loss_ && inputs_.contains(file_identity(draft->path())))
      throw Error(draft->path(),
                  fmt::format("is an input, and stays as it was, since {}; write to another name", loss_));
  Draft::publish(drafts);
}

void RunOutputs::dismiss_guards() {
  for (auto& [identity, guard] : guards_) guard.dismiss();
}

}  // namespace plypipe::inline io
