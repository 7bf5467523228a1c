#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "gpt/network.hpp"
#include "io/input.hpp"
#include "train/learner.hpp"
#include "train/options.hpp"

namespace plypipe::gpt {

// Teaches a GPT-2 to predict each token of a game from those before it. A record is a game's token ids.
// A game longer than the context is cut into pieces, so that every token but the first is a target once.
class GptLearner : public train::Learner {
 public:
  GptLearner(Network& model, float dropout, unsigned threads)
      : model_(model), dropout_(dropout), workspaces_(threads) {}

  nn::Parameters& parameters() override { return model_.parameters(); }
  train::LossSums run(train::RecordBatch records, train::Pass pass) override;

  std::string sample_name() const override { return "tokens"; }
  std::vector<std::string> metric_names() const override { return {"accuracy"}; }
  Metadata settings() const override;

 private:
  // One thread's memory, with the pieces of games that it has packed for its next pass.
  struct Workspace {
    std::vector<tokens::TokenId> inputs, targets;
    std::vector<std::size_t> lengths;
    Network::Memory memory;
    nn::Scratch logits, d_states;

    void pack(std::string_view game, std::size_t first, std::size_t count);
    void clear();
  };

  train::LossSums run_packed(Workspace& workspace, train::Pass& pass) const;

  Network& model_;
  float dropout_;
  std::vector<Workspace> workspaces_;
};

// A size that is left out is Config's default, or that of the model to start from.
struct Size {
  std::optional<std::size_t> layers, width, heads, context;
};

struct Fit {
  InputOptions input;
  std::string tokenizer_path;  // Empty to have the input or the first model decide.
  Size size;
  float dropout = 0;
  train::Options training;
  std::string folder;
};

// Trains a GPT-2 on the output of pgn2tokens, and saves it. Throws UsageError for an impossible size.
void fit_gpt(const Fit& fit, const Log& log);

}  // namespace plypipe::gpt
