#pragma once

#include "base/error.hpp"
#include "base/text.hpp"
#include "chess/exchange.hpp"
#include "chess/move_text.hpp"
#include "chess/movegen.hpp"
#include "chess/notation.hpp"
#include "policy/predictor.hpp"

namespace plypipe::policy {

// It counts material and nothing else, at nearly the textbook values.
inline value::Network material_network() {
  value::Network network(32);
  network.hidden_bias.assign(network.hidden, 0.5F);
  for (unsigned type = Pawn; type < King; ++type)
    for (std::size_t i = 0; i < 64 * network.hidden; ++i) {
      const float weight = static_cast<float>(kPieceValues[type]) / 100 / 255 * 3;
      network.hidden_weights[64 * network.hidden * type + i] = weight;
      network.hidden_weights[64 * network.hidden * (type + 6) + i] = -weight;
    }
  for (std::size_t i = 0; i < network.hidden; ++i) {
    network.output_weights[i] = 255.0F / 9 / 64;
    network.output_weights[network.hidden + i] = -network.output_weights[i];
  }
  return network;
}

inline Model untrained_model(std::size_t shortlist = 8, int version = 1) {
  Model model{.network = Network({.width = 32, .layers = 2, .shortlist = shortlist, .version = version}),
              .value = material_network()};
  model.network.parameters().randomise(Seed{5});
  // The tables of version 2 start as zeros, which would hide any fault in their use.
  Random random(Seed{6});
  for (const nn::Parameter& tensor : model.network.parameters().tensors())
    if (tensor.role == nn::Parameter::Role::Table && tensor.deviation == 0)
      for (float& weight : model.network.parameters()[tensor.slot])
        weight = 0.04F * static_cast<float>(random.normal());
  return model;
}

// The moves may be in any notation.
inline History game_of(std::string_view moves, const Position& start = {}) {
  History game{start};
  for (const std::string_view word : split_words(moves)) game.play(find_move(game.now, word));
  return game;
}

inline History random_game(const Position& start, std::size_t plies, std::uint64_t seed) {
  Random random(Seed{seed});
  History game{start};
  for (MoveList moves = legal_moves(start); game.moves.size() < plies;) {
    const Move move = moves[random.below(moves.size())];
    moves = legal_moves(after(game.now, move));
    if (moves.empty()) break;
    game.play(move);
  }
  return game;
}

}  // namespace plypipe::policy
