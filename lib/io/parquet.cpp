#include "io/parquet.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "io/csv.hpp"
#include "io/duckdb.hpp"
#include "io/tsv.hpp"

namespace plypipe::inline io {
namespace {

// A folder's name such as "year=2020" is no column, and old writers did not mark text as such.
constexpr std::string_view kParquetTable =
    "read_parquet('/dev/stdin', hive_partitioning = false, binary_as_string = true)";

// What a CSV file would have in the column.
std::string as_in_csv(const std::string& column, std::string_view type, bool of_our_games) {
  if (type == "VARCHAR" && of_our_games)
    return fmt::format("if(regexp_matches({0}, {1}), '''' || {0}, {0})", column,
                       sql_text(pattern_of_guarded_text()));
  if (type == "VARCHAR[]")
    return fmt::format("if(list_count({0}) = len({0}), array_to_string({0}, ' '), to_json({0})::VARCHAR)",
                       column);
  if (type.ends_with(']') || type.starts_with("STRUCT") || type.starts_with("MAP"))
    return "to_json(" + column + ')';
  if (type == "TIMESTAMP WITH TIME ZONE") return "make_timestamp(epoch_us(" + column + "))";
  return type == "TIME WITH TIME ZONE" ? column + "::TIME" : column;
}

}  // namespace

// The rows that a query gives, after some text. The child is started only when they are wanted.
class ParquetFile::Query : public Source {
 public:
  Query(std::string path, std::string name, std::string text, std::string sql,
        std::shared_ptr<const ParquetFile> owner)
      : path_(std::move(path)),
        name_(std::move(name)),
        text_(std::move(text)),
        sql_(std::move(sql)),
        owner_(std::move(owner)) {}

  std::size_t read(std::span<char> buffer) override {
    if (!text_.empty()) {
      const std::size_t size = text_.copy(buffer.data(), buffer.size());
      text_.erase(0, size);
      return size;
    }
    if (!child_) start();
    return child_->read(buffer);
  }
  bool stalled() override { return false; }
  std::optional<double> share_read() const override { return std::nullopt; }
  const std::string& name() const override { return name_; }

 private:
  void start() {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path_.c_str(), "re"), std::fclose);
    if (!file) throw_errno(name_, "open");
    child_.emplace(
        DuckDb::Direction::Reads, fileno(file.get()), name_,
        fmt::format("COPY ({}) TO '/dev/stdout' (FORMAT csv, DELIMITER '\t', HEADER false, FORCE_QUOTE *)",
                    sql_));
  }

  std::string path_, name_, text_, sql_;
  std::shared_ptr<const ParquetFile> owner_;  // Its copy of a pipe must last.
  std::optional<DuckDb> child_;
};

ParquetFile::ParquetFile(Input input, const std::string& path) : name_(input.name()), file_(input, path) {
  const std::string sql = fmt::format(
      "SELECT * EXCLUDE (place) FROM ("
      "SELECT 'games' AS fact, 0 AS place, '', '' FROM parquet_kv_metadata('/dev/stdin') WHERE key = {} "
      "UNION ALL SELECT 'group', 1 + row_group_id, any_value(row_group_num_rows)::VARCHAR, "
      "sum(total_compressed_size)::VARCHAR FROM parquet_metadata('/dev/stdin') GROUP BY row_group_id "
      "UNION ALL SELECT 'column', row_number() OVER (), column_name, column_type FROM (DESCRIBE FROM {})) "
      "ORDER BY place",
      sql_text(kParquetGamesKey), kParquetTable);
  TsvReader facts(Input(std::make_unique<Query>(file_.path(), name_, "fact\ta\tb\n", sql, nullptr)));
  const auto fact = facts.column("fact"), a = facts.column("a"), b = facts.column("b");
  TsvRow header(header_);
  std::vector<std::string> aliases, columns;
  bool of_our_games = false;
  while (facts.next()) {
    if (facts.text(fact) == "games") {
      of_our_games = true;
    } else if (facts.text(fact) == "group") {
      groups_.push_back({groups_.back().row + facts.number<std::uint64_t>(a),
                         groups_.back().byte + facts.number<std::uint64_t>(b)});
    } else {
      header.add(facts.text(a));
      aliases.push_back(fmt::format("c{}", aliases.size()));  // The file's own names stay out of the SQL.
      columns.push_back(as_in_csv(aliases.back(), facts.text(b), of_our_games));
    }
  }
  header.end();
  if (of_our_games && row_count() == 0)
    header_.clear();  // Input without games is an error unless it is empty.
  selection_ =
      fmt::format("SELECT {} FROM {} AS t({})", join(columns, ", "), kParquetTable, join(aliases, ", "));
}

Input ParquetFile::table() const {
  return Input(std::make_unique<Query>(file_.path(), name_, header_, selection_, shared_from_this()));
}

Input ParquetFile::rows(std::uint64_t begin, std::uint64_t end) const {
  if (begin >= end) return Input(text_source("", name_));
  const std::string sql =
      fmt::format("{} WHERE file_row_number BETWEEN {} AND {}", selection_, begin, end - 1);
  return Input(std::make_unique<Query>(file_.path(), name_, "", sql, shared_from_this()));
}

std::uint64_t ParquetFile::row_group_after(double share) const {
  const auto is_before = [&](RowGroup group) {
    return static_cast<double>(group.byte) < share * static_cast<double>(groups_.back().byte);
  };
  return std::partition_point(groups_.begin(), groups_.end() - 1, is_before)->row;
}

}  // namespace plypipe::inline io
