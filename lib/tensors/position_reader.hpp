#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "games/reader.hpp"
#include "tensors/record.hpp"

namespace plypipe::tensors {

struct NamedPosition {
  std::string id;  // The game's id, or else its hash; for a FEN, the FEN.
  Position position;
  std::optional<TensorRecord> record;  // A FEN has none.
};

class PositionReader {
 public:
  virtual ~PositionReader() = default;

  // Replaces the batch with the next few positions, which may be none. False at the end.
  virtual bool next(std::vector<NamedPosition>& batch) = 0;
};

// Reads a file of FENs (one a line), games or tensors, recognised by content. A bad FEN is treated as a bad
// game is. The settings and the log must outlive the reader.
std::unique_ptr<PositionReader> open_positions(const std::string& path, const InputOptions& settings,
                                               const Log& log);

}  // namespace plypipe::tensors
