#include "io/parquet_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "io/csv.hpp"
#include "io/duckdb.hpp"
#include "io/parquet.hpp"

namespace plypipe::inline io {
namespace {

struct TypedColumns {
  std::string_view type, names;
  std::string_view beside = {};  // If given, only in a table that has this column too.
};

// The schema of all that the tools write. The first entry that fits decides, and any other column is text.
constexpr std::array<TypedColumns, 9> kSchema{{
    {"BOOLEAN", "chess960"},
    {"DOUBLE[]", "clocks"},
    {"VARCHAR", "rating", "measure"},
    {"DOUBLE", "elo", "elo_low"},
    {"DOUBLE", "opponent", "predicted"},
    {"BIGINT", "legal", "choice"},
    {"BIGINT", "moves", "correlation"},
    {"BIGINT",
     "black_elo count cp cp_loss draws elo forfeits game games losses mate missed n opponent_elo peer_elo "
     "plies ply "
     "pool rank ranked rating round samples step unmasked_legal white_elo wins"},
    {"DOUBLE",
     "accuracy actual chance chance_above clock correlation elo_high elo_low epoch expected expected_loss "
     "game_accuracy high learning_rate loss low material mean_plies median_forfeit_ply model model_high "
     "model_low "
     "people predicted predicted_spent probability score seconds share similarity spent test_accuracy "
     "test_loss "
     "total_elo train_loss value x y"},
}};

std::string_view type_of_column(std::string_view name, Names header) {
  for (const auto& [type, names, beside] : kSchema)
    if (find_name(split_words(names), name) && (beside.empty() || find_name(header, beside))) return type;
  return "VARCHAR";
}

std::string conversion_of(std::string_view header) {
  const bool of_games = header.find(',') != std::string_view::npos;
  const char separator = of_games ? ',' : '\t';
  std::vector<std::string> types, columns;
  const std::vector<std::string_view> names = split(header, separator);
  for (const std::string_view name : names) {
    // By number, since a table may have a column twice.
    const std::string column = fmt::format("c{}", columns.size());
    const std::string_view type = type_of_column(name, names);
    types.push_back(fmt::format("{}: '{}'", column, type));
    const std::string unguarded = fmt::format("if({0} ^@ '''' AND regexp_matches({0}, {1}), {0}[2:], {0})",
                                              column, sql_text(pattern_of_guarded_text()));
    columns.push_back(fmt::format("{} AS \"{}\"", of_games && type == "VARCHAR" ? unguarded : column, name));
  }
  // Small row groups give --part something to divide, and bound the memory.
  return fmt::format(
      "COPY (SELECT {} FROM read_csv('/dev/stdin', auto_detect = false, header = true, delim = '{}', quote = "
      "'\"', "
      "escape = '\"', new_line = '\\n', max_line_size = 16000000, buffer_size = 16000000, columns = {{{}}})) "
      "TO '/dev/stdout' (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE {}{})",
      join(columns, ", "), separator, join(types, ", "), of_games ? 16384 : 131072,
      of_games ? fmt::format(", KV_METADATA {{{}: '1'}}", sql_text(kParquetGamesKey)) : "");
}

class ParquetWriter : public Compressor {
 public:
  ParquetWriter(int fd, std::string name) : fd_(fd), name_(std::move(name)) { DuckDb::program(name_); }

  void write(std::string_view bytes) override {
    constexpr std::size_t kBatch = std::size_t{128} << 10;
    pending_ += bytes;
    if (pending_.size() >= kBatch) pass_on();
  }

  void finish() override {
    pass_on();
    child_->finish();
  }

 private:
  void pass_on() {
    if (!child_) {
      const std::string_view header = std::string_view(pending_).substr(0, pending_.find('\n'));
      const auto is_of_header = [](char c) {
        return is_letter(c) || is_digit(c) || c == '_' || c == ',' || c == '\t';
      };
      if (header.empty() || !std::ranges::all_of(header, is_of_header))
        throw UsageError(name_, "this output is no table, so it cannot be Parquet; choose another name");
      child_.emplace(DuckDb::Direction::Writes, fd_, name_, conversion_of(header));
    }
    child_->write(pending_);
    pending_.clear();
  }

  int fd_;
  std::string name_, pending_;
  std::optional<DuckDb> child_;
};

}  // namespace

std::unique_ptr<Compressor> make_parquet_writer(int fd, std::string name) {
  return std::make_unique<ParquetWriter>(fd, std::move(name));
}

}  // namespace plypipe::inline io
