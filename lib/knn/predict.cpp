#include "knn/predict.hpp"

#include <fmt/format.h>

#include <map>

#include "base/bytes.hpp"
#include "io/tsv.hpp"

namespace plypipe::knn {
namespace {

// What crosses from the threads that parse to the one that predicts.
struct Facts {
  FirstMove first_move;
  Result result;
  std::array<std::optional<Rating>, 2> ratings;
  std::string id;
};

void gather_facts(const Game& game, Facts& facts, Job) {
  facts = {first_move_of(game), game.result, {rating_of(game, White), rating_of(game, Black)}, game.id};
}

std::string list_of(const std::vector<Neighbour>& neighbours) {
  std::string list;
  for (const Neighbour& neighbour : neighbours)
    list += fmt::format("{}{}:{}*{:.4g}", list.empty() ? "" : " ", neighbour.opponent, neighbour.own,
                        neighbour.places);
  return list;
}

// Predicts one colour's ratings. There are few distinct queries, so each is answered once.
class Predictor {
 public:
  Predictor(const Model& model, Color side)
      : settings_(model.settings), side_(side), index_(model.counts, side) {}

  void append_row(std::string& out, std::string_view id, const Facts& facts, bool explain) {
    const Query query = {facts.first_move, facts.result, facts.ratings[~side_]};
    TsvRow row(out);
    row.add(id).add(side_ == White ? "white" : "black").add(query.opponent).add(facts.ratings[side_]);
    row.add(predict(query), 2);
    if (explain) {
      const auto [match, neighbours] = index_.nearest(query, settings_.k);
      row.add(first_move_text(query.first_move)).add(result_text(query.result));
      row.add(match_name(match)).add(list_of(neighbours));
    }
    row.end();
  }

 private:
  double predict(const Query& query) {
    constexpr std::size_t kMostRemembered = 1 << 19;
    if (answers_.size() == kMostRemembered) answers_.clear();
    const auto [answer, is_new] = answers_.try_emplace(query);
    if (is_new)
      answer->second =
          estimate(settings_.estimator, index_.nearest(query, settings_.k).neighbours, query.opponent);
    return answer->second;
  }

  Settings settings_;
  Color side_;
  Index index_;
  std::map<Query, double> answers_;
};

}  // namespace

void write_predictions(const Model& model, bool explain, const InputOptions& input, Output& out,
                       const Log& log) {
  std::vector<Predictor> predictors;
  for (const Color side : colors_of(model.settings.sides)) predictors.emplace_back(model, side);

  out.write("id\tside\topponent\tactual\tpredicted");
  out.write(explain ? "\tfirst_move\tresult\tmatched\tneighbours\n" : "\n");
  std::uint64_t games = 0;
  std::string rows;
  const auto emit = [&](const Facts& facts) {
    const std::string number = std::to_string(++games);
    rows.clear();
    for (Predictor& predictor : predictors)
      predictor.append_row(rows, facts.id.empty() ? number : facts.id, facts, explain);
    out.write(rows);
    return true;
  };
  map_games<Facts>(input, {{.tags = false, .annotations = false}}, {gather_facts, emit, [&] { out.flush(); }},
                   log);
}

}  // namespace plypipe::knn
