#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/fields.hpp"

namespace plypipe::inline formats {

// The records of a JSON object that is not one itself, as JSON Lines. It may be a table by column, or hold a
// list of records among other members. Nothing for any other text.
std::optional<std::string> records_within(std::string_view object, const FieldNames& names);

}  // namespace plypipe::inline formats
