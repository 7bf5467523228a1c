#pragma once

#include <condition_variable>
#include <exception>
#include <list>
#include <mutex>
#include <string>
#include <thread>

#include "uci/server/session.hpp"

namespace plypipe::uci {

// The engine's side of UCI. Commands are carried out in order on a thread of their own, so that `stop`,
// `ponderhit`, `isready` and `quit` are heard during a search.
class Server {
 public:
  // Adds options of its own to the engine, which therefore serves once.
  // `send` is called by one thread at a time. If it throws, or the engine fails, the session ends and
  // `finish` rethrows.
  Server(engine::Engine& engine, LineSender send);
  ~Server();

  bool receive(std::string_view line);  // Returns false when the session is over.
  bool has_failed();
  // At the end of input: lets searches with a limit run to it, stops the others, and waits for the answers.
  void finish();

 private:
  struct Job {
    std::string command, arguments;
    bool endless = false;
    engine::SearchControl control;

    bool searches() const { return command == "go" || command == "bench"; }
  };
  enum class Which { All, Endless };

  void close();
  void send(const std::string& line);
  void fail(std::exception_ptr failure);  // With the lock held.
  void enqueue(std::string_view command, std::string_view arguments);
  void complain(std::string_view text) { enqueue("", text); }  // In its turn among the answers.
  void stop_searches(Which which);
  void hit_ponder();
  bool is_searching();
  void work();
  void carry_out(Job& job);
  void go(Job& job);

  LineSender send_;
  Session session_;
  std::mutex mutex_;  // For all below, and for sending.
  std::condition_variable changed_;
  std::list<Job> jobs_;  // The first is the one under way.
  bool closing_ = false;
  std::exception_ptr failure_;
  std::thread worker_;
};

// Serves the lines of stdin until `quit`, their end or a failure.
void serve_stdin(engine::Engine& engine, std::span<const engine::OptionSetting> defaults,
                 const LineSender& send);

}  // namespace plypipe::uci
