#include "io/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <exception>
#include <utility>

#include "base/text.hpp"
#include "io/display.hpp"

namespace plypipe::inline io {

class Members::Reader : public Decoder {
 public:
  Reader(Input input, std::string format) : Decoder(std::move(input)), format_(std::move(format)) {}

  archive* handle() const { return archive_.get(); }

  void open_stream() {
    const auto supply = [](archive*, void* reader, const void** bytes) {
      return static_cast<Reader*>(reader)->supply(*bytes);
    };
    check(archive_read_open(handle(), this, nullptr, supply, nullptr));
  }

  void open_file(const std::string& path) {
    at_end_ = from_file_ = true;
    check(archive_read_open_filename(handle(), path.c_str(), std::size_t{128} << 10));
  }

  archive_entry* next_entry() {
    archive_entry* entry = nullptr;
    if (ended_) return nullptr;
    const int status = archive_read_next_header(handle(), &entry);
    if (status != ARCHIVE_WARN) check(status);  // Such as of a name that the locale lacks.
    ended_ = status == ARCHIVE_EOF;
    return ended_ ? nullptr : entry;
  }

  std::size_t read(std::span<char> buffer) override {
    // A call that fails gives nothing, so it asks for no more than the library has at a time.
    while (block_.empty()) {
      if (ended_) return 0;
      const void* bytes = nullptr;
      std::size_t size = 0;
      la_int64_t offset = 0;
      const int status = archive_read_data_block(handle(), &bytes, &size, &offset);
      if (status == ARCHIVE_EOF) return 0;
      check(status);
      block_ = {static_cast<const char*>(bytes), size};
    }
    const std::size_t size = block_.copy(buffer.data(), buffer.size());
    block_.remove_prefix(size);
    return size;
  }

  void drop_block() { block_ = {}; }
  bool stalled() override { return false; }
  std::optional<double> share_read() const override {
    return from_file_ ? std::nullopt : input_.share_read();
  }

 private:
  la_ssize_t supply(const void*& bytes) {
    try {
      input_.skip(std::exchange(supplied_, 0));
      const std::string_view next = input_.peek_available(0);
      bytes = next.data();
      at_end_ = next.empty();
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
    if (from_file_ ? contains_ignoring_case(cause, "truncated") : at_end_)
      throw TruncatedError(name(), "the " + format_ + " stream is cut off");
    throw Error(name(), fmt::format("damaged {} data: {}", format_, cause));
  }

  std::string format_;
  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(), archive_read_free};
  std::string_view block_;
  std::size_t supplied_ = 0;
  bool at_end_ = false, from_file_ = false, ended_ = false;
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

// Empty if it is none. It looks only at what has arrived, so that a slow pipe is not waited for.
std::string archive_format(Input& input) {
  const std::string_view start = input.peek_available(3);
  if (start.starts_with("PK\3\4")) return "zip";
  if (start.starts_with("7z\xBC\xAF")) return "7z";
  const bool may_be_tar = start.find('\0') < 100;
  return may_be_tar && input.peek(262).ends_with("ustar") ? "tar" : "";
}

}  // namespace

Input unpacked_by_libarchive(Input input, std::string format) {
  auto reader = std::make_unique<Members::Reader>(std::move(input), std::move(format));
  archive_read_support_filter_bzip2(reader->handle());
  archive_read_support_filter_xz(reader->handle());
  archive_read_support_format_raw(reader->handle());
  archive_read_support_format_empty(reader->handle());
  reader->open_stream();
  reader->next_entry();
  return Input(std::move(reader));
}

Members::Members(Input input, const std::string& path) {
  const std::string format = archive_format(input);
  if (format.empty()) {
    alone_ = std::move(input);
    return;
  }
  if (format == "7z" && path.empty())
    throw Error(input.name(), "is a 7z archive, which cannot be read from a pipe; name the file");
  archive_ = std::make_shared<Reader>(std::move(input), format);
  archive_read_support_format_zip(archive_->handle());
  archive_read_support_format_7zip(archive_->handle());
  archive_read_support_format_tar(archive_->handle());
  // Only in a file can the directory at the end of a zip archive be read first.
  format != "tar" && !path.empty() ? archive_->open_file(path) : archive_->open_stream();
}

std::optional<Input> Members::next() {
  if (!archive_) return std::exchange(alone_, std::nullopt);
  archive_->drop_block();
  while (archive_entry* entry = archive_->next_entry()) {
    const char* path = archive_entry_pathname(entry);
    const std::string name = path != nullptr ? path : "?";
    if (name == "[Content_Types].xml" || name == "mimetype" || name.starts_with("xl/") ||
        name.starts_with("docProps/") || name == "_rels/.rels")
      throw Error(archive_->name(), std::string(kWorkbookAdvice));
    if (archive_entry_is_encrypted(entry) != 0)
      throw Error(archive_->name(), "is encrypted; unpack it first");
    if (archive_entry_filetype(entry) == AE_IFREG && name[name.rfind('/') + 1] != '.')
      return Input(
          std::make_unique<Member>(archive_, fmt::format("{}({})", archive_->name(), printable(name))));
  }
  return std::nullopt;
}

}  // namespace plypipe::inline io
