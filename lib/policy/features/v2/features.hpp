#pragma once

#include "policy/features/feature_set.hpp"

namespace plypipe::policy::v2 {

// Those of version 1, and a second look at the likeliest moves.
FeatureSet features();

}  // namespace plypipe::policy::v2
