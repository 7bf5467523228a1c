#include "outside/evaluator.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <mutex>
#include <optional>

#include "base/bytes.hpp"
#include "io/child_process.hpp"
#include "io/command.hpp"
#include "outside/wire.hpp"

namespace plypipe::outside {
namespace {

Deadline deadline_in(std::chrono::milliseconds time) { return Deadline::clock::now() + time; }

// What a program prints before it serves is meant for the user.
void pass_on_until_greeting(ChildProcess& child, Deadline deadline) {
  std::string line;
  const auto pass_on = [&line] { std::fwrite(line.data(), 1, line.size(), stderr); };
  try {
    while (!line.ends_with(kGreetingMagic)) {
      line += child.read(1, deadline);
      if (line.back() != '\n' && line.back() != '\r') continue;
      pass_on();
      line.clear();
    }
  } catch (const ChildFailure&) {
    if (!line.empty()) line += '\n';
    pass_on();
    throw;
  }
  line.resize(line.size() - kGreetingMagic.size());
  pass_on();
}

class ChildEvaluator : public engine::Evaluator {
 public:
  ChildEvaluator(const std::string& command, std::size_t batch, std::chrono::milliseconds timeout)
      : name_("exec:" + command), batch_(batch), timeout_(timeout) {
    child_.emplace(locate_command(command, "program"), ChildProcess::Stderr::Watched);
    const auto patience = kTimeoutsToStart * timeout_;
    const Deadline deadline = deadline_in(patience);
    try {
      pass_on_until_greeting(*child_, deadline);
      const auto head = load<GreetingHead>(child_->read(sizeof(GreetingHead), deadline).data());
      head.check();
      encoder_.emplace(parse_greeting(child_->read(head.json_size, deadline)), tensors::Ones::Bits);
      child_->write(encoder_->stream_header(), deadline);
    } catch (const ChildTimeout&) {
      fail(fmt::format("did not begin to serve within {:g} s, which is {} times --timeout",
                       seconds_of(patience), kTimeoutsToStart));
    } catch (const ChildFailure& error) {
      fail(fmt::format("{} before it began to serve", error.what()));
    } catch (const Error& error) {
      fail(error.what());
    }
  }

  // Lets the program finish, since it may have something to save. All its answers are in, so how it does so
  // changes nothing.
  ~ChildEvaluator() override {
    if (!child_) return;
    const Deadline deadline =
        deadline_in(std::min<std::chrono::milliseconds>(timeout_, std::chrono::seconds(10)));
    try {
      child_->write(tensors::SampleEncoder::stream_trailer(asked_), deadline);
      child_->finish(deadline);
    } catch (const ChildFailure&) {
      return;
    }
  }

  std::size_t batch_size() const override { return batch_; }

  // One thread encodes or decodes while the program works for another.
  void evaluate(std::span<const engine::Query> queries, std::span<engine::Evaluation> evaluations) override {
    if (queries.empty()) return;
    const auto [head, floats] = exchange(encode_queries(*encoder_, queries), queries);
    try {
      decode_answer(encoder_->layout(), queries, head, floats, evaluations);
    } catch (const Error& error) {
      const std::scoped_lock lock(mutex_);
      fail(error.what());
    }
  }

 private:
  static double seconds_of(std::chrono::duration<double> time) { return time.count(); }

  std::pair<AnswerHead, std::string> exchange(std::string_view block,
                                              std::span<const engine::Query> queries) {
    const std::scoped_lock lock(mutex_);
    if (!child_) throw Error(name_, failure_);
    const Deadline deadline = deadline_in(timeout_);
    try {
      child_->write(block, deadline);
      asked_ += queries.size();
      const auto head = load<AnswerHead>(child_->read(sizeof(AnswerHead), deadline).data());
      head.check(queries);
      return {head, std::string(child_->read(head.bytes(), deadline))};
    } catch (const ChildTimeout&) {
      fail(fmt::format("did not answer within {:g} s (see --timeout)", seconds_of(timeout_)));
    } catch (const Error& error) {
      fail(error.what());
    }
  }

  // Only the first cause counts.
  [[noreturn]] void fail(const std::string& cause) {
    if (child_) {
      const std::string message = child_->last_message();
      failure_ = message.empty() ? cause : fmt::format("{}; it last said: {}", cause, message);
      child_.reset();
    }
    throw Error(name_, failure_);
  }

  std::string name_;
  std::size_t batch_;
  std::chrono::milliseconds timeout_;
  std::optional<tensors::SampleEncoder> encoder_;

  std::mutex mutex_;                   // For the rest.
  std::optional<ChildProcess> child_;  // None once it has failed.
  std::string failure_;
  std::uint64_t asked_ = 0;
};

}  // namespace

std::shared_ptr<engine::Evaluator> open(const std::string& command, std::size_t batch,
                                        std::chrono::milliseconds timeout) {
  return std::make_shared<ChildEvaluator>(command, batch, timeout);
}

}  // namespace plypipe::outside
