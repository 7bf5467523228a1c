#include "review/cache.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "chess/move_text.hpp"
#include "chess/notation.hpp"
#include "io/display.hpp"
#include "io/file.hpp"
#include "players/players.hpp"

namespace plypipe::review {
namespace {

constexpr std::string_view kCacheHeading = "plypipe searches 1\n";

std::uint64_t key_of(const engine::Spec& engine) {
  std::string text = fmt::format("{} {} {} {} {}", kVersion, engine.command, engine.model,
                                 players::fingerprint(engine), players::fingerprint_of_named_files(engine));
  for (const auto& [name, value] : engine.options) text += fmt::format("\n{}={}", name, value);
  return hash_bytes(text);
}

// The game's key covers its start.
std::string question_of(const engine::Request& request) {
  const engine::Limits& limits = request.limits;
  std::string text = fmt::format("{} {} {} ", limits.nodes.value_or(0), limits.depth.value_or(0),
                                 limits.move_time.value_or(engine::Millis(0)).count());
  append_uci(text, request.game.moves, true);
  if (request.restricted) append_uci(text += " among ", request.candidates, true);
  return fmt::format("{:08x}", hash_bytes(text) >> 32);
}

// Gives the answers of an earlier run, for as long as it is asked the same. Then the engine catches up.
class Replay : public engine::Engine {
 public:
  Replay(engine::Engine& engine, std::string earlier) : engine_(engine), earlier_(std::move(earlier)) {}

  std::string name() const override { return engine_.name(); }
  bool plays_chess960() const override { return engine_.plays_chess960(); }
  std::size_t batch_size() const override { return engine_.batch_size(); }
  engine::Answer think(const engine::Request& request, engine::SearchControl&) override {
    return analyse(request);
  }

  engine::Answer analyse(const engine::Request& request) override {
    const std::string question = question_of(request);
    if (!has_searched_) {
      const std::size_t end = earlier_.find(';', answers_.size());
      std::string_view entry = std::string_view(earlier_).substr(0, end).substr(answers_.size());
      if (end != std::string::npos && take_word(entry) == question)
        if (auto answer = parse_cached_answer(entry, request.game.now)) {
          answers_.append(earlier_, answers_.size(), end + 1 - answers_.size());
          replayed_.push_back(request);
          return *answer;
        }
      has_searched_ = true;
      engine_.new_game();
      for (const engine::Request& replayed : replayed_) ask(replayed);
    }
    const engine::Answer answer = ask(request);
    answers_ += question + (answer.score ? fmt::format(" {} {} ", answer.score->is_mate ? "mate" : "cp",
                                                       answer.score->value)
                                         : " none 0 ");
    append_uci(answers_, answer.line, request.game.now.chess960());
    answers_ += ';';
    return answer;
  }

  bool has_searched() const { return has_searched_; }
  const std::string& answers() const { return answers_; }

 private:
  engine::Answer ask(engine::Request request) {
    request.asked = std::chrono::steady_clock::now();
    engine::Answer answer = engine_.analyse(request);
    if (answer.move && answer.line.empty()) answer.line = {answer.move};
    return {.move = answer.move, .score = answer.score, .line = std::move(answer.line)};
  }

  engine::Engine& engine_;
  std::string earlier_, answers_;
  std::vector<engine::Request> replayed_;
  bool has_searched_ = false;
};

}  // namespace

std::optional<engine::Answer> parse_cached_answer(std::string_view text, Position position) {
  const std::string_view unit = take_word(text);
  const auto value = parse_number<int>(take_word(text));
  if (!value || *value < -engine::MoverScore::kLargest || *value > engine::MoverScore::kLargest)
    return std::nullopt;
  engine::Answer answer;
  if (unit != "none") answer.score = {unit == "mate", *value};
  for (const std::string_view word : split_words(text)) {
    if (!answer.line.emplace_back(find_uci_move(position, word))) return std::nullopt;
    position.play(answer.line.back());
  }
  if (!answer.line.empty()) answer.move = answer.line[0];
  return answer;
}

SearchCache::SearchCache(std::string path, const engine::Spec& engine) : path_(std::move(path)) {
  if (path_.empty()) return;
  engine_key_ = key_of(engine);
  if (exists(path_) && !is_file(path_)) throw Error(path_, "a cache must be a plain file");
  earlier_.open(path_, std::ios::binary);
  std::string heading(kCacheHeading.size(), '\0');
  heading.resize(earlier_.read(heading.data(), std::ssize(heading)).gcount());
  if (!heading.empty() && heading != kCacheHeading)
    throw Error(path_, "is no cache of searches; name another file");
  read_index();
  fd_ = open(path_.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (fd_ < 0) throw_errno(path_, "open");
  if (heading.empty()) write_all(fd_, kCacheHeading, path_);
}

SearchCache::~SearchCache() {
  if (fd_ >= 0) close(fd_);
}

void SearchCache::read_index() {
  auto place = static_cast<std::streamoff>(kCacheHeading.size());
  for (std::string line; std::getline(earlier_, line); place += std::ssize(line) + 1) {
    std::string_view answers = line;
    const auto key = parse_number<std::uint64_t>(take_word(answers));
    const auto checksum = parse_number<std::uint64_t>(take_word(answers));
    if (key && checksum == hash_bytes(trim(answers), *key))
      places_[*key] = place + std::ssize(line) - std::ssize(answers);
  }
  earlier_.clear();
}

std::string SearchCache::answers_for(std::uint64_t key) {
  const std::lock_guard lock(mutex_);
  std::string answers;
  if (const auto place = places_.find(key); place != places_.end())
    std::getline(earlier_.seekg(place->second), answers);
  return std::string(trim(answers));
}

void SearchCache::search(engine::Engine& engine, const Game& game,
                         const std::function<void(engine::Engine&)>& work) {
  if (path_.empty()) {
    engine.new_game();
    return work(engine);
  }
  const std::uint64_t play = hash_of_play(game),
                      key = hash_bytes(bytes_of(play), hash_bytes(to_fen(game.start), engine_key_));
  Replay replay(engine, answers_for(key));
  work(replay);
  ++games_;
  if (!replay.has_searched()) return;
  ++new_games_;
  // The line break comes first, to end a line that a killed run has left unfinished.
  const std::string line =
      fmt::format("\n{} {} {}", key, hash_bytes(replay.answers(), key), replay.answers());
  const std::lock_guard lock(mutex_);
  write_all(fd_, line, path_);
}

void SearchCache::report(const Log& log) const {
  if (!path_.empty())
    log.note(fmt::format("{} of {} {} new", with_commas(new_games_), counted(games_, "game"),
                         new_games_ == 1 ? "was" : "were"));
}

}  // namespace plypipe::review
