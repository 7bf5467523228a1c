#pragma once

// The Makefile compiles these once and puts them before each source. Sources still include what they use:
// clang-tidy reads the library without this.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>
