#pragma once

#include <optional>
#include <string>

#include "gpt/lexicon.hpp"
#include "gpt/model.hpp"
#include "nn/train.hpp"

namespace plypipe {

// A GPT-2 of chess moves, as a Hugging Face folder holds it; see plypipe-gpt-model(5).
struct MoveGpt {
  Lexicon lexicon;
  Gpt network;
};

// The path if it is a folder, or the folder of a GPT-2 whose weights it names.
std::optional<std::string> gpt_folder_of(const std::string& path);

MoveGpt load_gpt_folder(const std::string& folder);  // Throws Error.

// Each file is replaced atomically, and the weights last.
void save_gpt_folder(const std::string& folder, const MoveGpt& model, float dropout,
                     const TrainResult& training);

// Makes the folders above this one, and throws Error if a model could not be saved in it.
void prepare_gpt_folder(const std::string& folder);

}  // namespace plypipe
