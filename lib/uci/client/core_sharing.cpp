#include "uci/client/core_sharing.hpp"

#include <sched.h>

#include <cstdio>
#include <memory>
#include <string>

#include "base/text.hpp"
#include "io/file.hpp"

namespace plypipe::uci {
namespace {

constexpr std::chrono::milliseconds kQuickSearch{20}, kLease{250};

cpu_set_t only(int core) {
  cpu_set_t cores{};
  CPU_SET(core, &cores);
  return cores;
}

void change_policy(int from, int to) {
  const sched_param no_priority{};
  if (sched_getscheduler(0) == from) sched_setscheduler(0, to, &no_priority);
}

// A thread's tie to a core. The engines that it drives in turn all follow it.
struct Lease {
  std::optional<int> core;
  CoreSharing::Clock::time_point end;
  cpu_set_t usual_cores{};
  int usual_policy = SCHED_OTHER;

  void take() {
    const int here = sched_getcpu();
    if (here < 0 || sched_getaffinity(0, sizeof usual_cores, &usual_cores) != 0) return;
    const cpu_set_t cores = only(here);
    if (sched_setaffinity(0, sizeof cores, &cores) != 0) return;
    usual_policy = sched_getscheduler(0);
    change_policy(SCHED_OTHER, SCHED_BATCH);
    core = here;
    end = CoreSharing::Clock::now() + kLease;
  }

  void release() {
    if (!core) return;
    sched_setaffinity(0, sizeof usual_cores, &usual_cores);
    change_policy(SCHED_BATCH, usual_policy);
    core.reset();
  }

  cpu_set_t cores_for(std::optional<int> tie) const { return tie ? only(*tie) : usual_cores; }
};

thread_local Lease lease;

// Moves the threads of a process and of its descendants, except those that someone else has placed.
void move_family(pid_t process, const cpu_set_t& from, const cpu_set_t& to) {
  const std::string folder = "/proc/" + std::to_string(process) + "/task/";
  for (const std::string& name : names_in(folder)) {
    const auto thread = parse_number<pid_t>(name);
    if (!thread) continue;
    if (cpu_set_t now; sched_getaffinity(*thread, sizeof now, &now) == 0 && CPU_EQUAL(&now, &from))
      sched_setaffinity(*thread, sizeof to, &to);
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> children(
        std::fopen((folder + name + "/children").c_str(), "re"), std::fclose);
    for (pid_t child = 0; children && std::fscanf(children.get(), "%d", &child) == 1;)
      move_family(child, from, to);
  }
}

}  // namespace

void CoreSharing::before_search(pid_t engine, bool allowed) {
  if (lease.core && (!allowed || Clock::now() >= lease.end)) {
    lease.release();
  } else if (!lease.core && allowed && last_search_ < kQuickSearch) {
    lease.take();
  }
  if (engine_core_ == lease.core) return;
  move_family(engine, lease.cores_for(engine_core_), lease.cores_for(lease.core));
  engine_core_ = lease.core;
}

void CoreSharing::reset() {
  lease.release();
  engine_core_.reset();
}

}  // namespace plypipe::uci
