#include "steps/dry_run.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace plypipe::steps {

std::optional<std::vector<Step>> parse_dry_run(std::string_view text) {
  constexpr std::string_view kEnd = "@end\n";
  if (!text.ends_with(kEnd)) return std::nullopt;
  text.remove_suffix(kEnd.size());

  std::vector<Step> steps;
  Step* step = nullptr;
  for (const std::string_view line : split(text, '\n')) {
    std::string_view rest = line;
    const std::string_view mark = take_word(rest);
    if (mark == "@step") {
      const std::string_view target = take_word(rest);
      if (step == nullptr || step->target != target)
        step = &steps.emplace_back(Step{std::string(target), std::string(rest)});
      step->runs_always = std::ranges::count(split_words(rest), "always") > 0;
    } else if (step != nullptr && mark == "@inputs") {
      const std::vector<std::string_view> files = split_words(rest);
      step->inputs.assign(files.begin(), files.end());
    } else if (step != nullptr && !line.empty()) {
      step->recipe.append("\n").append(line);
    }
  }
  return steps;
}

std::string with_folder_named(std::string_view text, std::string_view folder, std::string_view name) {
  constexpr std::string_view kBeforeAPath = " \t\n'\"=(<>";
  const std::string start = std::string(folder) + '/';
  std::string named;
  for (std::size_t at = 0; at < text.size();) {
    const bool begins_word = at == 0 || kBeforeAPath.find(text[at - 1]) != std::string_view::npos;
    if (begins_word && text.substr(at).starts_with(start)) {
      named.append(name) += '/';
      at += start.size();
    } else {
      named += text[at++];
    }
  }
  return named;
}

}  // namespace plypipe::steps
