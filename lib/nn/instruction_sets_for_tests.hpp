#pragma once

#include <doctest/doctest.h>
#include <hwy/targets.h>

#include <functional>
#include <string>

namespace plypipe {

inline void on_each_instruction_set(const std::function<void()>& test) {
  for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
    const std::int64_t target = left & -left;
    INFO(std::string(hwy::TargetName(target)));
    hwy::SetSupportedTargetsForTest(target);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace plypipe
