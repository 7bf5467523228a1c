#include "uci/client/client.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "chess/move_text.hpp"
#include "chess/notation.hpp"
#include "io/child_process.hpp"
#include "io/command.hpp"
#include "io/display.hpp"
#include "io/encoding.hpp"
#include "uci/client/core_sharing.hpp"
#include "uci/client/replies.hpp"

namespace plypipe::uci {
namespace {

// Repetitions count and some models read the moves rather than the board, so an engine gets the whole game.
// But in a short search Stockfish takes longer to read that than to think, and needs nothing from before the
// last capture or pawn move.
void append_position(std::string& out, const History& game, bool is_stockfish) {
  const std::size_t needed = is_stockfish ? game.now.halfmove_clock() + 1 : game.moves.size();
  const auto moves = std::span(game.moves).last(std::min(needed, game.moves.size()));
  Position start = game.start;
  for (const Move move : std::span(game.moves).first(game.moves.size() - moves.size())) start.play(move);
  const bool usual = start.is_standard_start() && !start.chess960();
  out += usual ? "position startpos" : "position fen ";
  if (!usual) append_fen(out, start);
  if (!moves.empty()) out += " moves ";
  append_uci(out, moves, start.chess960());
  out += '\n';
}

// Engines take a limit or a clock of 0 to mean none, and search for ever.
void append_go(std::string& out, const engine::Limits& limits, Color mover) {
  if (!limits.any()) throw UsageError("a search needs a limit");
  out += "go";
  const auto add = [&out](std::string_view word, auto number) {
    if (number <= 0) throw UsageError(fmt::format("a limit of {} {} would never end", word, number));
    out.append(" ").append(word).append(" ").append(std::to_string(number));
  };
  if (limits.time_left) {
    for (const Color color : {White, Black})
      add(color == White ? "wtime" : "btime",
          std::max(color == mover ? *limits.time_left : limits.opponent_time_left, engine::Millis(1))
              .count());
    for (const Color color : {White, Black})
      if (const auto increment = (color == mover ? limits.increment : limits.opponent_increment).count();
          increment > 0)
        add(color == White ? "winc" : "binc", increment);
    if (limits.moves_to_go) add("movestogo", *limits.moves_to_go);
  }
  if (limits.nodes) add("nodes", *limits.nodes);
  if (limits.depth) add("depth", *limits.depth);
  if (limits.mate) add("mate", *limits.mate);
  if (limits.move_time) add("movetime", limits.move_time->count());
}

// Whether an answer is meant as a move at all. An illegal move loses; nonsense gets another try.
bool is_spelled_as_move(std::string_view text) {
  if (text == "0000" || text == "(none)") return true;
  return (text.size() == 4 || text.size() == 5) && parse_square(text.substr(0, 2)) != NoSquare &&
         parse_square(text.substr(2, 2)) != NoSquare;
}

// Some engines count their nodes only now and then, or finish the iteration in hand.
bool is_far_past(std::uint64_t nodes, std::uint64_t limit) { return nodes > 20 * limit + 1'000'000; }

class Client : public engine::Engine {
 public:
  explicit Client(engine::Spec spec)
      : spec_(std::move(spec)), words_(locate_command(spec_.command, "engine")) {
    guarded([this] {
      set_if_listed("Threads", "1");
      set_if_listed("Ponder", "false");
      set_if_listed("OwnBook", "false");
      for (const auto& [option, value] : spec_.options) set_option(option, value);
      synchronise();
    });
  }

  ~Client() override {
    if (!process_) return;
    // The engine gets a moment to save its logs.
    try {
      const Deadline deadline = Deadline::clock::now() + engine::Millis(500);
      process_->write("quit\n", deadline);
      process_->finish(deadline);
    } catch (const std::exception&) {
      process_.reset();
    }
  }

  std::string name() const final { return name_; }
  bool plays_chess960() const override { return options().find("UCI_Chess960") != nullptr; }

  void new_game() override {
    guarded([this] {
      unsent_ += "ucinewgame\n";
      synchronise();
    });
  }

  engine::Answer think(const engine::Request& request, engine::SearchControl&) override {
    engine::Answer answer = search(request);
    if (is_spelled_as_move(answer.unmasked->text)) return answer;
    process_.reset();
    throw engine::EngineFailure(spec_.command, "gave " + excerpt(answer.unmasked->text) + " as its move");
  }

  // The move that it plays comes first, though a weakened engine may have scored others higher.
  engine::Answer analyse(const engine::Request& request) override {
    engine::Answer answer = search(request);
    std::erase_if(answer.ranked,
                  [&](const engine::RankedMove& line) { return !answer.move || line.move == answer.move; });
    if (answer.move)
      answer.ranked.insert(answer.ranked.begin(), {.move = answer.move, .score = answer.score});
    answer.line = report_.line_from(request.game.now);
    answer.ranked.resize(std::min(answer.ranked.size(), lines_));
    return answer;
  }

 private:
  void guarded(const std::function<void()>& talk) {
    try {
      if (!process_) start();
      talk();
    } catch (const ChildTimeout& failure) {
      throw engine::EngineTimeout(spec_.command, failure.what() + end_with_last_words());
    } catch (const ChildFailure& failure) {
      throw engine::EngineFailure(spec_.command, failure.what() + end_with_last_words());
    }
  }

  std::string_view read_line(Deadline deadline) {
    const std::string_view line = process_->read_line(deadline);
    remarks_.read(line);
    return line;
  }

  std::string end_with_last_words() {
    const std::string unread(process_ ? process_->unread_output() : "");
    process_.reset();
    for (const std::string_view line : split(unread, '\n')) remarks_.read(line);
    return std::exchange(remarks_, {}).text();
  }

  void start() {
    core_sharing_.reset();
    process_ = std::make_unique<ChildProcess>(words_);
    const Deadline deadline = soon();
    process_->write("uci\n", deadline);

    std::vector<engine::Option> listed;
    std::string name = words_[0].substr(words_[0].rfind('/') + 1);
    while (true) {
      std::string_view line = read_line(deadline);
      if (auto option = parse_listed_option(line)) listed.push_back(std::move(*option));
      if (listed.size() > 10'000) throw ChildFailure("lists options without end");
      const std::string_view first = take_word(line);
      if (first == "uciok") break;
      if (first == "id" && take_word(line) == "name" && !trim(line).empty()) name = trim(line);
    }
    if (name_.empty()) {
      append_utf8(name_, name);
      for (engine::Option& option : listed) adopt(std::move(option));
    }
    unsent_.clear();
    for (const auto& [option, line] : settings_) unsent_ += line;
  }

  void adopt(engine::Option option) {
    option.apply = [this, name = option.name, is_button = option.type == "button"](std::string_view value) {
      if (equal_ignoring_case(name, "Threads")) many_threads_ = value != "1";
      if (equal_ignoring_case(name, "MultiPV")) lines_ = parse_number<std::size_t>(value).value_or(1);
      std::erase_if(settings_, [&](const auto& old) { return old.first == name; });
      unsent_ += settings_
                     .emplace_back(name, fmt::format("setoption name {}{}{}\n", name,
                                                     is_button ? "" : " value ", value))
                     .second;
    };
    options().add(std::move(option));
  }

  void set_if_listed(std::string_view option, std::string_view value) {
    if (options().find(option) != nullptr && options().value_of(option) != value) set_option(option, value);
  }

  void synchronise() {
    const Deadline deadline = soon();
    process_->write(unsent_ + "isready\n", deadline);
    unsent_.clear();
    while (trim(read_line(deadline)) != "readyok") {
    }
  }

  engine::Answer search(const engine::Request& request) {
    const Position& position = request.game.now;
    if (position.chess960() != chess960_) {
      if (options().find("UCI_Chess960") == nullptr) throw UsageError(name_ + " does not play Chess960");
      chess960_ = position.chess960();
      set_option("UCI_Chess960", chess960_ ? "true" : "false");
    }
    guarded([&] { timed_search(request); });

    engine::Answer answer{.move = find_uci_move(position, report_.best_move()), .score = report_.score()};
    answer.unmasked = {report_.best_move(), static_cast<bool>(answer.move)};
    if (lines_ == 1) return answer;
    for (const ScoredMove& line : report_.best_lines(lines_))
      if (const Move move = find_uci_move(position, line.move))
        answer.ranked.push_back({.move = move, .score = line.score});
    return answer;
  }

  void timed_search(const engine::Request& request) {
    const History& game = request.game;
    const engine::Limits& limits = request.limits;
    command_.clear();
    append_position(command_, game, name_.starts_with("Stockfish"));
    append_go(command_, limits, game.now.mover());
    if (request.restricted) append_uci(command_ += " searchmoves ", request.candidates, game.now.chess960());
    command_ += '\n';
    if (!unsent_.empty()) synchronise();
    core_sharing_.before_search(process_->id(), !limits.time_left && !limits.move_time && !many_threads_);
    const Deadline asked = Deadline::clock::now();
    const Deadline deadline =
        asked + (limits.time_left ? *limits.time_left + limits.margin
                                  : limits.move_time.value_or(engine::Millis(0)) + spec_.timeout);
    ask(deadline, limits);
    // Glaurung has no move when its nodes run out within the first iteration.
    if (limits.nodes && report_.best_move() == "(none)") {
      command_.replace(command_.find('\n') + 1, std::string::npos, "go depth 1\n");
      ask(deadline, {});
    }
    core_sharing_.after_search(Deadline::clock::now() - asked);
  }

  void ask(Deadline deadline, const engine::Limits& limits) {
    process_->write(command_, deadline);
    report_ = {};
    try {
      while (!report_.read(read_line(deadline)))
        if (limits.nodes && is_far_past(report_.nodes(), *limits.nodes))
          throw_past_nodes(fmt::format("ignores `go nodes {}`, and had searched {}", *limits.nodes,
                                       counted(report_.nodes(), "node")));
    } catch (const ChildTimeout&) {
      // Once it has kept to the limit, a late answer is bad luck and worth another try.
      if (limits.nodes && !limits.time_left && !has_answered_ && answers_stop())
        throw_past_nodes(
            fmt::format("was still searching when the time ran out, so it ignores `go nodes {}` or "
                        "needs a longer --timeout",
                        *limits.nodes));
      throw;
    }
    has_answered_ = true;
  }

  bool answers_stop() {
    const Deadline deadline = Deadline::clock::now() + std::min(spec_.timeout, engine::Millis(2000));
    try {
      process_->write("stop\n", deadline);
      while (!report_.read(read_line(deadline))) {
      }
      return true;
    } catch (const ChildFailure&) {
      return false;
    }
  }

  // No EngineFailure, since another try would fare no better.
  [[noreturn]] void throw_past_nodes(const std::string& cause) {
    process_.reset();
    throw Error(spec_.command, cause + "; limit it with --depth or --movetime instead");
  }

  Deadline soon() const { return Deadline::clock::now() + spec_.timeout; }

  engine::Spec spec_;
  std::vector<std::string> words_;
  std::unique_ptr<ChildProcess> process_;
  std::string name_;
  std::vector<std::pair<std::string, std::string>> settings_;  // Each option's command, for a new process.
  std::string unsent_;                                         // Commands that must be followed by `isready`.
  std::string command_;  // The `position` and `go` of the search in hand.
  SearchReport report_;
  std::size_t lines_ = 1;
  bool chess960_ = false, many_threads_ = false, has_answered_ = false;
  CoreSharing core_sharing_;
  Remarks remarks_;
};

}  // namespace

std::unique_ptr<engine::Engine> start_client(const engine::Spec& spec) {
  return std::make_unique<Client>(spec);
}

}  // namespace plypipe::uci
