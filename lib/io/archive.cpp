#include "io/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <array>
#include <exception>
#include <utility>

#include "io/archive_end.hpp"
#include "io/decompress.hpp"
#include "io/display.hpp"
#include "io/parquet.hpp"
#include "io/seekable.hpp"

namespace plypipe::inline io {

class Members::Reader : public Decoder {
 public:
  Reader(Input input, std::string format, const std::string& path)
      : Decoder(std::move(input)), format_(std::move(format)) {
    if (format_ == "tar") {
      archive_read_support_format_tar(handle());
      const auto supply = [](archive*, void* reader, const void** bytes) {
        return static_cast<Reader*>(reader)->supply(*bytes);
      };
      check(archive_read_open(handle(), this, nullptr, supply, nullptr));
      return;
    }
    // Only the directory at the end shows whether every member has been found.
    const std::string& file = file_.emplace(input_, path).path();
    end_ = format_ == "zip" ? end_of_zip(file) : end_of_7z(file);
    if (end_.has_other_data) throw_other_data();
    format_ == "zip" ? archive_read_support_format_zip(handle()) : archive_read_support_format_7zip(handle());
    check(archive_read_open_filename(handle(), file.c_str(), std::size_t{128} << 10));
  }

  archive_entry* next_entry() {
    // What was left of the last is read for the sake of its checksum.
    for (std::array<char, 16384> unwanted; entries_ > 0 && read(unwanted) > 0;) {
    }
    archive_entry* entry = nullptr;
    if (ended_) return nullptr;
    const int status = archive_read_next_header(handle(), &entry);
    if (status != ARCHIVE_WARN) check(status);  // Such as of a name that the locale lacks.
    ended_ = status == ARCHIVE_EOF;
    if (ended_) file_ ? check_directory() : check_rest_of_tar();
    ++entries_;
    entry_ended_ = false;
    return ended_ ? nullptr : entry;
  }

  void give_up() { ended_ = true; }

  std::size_t read(std::span<char> buffer) override {
    // A call that fails gives nothing, so it asks for no more than the library has at a time.
    while (block_.empty()) {
      if (ended_ || entry_ended_) return 0;
      const void* bytes = nullptr;
      std::size_t size = 0;
      la_int64_t offset = 0;
      const int status = archive_read_data_block(handle(), &bytes, &size, &offset);
      entry_ended_ = status == ARCHIVE_EOF;
      if (entry_ended_) return 0;
      check(status);
      block_ = {static_cast<const char*>(bytes), size};
    }
    const std::size_t size = block_.copy(buffer.data(), buffer.size());
    block_.remove_prefix(size);
    return size;
  }

  bool stalled() override { return false; }
  std::optional<double> share_read() const override { return file_ ? std::nullopt : input_.share_read(); }

 private:
  archive* handle() const { return archive_.get(); }

  la_ssize_t supply(const void*& bytes) {
    try {
      input_.skip(std::exchange(supplied_, 0));
      const std::string_view next = input_.peek_available(0);
      bytes = next.data();
      at_end_ = next.empty();
      if (const std::size_t last = next.find_last_not_of('\0'); last != std::string_view::npos)
        end_of_data_ = offset_ + last + 1;
      offset_ += next.size();
      return static_cast<la_ssize_t>(supplied_ = next.size());
    } catch (const std::exception&) {
      failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  void check(int status) {
    if (status >= ARCHIVE_OK) return;
    ended_ = true;
    if (failure_) std::rethrow_exception(failure_);
    const char* message = archive_error_string(handle());
    const std::string cause = message != nullptr ? message : "unknown cause";
    if (file_ ? !end_.is_there : at_end_) throw_cut();
    throw Error(name(), fmt::format("damaged {} data: {}", format_, cause));
  }

  void check_directory() const {
    if (!end_.is_there) throw_cut();
    if (end_.entries.value_or(entries_) != entries_)
      throw Error(name(), fmt::format("damaged {} data: {} of its {} members were found", format_, entries_,
                                      *end_.entries));
  }

  // Reading on also reaches the checksum of any compression.
  void check_rest_of_tar() {
    const auto end = static_cast<std::uint64_t>(archive_filter_bytes(handle(), 0));
    const bool has_end_mark = std::cmp_greater(end, archive_read_header_position(handle()));
    for (const void* bytes = nullptr; supply(bytes) > 0;) {
    }
    if (failure_) std::rethrow_exception(failure_);
    if (end_of_data_ > end) throw_other_data();
    if (!has_end_mark) throw_cut();
  }

  [[noreturn]] void throw_cut() const {
    throw TruncatedError(name(), "the " + format_ + " stream is cut off");
  }
  [[noreturn]] void throw_other_data() const {
    throw Error(name(), "holds data outside its " + format_ +
                            " archive, so it is damaged or joined from several; name each on its own");
  }

  std::string format_;
  std::optional<Seekable> file_;  // Not for tar.
  ArchiveEnd end_;
  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(), archive_read_free};
  std::string_view block_;
  std::size_t supplied_ = 0;
  std::uint64_t entries_ = 0, offset_ = 0, end_of_data_ = 0;  // After the last, only zeros have come.
  bool at_end_ = false, entry_ended_ = false, ended_ = false;
  std::exception_ptr failure_;
};

namespace {

class Member : public Source {
 public:
  Member(std::shared_ptr<Source> archive, std::string name)
      : archive_(std::move(archive)), name_(std::move(name)) {}

  std::size_t read(std::span<char> buffer) override { return archive_->read(buffer); }
  bool stalled() override { return false; }
  std::optional<double> share_read() const override { return archive_->share_read(); }
  const std::string& name() const override { return name_; }

 private:
  std::shared_ptr<Source> archive_;
  std::string name_;
};

// Empty if it is none. A slow pipe of text is not waited for beyond its first line.
std::string archive_format(Input& input) {
  constexpr std::size_t kEndOfTarMagic = 262;
  std::string_view start = input.peek_available(3);
  if (start.starts_with("PK\3\4")) return "zip";
  if (start.starts_with("7z\xBC\xAF")) return "7z";
  for (std::size_t seen = 0;
       start.size() > seen && start.size() < kEndOfTarMagic && start.find('\n') == std::string_view::npos;)
    start = input.peek_available(seen = start.size());
  start = start.substr(0, kEndOfTarMagic);
  return start.size() == kEndOfTarMagic && start.ends_with("ustar") &&
                 start.find('\0') != std::string_view::npos
             ? "tar"
             : "";
}

bool is_of_workbook(std::string_view name) {
  return name == "[Content_Types].xml" || name == "mimetype" || name.starts_with("xl/") ||
         name.starts_with("docProps/") || name == "_rels/.rels";
}

// macOS packs the attributes of files and folders as if they were files.
bool holds_attributes(std::string_view name, Input& member) {
  name.remove_prefix(name.rfind('/') + 1);
  return name == ".DS_Store" ||
         (name.starts_with("._") && member.peek(4) == std::string_view("\0\5\x16\7", 4));
}

}  // namespace

Members::Members(Input input, const std::string& path, int depth) : depth_(depth) {
  const std::string first_bytes(input.peek(4));
  input = decompressed(std::move(input));
  const std::string file = input.peek(4) == first_bytes ? path : "";
  if (const std::string format = archive_format(input); !format.empty()) {
    constexpr int kDeepest = 8;
    if (depth == kDeepest)
      throw Error(input.name(), fmt::format("archives are nested more than {} deep", kDeepest));
    archive_ = std::make_shared<Reader>(std::move(input), format, file);
  } else if (input.peek(4) == kParquetMagic) {
    alone_ = std::make_shared<ParquetFile>(std::move(input), file)->table();
  } else {
    alone_ = std::move(input);
  }
}

std::optional<Input> Members::next() {
  if (!archive_) return std::exchange(alone_, std::nullopt);
  for (;;) {
    if (inner_)
      if (std::optional<Input> member = inner_->next()) return member;
    inner_.reset();
    archive_entry* entry = archive_->next_entry();
    if (entry == nullptr) return std::nullopt;
    const char* path = archive_entry_pathname(entry);
    const std::string name = path != nullptr ? path : "?";
    if (is_of_workbook(name) || archive_entry_is_encrypted(entry) != 0) {
      const std::string_view cause = is_of_workbook(name) ? kWorkbookAdvice : "is encrypted; unpack it first";
      archive_->give_up();
      depth_ > 0 ? throw WrongKindError(archive_->name(), cause) : throw Error(archive_->name(), cause);
    }
    if (archive_entry_filetype(entry) == AE_IFDIR) continue;
    Input member(
        std::make_unique<Member>(archive_, fmt::format("{}({})", archive_->name(), printable(name))));
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr)
      throw WrongKindError(member.name(), "is a link or a device");
    if (!holds_attributes(name, member))
      inner_ = std::make_unique<Members>(std::move(member), "", depth_ + 1);
  }
}

}  // namespace plypipe::inline io
