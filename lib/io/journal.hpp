#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace plypipe::inline io {

// The journal or checkpoint of an interrupted run is gone on from. It is an error if that run had other
// settings or data.
enum class Resume {
  No,      // No more is asked.
  Yes,     // It is also an error if the output can have none.
  IfSame,  // Start afresh if the settings or data differ.
};

inline constexpr std::string_view kHowToStartAfresh = "to start afresh, delete it or give --resume-if-same";

// False for stdout, a device or a pipe.
bool can_have_journal(const std::string& target);

// The records of a slow run, kept in TARGET.journal as they come, so that a later run can go on from
// there. It is text: a line of settings, then a line a record, each after its checksum.
class Journal {
 public:
  // Keeps the whole records of an earlier journal; other settings are a UsageError.
  // Throws Error if another process is using the journal.
  Journal(std::string target, const std::vector<std::string>& settings, Resume resume);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();  // Removes a journal without records.

  std::uint64_t size() const { return records_; }
  void append(std::string_view record);  // Text that ends in a line break. Throws Error on a full disk.

  // Writes the header and all records to the target, as Output does, and removes the journal.
  void publish(std::string_view header);

 private:
  void open_and_lock();
  void write_line(std::string text);
  // Visits the lines before the first damaged one, and returns the bytes that they take.
  std::uint64_t read_lines(const std::function<void(std::string_view)>& visit);

  std::string target_, path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
  std::uint64_t records_ = 0;
};

}  // namespace plypipe::inline io
