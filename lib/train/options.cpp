#include "train/options.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

namespace plypipe::train {

Metadata describe(const Options& options) {
  constexpr const char* kSchedules[] = {"cosine", "linear", "constant"};
  Metadata all;
  const auto set = [&all](const char* name, auto value) { all[name] = fmt::format("{}", value); };
  if (options.length.steps) set("steps", *options.length.steps);
  if (options.length.epochs) set("epochs", *options.length.epochs);
  if (options.length.minutes) set("minutes", *options.length.minutes);
  set("batch", options.batch);
  set("learning-rate", options.adamw.learning_rate);
  set("weight-decay", options.adamw.weight_decay);
  set("clip", options.adamw.clip);
  set("optimiser", options.adamw.muon ? "muon" : "adamw");
  set("schedule", kSchedules[static_cast<int>(options.schedule)]);
  set("warmup", options.warmup);
  if (options.average > 0) set("average", options.average);
  set("test-share", options.test_share);
  set("memory", options.memory_mib);
  set("seed", static_cast<std::uint64_t>(options.seed));
  return all;
}

double scheduled_rate(const Options& options, double share_done) {
  const double peak = options.adamw.learning_rate;
  if (share_done < options.warmup) return peak * share_done / options.warmup;
  if (options.schedule == Schedule::Constant) return peak;
  if (share_done >= 1) return 0;
  const double fallen = (share_done - options.warmup) / (1 - options.warmup);
  if (options.schedule == Schedule::Linear) return peak * (1 - fallen);
  return peak * (1 + std::cos(std::numbers::pi * fallen)) / 2;
}

}  // namespace plypipe::train
