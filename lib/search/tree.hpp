#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "engine/engine.hpp"
#include "search/history.hpp"
#include "search/margins.hpp"
#include "search/transposition.hpp"
#include "value/quantised.hpp"

namespace plypipe::search {

struct RootMove {
  Move move;
  MoverValue score =
      -kInfinite;  // Of the last search; -kInfinite if that only showed another move to be better.
  Bound bound = Exact;
  std::uint64_t nodes = 0;
  std::vector<Move> line;  // Empty until it has been the best.
};

// One thread's alpha-beta search. The line being searched, its evaluation and the leaves are in tree.cpp, the
// search proper in alpha_beta.cpp, and its shortcuts in pruning.cpp.
class SearchTree {
 public:
  SearchTree(const value::QuantisedNetwork& network, TranspositionTable& table, const Margins& margins);

  // `must_stop` is asked every so many nodes, and at `node_limit`.
  void set_root(const History& game, std::uint64_t node_limit, std::function<bool()> must_stop);
  // Searches the moves, the first one first, and sorts them by score. After a stop the result means nothing,
  // but the moves that were finished have their scores.
  MoverValue search_root(std::span<RootMove> moves, int depth, MoverValue alpha, MoverValue beta);

  bool stopped() const { return stopped_; }
  int deepest_ply() const { return deepest_ply_; }
  std::uint64_t nodes() const { return nodes_.load(std::memory_order_relaxed); }  // For any thread.

 private:
  // A position on the line being searched.
  struct Frame {
    Position position;
    PositionKey key{};
    bool in_check = false;
    int reversible_plies = 0;    // Since the last capture, pawn move or pass.
    MoverValue eval = kNoScore;  // Corrected. None in check.
    Move played{};               // From here; no move for a pass.
    Move killer{};               // The quiet move that last refuted a sibling.
    Continuation* continuation = nullptr;
    CorrectionHistory::Entry correction{};
    QuietContext context;
    int double_extensions = 0;
    int line_length = 0;
    std::array<Move, kMostPlies> line;  // The best play from here, in principal nodes.
  };

  // What a search expects of a node: an exact score, a refutation, or that every move fails.
  enum class Expect { Principal, Cut, All };

  // One visit to a frame. A singular test makes a second while the first is under way.
  struct Node {
    int ply, depth;
    MoverValue alpha, beta;
    Expect expect;
    Move excluded{};
    TTEntry known;
    MoverValue raw_eval = kNoScore;
    MoverValue estimate = kNoScore;  // The eval, or the table's score where that says more.
    bool improving = false;          // The eval is above that of our last turn.
    QuietContext context;
    MoverValue best = -kInfinite;

    bool principal() const { return expect == Expect::Principal; }
  };

  struct Candidate {
    Move move;
    int number;  // Among the legal moves, from 1.
    bool noisy;
    int history;
  };

  // tree.cpp
  Frame& frame(int ply) { return frames_[ply + kFramesBeforeRoot]; }
  void play(int ply, Move move);
  bool is_draw(int ply);
  MoverValue raw_eval(int ply, const TTEntry& known);
  MoverValue corrected(int ply, MoverValue raw);
  QuietContext quiet_context(int ply, Bitboard threatened);
  void extend_line(int ply, Move move);
  MoverValue quiesce(int ply, MoverValue alpha, MoverValue beta);

  // alpha_beta.cpp
  MoverValue search(int ply, int depth, MoverValue alpha, MoverValue beta, Expect expect,
                    Move excluded = Move{});
  void assess(Node& node);
  MoverValue search_moves(Node& node);
  MoverValue search_move(const Node& node, const Candidate& candidate, int depth);
  void reward(const Node& node, Move best, std::span<const Move> failed);
  void reward_last_move(int ply, int bonus);
  void record(const Node& node, Move best_move, MoverValue best);

  // pruning.cpp. Those that return a score give kNoScore when the search has to go on.
  enum class Verdict { Search, Skip, SkipAllQuiet };
  struct Extension {
    int plies = 0;
    MoverValue cutoff = kNoScore;
  };
  MoverValue score_without_moves(const Node& node);
  MoverValue null_move_score(const Node& node);
  MoverValue probcut_score(const Node& node);
  Verdict judge(const Node& node, const Candidate& candidate);
  Extension singular_extension(const Node& node);
  int reduction(const Node& node, const Candidate& candidate);

  static constexpr int kFramesBeforeRoot = 4;  // Empty ones, so that looking back needs no test.

  const Margins margins_;
  TranspositionTable& table_;
  value::IncrementalNetwork network_;
  MoveHistory history_;
  CorrectionHistory corrections_;
  std::array<Frame, kFramesBeforeRoot + kMostPlies + 1> frames_;
  std::vector<PositionKey> keys_;  // Of the game so far, and then of the line.
  int root_index_ = 0;             // In keys_.
  int root_depth_ = 0;
  int deepest_ply_ = 0;

  std::atomic<std::uint64_t> nodes_ = 0;
  std::uint64_t node_limit_ = 0;
  std::function<bool()> must_stop_;
  bool stopped_ = false;
};

}  // namespace plypipe::search
