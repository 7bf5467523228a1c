#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/safetensors.hpp"
#include "knn/counts.hpp"
#include "knn/index.hpp"

namespace plypipe::knn {

// Whose ratings to predict.
enum class Sides { White, Black, Both };

inline constexpr std::array<std::pair<std::string_view, Sides>, 3> kSides = {{
    {"white", Sides::White},
    {"black", Sides::Black},
    {"both", Sides::Both},
}};

std::vector<Color> colors_of(Sides sides);  // White first.

struct Settings {
  static constexpr std::uint32_t kLargestK = 1'000'000;

  std::uint32_t k = 5;
  Estimator estimator = Estimator::Mean;
  Sides sides = Sides::White;

  bool operator==(const Settings&) const = default;
};

// The counts serve either colour, whichever the settings name.
struct Model {
  Settings settings;
  Counts counts;  // Never empty.
};

// The format is described in plypipe-models(5).
std::string model_bytes(const Model& model);
Model read_model(const Safetensors& file);  // Throws Error.

}  // namespace plypipe::knn
