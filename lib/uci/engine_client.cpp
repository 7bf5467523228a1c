#include "uci/engine_client.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "chess/fen.hpp"
#include "chess/notation.hpp"
#include "io/encoding.hpp"
#include "uci/engine_command.hpp"

namespace plypipe {
namespace {

using std::chrono::milliseconds;

std::string setoption_line(const OptionSetting& setting, bool is_button) {
  return fmt::format("setoption name {}{}{}\n", setting.name, is_button ? "" : " value ", setting.value);
}

// The whole game, since repetitions count and some models read the moves rather than the board.
void append_position(std::string& out, const GameSoFar& game) {
  const bool usual = game.start.is_standard_start() && !game.start.chess960();
  out += usual ? "position startpos" : "position fen ";
  if (!usual) out += to_fen(game.start);
  if (!game.moves.empty()) out += " moves ";
  append_uci(out, game.moves, game.start.chess960());
  out += '\n';
}

// Engines take a limit or a clock of 0 to mean none, and search for ever.
void append_go(std::string& out, const SearchLimits& limits, const std::optional<ClockReading>& clocks) {
  if (!limits.any() && !clocks) throw UsageError("a search needs a limit");
  out += "go";
  const auto add = [&out](std::string_view word, auto number) {
    if (number <= 0) throw UsageError(fmt::format("a limit of {} {} would never end", word, number));
    out.append(" ").append(word).append(" ").append(std::to_string(number));
  };
  if (clocks) {
    add("wtime", std::max(clocks->left[White], milliseconds(1)).count());
    add("btime", std::max(clocks->left[Black], milliseconds(1)).count());
    if (clocks->increment[White].count() > 0) add("winc", clocks->increment[White].count());
    if (clocks->increment[Black].count() > 0) add("binc", clocks->increment[Black].count());
    if (clocks->moves_to_go) add("movestogo", *clocks->moves_to_go);
  }
  if (limits.nodes) add("nodes", *limits.nodes);
  if (limits.depth) add("depth", *limits.depth);
  if (limits.move_time) add("movetime", limits.move_time->count());
  out += '\n';
}

}  // namespace

template <class Talk>
auto EngineClient::guarded(const Talk& talk) {
  try {
    if (!process_) start();
    return talk();
  } catch (const EngineTimeout& failure) {
    process_.reset();
    throw EngineTimeout(setup_.command, failure.what());
  } catch (const EngineFailure& failure) {
    process_.reset();
    throw EngineFailure(setup_.command, failure.what());
  }
}

EngineClient::EngineClient(EngineSetup setup)
    : setup_(std::move(setup)), words_(locate_engine(setup_.command)) {
  guarded([this] {
    set_if_listed("Threads", "1");
    set_if_listed("Ponder", "false");
    set_if_listed("OwnBook", "false");
    for (const auto& [option, value] : setup_.options) set(option, value);
    synchronise();
  });
}

EngineClient::~EngineClient() {
  if (!process_) return;
  // The engine gets a moment to save its logs; its end shows as a failure to read.
  try {
    const Deadline deadline = Deadline::clock::now() + milliseconds(500);
    process_->write("quit\n", deadline);
    while (true) process_->read_line(deadline);
  } catch (const std::exception&) {
    process_.reset();
  }
}

void EngineClient::start() {
  core_sharing_.reset();
  process_ = std::make_unique<ChildProcess>(words_);
  const Deadline deadline = soon();
  process_->write("uci\n", deadline);
  std::vector<ListedOption> options;
  std::string_view program = words_[0];
  std::string name(program.substr(program.rfind('/') + 1));
  while (true) {
    std::string_view line = process_->read_line(deadline);
    if (auto option = parse_listed_option(line)) options.push_back(std::move(*option));
    if (options.size() > 10'000) throw EngineFailure("lists options without end");
    const std::string_view first = take_word(line);
    if (first == "uciok") break;
    if (first == "id" && take_word(line) == "name" && !trim(line).empty()) name = trim(line);
  }
  if (name_.empty()) {
    append_utf8(name_, name);
    listed_ = std::move(options);
  }
  unsent_.clear();
  for (const OptionSetting& setting : settings_)
    unsent_ += setoption_line(setting, listed(setting.name)->type == "button");
}

void EngineClient::synchronise() {
  const Deadline deadline = soon();
  process_->write(unsent_ + "isready\n", deadline);
  unsent_.clear();
  while (trim(process_->read_line(deadline)) != "readyok") {
  }
}

const ListedOption* EngineClient::listed(std::string_view option) const {
  for (const ListedOption& candidate : listed_)
    if (equal_ignoring_case(candidate.name, option)) return &candidate;
  return nullptr;
}

void EngineClient::set(std::string_view option, std::string_view value) {
  const ListedOption* known = listed(option);
  if (known == nullptr) throw UsageError(fmt::format("{} has no option {}", name_, excerpt(option)));
  OptionSetting setting{known->name, {}};
  try {
    setting.value = known->checked(value);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("option {} of {}", known->name, name_), error.what());
  }
  const auto is_set = [this](std::string_view name) {
    return std::any_of(settings_.begin(), settings_.end(), [&](auto& s) { return s.name == name; });
  };
  if (known->name == "UCI_Elo" && !is_set("UCI_LimitStrength")) set_if_listed("UCI_LimitStrength", "true");
  if (equal_ignoring_case(known->name, "Threads")) many_threads_ = setting.value != "1";
  std::erase_if(settings_, [&](const OptionSetting& old) { return old.name == setting.name; });
  unsent_ += setoption_line(setting, known->type == "button");
  settings_.push_back(std::move(setting));
}

void EngineClient::set_if_listed(std::string_view option, std::string_view value) {
  if (listed(option) != nullptr && value_of(option) != value) set(option, value);
}

std::string_view EngineClient::value_of(std::string_view option) const {
  const ListedOption* known = listed(option);
  if (known == nullptr) return {};
  for (const OptionSetting& setting : settings_)
    if (setting.name == known->name) return setting.value;
  return known->default_value;
}

bool EngineClient::is_weakened() const {
  const ListedOption* skill = listed("Skill Level");
  return value_of("UCI_LimitStrength") == "true" ||
         (skill != nullptr && parse_number<std::int64_t>(value_of(skill->name)) < skill->most);
}

void EngineClient::give_up(std::string_view cause) {
  process_.reset();
  throw EngineFailure(setup_.command, cause);
}

void EngineClient::new_game() {
  guarded([this] {
    unsent_ += "ucinewgame\n";
    synchronise();
  });
}

SearchReport EngineClient::search(const GameSoFar& game, const SearchLimits& limits,
                                  const std::optional<ClockReading>& clocks) {
  request_.clear();
  append_position(request_, game);
  append_go(request_, limits, clocks);
  if (game.start.chess960() != chess960_) {
    if (listed("UCI_Chess960") == nullptr) throw UsageError(name_ + " does not play Chess960");
    chess960_ = game.start.chess960();
    set("UCI_Chess960", chess960_ ? "true" : "false");
  }
  return guarded([&] {
    if (!unsent_.empty()) synchronise();
    core_sharing_.before_search(process_->id(), !clocks && !limits.move_time && !many_threads_);
    const Deadline asked = Deadline::clock::now();
    const Deadline deadline = asked + (clocks ? clocks->left[game.now.mover()] + clocks->margin
                                              : limits.move_time.value_or(milliseconds(0)) + setup_.timeout);
    SearchReport report = ask(deadline);
    // Glaurung has no move when its nodes run out within the first iteration.
    if (limits.nodes && report.best_move() == "(none)") {
      request_.replace(request_.find('\n') + 1, std::string::npos, "go depth 1\n");
      report = ask(deadline);
    }
    report.elapsed = std::chrono::duration_cast<std::chrono::microseconds>(Deadline::clock::now() - asked);
    core_sharing_.after_search(report.elapsed);
    return report;
  });
}

SearchReport EngineClient::ask(Deadline deadline) {
  process_->write(request_, deadline);
  SearchReport report;
  while (!report.read(process_->read_line(deadline))) {
  }
  return report;
}

}  // namespace plypipe
