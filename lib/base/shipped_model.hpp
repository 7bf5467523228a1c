#pragma once

#include <string>

namespace plypipe {

// The path that `--model` means. A bare name such as "value" is a shipped model, unless a file of that name
// is at hand. Those are in pipelines/models/ of the checkout that holds the running program, or in
// PREFIX/share/plypipe/pipelines/models/ for a program in PREFIX/bin. Throws Error if there is none.
std::string find_model(const std::string& path_or_name);

}  // namespace plypipe
