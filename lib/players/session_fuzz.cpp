// Whole UCI sessions, searched on a blank network.

#include <cstdint>

#include "base/text.hpp"
#include "players/value_player.hpp"
#include "uci/server.hpp"
#include "value/network.hpp"

namespace plypipe {
namespace {

// Keeps searches short, and offers no option that takes memory or threads.
class Brief : public ServedEngine {
 public:
  std::string name() const override { return "brief"; }
  void declare_options(OptionTable&) override {}
  MoveChoice think(const MoveRequest& request, ThinkingLink& link) override {
    MoveRequest brief = request;
    brief.limits.nodes = 200;
    return player_->think(brief, link);
  }

 private:
  std::unique_ptr<ModelPlayer> player_ = make_value_player(ValueNetwork(ValueNetwork::kHiddenStep));
};

}  // namespace
}  // namespace plypipe

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static plypipe::Brief engine;
  plypipe::UciServer server(engine, [](const std::string& reply) {
    if (reply.find('\n') != std::string::npos) __builtin_trap();
  });
  for (const auto line : plypipe::split({reinterpret_cast<const char*>(data), size}, '\n'))
    if (!server.receive(line)) break;
  server.finish();
  return 0;
}
