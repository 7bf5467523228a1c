#pragma once

#include <string>
#include <vector>

namespace plypipe::cli {

// The files that a command line names, so that none is written over another.
class PathRoles {
 public:
  enum class Role {
    Input,
    Output,  // It takes a file's place only when whole, so it may be an input too.
    SideOutput,
  };

  // `label` is for messages, as "--log" is. "-" is stdin or stdout. Throws UsageError for a clash.
  void add(Role role, const std::string& label, const std::string& path);

 private:
  struct Use {
    Role role;
    std::string label, identity;
    int descriptor;  // Of an output that is open already, or else -1.
  };

  void add_file(Role role, const std::string& label, const std::string& path);

  std::vector<Use> inputs_, outputs_;
};

}  // namespace plypipe::cli
