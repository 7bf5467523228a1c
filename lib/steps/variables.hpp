#pragma once

#include <string>
#include <vector>

namespace plypipe::steps {

struct Misspelling {
  std::string given, ours;
};

// Make accepts any variable. These are the given names that the first makefile does not use, and that are one
// slip of the hand from a setting, which is a name that one of the makefiles gives a default by `?=`.
std::vector<Misspelling> misspelt_variables(const std::vector<std::string>& given,
                                            const std::vector<std::string>& makefile_texts);

}  // namespace plypipe::steps
