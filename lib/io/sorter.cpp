#include "io/sorter.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/bytes.hpp"

namespace plypipe::inline io {
namespace {

constexpr std::size_t kRunBlock = std::size_t{32} << 10;

// An entry is this, its key and its record.
struct EntryHead {
  std::uint32_t key_size, record_size;

  std::size_t entry_size() const { return sizeof(EntryHead) + key_size + record_size; }
};

void append_entry(std::string& out, std::string_view key, std::string_view record) {
  const EntryHead head{static_cast<std::uint32_t>(key.size()), static_cast<std::uint32_t>(record.size())};
  out.append(bytes_of(head)).append(key).append(record);
}

std::string_view key_at(const char* entry) {
  return {entry + sizeof(EntryHead), load<EntryHead>(entry).key_size};
}

std::string_view record_at(const char* entry) {
  const auto head = load<EntryHead>(entry);
  return {entry + sizeof(EntryHead) + head.key_size, head.record_size};
}

}  // namespace

std::string sort_key(std::uint64_t number) { return std::string(bytes_of(__builtin_bswap64(number))); }

class Sorter::RunWriter {
 public:
  explicit RunWriter(NamelessFile& file) : file_(file), begin_(file.size()) {}

  Visit adder() {
    return [this](std::string_view key, std::string_view record) {
      append_entry(block_, key, record);
      if (block_.size() >= kRunBlock) flush();
      return true;
    };
  }

  Run finish() {
    flush();
    return {begin_, file_.size()};
  }

 private:
  void flush() {
    file_.append(block_);
    block_.clear();
  }

  NamelessFile& file_;
  std::uint64_t begin_;
  std::string block_;
};

class Sorter::RunReader {
 public:
  RunReader(const NamelessFile& file, Run run) : file_(&file), unread_(run) {}

  const char* entry() const { return &block_[at_]; }

  bool next() {
    at_ += std::exchange(size_, 0);
    if (at_ == block_.size() && unread_.begin == unread_.end) return false;
    load_at_least(sizeof(EntryHead));
    size_ = load<EntryHead>(entry()).entry_size();
    load_at_least(size_);
    return true;
  }

 private:
  void load_at_least(std::size_t size) {
    if (block_.size() - at_ >= size) return;
    block_.erase(0, std::exchange(at_, 0));
    const std::size_t kept = block_.size(), more = std::min<std::uint64_t>(std::max(size, kRunBlock) - kept,
                                                                           unread_.end - unread_.begin);
    block_.resize(kept + more);
    file_->read(unread_.begin, std::span(block_).subspan(kept));
    unread_.begin += more;
  }

  const NamelessFile* file_;
  Run unread_;
  std::string block_;
  std::size_t at_ = 0, size_ = 0;  // Of the present entry.
};

void Sorter::add(std::string_view key, std::string_view record) {
  std::array<char, sizeof(std::uint64_t)> start{};
  key.copy(start.data(), start.size());
  places_.push_back({__builtin_bswap64(load<std::uint64_t>(start.data())), entries_.size()});
  append_entry(entries_, key, record);
  if (places_.size() / 2 > most_) drop_unwanted();
  // A string or a vector may have twice the room that it uses.
  if (2 * (entries_.size() + places_.size() * sizeof(Place)) > memory_bytes_) spill();
}

void Sorter::drain_memory(const Visit& visit) {
  std::ranges::sort(places_, [this](Place a, Place b) {
    if (a.key_start != b.key_start) return a.key_start < b.key_start;
    return std::pair(key_at(&entries_[a.offset]), a.offset) <
           std::pair(key_at(&entries_[b.offset]), b.offset);
  });
  for (const Place place : std::span(places_).first(std::min<std::uint64_t>(places_.size(), most_)))
    if (!visit(key_at(&entries_[place.offset]), record_at(&entries_[place.offset]))) break;
  entries_.clear();
  places_.clear();
}

void Sorter::drop_unwanted() {
  Sorter wanted(SIZE_MAX);
  drain_memory([&wanted](std::string_view key, std::string_view record) {
    wanted.add(key, record);
    return true;
  });
  entries_.swap(wanted.entries_);
  places_.swap(wanted.places_);
}

void Sorter::spill() {
  if (!file_) file_ = std::make_unique<NamelessFile>();
  RunWriter run(*file_);
  drain_memory(run.adder());
  runs_.push_back(run.finish());
}

void Sorter::merge(std::span<const Run> runs, const Visit& visit) const {
  std::vector<RunReader> readers;
  std::vector<std::size_t> heap;
  for (const Run run : runs)
    if (readers.emplace_back(*file_, run).next()) heap.push_back(readers.size() - 1);
  const auto is_later = [&readers](std::size_t a, std::size_t b) {
    return std::pair(key_at(readers[a].entry()), a) > std::pair(key_at(readers[b].entry()), b);
  };
  std::ranges::make_heap(heap, is_later);
  for (std::uint64_t left = most_; left > 0 && !heap.empty(); --left) {
    std::ranges::pop_heap(heap, is_later);
    RunReader& first = readers[heap.back()];
    if (!visit(key_at(first.entry()), record_at(first.entry()))) return;
    if (first.next()) {
      std::ranges::push_heap(heap, is_later);
    } else {
      heap.pop_back();
    }
  }
}

void Sorter::drain(const Visit& visit) {
  if (runs_.empty()) return drain_memory(visit);
  spill();
  entries_.shrink_to_fit();
  places_.shrink_to_fit();
  const std::size_t most_at_once = std::max<std::size_t>(2, memory_bytes_ / kRunBlock);
  while (runs_.size() > most_at_once) {
    auto file = std::make_unique<NamelessFile>();
    std::vector<Run> longer;
    for (std::size_t at = 0; at < runs_.size(); at += most_at_once) {
      RunWriter run(*file);
      merge(std::span(runs_).subspan(at, std::min(most_at_once, runs_.size() - at)), run.adder());
      longer.push_back(run.finish());
    }
    file_ = std::move(file);
    runs_ = std::move(longer);
  }
  merge(runs_, visit);
  runs_.clear();
  file_.reset();
}

}  // namespace plypipe::inline io
