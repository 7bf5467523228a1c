#include "analysis/predict_moves.hpp"

#include <sys/stat.h>

#include "analysis/move_rows.hpp"
#include "analysis/puzzles.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "io/input.hpp"
#include "match/retry.hpp"

namespace plypipe {
namespace {

// Games differ much in length, so let the others run well ahead of a long one.
constexpr unsigned kGamesPerThread = 8;

struct Job {
  Game record;
  std::optional<double> share_read;
  std::string rows;
};

bool is_regular_file(const std::string& path) {
  struct stat status{};
  return path != "-" && stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

class Pass {
 public:
  Pass(const MovePrediction& prediction, unsigned threads, Output& out, const Log& log)
      : prediction_(prediction), rankers_(threads), out_(out), log_(log) {
    rankers_.front() = prediction.make_ranker();  // A bad model or option shows before any input is awaited.
  }

  template <class Reader>
  void run(Reader reader, Exercise exercise) {
    out_.write(move_table_header(exercise));
    Progress progress(log_, exercise == Exercise::Games ? "games" : "puzzles");
    std::uint64_t read = 0, done = 0;
    const auto produce = [&](Job& job) {
      auto record = reader.next();
      if (!record) return false;
      ++read;
      if (record->id.empty()) record->id = std::to_string(read);
      job = {std::move(*record), reader.share_read()};
      return true;
    };
    const auto consume = [&](Job& job) {
      out_.write(job.rows);
      out_.flush();
      progress.update(++done, job.share_read);
      return true;
    };
    ordered_map<Job>(
        {static_cast<unsigned>(rankers_.size()), kGamesPerThread}, produce,
        [&](Job& job, unsigned thread) { work(job, exercise, rankers_[thread]); }, consume);
  }

 private:
  void work(Job& job, Exercise exercise, std::unique_ptr<MoveRanker>& ranker) const {
    if (!ranker) ranker = prediction_.make_ranker();
    const std::string place = (exercise == Exercise::Games ? "game " : "puzzle ") + job.record.id;
    with_retries(prediction_.retries, place, log_, [&] {
      job.rows.clear();
      append_move_rows(job.rows, job.record, exercise, prediction_.selection, *ranker);
    });
  }

  const MovePrediction& prediction_;
  std::vector<std::unique_ptr<MoveRanker>> rankers_;
  Output& out_;
  const Log& log_;
};

}  // namespace

void predict_moves(const MovePrediction& prediction, const GameInput& input, Output& out, const Log& log) {
  Pass pass(prediction, input.threads, out, log);
  // A game reader takes one open stream or a list of paths, so the first of several must bear a second
  // opening.
  const bool alone = input.paths.size() == 1;
  if (alone || is_regular_file(input.paths.front())) {
    Input first = open_text(input.paths.front(), log);
    if (holds_puzzles(first)) {
      if (!prediction.selection.keeps_all())
        throw UsageError("--from-ply and --min-clock are for games, not puzzles");
      pass.run(PuzzleReader(std::move(first), input, log), Exercise::Puzzles);
      return;
    }
    if (alone) {
      pass.run(GameReader(std::move(first), input, {}, log), Exercise::Games);
      return;
    }
  }
  pass.run(GameReader(input, {}, log), Exercise::Games);
}

}  // namespace plypipe
