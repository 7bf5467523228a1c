#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "steps/dry_run.hpp"

namespace plypipe::steps {

// What each file in a pipeline's OUT was made from. Make knows only that a prerequisite is newer.
class Ledger {
 public:
  Ledger(std::string out, std::string pipelines);  // The two folders, as the recipes spell them.

  // The targets that were made by another recipe or from other inputs than these. One that the ledger has not
  // seen before is taken as it is.
  std::vector<std::string> outdated(const std::vector<Step>& steps);

  // Call before the steps run: a target that has changed by the next time was made by the recipe of this one.
  void save() const;

 private:
  struct Target {
    std::string state;  // Its size and time; empty if there was no file.
    std::uint64_t made_by, wanted;
  };
  struct Source {
    std::string state;
    std::uint64_t checksum;
  };

  std::string path() const { return out_ + "/.settings/ledger.json"; }
  std::uint64_t checksum_of(const std::string& input);

  std::string out_, pipelines_;
  std::map<std::string, Target> targets_;
  std::map<std::string, Source> sources_;
};

}  // namespace plypipe::steps
