#include "uci/server/server.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "base/text.hpp"
#include "io/encoding.hpp"
#include "uci/server/commands.hpp"

namespace plypipe::uci {
namespace {

constexpr std::array<std::string_view, 12> kCommands = {"uci",      "debug",      "isready",  "setoption",
                                                        "register", "ucinewgame", "position", "go",
                                                        "stop",     "ponderhit",  "quit",     "bench"};

constexpr std::size_t kLongestLine = 1 << 20;  // The moves of the longest legal game take 90 KB.

// The next bytes of stdin; none at its end, or once the server has failed. That must not wait for the GUI.
std::string_view read_commands(std::span<char> buffer, Server& server) {
  constexpr int kMillisBetweenLooks = 100;
  for (pollfd input{STDIN_FILENO, POLLIN}; !server.has_failed();) {
    if (poll(&input, 1, kMillisBetweenLooks) <= 0) continue;
    const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size());
    if (size >= 0) return {buffer.data(), static_cast<std::size_t>(size)};
    if (errno != EINTR && errno != EAGAIN) break;
  }
  return {};
}

}  // namespace

Server::Server(engine::Engine& engine, LineSender send)
    : send_(std::move(send)),
      session_(engine, [this](const std::string& line) { this->send(line); }),
      worker_([this] { work(); }) {}

Server::~Server() {
  stop_searches(Which::All);
  close();
}

void Server::finish() {
  stop_searches(Which::Endless);
  close();
  if (failure_) std::rethrow_exception(failure_);
}

void Server::close() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  if (worker_.joinable()) worker_.join();
}

bool Server::receive(std::string_view line) {
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  if (line.size() > kLongestLine) {
    complain("a line longer than 1 MiB is ignored");
    return true;
  }
  // UCI asks for unknown words to be skipped, and the rest of the line to be read.
  const std::string_view first = take_word(line);
  std::string_view command = first;
  while (!command.empty() && std::ranges::count(kCommands, command) == 0) command = take_word(line);
  if (command != first) complain("unknown command " + excerpt(first));

  if (command == "stop" || command == "quit") {
    stop_searches(Which::All);
  } else if (command == "ponderhit") {
    hit_ponder();
  } else if (command == "isready" && is_searching()) {
    send("readyok");
  } else if (!command.empty()) {
    if (command == "go" || command == "ucinewgame") stop_searches(Which::Endless);
    enqueue(command, line);
  }
  return command != "quit" && !has_failed();
}

bool Server::has_failed() {
  const std::lock_guard lock(mutex_);
  return failure_ != nullptr;
}

void Server::send(const std::string& line) {
  const std::lock_guard lock(mutex_);
  try {
    if (!failure_) send_(line);
  } catch (...) {
    fail(std::current_exception());
  }
}

void Server::fail(std::exception_ptr failure) {
  if (!failure_) failure_ = std::move(failure);
  for (Job& job : jobs_) job.control.stop = true;
  changed_.notify_all();
}

void Server::enqueue(std::string_view command, std::string_view arguments) {
  const std::lock_guard lock(mutex_);
  Job& job = jobs_.emplace_back();
  job.command = command;
  job.arguments = arguments;
  job.control.stop = failure_ != nullptr;
  job.control.pondering = command == "go" && has_word(arguments, "ponder");
  job.endless = command == "go" && go_is_endless(arguments);
  changed_.notify_all();
}

void Server::stop_searches(Which which) {
  const std::lock_guard lock(mutex_);
  for (Job& job : jobs_)
    if (which == Which::All || job.endless || job.control.pondering) job.control.stop = true;
  changed_.notify_all();
}

void Server::hit_ponder() {
  const std::lock_guard lock(mutex_);
  for (Job& job : jobs_) job.control.pondering = false;
  changed_.notify_all();
}

// A search that was told to stop does not count: `readyok` then comes after its `bestmove`.
bool Server::is_searching() {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(jobs_, [](const Job& job) { return job.searches() && !job.control.stop; });
}

void Server::work() {
  std::unique_lock lock(mutex_);
  for (;;) {
    changed_.wait(lock, [this] { return closing_ || !jobs_.empty(); });
    if (jobs_.empty()) return;
    Job& job = jobs_.front();
    lock.unlock();
    std::exception_ptr failure;
    try {
      carry_out(job);
    } catch (const std::exception& error) {
      session_.say(job.command + ": " + error.what());
      if (job.searches() && dynamic_cast<const UsageError*>(&error) == nullptr)
        failure = std::current_exception();
    }
    lock.lock();
    if (failure) fail(failure);
    jobs_.pop_front();
  }
}

void Server::carry_out(Job& job) {
  if (job.command.empty()) session_.say(job.arguments);
  if (job.command == "uci") session_.identify();
  if (job.command == "isready") send("readyok");
  if (job.command == "setoption") session_.set_option(job.arguments);
  if (job.command == "ucinewgame") session_.new_game();
  if (job.command == "position") session_.set_position(job.arguments);
  if (job.command == "bench") session_.bench(job.arguments, job.control);
  if (job.command == "go") go(job);
}

void Server::go(Job& job) {
  const std::string answer = session_.go(job.arguments, job.control);
  const bool infinite = has_word(job.arguments, "infinite");
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return job.control.stop || (!infinite && !job.control.pondering); });
  job.control.stop = true;
  lock.unlock();
  send(answer);
}

void serve_stdin(engine::Engine& engine, std::span<const engine::OptionSetting> defaults,
                 const LineSender& send) {
  Server server(engine, send);
  engine.set_defaults(defaults);
  std::array<char, 4096> buffer{};
  std::string line;  // It keeps one byte more than is allowed, and drops the rest.
  for (std::string_view bytes; !(bytes = read_commands(buffer, server)).empty();)
    for (const char byte : bytes) {
      if (byte != '\n' && byte != '\r') {
        if (line.size() <= kLongestLine) line += byte;
      } else if (!server.receive(std::exchange(line, {}))) {
        return server.finish();
      }
    }
  server.receive(line);
  server.finish();
}

}  // namespace plypipe::uci
