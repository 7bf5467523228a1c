#include "io/journal.hpp"

#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <optional>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "io/file.hpp"
#include "io/output.hpp"
#include "io/path.hpp"

namespace plypipe::inline io {
namespace {

constexpr std::string_view kKind = "plypipe journal 1";
constexpr char kInnerBreak = '\x1e';  // Stands for the line breaks within a record.
constexpr std::size_t kChecksumSize = 17;

std::string checksum(std::string_view text) { return fmt::format("{:016x} ", hash_bytes(text)); }

std::string settings_line(const std::vector<std::string>& settings) {
  std::string line(kKind);
  for (const std::string& setting : settings) line.append("\t").append(setting);
  return line += '\n';
}

// Empty if there is none. A journal may lack settings that were not recorded when it was begun.
std::string changed_setting(std::string_view stored, std::string_view wanted) {
  const auto now = split(trim(wanted), '\t');
  for (const std::string_view was : split(trim(stored), '\t')) {
    if (std::ranges::find(now, was) != now.end()) continue;
    const std::string_view name = was.substr(0, was.find('=') + 1);
    const auto same_name =
        std::ranges::find_if(now, [name](auto setting) { return setting.starts_with(name); });
    return fmt::format("{}, now {}", was, same_name == now.end() ? "none" : *same_name);
  }
  return {};
}

// A journal is emptied and in the end removed, which no other file may suffer.
void require_journal_or_nothing(const std::string& path) {
  std::string start(kChecksumSize + kKind.size(), '\0');
  start.resize(std::ifstream(path).read(start.data(), std::ssize(start)).gcount());
  const bool has_checksum = start.find_first_not_of("0123456789abcdef") >= kChecksumSize - 1;
  if (!has_checksum || !kKind.starts_with(start.erase(0, kChecksumSize)))
    throw Error(path, "is in the way of this run's journal, and is not one; move it");
}

}  // namespace

bool can_have_journal(const std::string& target) {
  if (target.empty() || target == "-" || descriptor_named(target)) return false;
  return !exists(target) || is_file(target);
}

Journal::Journal(std::string target, const std::vector<std::string>& settings, Resume resume)
    : target_(std::move(target)), path_(target_ + ".journal") {
  require_journal_or_nothing(path_);
  require_writable(target_);
  open_and_lock();
  const std::string wanted = settings_line(settings);
  std::uint64_t lines = 0;
  std::string change;
  std::uint64_t whole = read_lines([&](std::string_view line) {
    if (lines++ == 0) change = changed_setting(line, wanted);
  });
  if (!change.empty() && lines > 1 && resume != Resume::IfSame)
    throw UsageError(path_, fmt::format("was begun with other settings ({}); {}", change, kHowToStartAfresh));
  if (!change.empty()) whole = lines = 0;
  if (ftruncate(fileno(file_.get()), static_cast<off_t>(whole)) != 0) throw_errno(path_, "write");
  if (lines == 0) write_line(wanted);
  records_ = lines == 0 ? 0 : lines - 1;
}

Journal::~Journal() {
  if (file_ && records_ == 0) unlink(path_.c_str());
}

void Journal::open_and_lock() {
  // The lock of a run that was just killed may take a moment to go.
  for (int tries = 0; tries < 100; ++tries) {
    file_.reset(std::fopen(path_.c_str(), "a+e"));
    if (!file_) throw_errno(path_, "create");
    // Some network file systems have no locks; that is no reason to stop.
    const bool taken = flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    struct stat status{};
    if (!taken && fstat(fileno(file_.get()), &status) == 0 && status.st_nlink > 0) return;
    usleep(10'000);
  }
  throw Error(path_, "another run is writing it");
}

void Journal::write_line(std::string text) {
  std::replace(text.begin(), text.end() - 1, '\n', kInnerBreak);
  text.insert(0, checksum(text));
  write_all(fileno(file_.get()), text, path_);
}

void Journal::append(std::string_view record) {
  write_line(std::string(record));
  ++records_;
}

std::uint64_t Journal::read_lines(const std::function<void(std::string_view)>& visit) {
  // A stream of its own, whose buffer cannot hold what has since been cut off.
  const decltype(file_) in(std::fopen(path_.c_str(), "re"), std::fclose);
  if (!in) throw_errno(path_, "read");
  std::uint64_t whole = 0;
  std::string line;
  for (int c = 0; (c = getc_unlocked(in.get())) != EOF;) {
    line += static_cast<char>(c);
    if (c != '\n') continue;
    if (line.size() <= kChecksumSize || !line.starts_with(checksum(line.substr(kChecksumSize)))) break;
    whole += line.size();
    std::replace(line.begin(), line.end(), kInnerBreak, '\n');
    visit(std::string_view(line).substr(kChecksumSize));
    line.clear();
  }
  if (std::ferror(in.get()) != 0) throw_errno(path_, "read");
  return whole;
}

void Journal::publish(std::string_view header) {
  Output out(target_);
  std::uint64_t lines = 0;
  read_lines([&](std::string_view line) { out.write(lines++ == 0 ? header : line); });
  if (lines != records_ + 1) throw Error(path_, "was damaged during the run; running again repairs it");
  out.finish();
  publish_outputs();
  unlink(path_.c_str());
  file_.reset();
}

}  // namespace plypipe::inline io
