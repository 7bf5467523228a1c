#pragma once

#include <vector>

#include "gpt/model.hpp"
#include "nn/learner.hpp"

namespace plypipe {

// Teaches a GPT-2 to predict each token of a game from those before it. A record is a game's token ids.
// A game longer than the context is cut into pieces, so that every token but the first is a target once.
class GptLearner : public Learner {
 public:
  GptLearner(Gpt& model, float dropout, unsigned threads)
      : model_(model), dropout_(dropout), desks_(threads) {}

  Parameters& parameters() override { return model_.parameters(); }
  Score run(Batch records, Pass pass) override;

  std::string sample_name() const override { return "tokens"; }
  std::vector<std::string> metric_names() const override { return {"accuracy"}; }
  Metadata settings() const override;

 private:
  // One thread's memory, with the pieces of games that it has packed for its next pass.
  struct Desk {
    std::vector<TokenId> inputs, targets;
    std::vector<std::size_t> lengths;
    Gpt::Memory memory;
    Scratch logits, d_states;

    void pack(std::string_view game, std::size_t first, std::size_t count);
    void clear();
  };

  Score run_packed(Desk& desk, Pass& pass) const;

  Gpt& model_;
  float dropout_;
  std::vector<Desk> desks_;
};

}  // namespace plypipe
