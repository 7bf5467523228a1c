#include "formats/chunks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/hash.hpp"
#include "formats/viriformat.hpp"
#include "io/encoding.hpp"
#include "io/input.hpp"
#include "io/path.hpp"

namespace plypipe::inline formats {
namespace {

// With no boundary in this much text, we stop looking for the exact end of the record.
constexpr std::size_t kLargestChunk = 3 * kLargestGame;

// LF, CRLF and CR count once each. The byte after the text must be readable.
std::uint64_t count_line_ends(std::string_view text) {
  if (text.find('\r') == std::string_view::npos)
    return count_places(text, [](const char* at) { return *at == '\n'; });
  return count_places(
      text, [](const char* at) { return int{at[0] == '\n'} | (int{at[0] == '\r'} & int{at[1] != '\n'}); });
}

void pad(Chunk& chunk) { std::fill_n(chunk.buffer.data() + chunk.size, kPadding, '\0'); }

void reserve(Chunk& chunk, std::size_t size) {
  if (chunk.buffer.size() < size + kPadding) chunk.buffer.resize(size + kPadding);
}

}  // namespace

ChunkStream::ChunkStream(const InputOptions& input, const Log& log)
    : log_(log), paths_(input.paths), names_(input.fields), part_(input.part), skipped_(input, log) {
  if (paths_.empty()) paths_.emplace_back("-");
  if (part_.count > 1) shares_ = shares_of(paths_, part_);
}

ChunkStream::ChunkStream(Input stream, const InputOptions& input, const Log& log)
    : log_(log),
      paths_{stream.name()},
      names_(input.fields),
      skipped_(input, log),
      unopened_(std::move(stream)) {}

std::optional<Input> ChunkStream::next_input() {
  for (;;) {
    try {
      if (std::optional<Input> member = members_ ? next_member(*members_) : std::nullopt) return member;
    } catch (const WrongKindError& error) {
      skipped_.add(error.what());
      continue;
    }
    if (members_) skipped_.end_archive(paths_[opened_ - 1]);
    if (members_ && members_->is_archive() && members_read_ == 0)
      throw Error(paths_[opened_ - 1], "the archive holds no file of games");
    members_.reset();
    members_read_ = 0;
    while (opened_ < shares_.size() && shares_[opened_].is_empty()) ++opened_;
    if (opened_ == paths_.size()) return std::nullopt;
    const std::string& path = paths_[opened_++];
    if (unopened_) return std::exchange(unopened_, std::nullopt);
    members_ = open_members(path, log_);
  }
}

// Archives come with licences, pictures and the like, so a member must show a game early or be named as games
// are.
std::unique_ptr<Format> ChunkStream::format_of_member() {
  std::string cause = input_->name() + ": holds no games";
  try {
    ParsedChunk probe;
    const auto file = std::make_shared<Chunk::File>(input_->name(), detect_format(*input_, names_));
    const std::string ending = endings_of(file->name.substr(0, file->name.size() - 1)).format;
    if (!file->format || ending == "pgn" || ending == "jsonl" || ending == "ndjson")
      return std::move(file->format);
    probe.chunk.file = file;
    probe.chunk.size = padded_copy(input_->peek(kUsualSize), probe.chunk.buffer).size();
    ChunkParser({}, {}).parse(probe, [](const Game&) {});
    // Prose may have a line that reads as moves, but records cannot be mistaken.
    const bool has_records = sniff_kind(*input_) == StreamKind::Games || !file->format->header().empty();
    if (probe.accepted > (has_records ? 0 : probe.rejects.size() / 2)) return std::move(file->format);
    input_->throw_if_failed();
  } catch (const WrongKindError& error) {
    cause = error.what();
  }
  skipped_.add(cause);
  return nullptr;
}

void ChunkStream::keep_to_share(Chunk::File& file) {
  const FileShare share = shares_[opened_ - 1];
  if (share.is_whole()) return;
  const std::string& path = paths_[opened_ - 1];
  bool found = false;  // By the last search, which is for the end of the share.
  const auto find = [&](std::string_view text) {
    const std::size_t boundary = file.format->first_sure_boundary(text);
    found = boundary != std::string_view::npos;
    return boundary;
  };
  std::string storage;
  const auto last = [&](std::string_view text) {
    return file.format->last_boundary(padded_copy(text, storage));
  };
  std::optional<Input> rows = open_row_groups(path, share, last);
  if (!rows && (members_->is_archive() || !can_be_entered(path, find))) {
    file.share = share;
    return;
  }
  input_ = rows ? *std::move(rows) : open_share(path, share, find);
  file.goes_on = found;
  file.name += fmt::format(" (part {}/{})", part_.number, part_.count);
}

bool ChunkStream::open_next_file() {
  do {
    auto file = std::make_shared<Chunk::File>();
    try {
      std::optional<Input> next = next_input();
      if (!next) return false;
      file->name = next->name();
      input_ = holds_viriformat(*next) ? *std::move(next) : as_text(*std::move(next));
      file->format = members_ && members_->is_archive() ? format_of_member() : detect_format(*input_, names_);
      if (file->format && !shares_.empty()) keep_to_share(*file);
    } catch (const TruncatedError&) {
      failure_ = std::current_exception();
    }
    members_read_ += file->format || failure_ ? 1 : 0;
    if (!file->format) input_.reset();
    file_ = std::move(file);
  } while (!input_ && !failure_);
  return true;
}

// Reads until the chunk has the wanted size, or has grown and the input pauses. False at the file's end.
bool ChunkStream::read_more(Chunk& chunk, std::size_t wanted) {
  reserve(chunk, wanted);
  const std::size_t held = chunk.size;
  try {
    while (input_ && chunk.size < wanted) {
      if (!input_->stalled()) {
        const std::size_t got = input_->read({chunk.buffer.data() + chunk.size, wanted - chunk.size});
        chunk.size += got;
        if (got == 0) input_.reset();
      } else if (stopped_) {
        input_.reset();
      } else if (chunk.size > held) {
        break;
      }
    }
  } catch (const Error&) {
    failure_ = std::current_exception();
    input_.reset();
  }
  pad(chunk);
  return input_.has_value();
}

std::size_t ChunkStream::cut_records(Chunk& chunk) {
  chunk.holds = Chunk::Holds::Records;
  while (read_more(chunk, chunk.size + std::max(kUsualSize, chunk.size / 2))) {
    if (const std::size_t boundary = file_->format->last_boundary(chunk.text())) return boundary;
    if (chunk.size < kLargestChunk) continue;
    chunk.holds = Chunk::Holds::StartOfLargeRecord;
    restart_mark_ = file_->format->restart_mark(chunk.text());
    return kLargestGame;
  }
  return chunk.size;
}

std::size_t ChunkStream::cut_large_record(Chunk& chunk) {
  chunk.holds = Chunk::Holds::MoreOfLargeRecord;
  const bool goes_on = read_more(chunk, chunk.size + kUsualSize);
  const std::string_view text = chunk.text();
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (!is_line_end(text[at - 1]) || is_line_end(text[at])) continue;
    if (*restart_mark_ != '\0' && text[at] != *restart_mark_) continue;
    restart_mark_.reset();
    return at;
  }
  if (!goes_on) restart_mark_.reset();
  return goes_on ? text.size() - 1 : text.size();
}

bool ChunkStream::borrow_records(Chunk& chunk) {
  static_assert(kPadding <= kLoanMargin);
  chunk.loan = input_ && !restart_mark_ && carried_.size() < kUsualSize
                   ? input_->borrow(carried_.size(), kUsualSize)
                   : nullptr;
  if (!chunk.loan) return false;
  const std::string_view text(chunk.loan.get(), carried_.size() + kUsualSize);
  std::array<char, kPadding> padding{};
  std::swap_ranges(padding.begin(), padding.end(), chunk.loan.get() + text.size());
  chunk.size = file_->format->last_boundary(text);
  std::swap_ranges(padding.begin(), padding.end(), chunk.loan.get() + text.size());
  chunk.holds = Chunk::Holds::Records;
  carried_ = text.substr(chunk.size);
  return true;
}

void ChunkStream::read_records(Chunk& chunk) {
  reserve(chunk, carried_.size());
  chunk.size = carried_.copy(chunk.buffer.data(), carried_.size());
  const std::size_t cut = restart_mark_ ? cut_large_record(chunk) : cut_records(chunk);
  carried_ = chunk.text().substr(cut);
  chunk.size = cut;
  pad(chunk);
}

bool ChunkStream::next(Chunk& chunk) {
  if (stopped_ || (!input_ && carried_.empty() && !open_next_file())) return false;
  chunk.file = file_;
  if (!borrow_records(chunk)) read_records(chunk);
  chunk.ends_file = !input_ && carried_.empty();
  chunk.failure = carried_.empty() ? std::exchange(failure_, nullptr) : nullptr;

  const auto share_of_file = input_ ? input_->share_read() : 1.0;
  chunk.share_read.reset();
  if (share_of_file)
    chunk.share_read =
        (static_cast<double>(opened_ - 1) + *share_of_file) / static_cast<double>(paths_.size());
  return true;
}

void ChunkParser::parse(ParsedChunk& parsed, const Accept& accept) {
  Chunk& chunk = parsed.chunk;
  if (chunk.loan) {
    reserve(chunk, chunk.size);
    std::copy_n(chunk.loan.get(), chunk.size, chunk.buffer.data());
    pad(chunk);
  }
  parsed.lines = parsed.records = parsed.accepted = 0;
  parsed.rejects.clear();
  parsed.evidence = {};
  parsed.columns = {};
  parsed_ = &parsed;
  accept_ = &accept;
  counted_ = chunk.text().data();

  if (chunk.holds == Chunk::Holds::StartOfLargeRecord) {
    builder_.reset();
    builder_.fail_for_size();
    end_record(chunk.text());
  } else if (chunk.holds == Chunk::Holds::Records && chunk.size > 0) {
    builder_.follow(chunk.file->format->names.conventions);
    parsed.evidence =
        chunk.file->format->parse(chunk.text(), chunk.failure ? TextEnd::CutOff : TextEnd::Whole, *this);
  }
  count_lines_up_to(chunk.text().data() + chunk.size);
  parsed.doubts = builder_.take_doubts();
}

bool ChunkParser::admit(bool judge_later) {
  builder_.end_tags();
  judge_later_ = judge_later || builder_.awaits_clocks();
  dropped_ = !judge_later_ && !builder_.flaw() && admit_ && !admit_(builder_.game());
  if (!dropped_ && !builder_.flaw()) builder_.begin_moves();
  return !dropped_ && !builder_.flaw();
}

void ChunkParser::end_record(std::string_view text) {
  const auto& share = parsed_->chunk.file->share;
  const bool dropped = std::exchange(dropped_, false) || (share && !share->holds(hash_bytes(trim(text)))),
             unjudged = std::exchange(judge_later_, false);
  if (text.size() > kLargestGame) builder_.fail_for_size();
  if (parsed_->chunk.ends_file) {
    count_lines_up_to(text.data());
    parsed_->last_if_cut = {
        {Fault::CutOff, "the game is cut off"}, text, parsed_->lines, parsed_->records, parsed_->accepted};
  }
  if (!builder_.flaw() && !dropped) builder_.finish();
  if (builder_.flaw() && !dropped) {
    count_lines_up_to(text.data());
    parsed_->rejects.push_back({*builder_.flaw(), text, parsed_->lines, parsed_->records, parsed_->accepted});
  } else if (!dropped && (!unjudged || !admit_ || admit_(builder_.game()))) {
    (*accept_)(builder_.game());
    ++parsed_->accepted;
  }
  ++parsed_->records;
}

void ChunkParser::count_lines_up_to(const char* place) {
  parsed_->lines += count_line_ends({std::exchange(counted_, place), place});
}

}  // namespace plypipe::inline formats
