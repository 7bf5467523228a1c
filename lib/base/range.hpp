#pragma once

namespace plypipe {

// Both ends count.
struct Range {
  int least, most;

  bool holds(int value) const { return value >= least && value <= most; }
};

}  // namespace plypipe
