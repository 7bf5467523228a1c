#pragma once

#include <memory>
#include <optional>
#include <string>

#include "io/source.hpp"

namespace plypipe::inline io {

inline constexpr std::string_view kWorkbookAdvice =
    "is a workbook; save its sheet as CSV, as `libreoffice --headless --convert-to csv FILE` does";

// Undoes bzip2 or xz.
Input unpacked_by_libarchive(Input input, std::string format);

// The files of a zip, 7z or tar archive, in order. Any other input is its own only member.
class Members {
 public:
  // `path` is that of the input, if it is a file as it lies on disk. Throws Error for a workbook.
  Members(Input input, const std::string& path);

  bool is_archive() const { return archive_ != nullptr; }
  // Named ARCHIVE(MEMBER). Passes over folders and hidden files, and ends the member before.
  std::optional<Input> next();

  class Reader;

 private:
  std::optional<Input> alone_;
  std::shared_ptr<Reader> archive_;
};

}  // namespace plypipe::inline io
