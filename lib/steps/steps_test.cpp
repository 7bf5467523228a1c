#include <doctest/doctest.h>

#include "steps/dry_run.hpp"
#include "steps/variables.hpp"

namespace plypipe::steps {
namespace {

TEST_CASE("a dry run gives each step its prerequisites, commands and inputs") {
  const std::string text =
      "a greeting\n@step o/a in\n@inputs in\none \\\n\tmore\n@step o/a in\n@inputs in\ntwo\n"
      "@step o/b o/a always\n@inputs always\nthree\n@step o/c\n@inputs\nfour\n";
  CHECK(!parse_dry_run(text));
  const auto steps = parse_dry_run(text + "@end\n").value();
  REQUIRE(steps.size() == 3);
  CHECK(steps[0].target == "o/a");
  CHECK(steps[0].recipe == " in\none \\\n\tmore\ntwo");
  CHECK(steps[0].inputs == std::vector<std::string>{"in"});
  CHECK((steps[1].runs_always && !steps[0].runs_always));
  CHECK(steps[2].recipe == "\nfour");
}

TEST_CASE("a folder is named only where a path begins with it") {
  CHECK(with_folder_named("out/a held-out/b 'n=out/out/c' outer/d", "out", "OUT") ==
        "OUT/a held-out/b 'n=OUT/out/c' outer/d");
}

TEST_CASE("a slip of one letter, of their order or of their case is noticed") {
  const auto meant = [](const std::string& given) {
    const auto slips = misspelt_variables({given}, {"x: ; echo $(SEEDS)", "SEED ?= 1\nTEST_SHARE ?=\nK ?="});
    return slips.empty() ? "" : slips[0].ours;
  };
  for (const char* given : {"seed", "SED", "SEEED", "SEDE", "ESED", "SEEF", "SEE"})
    CHECK(meant(given) == "SEED");
  CHECK(meant("TESTSHARE") == "TEST_SHARE");
  CHECK(meant("k") == "K");
  for (const char* given : {"SEED", "SEEDS", "SPEEDY", "DEES", "J", ""}) CHECK(meant(given).empty());
}

}  // namespace
}  // namespace plypipe::steps
