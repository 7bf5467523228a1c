#include "cli/paths.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "io/file.hpp"
#include "io/model_file.hpp"
#include "io/path.hpp"

namespace plypipe::cli {

void PathRoles::add(Role role, const std::string& label, const std::string& path) {
  if (path.empty() || path == "-")
    return add_file(role, label, role == Role::Input ? "/dev/stdin" : "/dev/stdout");
  add_file(role, label, path);
  if (is_file(path) || role == Role::SideOutput) return;
  // It may be the folder of a GPT-2.
  for (const char* name : kGptFiles) add_file(role, label, path + name);
}

void PathRoles::add_file(Role role, const std::string& label, const std::string& path) {
  const Use use{role, label, file_identity(path),
                role == Role::Input ? -1 : descriptor_named(path).value_or(-1)};
  if (use.identity.empty() || (role == Role::Input && !is_file(path))) return;
  const auto may_share = [](const Use& a, const Use& b) {
    const bool replaces_input = a.role == Role::Output && a.descriptor < 0 && b.role == Role::Input;
    return replaces_input || (a.descriptor >= 0 && b.descriptor >= 0);  // Those append.
  };
  const auto check = [&](const std::vector<Use>& others) {
    for (const Use& other : others)
      if (other.identity == use.identity && !may_share(use, other) && !may_share(other, use))
        throw UsageError(path, fmt::format("is both {} and {}, which must differ", other.label, label));
  };
  check(outputs_);
  if (role != Role::Input) check(inputs_);
  (role == Role::Input ? inputs_ : outputs_).push_back(use);
}

}  // namespace plypipe::cli
