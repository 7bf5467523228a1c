#pragma once

#include <string>

#include "gpt/network.hpp"
#include "gpt/tokenizer.hpp"
#include "train/loop.hpp"

namespace plypipe::gpt {

// A GPT-2 of chess moves, as a Hugging Face folder holds it; see plypipe-models(5).
struct Model {
  MoveTokenizer tokenizer;
  Network network;
};

Model load_gpt_folder(const std::string& folder);  // Throws Error.

// Each file is replaced atomically, and the weights last.
void save_gpt_folder(const std::string& folder, const Model& model, float dropout,
                     const train::Outcome& training);

// Makes the folders above this one, and throws Error if a model could not be saved in it.
void prepare_gpt_folder(const std::string& folder);

}  // namespace plypipe::gpt
