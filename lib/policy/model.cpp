#include "policy/model.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/model_file.hpp"

namespace plypipe::policy {
namespace {

constexpr std::size_t kSpreadNumbers = 6;

// The file must hold each layer's largest tensor before any memory is set aside for the layer.
NetworkSize read_size(const Safetensors& file, std::size_t players, int version) {
  const auto size = [&file](std::string_view key, std::size_t least, std::size_t most) {
    return static_cast<std::size_t>(
        file.integer(key, static_cast<std::int64_t>(least), static_cast<std::int64_t>(most)));
  };
  const NetworkSize read{.width = size("width", NetworkSize::kWidthStep, NetworkSize::kWidest),
                         .layers = size("layers", 0, NetworkSize::kMostLayers),
                         .shortlist = size("shortlist", 1, nn::SetAttention::kLargestSet),
                         .players = players,
                         .version = version};
  if (read.width % NetworkSize::kWidthStep != 0)
    throw Error(file.name(), "its width is not a multiple of " + std::to_string(NetworkSize::kWidthStep));
  const auto require = [&file](const std::string& tensor, const Shape& shape) {
    const bool is_narrow = file.has(tensor) && file.tensors().at(tensor).dtype == "BF16";
    file.bytes_in(tensor, is_narrow ? "BF16" : "F32", shape);
  };
  require("board.weight", {read.board_rows(), 2 * read.width});
  for (std::size_t i = 0; i < read.layers; ++i)
    require("layers." + std::to_string(i) + ".compare.qkv.weight", {read.width, 3 * read.width});
  return read;
}

Roster read_roster(const Safetensors& file) {
  Roster roster;
  const auto count = file.integer("players", 0, Roster::kLargest);
  for (std::int64_t i = 0; i < count; ++i) {
    const std::string& name = file.text("player." + std::to_string(i));
    if (roster.find(name)) throw Error(file.name(), "it lists the player " + excerpt(name) + " twice");
    roster.add(name);
    const auto others = file.metadata().find("player." + std::to_string(i) + ".spellings");
    if (others != file.metadata().end())
      for (const std::string_view spelling : split(others->second, '\n'))
        roster.add_spelling(i, std::string(spelling));
  }
  return roster;
}

Conditions read_own(const Safetensors& file, const Roster& roster) {
  const auto has = [&file](std::string_view key) { return file.metadata().contains(key); };
  const auto number = [&](std::string_view key, Range range) {
    return has(key) ? std::optional(static_cast<int>(file.integer(key, range.least, range.most)))
                    : std::nullopt;
  };
  Conditions own{.rating = number("own.rating", kRatings), .year = number("own.year", kYears)};
  try {
    if (has("own.speed")) own.speed = parse_speed(file.text("own.speed"));
    if (has("own.player")) own.player = roster.choose(file.text("own.player"));
  } catch (const Error& error) {
    throw Error(file.name(), error.what());
  }
  return own;
}

Rater read_rater(const Safetensors& file) {
  const std::vector<float> weights = file.floats("rater.weight", {Rater::kFeatures});
  const std::vector<float> spread = file.floats("rater.spread", {kSpreadNumbers});
  if (spread[1] < 1 || spread[4] < 0 || spread[5] < 0)
    throw Error(file.name(), "rater.spread holds an impossible variance");
  return {{weights.begin(), weights.end()}, spread[0], spread[1], spread[2], spread[3], spread[4], spread[5]};
}

// Leaves out what model_file writes from the model itself, as that may have changed.
Metadata training_metadata(Metadata metadata) {
  std::erase_if(metadata, [](const auto& entry) {
    return entry.first.starts_with("own.") || entry.first.starts_with("player.") ||
           entry.first == "repertoire";
  });
  return metadata;
}

}  // namespace

Model load_model(const std::string& name_or_path) {
  return read_model(Safetensors::open(resolve_model(name_or_path).path));
}

Model read_model(const Safetensors& file) {
  const int version = require_kind(file, kPolicyKind);
  const auto value_version =
      file.metadata().contains("value.version") ? file.integer("value.version", 1, kValueKind.version) : 1;
  const Roster roster = read_roster(file);
  Model model{.network = Network(read_size(file, roster.names().size(), version)),
              .value = value::read_value_tensors(file, "value.", static_cast<int>(value_version)),
              .roster = roster,
              .own = read_own(file, roster),
              .metadata = training_metadata(file.metadata())};
  model.network.parameters().load(file);
  if (file.has("rater.weight")) model.rater = read_rater(file);
  try {
    if (file.metadata().contains("repertoire")) model.repertoire = Repertoire(file.text("repertoire"));
  } catch (const Error& error) {
    throw Error(file.name(), error.what());
  }
  return model;
}

SafetensorsWriter model_file(const Model& model) {
  SafetensorsWriter file(model.metadata);
  const NetworkSize& size = model.network.size();
  const std::vector<std::string>& names = model.roster.names();
  file.set("kind", std::string(kPolicyKind.name));
  file.set("version", std::to_string(size.version));
  file.set("value.version", std::to_string(model.value.architecture.version));
  file.set("width", std::to_string(size.width));
  file.set("layers", std::to_string(size.layers));
  file.set("shortlist", std::to_string(size.shortlist));
  file.set("players", std::to_string(names.size()));
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string key = "player." + std::to_string(i);
    file.set(key, names[i]);
    if (const auto& others = model.roster.other_spellings(i); !others.empty())
      file.set(key + ".spellings", join(others, "\n"));
  }
  if (!model.repertoire.empty()) file.set("repertoire", model.repertoire.text());

  const Conditions& own = model.own;
  if (own.rating) file.set("own.rating", std::to_string(*own.rating));
  if (own.year) file.set("own.year", std::to_string(*own.year));
  if (own.speed != Speed::Unknown)
    file.set("own.speed", std::string(kSpeedNames[static_cast<std::size_t>(own.speed)]));
  if (own.player) file.set("own.player", names[*own.player]);

  const nn::Parameters& parameters = model.network.parameters();
  for (const nn::Parameter& tensor : parameters.tensors())
    file.add_bfloats(tensor.name, tensor.shape, parameters[tensor.slot]);
  add_value_tensors(model.value, "value.", file);
  if (const auto& rater = model.rater) {
    const std::array spread{
        rater->mean,      rater->variance, rater->error, rater->error_of_brevity, rater->player_variance,
        rater->interval_z};
    file.add("rater.weight", {Rater::kFeatures},
             std::vector<float>(rater->weights.begin(), rater->weights.end()));
    file.add("rater.spread", {kSpreadNumbers}, std::vector<float>(spread.begin(), spread.end()));
  }
  return file;
}

}  // namespace plypipe::policy
