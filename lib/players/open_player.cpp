#include "base/shipped_model.hpp"
#include "players/gpt_player.hpp"
#include "players/model_player.hpp"
#include "players/value_player.hpp"
#include "value/network.hpp"

namespace plypipe {

std::unique_ptr<ModelPlayer> open_player(const std::string& model) {
  const std::string path = find_model(model);
  if (const auto folder = gpt_folder_of(path)) return make_gpt_player(load_gpt_folder(*folder));
  return make_value_player(load_value_network(path));
}

}  // namespace plypipe
