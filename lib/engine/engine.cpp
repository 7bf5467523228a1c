#include "engine/engine.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "chess/exchange.hpp"
#include "chess/movegen.hpp"

namespace plypipe::engine {
namespace {

int greed(const Position& position, Move move) {
  constexpr int kMate = 10'000;
  return is_checkmate(after(position, move)) ? kMate : material_won(position, move);
}

// Draws one of the moves that have the most merit.
class OnePlyEngine : public Engine {
 public:
  using Merit = int (*)(const Position&, Move);

  OnePlyEngine(std::string_view name, Merit merit) : name_(name), merit_(merit) {}

  std::string name() const override { return name_; }
  void new_game() override { own_random_ = Random(Seed{}); }

  Answer think(const Request& request, SearchControl&) override {
    std::vector<Move> best;
    int most = 0;
    for (const Move move : request.candidates) {
      const int merit = merit_(request.game.now, move);
      if (merit > most) {
        most = merit;
        best.clear();
      }
      if (merit == most) best.push_back(move);
    }
    const Move move = best[(request.random != nullptr ? *request.random : own_random_).below(best.size())];
    return {.move = move, .ranked = {{move}}};
  }

 private:
  std::string name_;
  Merit merit_;
  Random own_random_{Seed{}};
};

}  // namespace

Request request_for(History game, const Limits& limits) {
  const MoveList legal = legal_moves(game.now);
  return {std::move(game), {legal.begin(), legal.end()}, limits};
}

MoverScore score_of_move(const Position& position, Move move, float value) {
  return is_checkmate(after(position, move)) ? MoverScore{true, 1} : MoverScore{false, centipawns_of(value)};
}

Answer Engine::analyse(const Request& request) {
  SearchControl control;
  return think(request, control);
}

std::vector<Answer> Engine::analyse_all(std::span<const Request> requests) {
  std::vector<Answer> answers;
  answers.reserve(requests.size());
  for (const Request& request : requests) answers.push_back(analyse(request));
  return answers;
}

void Engine::set_option(std::string_view option, std::string_view value) {
  Option* known = options_->find(option);
  if (known == nullptr) throw UsageError(fmt::format("{} has no option {}", name(), excerpt(option)));
  try {
    Option* limit = options_->find("UCI_LimitStrength");
    if (known->name == "UCI_Elo" && limit != nullptr && !limit->value) limit->set("true");
    known->set(value);
  } catch (const Error& error) {
    throw UsageError(fmt::format("option {} of {}", known->name, name()), error.what());
  }
}

void Engine::set_defaults(std::span<const OptionSetting> settings) {
  for (const auto& [option, value] : settings) set_option(option, value);
  for (const Option& option : options_->all())
    if (option.value && !option.value->empty()) options_->find(option.name)->default_value = *option.value;
}

bool Engine::is_weakened() const {
  const Option* skill = options_->find("Skill Level");
  return options_->value_of("UCI_LimitStrength") == "true" ||
         (skill != nullptr && parse_number<std::int64_t>(options_->value_of(skill->name)) < skill->most);
}

std::unique_ptr<Engine> built_in_engine(std::string_view name) {
  if (name == "random") return std::make_unique<OnePlyEngine>(name, [](const Position&, Move) { return 0; });
  if (name == "greedy") return std::make_unique<OnePlyEngine>(name, greed);
  return nullptr;
}

}  // namespace plypipe::engine
