#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "rushlight/model.h"

// What a model holds, where its time goes, and whether it would run.
namespace rushlight {

struct MethodSummary {
  std::string name;
  /// Empty if the method does not compile, for the reason in `error`.
  std::string signature;
  std::string error;
  std::vector<std::string> unsupported_operators;
  /// For an exported program: each input with its dtype and sizes, and then the conditions on them.
  std::vector<std::string> allowed_inputs;
};

struct WeightSummary {
  /// As in a state_dict: "encoder.0.weight".
  std::string name;
  Tensor tensor;
  uint64_t elements;
  uint64_t bytes;
};

struct FileSummary {
  std::string name;
  uint64_t bytes;
};

struct ModelSummary {
  /// The class of the root module and the archive's format version. Empty and zero for source.
  std::string class_name;
  int64_t version = 0;
  /// Whether it is from torch.export. The version is then that of its schema.
  bool is_exported = false;
  bool saved_on_cuda = false;
  bool is_training = false;
  std::vector<MethodSummary> methods;
  /// A tensor that is shared is listed once.
  std::vector<WeightSummary> parameters;
  std::vector<WeightSummary> buffers;
  /// Tensors that tracing or freezing put into the code.
  std::vector<WeightSummary> constants;
  std::vector<FileSummary> extra_files;
};

/// Compiles every method.
RUSHLIGHT_API ModelSummary summarize(const Model& model);

struct CodeFile {
  std::string name;
  std::string text;
};

RUSHLIGHT_API std::vector<CodeFile> code_files(const Model& model);

/// The graph that a call would run, as text or in Graphviz's DOT language.
RUSHLIGHT_API std::string graph_text(const Method& method);
RUSHLIGHT_API std::string graph_dot(const Method& method);

/// Calls the method, and gives the plans that it ran: their kernels, fused loops and arenas.
RUSHLIGHT_API std::string plan_text(const Method& method, Span<Value> arguments,
                                    Span<Keyword> keywords = {});

/// The cost of one operator or fused kernel, as an average over calls of the method.
struct OperatorTime {
  std::string name;
  /// "model.py:12". Empty in a sum over all lines.
  std::string line = {};
  double runs = 0;
  double seconds = 0;
  /// Two for each multiply-add of a product.
  double operations = 0;
  /// The least that it must read and write.
  double bytes = 0;
};

/// The most costly rows come first.
struct Profile {
  std::vector<OperatorTime> operators;
  /// Each operator once for each line that calls it.
  std::vector<OperatorTime> lines;
  /// The kernels of plans, named by their kind and sizes.
  std::vector<OperatorTime> kernels;
};

struct ProfileOptions {
  double seconds = 1;
  /// Gets the last call, for Perfetto.
  std::optional<std::string> trace_file = {};
};

/// Calls the method at least three times.
RUSHLIGHT_API Profile profile(const Method& method, const ProfileOptions& options,
                              Span<Value> arguments, Span<Keyword> keywords = {});

/// The copies between two devices that one line of code makes.
struct Transfer {
  Device from;
  Device to;
  /// "model.py:12"
  std::string location;
  std::string code;
  /// The first of them: "float32[2, 3]".
  std::string tensor;
  uint64_t count;
  uint64_t bytes;
};

struct MemoryUse {
  Device device;
  uint64_t weights = 0;
  uint64_t inputs = 0;
  /// The most that the results of operators held at one time.
  uint64_t intermediates = 0;
};

struct CheckReport {
  enum class Outcome : uint8_t {
    kPassed,
    /// The method needed the values in a tensor. That is no fault of the model.
    kStopped,
    kFailed,
  };

  Outcome outcome = Outcome::kPassed;
  /// If it passed.
  Value result;
  /// If it did not: the cause, the source line and a traceback.
  std::string message;
  /// These cover what ran.
  std::vector<Transfer> transfers;
  std::vector<MemoryUse> memory;
};

/// Runs a method of a model that was loaded `without_data`, to find errors of shape, dtype and
/// device. Throws only if the arguments do not suit the method, or a limit is passed.
RUSHLIGHT_API CheckReport check(const Method& method, Span<Value> arguments,
                                Span<Keyword> keywords = {});

}  // namespace rushlight
