#pragma once

#include <functional>
#include <optional>

#include "rushlight/value.h"

namespace rushlight {

/// Runs an operator such as "aten::softmax", with its overloads and defaults as in script. Several
/// results come as a tuple. A name such as "aten::view.dtype" picks one overload.
RUSHLIGHT_API Value call_operator(std::string_view name, Span<Value> arguments,
                                  Span<Keyword> keywords = {});

struct OperatorSchema {
  struct Parameter {
    std::string name;
    /// "List[int]"
    std::string type;
    bool is_keyword_only;
  };

  std::vector<Parameter> arguments;
  std::vector<Parameter> results;
};

/// Of one overload: "aten::add.Tensor". Empty if there is none, or if it is written in TorchScript.
RUSHLIGHT_API std::optional<OperatorSchema> operator_schema(std::string_view name);

/// Gets every argument of the schema, with defaults filled in, on the thread of the call that
/// reached it. Returns the result, a tuple of several, or None. What it throws fails that call.
using OperatorFunction = std::function<Value(Span<Value> arguments)>;

/// Adds an operator to the process, for the models that are loaded afterwards. `schema` is in
/// PyTorch's syntax: "audio::gain(Tensor x, float by=1.0) -> Tensor". It must mark each argument
/// that is written, as `Tensor(a!)`.
RUSHLIGHT_API void register_operator(std::string_view schema, OperatorFunction function);

/// Loads a shared library that was built against rushlight, with the operators that it registers.
/// It stays for good, and to load it again does nothing.
RUSHLIGHT_API void load_library(const std::string& path);
/// For a static object of such a library. What `registers` throws fails `load_library`, where it
/// would else end the process.
RUSHLIGHT_API void register_on_load(const std::function<void()>& registers);

// The two halves of `register_operator`, for an operator with several kernels. Either may be first.

enum class Effects : bool {
  kAsInSchema,
  /// It may write any argument, and return or keep any.
  kUnknown,
};
RUSHLIGHT_API void declare_operator(std::string_view schema,
                                    Effects effects = Effects::kAsInSchema);

/// As PyTorch's dispatch keys. A call runs the gradient kernel if there is one, which calls the
/// operator again under `BelowGradients`.
enum class KernelKind : uint8_t {
  kCpu,
  kCuda,
  /// For tensors without data.
  kMeta,
  /// For a device that has no kernel of its own.
  kAnyDevice,
  kCpuGradient,
  kCudaGradient,
  kMetaGradient,
  kAnyGradient,
  /// For a device with no other kernel. It only calls other operators, which give it a gradient.
  kComposed,
};
/// `name` is "audio::gain", or "audio::gain.overload". A later kernel replaces one of its kind.
RUSHLIGHT_API void register_kernel(std::string_view name, KernelKind kind, OperatorFunction kernel);

/// While it lives, this thread keeps no history and passes over gradient kernels.
class RUSHLIGHT_API BelowGradients {
 public:
  BelowGradients();
  BelowGradients(const BelowGradients&) = delete;
  BelowGradients& operator=(const BelowGradients&) = delete;
  ~BelowGradients();

 private:
  bool was_below_;
  bool kept_history_;
};

}  // namespace rushlight
