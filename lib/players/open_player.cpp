#include "base/shipped_model.hpp"
#include "players/gpt_player.hpp"
#include "players/human_player.hpp"
#include "players/model_player.hpp"
#include "players/value_player.hpp"
#include "value/network.hpp"

namespace plypipe {

std::unique_ptr<ModelPlayer> open_player(const std::string& model) {
  const std::string path = find_model(model);
  if (const auto folder = gpt_folder_of(path)) return make_gpt_player(load_gpt_folder(*folder));
  const Safetensors file = Safetensors::open(path);
  if (kind_of(file) == policy::kPolicyKind.name) return make_human_player(policy::read_model(file));
  return make_value_player(read_value_network(file));
}

}  // namespace plypipe
