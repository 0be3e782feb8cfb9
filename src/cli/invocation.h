#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "media/notation/syntax.h"
#include "rushlight/model.h"

namespace rushlight::cli {

/// The command line makes no sense. Its text says why.
class UsageError : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// What the command line asks for. A command reads only the fields that it has options for.
struct Invocation {
  enum class Command : uint8_t { kRun, kBench, kInspect, kCheck, kConvert };
  enum class View : uint8_t { kSummary, kCode, kGraph, kDot, kPlan };

  Command command = Command::kRun;
  std::string model;
  std::string method = "forward";
  /// Without `--method` the model is called as a whole, hooks included.
  std::string entry{Model::kCall};
  LoadOptions load;
  std::vector<std::string> inputs;
  std::vector<std::string> libraries;
  std::optional<std::string> arguments_file;
  std::optional<std::string> output;
  /// What is done to the result before it is printed or written.
  std::vector<media::Step> steps;
  /// Of a result that is written as a sound.
  int rate = 0;
  /// The names or positions of the arguments to take gradients for.
  std::vector<std::string> gradients;
  std::optional<DType> dtype;
  int threads = 0;
  double timeout = 0;
  uint64_t memory_limit = 0;
  double seconds = 1;
  bool profile = false;
  std::optional<std::string> trace_file;
  bool json = false;
  bool strict = false;
  View view = View::kSummary;
};

/// Empty if the command line asked for help or the version, which has then been printed.
std::optional<Invocation> parse_command_line(const std::vector<std::string>& arguments);

}  // namespace rushlight::cli
