#pragma once

#include <memory>
#include <span>
#include <string>

namespace plypipe::inline io {

// A temporary file beside the one whose place it is to take. Until then, a failure or a signal removes it.
class Draft {
 public:
  explicit Draft(const std::string& path);  // Throws Error.
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  int descriptor() const { return fd_; }
  const std::string& path() const { return path_; }

  // Puts all in their places, or else throws Error and leaves every old file.
  static void publish(std::span<const std::unique_ptr<Draft>> drafts);

 private:
  void take_place(bool undoable);
  void give_place_back() const;

  std::string path_, target_, temporary_;
  int fd_ = -1;
  bool had_predecessor_ = false;
};

}  // namespace plypipe::inline io
