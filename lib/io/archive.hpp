#pragma once

#include <memory>
#include <optional>
#include <string>

#include "io/source.hpp"

namespace plypipe::inline io {

inline constexpr std::string_view kWorkbookAdvice =
    "is a workbook; save its sheet as CSV, as `libreoffice --headless --convert-to csv FILE` does";

// The files of a zip, 7z or tar archive, in order, with those of any archive among them. Any other input is
// its own only member. Each comes uncompressed, and Parquet as TSV.
class Members {
 public:
  // `path` is that of the input, if it is a file. Throws Error for a workbook.
  Members(Input input, const std::string& path, int depth = 0);

  bool is_archive() const { return archive_ != nullptr; }
  // Named ARCHIVE(MEMBER). It ends the member before, and checks the rest of the archive after the last.
  // Throws WrongKindError for a member that cannot be read, such as a link, after which the next may be asked
  // for.
  std::optional<Input> next();

 private:
  class Reader;

  int depth_;
  std::optional<Input> alone_;
  std::shared_ptr<Reader> archive_;
  std::unique_ptr<Members> inner_;
};

}  // namespace plypipe::inline io
