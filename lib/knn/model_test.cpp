#include "knn/model.hpp"

#include <doctest/doctest.h>

namespace plypipe::knn {
namespace {

const Count kWin = {{FirstMove{1804}, Result::WhiteWins, 1500, 1400}, 2};
const Count kDraw = {{FirstMove{1804}, Result::Draw, 900, 2900}, 1};

Model reread(const Model& model) { return read_model(Safetensors("m", model_bytes(model))); }

TEST_CASE("a model survives its file") {
  const Model model = {{200, Estimator::MedianGap, Sides::Both}, {kWin, kDraw}};
  CHECK(reread(model).settings == model.settings);
  CHECK(reread(model).counts == model.counts);
}

TEST_CASE("a model that breaks the format's rules is refused") {
  CHECK_THROWS_WITH(reread({{}, {}}), "m: the model holds no games");
  CHECK_THROWS_WITH(reread({{}, {kDraw, kWin}}), "m: the model is damaged at cell 1");
  CHECK_THROWS_WITH(reread({{}, {{kWin.cell, 0}}}), "m: the model is damaged at cell 0");
  CHECK_THROWS_WITH(reread({{.k = 0}, {kWin}}), doctest::Contains("k"));
}

}  // namespace
}  // namespace plypipe::knn
