#include "value/fit.hpp"

#include <fmt/format.h>

#include "base/log.hpp"
#include "io/input.hpp"
#include "tensors/stream.hpp"
#include "train/loop.hpp"
#include "value/examples.hpp"
#include "value/learner.hpp"
#include "value/packing.hpp"

namespace plypipe::value {
namespace {

// Turns the streams' records into the learner's examples, and returns the label that these have.
tensors::Label read_examples(const Fit& fit, train::TrainingData& data, const Log& log) {
  std::optional<tensors::Label> label = fit.label;
  std::uint64_t read = 0, unlabelled = 0;
  Progress progress(log, "positions");
  for (const std::string& path : fit.paths) {
    tensors::TensorReader reader(open_input(path, log), fit.allow_truncated);
    for (auto records = reader.next(); !records.empty(); records = reader.next()) {
      if (!label) label = reader.label();
      if (!fit.label && label != reader.label())
        throw Error(reader.where(records.front()),
                    fmt::format("the label changes from {} to {}; choose one with --label",
                                label_name(*label), label_name(*reader.label())));
      for (tensors::TensorRecord example : records) {
        const std::optional<float> score =
            Target{*label, static_cast<float>(fit.blend)}.score_for_white(example);
        example.label = score.value_or(0.5F);
        if (score) data.add(example.game, bytes_of(example));
        if (!score && label == tensors::Label::Progress) data.leave_out(example.game, bytes_of(example));
        unlabelled += score ? 0 : 1;
      }
      progress.update(read += records.size(), reader.share_read());
    }
  }
  if (read == 0) throw Error("the input holds no positions to learn from");
  if (unlabelled == read) throw Error(fmt::format("the input holds only positions {}", lack_of(*label)));
  if (unlabelled > 0)
    log.note(fmt::format("left out {} of {} positions, those {}", unlabelled, read, lack_of(*label)));
  return *label;
}

std::optional<Network> starting_network(const Fit& fit) {
  if (fit.training.init_path.empty()) return std::nullopt;
  Network network = load_value_network(resolve_model(fit.training.init_path).path);
  if (fit.hidden && fit.hidden != network.hidden)
    throw UsageError(
        fmt::format("--hidden is {}, but the network of --init has {}", *fit.hidden, network.hidden));
  const int version = fit.architecture.value_or(network.architecture.version);
  if (version < network.architecture.version)
    throw UsageError(fmt::format("--architecture is {}, but the network of --init has {}", version,
                                 network.architecture.version));
  return with_architecture(network, kArchitectures[version - 1]);
}

}  // namespace

void fit_value_network(const Fit& fit, const Log& log) {
  const std::optional<Network> start = starting_network(fit);
  train::TrainingData data(fit.training.test_share, &kExampleCodec);
  const tensors::Label label = read_examples(fit, data, log);

  const std::size_t hidden = start ? start->hidden : fit.hidden.value_or(kDefaultHidden);
  const Architecture architecture =
      start ? start->architecture : kArchitectures[fit.architecture.value_or(1) - 1];
  Metadata settings{{"label", std::string(label_name(label))},
                    {"blend", fmt::format("{}", fit.blend)},
                    {"hidden", std::to_string(hidden)},
                    {"architecture", std::to_string(architecture.version)}};
  ValueLearner learner(hidden, fit.training.threads, settings, architecture);
  if (start) {
    learner.start_from(*start);
  } else {
    learner.randomise(fit.training.seed);
  }

  run_training(learner, data, fit.training, log, [&](const train::Outcome& result) {
    Network network = learner.network();
    network.metadata = model_metadata(kValueKind, result.data_hash);
    network.metadata.insert(result.options.begin(), result.options.end());
    save_value_network(network, fit.model_path);
  });
}

}  // namespace plypipe::value
