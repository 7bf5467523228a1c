#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace plypipe::engine {

// Working memory that threads borrow in turn. There are as many as were ever needed at once.
template <class T>
class Pool {
 public:
  using Loan = std::unique_ptr<T, std::function<void(T*)>>;

  explicit Pool(std::function<std::unique_ptr<T>()> make) : make_(std::move(make)) {}

  Loan borrow() {
    const auto give_back = [this](T* item) {
      const std::lock_guard lock(mutex_);
      idle_.emplace_back(item);
    };
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) return {make_().release(), give_back};
    Loan loan(idle_.back().release(), give_back);
    idle_.pop_back();
    return loan;
  }

 private:
  std::function<std::unique_ptr<T>()> make_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<T>> idle_;
};

}  // namespace plypipe::engine
