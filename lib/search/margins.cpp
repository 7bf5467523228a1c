#include "search/margins.hpp"

#include <array>

#include "base/error.hpp"
#include "base/text.hpp"

namespace plypipe::search {

Margins changed_margins(Margins margins, std::string_view changes) {
  constexpr std::array kMembers{&Margins::reverse_futility, &Margins::futility, &Margins::capture_loss,
                                &Margins::reduction,        &Margins::probcut,  &Margins::deeper,
                                &Margins::counter_bonus,    &Margins::endings};
  constexpr std::array<std::string_view, kMembers.size()> kNames{
      "reverse_futility", "futility", "capture_loss",  "reduction",
      "probcut",          "deeper",   "counter_bonus", "endings"};
  constexpr int kLargest = 5000;
  for (const std::string_view change : split_words(changes)) {
    const std::size_t equals = change.find('=');
    const auto member = kMembers[one_of<std::size_t>(kNames, change.substr(0, equals))];
    margins.*member = parse_number<int>(change.substr(equals + 1)).value_or(-1);
    if (margins.*member < 0 || margins.*member > kLargest)
      throw Error(excerpt(change) + " needs a number from 0 to " + std::to_string(kLargest));
  }
  return margins;
}

}  // namespace plypipe::search
