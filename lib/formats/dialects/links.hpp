#pragma once

#include <string_view>

namespace plypipe::inline formats {

// The id in a link to a game or to its analysis, or nothing.
std::string_view id_in_lichess_link(std::string_view link);
std::string_view id_in_chess_com_link(std::string_view link);

inline std::string_view id_in_link(std::string_view link) {
  const std::string_view id = id_in_lichess_link(link);
  return id.empty() ? id_in_chess_com_link(link) : id;
}

}  // namespace plypipe::inline formats
