// Whole UCI sessions, searched on a blank network.

#include <cstdint>

#include "base/text.hpp"
#include "search/search.hpp"
#include "uci/server/server.hpp"
#include "value/network.hpp"

namespace plypipe::players {
namespace {

// Keeps searches short, and offers no option that takes memory or threads.
class Brief : public engine::Engine {
 public:
  explicit Brief(search::Search& search) : search_(search) {}

  std::string name() const override { return "brief"; }

  engine::Answer think(const engine::Request& request, engine::SearchControl& control) override {
    engine::Request brief = request;
    brief.limits.nodes = 200;
    return {search_.search(brief, 1, control).front().line.front()};
  }

 private:
  search::Search& search_;
};

}  // namespace
}  // namespace plypipe::players

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const plypipe::value::QuantisedNetwork network{
      plypipe::value::Network(plypipe::value::Network::kHiddenStep)};
  static plypipe::search::Search search{network};
  plypipe::players::Brief engine(search);
  plypipe::uci::Server server(engine, [](const std::string& reply) {
    if (reply.find('\n') != std::string::npos) __builtin_trap();
  });
  for (const auto line : plypipe::split({reinterpret_cast<const char*>(data), size}, '\n'))
    if (!server.receive(line)) break;
  server.finish();
  return 0;
}
