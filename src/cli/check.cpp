#include "cli/commands.h"
#include "cli/inputs.h"
#include "cli/output.h"
#include "rushlight/error.h"
#include "rushlight/inspection.h"
#include "rushlight/settings.h"

namespace rushlight::cli {
namespace {

using Outcome = CheckReport::Outcome;

void print_memory(const CheckReport& report, std::string_view extent) {
  print("\nPeak memory{}:\n", extent);
  for (const MemoryUse& use : report.memory) {
    print("  {} on {}: weights {}, inputs {}, intermediate results {}\n",
          format_bytes(use.weights + use.inputs + use.intermediates), use.device.to_string(),
          format_bytes(use.weights), format_bytes(use.inputs), format_bytes(use.intermediates));
  }
}

void print_transfers(const CheckReport& report, std::string_view extent) {
  print("\nTransfers{}:{}\n", extent, report.transfers.empty() ? " none" : "");
  for (const Transfer& transfer : report.transfers) {
    print("  {}: {} from {} to {}, {}{}\n{}", transfer.location, transfer.tensor,
          transfer.from.to_string(), transfer.to.to_string(), format_bytes(transfer.bytes),
          transfer.count == 1 ? "" : fmt::format(" in {} copies", format_count(transfer.count)),
          indented(transfer.code, 6));
  }
}

}  // namespace

void check_command(const Invocation& invocation) {
  // Unoptimized, so that each error and transfer is the work of a line as it was written.
  Invocation dry = invocation;
  dry.load.optimize = false;
  dry.load.without_data = true;
  const Model& model = load_model(dry);
  const Method method = model.method(dry.entry);
  const Inputs inputs = inputs_or_samples(dry, model);
  const CheckReport report = check(method, inputs.arguments, inputs.keywords);

  const std::string device = report.memory[0].device.to_string();
  if (report.outcome == Outcome::kPassed) {
    print("{} passes on {}.\n\nResult:\n{}", dry.method, device,
          indented(report.result.outline(), 2));
  } else if (report.outcome == Outcome::kStopped) {
    print("{} has no error on {} up to where it depends on data. The check stopped there:\n\n{}",
          dry.method, device, indented(report.message, 2));
  } else {
    print("{} fails on {}.\n", dry.method, device);
  }
  const std::string_view extent = report.outcome == Outcome::kPassed ? "" : " up to there";
  print_memory(report, extent);
  print_transfers(report, extent);
  if (report.outcome != Outcome::kFailed) return;
  print("\n");
  throw Error(report.message);
}

}  // namespace rushlight::cli
