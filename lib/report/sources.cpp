#include "report/sources.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include "io/display.hpp"
#include "io/file.hpp"
#include "io/input.hpp"

namespace plypipe::report {
namespace {

namespace fs = std::filesystem;

// Pipelines give every run the same file names, so there the folder says more.
bool has_usual_name(const fs::path& path) {
  const fs::path stem = path.stem();
  return stem == "stats" || stem == "loss" || stem == "scores" || stem == "errors" || stem == "matches" ||
         stem == "match";
}

std::string name_of(fs::path path) {
  if (path == "-") return "games";
  if (path.extension() == ".zst") path.replace_extension();
  return has_usual_name(path) && path.has_parent_path() ? path.parent_path() : path.replace_extension();
}

// A result that was found is named by the model that a pipeline has left beside it, if there is one.
std::string name_of_found(const fs::path& top, const fs::path& path) {
  constexpr std::array<std::pair<const char*, const char*>, 5> kModels{
      {{"knn.safetensors", "The KNN"},
       {"model/config.json", "The GPT-2"},
       {"value.safetensors", "The value network"},
       {"policy.safetensors", "The policy"},
       {"model.safetensors", "The policy"}}};
  const fs::path relative = path.lexically_relative(top);
  for (const auto& [file, model] : kModels)
    if (has_usual_name(path) && is_file(path.parent_path() / file))
      return model + (relative.has_parent_path() ? " in " + name_of(relative) + '/' : "");
  return relative.has_parent_path() ? name_of(relative) : relative.string();
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> entries(fs::directory_iterator(folder, error), {});
  if (error) throw Error(folder.string(), "cannot list: " + error.message());
  std::sort(entries.begin(), entries.end());
  return entries;
}

bool is_result(const Tables& tables) {
  return tables.scores || tables.matches || tables.losses || tables.game || tables.review || tables.puzzles;
}

// report.mk leaves a file empty if the games cannot feed its model, and the page then says what is lacking.
std::optional<Tables> empty_table(const fs::path& path) {
  if (path.filename() == "knn.tsv") return Tables{.scores = Scores()};
  if (path.filename() == "moves.tsv") return Tables{.move_map = Map()};
  if (path.filename() == "games.tsv") return Tables{.game_map = Map()};
  return std::nullopt;
}

// Adds a file's table to a dataset's.
void merge(Tables& dataset, Tables file, const std::string& path) {
  const auto take = [&](auto Tables::* member) {
    if (!(file.*member)) return;
    if (dataset.*member)
      throw Error(path, excerpt(dataset.name) + " has such a table already; name it with NAME=FILE");
    dataset.*member = std::move(file.*member);
  };
  take(&Tables::stats);
  take(&Tables::move_map);
  take(&Tables::game_map);
  take(&Tables::scores);
}

Tables read_dataset(const fs::path& folder, const std::string& name, const Log& log) {
  Tables dataset{.name = name};
  for (const fs::path& path : entries_of(folder))
    if (path.extension() == ".tsv")
      if (auto file = read_tables(open_text(path, log))) merge(dataset, std::move(*file), path);
  if (!dataset.stats)
    throw Error(folder.string(), "holds no table of gamestats; a folder of results goes after --results");
  return dataset;
}

void search_in(const fs::path& top, const fs::path& folder, Sources& sources, const Log& log) {
  for (const fs::path& path : entries_of(folder)) {
    try {
      std::error_code unknown_is_no;
      if (path.filename().string().starts_with('.')) continue;
      if (fs::is_directory(fs::symlink_status(path, unknown_is_no))) {
        if (!fs::exists(path / "stats.tsv", unknown_is_no)) search_in(top, path, sources, log);
      } else if ((path.extension() == ".tsv" || path.extension() == ".txt") &&
                 fs::is_regular_file(path, unknown_is_no)) {
        auto file = read_tables(open_text(path, log));
        if (!file || !is_result(*file)) continue;
        file->name = name_of_found(top, path);
        sources.results.push_back(std::move(*file));
      }
    } catch (const Error& error) {
      // A training may be writing its log, and nobody asked for this file by name.
      log.note(sources.problems.emplace_back(printable(error.what())) + "; left out");
    }
  }
}

constexpr double kInfinity = std::numeric_limits<double>::infinity();

class Fields {
 public:
  explicit Fields(const TsvReader& table) : table_(table) {}

  std::string text(std::string_view name) const { return std::string(table_.text(table_.column(name))); }
  std::uint64_t count(std::string_view name) const {
    return table_.number<std::uint64_t>(table_.column(name));
  }

  // A training that has diverged logs "nan".
  double real(std::string_view name, double if_empty = census::kUnknown) const {
    const auto column = table_.column(name);
    if (table_.text(column).empty()) return if_empty;
    const auto value = parse_number<double>(table_.text(column));
    if (!value) table_.throw_bad_field(column, "a number");
    return *value;
  }

 private:
  const TsvReader& table_;
};

template <class Read>
auto read_rows(TsvReader& table, const Read& read) {
  std::vector<decltype(read(Fields(table)))> rows;
  while (table.next()) rows.push_back(read(Fields(table)));
  return rows;
}

Map read_map(TsvReader& table, std::string_view label) {
  Map map = read_rows(table, [&](Fields row) {
    return Point{.x = row.real("x"), .y = row.real("y"), .label = row.text(label)};
  });
  std::erase_if(map, [](const Point& point) { return !std::isfinite(point.x + point.y); });
  return map;
}

ScoreRow read_score(Fields row) {
  return {row.text("by"),
          row.text("group"),
          row.text("metric"),
          row.text("predictor"),
          {row.real("value"), row.real("low"), row.real("high")},
          row.count("n")};
}

LossRow read_loss(Fields row) { return {row.real("step"), row.real("train_loss"), row.real("test_loss")}; }

// matchstats names a match by its file, and pipelines name that by the opponent, or as A-against-B.
std::string match_name(const std::string& kind, std::string name) {
  if (kind != "match") return kind + ' ' + name;
  constexpr std::string_view kAgainst = "-against-";
  const std::size_t at = name.find(kAgainst);
  return at == std::string::npos ? "against " + name : name.replace(at, kAgainst.size(), " against ");
}

// The first column names the match, and an infinite Elo is left empty.
std::vector<MatchRow> read_matches(TsvReader& table, std::string_view low, std::string_view high) {
  const std::string& kind = table.header().front();
  return read_rows(table, [&](Fields row) {
    MatchRow match{match_name(kind, row.text(kind)), row.count("wins"), row.count("draws"),
                   row.count("losses")};
    match.elo = {row.real("elo", match.wins > match.losses ? kInfinity : -kInfinity),
                 row.real(low, -kInfinity), row.real(high, kInfinity)};
    return match;
  });
}

// The first line of matchstats is "A against B: 20 games, score 55.0%".
std::optional<std::string_view> match_title(std::string_view line) {
  const std::size_t colon = line.rfind(": ");
  if (colon == std::string_view::npos || line.find(" against ") > colon || !line.ends_with('%'))
    return std::nullopt;
  if (line.find(" game", colon) > line.rfind(", score ")) return std::nullopt;
  return line.substr(0, colon);
}

MatchRow read_match_text(std::string_view title, Input input) {
  LineReader lines(std::move(input));
  MatchRow match{.name = std::string(title)};
  const auto number = [&]<class T>(std::string_view word, T& target) {
    const auto value = parse_number<T>(word.substr(0, word.find(',')));
    if (!value) throw Error(lines.where(), excerpt(word) + " is not a number");
    target = *value;
  };
  lines.next();
  while (const auto line = lines.next()) {
    const auto words = split_words(*line);
    if (words.size() == 4 && words[0] == "all") {
      number(words[1], match.wins);
      number(words[2], match.draws);
      number(words[3], match.losses);
    } else if (words.size() > 6 && words[0] == "Elo") {
      number(words[1], match.elo.value);
      number(words[4], match.elo.low);
      number(words[6], match.elo.high);
      return match;
    }
  }
  throw Error(lines.where(), "the match's report ends before its Elo");
}

}  // namespace

void Sources::add_operand(const std::string& operand, const Log& log) {
  std::error_code unknown_is_no;
  const std::size_t equals = fs::exists(operand, unknown_is_no) ? std::string::npos : operand.find('=');
  const bool named = equals != std::string::npos;
  const std::string path = named ? operand.substr(equals + 1) : operand;
  const bool is_folder = fs::is_directory(path, unknown_is_no);
  std::string name = operand.substr(0, equals);
  if (!named) name = is_folder ? fs::canonical(path).filename().string() : name_of(path);

  std::optional<Tables> file;
  if (is_folder) {
    file = read_dataset(path, name, log);
  } else {
    Input input = open_text(path, log);
    const std::string place = input.name();
    if (input.peek(1).empty()) {
      input.throw_if_failed();
      if (path == "-" && !results.empty()) return;
      file = empty_table(path);
      if (!file) throw Error(place, "is empty");
    } else {
      file = read_tables(std::move(input));
    }
    if (!file) throw Error(place, "is no table that a report shows; pipe games through gamestats first");
    file->name = name;
  }

  const auto dataset =
      std::find_if(datasets.begin(), datasets.end(), [&](auto& known) { return known.name == name; });
  if (dataset != datasets.end() && (file->scores || !is_result(*file))) {
    merge(*dataset, std::move(*file), path);
  } else if (file->stats) {
    datasets.push_back(std::move(*file));
  } else if (is_result(*file)) {
    results.push_back(std::move(*file));
  } else {
    throw Error(path,
                "a map follows the tables of its games, under the same name: NAME=stats.tsv NAME=map.tsv");
  }
}

void Sources::search(const std::string& folder, const Log& log) { search_in(folder, folder, *this, log); }

// The kinds of file that a report shows.

std::optional<Tables> read_tables(Input input) {
  const std::string_view start = input.peek(4096);
  const std::string first_line(start.substr(0, start.find_first_of("\r\n")));
  if (const auto title = match_title(first_line))
    return Tables{.matches = std::vector{read_match_text(*title, std::move(input))}};
  if (first_line.starts_with("PuzzleId,")) return Tables{.puzzles = read_puzzles(std::move(input))};
  if (first_line.find('\t') == std::string::npos) {
    input.throw_if_failed();
    return std::nullopt;
  }

  TsvReader table(std::move(input));
  const auto has = [&](std::initializer_list<std::string_view> names) {
    return std::all_of(names.begin(), names.end(), [&](auto name) { return table.find(name).has_value(); });
  };
  if (has({"table", "group", "item", "count"})) return Tables{.stats = census::read_stats(table)};
  if (has({"move", "x", "y"})) return Tables{.move_map = read_map(table, "move")};
  if (has({"game", "x", "y", "opening"})) return Tables{.game_map = read_map(table, "opening")};
  if (has({"by", "group", "metric", "predictor"})) return Tables{.scores = read_rows(table, read_score)};
  if (has({"step", "train_loss", "test_loss"})) return Tables{.losses = read_rows(table, read_loss)};
  if (has({"ply", "loss", "expected_loss"})) return Tables{.review = read_review(table)};
  if (has({"fen", "san"})) return Tables{.game = read_first_game(table)};
  if (has({"wins", "elo", "elo_low"})) return Tables{.matches = read_matches(table, "elo_low", "elo_high")};
  if (has({"wins", "elo", "low"})) return Tables{.matches = read_matches(table, "low", "high")};
  return std::nullopt;
}

}  // namespace plypipe::report
