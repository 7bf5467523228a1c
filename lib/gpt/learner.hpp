#pragma once

#include <string>
#include <vector>

#include "gpt/network.hpp"
#include "gpt/record.hpp"
#include "nn/orthogonal.hpp"
#include "train/gain.hpp"
#include "train/learner.hpp"

namespace plypipe::gpt {

// Teaches a GPT-2 to predict each token of a game from those before it. A game longer than the context is
// cut into pieces, so that no target is lost.
class GptLearner : public train::Learner {
 public:
  GptLearner(Network& model, float dropout, unsigned threads,
             std::vector<std::vector<std::uint32_t>> kin = {})
      : model_(model), dropout_(dropout), kin_(std::move(kin)), workspaces_(threads) {}

  nn::Parameters& parameters() override { return model_.parameters(); }
  train::LossSums run(train::RecordBatch records, train::Pass pass) override;

  std::vector<train::Guess> evaluate(std::string_view record, std::size_t first_move);  // On thread 0.

  train::Orthogonalise orthogonaliser() const override { return nn::orthogonalise; }
  std::vector<train::SharedRows> shared_rows() const override;
  std::string sample_name() const override { return "tokens"; }
  std::vector<std::string> metric_names() const override { return {"accuracy"}; }
  Metadata settings() const override;

 private:
  // One thread's memory, with the pieces of games that it has packed for its next pass.
  struct Workspace {
    std::vector<tokens::TokenId> inputs;
    std::vector<std::span<const train::MoveTarget>> targets;
    std::vector<bool> right;  // For each target of the run.
    std::vector<std::size_t> lengths;
    Network::Memory memory;
    nn::Scratch logits, d_states;

    void pack(const Record& game, std::size_t first, std::size_t count);
    void clear();
  };

  train::LossSums run_packed(Workspace& workspace, train::Pass& pass) const;

  Network& model_;
  float dropout_;
  std::vector<std::vector<std::uint32_t>> kin_;  // Groups of tokens whose embeddings learn together.
  std::vector<Workspace> workspaces_;
};

// The tokens of piece notation that share a piece, a square of departure or arrival, or a piece and such a
// square.
std::vector<std::vector<std::uint32_t>> kindred_moves(const MoveTokenizer& tokenizer);

}  // namespace plypipe::gpt
