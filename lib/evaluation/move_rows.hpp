#pragma once

#include <string>
#include <vector>

#include "chess/movegen.hpp"
#include "engine/engine.hpp"
#include "formats/reader.hpp"
#include "games/moves.hpp"

namespace plypipe::evaluation {

// In a puzzle only the solver's moves are asked for, and any mate is as good as the move given. A position is
// a puzzle of one move, with any number of right answers. `NextMoves` asks how any record would go on.
enum class Exercise : std::uint8_t { Games, Puzzles, NextMoves };

inline constexpr std::string_view kNoMove = "0000";  // As UCI has it. It counts as a wrong choice.

// The table of movepredict(1), whoever gives the answers.
class MoveTable {
 public:
  MoveTable(Exercise exercise, const MoveSelection& selection, bool with_times);  // Throws UsageError.
  static Exercise exercise_of(GameReader& source);                                // By its first record.

  Exercise exercise() const { return exercise_; }
  std::string header() const;

  // Gives a record the id by which the table knows it. Throws Error if it is of another kind than the table.
  void admit(Game& record, std::uint64_t number) const;

  // Calls visit(so_far, legal) for each position of the record that gets a row.
  template <class Visit>
  void for_each_question(const Game& record, const Visit& visit) const {
    for (History so_far{record.start};; so_far.play(record.moves[so_far.moves.size()])) {
      if (asks(record, so_far.moves.size()))
        if (const MoveList legal = legal_moves(so_far.now); !legal.empty()) visit(so_far, legal);
      if (so_far.moves.size() == record.moves.size()) return;
    }
  }

  void append_row(std::string& out, const Game& record, const History& so_far, std::span<const Move> legal,
                  const engine::Answer& answer) const;

 private:
  bool asks(const Game& record, std::size_t played) const;
  std::vector<Move> accepted_moves(const Game& record, const History& so_far,
                                   std::span<const Move> legal) const;

  Exercise exercise_;
  MoveSelection selection_;
  bool with_times_;
};

}  // namespace plypipe::evaluation
