#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Text from games made harmless for each place where it is shown, and numbers for people to read.

namespace plypipe::inline io {

// Valid UTF-8 on one line, in which U+FFFD stands for control characters, for those that change the
// direction of writing, and for what XML forbids. Text wider than `columns` is cut and ends in an ellipsis.
std::string printable(std::string_view text, std::size_t columns = SIZE_MAX);
std::size_t columns_of(std::string_view text);  // East Asian characters and emoji take two.

std::string html_text(std::string_view text);       // Fit for an element or a quoted attribute.
std::string gnuplot_string(std::string_view text);  // With its quotes, for a `noenhanced` terminal.
std::string base64(std::string_view bytes);

std::string with_commas(std::uint64_t number);
std::string counted(std::uint64_t number, std::string_view noun);  // "1 game", "1,200 games"
std::string percent(double share);                                 // "52.5%", or "-" for NaN.

}  // namespace plypipe::inline io
