#pragma once

#include <string>
#include <string_view>

namespace plypipe {

// A tool's messages on stderr, each one whole line after the tool's name. Safe to share between threads.
class Log {
 public:
  Log(std::string tool, bool quiet);

  // A log that prints errors only.
  static Log silent() { return {"plypipe", true}; }

  void note(std::string_view message) const;   // Summaries and warnings, which --quiet hides.
  void error(std::string_view message) const;  // Always shown.

  // A line that the next message replaces. Shown only on a terminal; empty text clears it.
  void status(std::string_view text) const;
  bool shows_status() const { return terminal_ && !quiet_; }

 private:
  std::string tool_;
  bool quiet_;
  bool terminal_;
};

}  // namespace plypipe
