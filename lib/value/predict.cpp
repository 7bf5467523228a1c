#include "value/predict.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "base/parallel.hpp"
#include "chess/exchange.hpp"
#include "io/tsv.hpp"
#include "tensors/positions.hpp"
#include "value/examples.hpp"

namespace plypipe::value {
namespace {

int material_for_white(const Position& position) {
  int centipawns = 0;
  for (const Square square : Squares(position.occupied()))
    centipawns += (position.color_on(square) == White ? 1 : -1) * kPieceValues[position.type_on(square)];
  return centipawns;
}

struct Scorer {
  const Network& network;
  tensors::Label label;
  double clip;

  void append_row(std::string& out, const tensors::NamedPosition& item) const {
    const auto& [id, position, record] = item;
    const float logit = (position.mover() == White ? 1.0F : -1.0F) * logit_for_mover(network, position);
    const float material_logit = material_for_white(position) / Network::kCentipawnsPerLogit;
    const int decimals = label == tensors::Label::Eval || label == tensors::Label::Mate ? 1 : 4;

    TsvRow row(out);
    row.add(id).add(record ? std::optional(record->ply + 1) : std::nullopt);
    for (const std::optional<float> value :
         {record ? label_of(*record, label) : std::nullopt, std::optional(label_from_logit(label, logit)),
          std::optional(label_from_logit(label, material_logit))})
      row.add(value ? std::optional(std::clamp<double>(*value, -clip, clip)) : std::nullopt, decimals);
    row.end();
  }
};

struct Job {
  std::vector<tensors::NamedPosition> positions;
  std::string rows;
};

}  // namespace

void predict_values(const Network& network, const InputOptions& input, std::optional<double> clip,
                    Output& out, const Log& log) {
  const Scorer scorer{network, learned_label(network), clip.value_or(INFINITY)};
  Progress progress(log, "positions");
  std::uint64_t scored = 0;
  out.write("id\tply\tactual\tpredicted\tmaterial\n");
  for (const std::string& path : input.paths) {
    const auto reader = tensors::open_positions(path, input, log);
    ordered_map<Job>(
        {.threads = input.threads}, [&](Job& job) { return reader->next(job.positions); },
        [&](Job& job, unsigned) {
          job.rows.clear();
          for (const tensors::NamedPosition& item : job.positions) scorer.append_row(job.rows, item);
        },
        [&](Job& job) {
          out.write(job.rows);
          out.flush();
          progress.update(scored += job.positions.size(), std::nullopt);
          return true;
        });
  }
}

}  // namespace plypipe::value
