#pragma once

#include <memory>
#include <span>

#include "base/error.hpp"
#include "base/random.hpp"
#include "engine/batch.hpp"
#include "engine/evaluator.hpp"
#include "engine/options.hpp"
#include "engine/search.hpp"

namespace plypipe::engine {

inline constexpr Range kThreadsRange{1, 256};
inline constexpr Range kHashRange{1, 65536};  // In megabytes.

// An engine died, hung or talked nonsense. It may do better in a new game.
class EngineFailure : public Error {
 public:
  using Error::Error;
};

class EngineTimeout : public EngineFailure {
 public:
  using EngineFailure::EngineFailure;
};

struct Request {
  History game;                  // Its position has a legal move.
  std::vector<Move> candidates;  // The legal moves, or those of `searchmoves`. Never empty.
  Limits limits;
  std::chrono::steady_clock::time_point asked = std::chrono::steady_clock::now();
  bool restricted = false;   // Some legal moves are no candidates.
  Random* random = nullptr;  // The game's own numbers, from a driver whose games must repeat.
  std::optional<int> opponent_rating;
  Speed speed = Speed::Unknown;  // Of the mover's time control, which UCI does not tell.
  const Game* record = nullptr;  // The recorded game that `game` is the start of, if any.
};

Request request_for(History game, const Limits& limits);  // Among all legal moves.

// The score of a move that a model gives this value.
MoverScore score_of_move(const Position& position, Move move, float value);

struct RankedMove {
  Move move;
  std::optional<double> share;  // Its probability, or its part of a tree search's visits.
  std::optional<MoverScore> score;
};

struct Answer {
  // The word that the engine gave first, from one that can name an illegal move.
  struct Unmasked {
    std::string text;
    bool legal;
  };

  Move move{};    // No move if the engine resigns, or names one that is not legal.
  Move ponder{};  // The reply that it expects, if any.
  std::optional<MoverScore> score;
  std::vector<RankedMove> ranked;  // Best first. An alpha-beta search ranks as many as MultiPV asks.
  std::optional<Unmasked> unmasked;

  // From a model of people. It names a move all the same.
  Decision decision = Decision::PlayOn;
  std::optional<Millis> think_time;  // What a person would take: drawn by `think`, and expected by `analyse`.

  std::vector<Move> line;     // The principal variation, which begins with `move`. It may be empty.
  Evaluation evaluation;      // What a model said of the position.
  std::string_view stand_in;  // The name of another model, if that one moved.
};

// Whatever picks moves: another program, a built-in opponent or one of our models. One thread uses it at a
// time.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  virtual std::string name() const = 0;
  virtual void new_game() {}  // What came before then has no bearing on the answers.
  virtual bool plays_chess960() const { return true; }
  virtual bool agrees_to_draws() const { return false; }  // When its opponent decides on one.

  // Lets games share batches. Adds to the batch what `think` is going to ask of a model, and is called again
  // once that has run, until it returns false. `think` follows with the same request. It knows no limit of
  // time.
  virtual bool prepare(const Request&, Batch&) { return false; }
  // Chooses a move to play, perhaps by chance.
  virtual Answer think(const Request& request, SearchControl& control) = 0;
  // Ranks the moves, and leaves nothing to chance. None are ranked if it cannot express the position.
  virtual Answer analyse(const Request& request);
  // The same for positions of any games. A model is quickest with `batch_size` or more, each game's in order.
  virtual std::vector<Answer> analyse_all(std::span<const Request> requests);
  // Above 1, it keeps nothing between requests, and no score depends on the candidates.
  virtual std::size_t batch_size() const { return 1; }

  OptionTable& options() { return *options_; }
  const OptionTable& options() const { return *options_; }
  // As a user asks for it: UCI_Elo brings UCI_LimitStrength with it. Throws UsageError.
  void set_option(std::string_view option, std::string_view value);
  // The same, and the values become the defaults, since GUIs send those back.
  void set_defaults(std::span<const OptionSetting> settings);
  // Whether UCI_Elo or Skill Level makes it play, by chance, other moves than those it scores.
  bool is_weakened() const;

 protected:
  explicit Engine(const Engine* inner) : options_(inner->options_) {}  // Shares its options.

 private:
  std::shared_ptr<OptionTable> options_ = std::make_shared<OptionTable>();
};

// An engine as the command line names it.
struct Spec {
  std::string command = "stockfish";  // A program with its arguments, or "random" or "greedy".
  std::string model;                  // Stands in place of the command, if it is given.
  std::vector<OptionSetting> options;
  Millis timeout =
      std::chrono::seconds(60);  // For a program's answer, beyond any time that the search was given.
  std::size_t batch = 256;       // The most positions that an outside model is asked about at once.

  bool operator==(const Spec&) const = default;
};

// Starts one more engine of a Spec, on any thread.
using Factory = std::function<std::unique_ptr<Engine>()>;

// "random" plays any move, and "greedy" the one that takes most. Null for any other name.
std::unique_ptr<Engine> built_in_engine(std::string_view name);

}  // namespace plypipe::engine
