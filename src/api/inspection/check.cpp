#include <algorithm>

#include "api/boundary.h"
#include "api/models/model_state.h"
#include "base/text.h"
#include "prims/backend.h"
#include "prims/memory.h"
#include "rushlight/inspection.h"

namespace rushlight {
namespace {

using detail::Access;

/// The bytes of the results that are alive on one device.
struct Ledger final : rl::RefCounted {
  explicit Ledger(rl::Device device) : device(device) {}

  const rl::Device device;
  /// A result may be freed on any thread, after the check is over.
  std::atomic<uint64_t> live{0};
  uint64_t peak = 0;
};

/// Counts a storage for as long as that lives.
class Charge final : public rl::RefCounted {
 public:
  Charge(Ledger& ledger, uint64_t bytes) : ledger_(&ledger), bytes_(bytes) { ledger.live += bytes; }
  ~Charge() override { ledger_->live -= bytes_; }

 private:
  rl::Ref<Ledger> ledger_;
  uint64_t bytes_;
};

class Watcher final : public rl::vm::Tracer, public rl::prims::Observer {
 public:
  explicit Watcher(rl::Device home) { ledger_of(home); }

  void before(const rl::ir::Node& node) override { location_ = node.location; }

  /// Memory is measured between operators: what their composed forms hold on the way, a device's
  /// own kernels would not.
  void after(const rl::ir::Node&, bool) override {
    for (const rl::Ref<Ledger>& ledger : ledgers_) {
      ledger->peak = std::max(ledger->peak, ledger->live.load());
    }
  }

  void observe(const rl::prims::Work& work) override {
    for (const rl::Tensor& result : work.results) {
      const auto is_source = [&](rl::Operand input) {
        return input->defined() && input->shares_storage(result);
      };
      // A storage that is written was counted when it was made.
      if (result.storage().version() != 0 ||
          std::any_of(work.inputs.begin(), work.inputs.end(), is_source))
        continue;
      result.storage().set_owner(
          rl::make_ref<Charge>(ledger_of(result.device()), result.storage().bytes()));
    }
    if (std::holds_alternative<rl::prims::op::Transfer>(work.operation)) {
      note_transfer(work.inputs[0], work.results[0]);
    }
  }

  std::vector<Transfer> transfers() const { return transfers_; }

  /// The home device comes first.
  std::vector<MemoryUse> memory() const {
    std::vector<MemoryUse> uses;
    for (const rl::Ref<Ledger>& ledger : ledgers_) {
      if (!uses.empty() && ledger->peak == 0) continue;
      uses.push_back({.device = Access::wrap(ledger->device), .intermediates = ledger->peak});
    }
    return uses;
  }

 private:
  /// "model.py:12", and the code there.
  using Line = std::pair<std::string, std::string>;

  Ledger& ledger_of(rl::Device device) {
    for (const rl::Ref<Ledger>& ledger : ledgers_) {
      if (ledger->device == device) return *ledger;
    }
    return *ledgers_.emplace_back(rl::make_ref<Ledger>(device));
  }

  void note_transfer(const rl::Tensor& source, const rl::Tensor& result) {
    const Line& line = current_line();
    const auto [entry, is_new] = transfer_at_.try_emplace(
        {line, to_string(source.device()), to_string(result.device())}, transfers_.size());
    if (is_new) {
      transfers_.push_back({.from = Access::wrap(source.device()),
                            .to = Access::wrap(result.device()),
                            .location = line.first,
                            .code = line.second,
                            .tensor = fmt::format("{}{}", to_string(source.dtype()),
                                                  rl::to_string(source.sizes()))});
    }
    transfers_[entry->second].count += 1;
    transfers_[entry->second].bytes += result.storage().bytes();
  }

  const Line& current_line() {
    const auto [entry, is_new] = lines_.try_emplace({location_.source, location_.begin});
    if (is_new && location_.source != nullptr) {
      const rl::ir::Excerpt excerpt = location_.original_excerpt();
      entry->second = {fmt::format("{}:{}", excerpt.file, excerpt.line), excerpt.underlined(0)};
    }
    return entry->second;
  }

  rl::ir::Location location_;
  std::vector<rl::Ref<Ledger>> ledgers_;
  std::vector<Transfer> transfers_;
  std::map<std::pair<const rl::ir::Source*, uint32_t>, Line> lines_;
  /// By line and devices. Tracing saves one line of Python many times over.
  std::map<std::tuple<Line, std::string, std::string>, size_t> transfer_at_;
};

}  // namespace

CheckReport check(const Method& method, Span<Value> arguments, Span<Keyword> keywords) {
  return detail::guarded([&] {
    const detail::MethodState& state = Access::unwrap(method);
    RL_CHECK(state.code.options.without_data, "check needs a model that was loaded without_data");
    uint64_t input_bytes = 0;
    const rl::Values bound = state.bind(arguments, keywords, &input_bytes);
    Watcher watcher(state.code.destination->device);
    CheckReport report;
    try {
      report.result = Access::wrap(state.run(bound, &watcher, &watcher));
    } catch (const rl::LimitError&) {
      throw;
    } catch (const rl::prims::MissingData& error) {
      report = {.outcome = CheckReport::Outcome::kStopped, .message = error.what()};
    } catch (const rl::Error& error) {
      report = {.outcome = CheckReport::Outcome::kFailed, .message = error.what()};
    }
    report.transfers = watcher.transfers();
    report.memory = watcher.memory();
    report.memory[0].weights = state.code.moved_bytes;
    report.memory[0].inputs = input_bytes;
    return report;
  });
}

}  // namespace rushlight
