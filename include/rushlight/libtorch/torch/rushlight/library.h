#pragma once

#include "torch/rushlight/boxing.h"
#include "torch/rushlight/macros.h"

// A project's own operators: declaring them, giving them kernels, and calling them by name.
namespace rushlight::libtorch {

// clang-format off
enum class DispatchKey : uint8_t {
  // In the order of KernelKind.
  CPU, CUDA, Meta, CompositeExplicitAutograd, AutogradCPU, AutogradCUDA, AutogradMeta, Autograd,
  CompositeImplicitAutograd,
  // No call has these, so their kernels never run.
  HIP, XLA, MPS, XPU, IPU, HPU, MTIA, Lazy, Vulkan, Metal, PrivateUse1, MkldnnCPU,
  AutogradXLA, AutogradMPS, AutogradXPU, AutogradHPU, AutogradPrivateUse1,
  AutocastCPU, AutocastCUDA, AutocastXPU, AutocastMPS, AutocastPrivateUse1,
  Functionalize, FuncTorchBatched, Batched, Tracer, Python,

  Autocast = AutocastCUDA,
  CatchAll = CompositeImplicitAutograd,
  CompositeExplicitAutogradNonFunctional = CompositeExplicitAutograd
};
inline constexpr DispatchKey kAutograd = DispatchKey::Autograd;

enum class AliasAnalysisKind : uint8_t { CONSERVATIVE, FROM_SCHEMA, PURE_FUNCTION };
/// None of them changes what a call does.
enum class Tag : uint8_t {
  core, cudagraph_unsafe, data_dependent_output, dynamic_output_shape, flexible_layout,
  needs_contiguous_strides, needs_exact_strides, needs_fixed_stride_order,
  nondeterministic_bitwise, nondeterministic_seeded, pointwise, pt2_compliant_tag
};
// clang-format on

struct AutoDispatchBelowADInplaceOrView : BelowGradients {};
struct AutoDispatchBelowAutograd : BelowGradients {};
struct AutoNonVariableTypeMode : BelowGradients {
  explicit AutoNonVariableTypeMode(bool = true) {}
};

class CppFunction {
 public:
  template <typename Function, typename Plain = std::decay_t<Function>,
            If<!std::is_same_v<Plain, CppFunction>> = 0>
  explicit CppFunction(Function&& function) {
    using Unboxed = detail::Unboxed<typename detail::SignatureOf<Plain>::Pointer>;
    signature_ = Unboxed::signature();
    kernel_ = [held = std::make_shared<Plain>(std::forward<Function>(function))](
                  Span<Value> arguments) { return Unboxed::call(*held, arguments); };
  }
  static CppFunction makeFallthrough() { return {}; }

  CppFunction&& for_key(DispatchKey key) && { return key_ = key, std::move(*this); }
  CppFunction&& for_key(DeviceType type) && {
    return std::move(*this).for_key(type == kCPU    ? DispatchKey::CPU
                                    : type == kCUDA ? DispatchKey::CUDA
                                    : type == kMeta ? DispatchKey::Meta
                                                    : DispatchKey::PrivateUse1);
  }
  /// All of a schema but its name.
  std::string inferred_schema() const {
    TORCH_CHECK(kernel_, "no schema can be inferred without a function");
    std::vector<std::string> parameters;
    for (const OperatorSchema::Parameter& each : signature_.arguments) {
      parameters.push_back(each.type + " _" + std::to_string(parameters.size()));
    }
    return detail::in_parentheses(parameters) + " -> " + signature_.results[0].type;
  }
  void register_for(const std::string& name, optional<DispatchKey> key_of_block) const {
    TORCH_CHECK(!key_ || !key_of_block || key_ == key_of_block, "the kernel of ", name,
                " has another dispatch key than its block");
    const DispatchKey key = key_.value_or(key_of_block.value_or(DispatchKey::CatchAll));
    if (!kernel_ || key > DispatchKey::CatchAll) return;
    translated([&] { register_kernel(name, static_cast<KernelKind>(key), kernel_); });
  }

 private:
  CppFunction() = default;

  OperatorFunction kernel_;
  OperatorSchema signature_;
  optional<DispatchKey> key_;
};

template <typename Key, typename Function>
CppFunction dispatch(Key key, Function&& function) {
  return CppFunction(std::forward<Function>(function)).for_key(key);
}

namespace autograd {
/// Here a gradient that reaches an operator with no gradient kernel is an error anyway.
inline CppFunction autogradNotImplementedFallback() { return CppFunction::makeFallthrough(); }
}  // namespace autograd

/// A schema, or only an operator's name.
struct SchemaText {
  SchemaText(std::string given, optional<AliasAnalysisKind> kind = {})
      : text(std::move(given)), aliasing(kind) {}
  SchemaText(const char* given) : text(given) {}

  bool is_only_name() const { return text.find('(') == std::string::npos; }
  std::string name() const {
    std::string head = text.substr(0, text.find('('));
    head.erase(std::remove_if(head.begin(), head.end(), [](char c) { return c <= ' '; }),
               head.end());
    return head;
  }

  std::string text;
  optional<AliasAnalysisKind> aliasing;
};
inline SchemaText schema(std::string text, optional<AliasAnalysisKind> kind = {}) {
  return {std::move(text), kind};
}

class Library {
 public:
  enum Kind : uint8_t { DEF, IMPL, FRAGMENT };

  Library(Kind, std::string space, optional<DispatchKey> key = {}, const char* /*file*/ = "",
          uint32_t /*line*/ = 0)
      : space_(std::move(space)), key_(key == DispatchKey::CatchAll ? nullopt : key) {}

  Library& def(const SchemaText& schema, const std::vector<Tag>& /*tags*/ = {}) {
    TORCH_CHECK(!schema.is_only_name(), "the operator ", schema.text, " needs a schema");
    const bool is_unknown = schema.aliasing == AliasAnalysisKind::CONSERVATIVE;
    translated([&] {
      declare_operator(qualified(schema.name()) + schema.text.substr(schema.text.find('(')),
                       is_unknown ? Effects::kUnknown : Effects::kAsInSchema);
    });
    return *this;
  }
  template <typename Function, If<!std::is_convertible_v<Function, std::vector<Tag>>> = 0>
  Library& def(const SchemaText& schema, Function&& function,
               const std::vector<Tag>& /*tags*/ = {}) {
    const CppFunction kernel(std::forward<Function>(function));
    // A C++ signature does not say what is written.
    def(schema.is_only_name()
            ? SchemaText(schema.text + kernel.inferred_schema(), AliasAnalysisKind::CONSERVATIVE)
            : schema);
    return impl(schema.name(), kernel);
  }

  template <typename Function>
  Library& impl(const std::string& name, Function&& function) {
    CppFunction(std::forward<Function>(function)).register_for(qualified(name), key_);
    return *this;
  }
  template <typename Key, typename Function>
  Library& impl(const std::string& name, Key key, Function&& function) {
    return impl(name, dispatch(key, std::forward<Function>(function)));
  }

  Library& set_python_module(const char* /*module*/, const char* /*context*/ = "") { return *this; }
  Library& impl_abstract_pystub(const char* /*module*/, const char* /*context*/ = "") {
    return *this;
  }

 private:
  std::string qualified(const std::string& name) const {
    const size_t end = name.find("::");
    if (end == std::string::npos) return space_ + "::" + name;
    TORCH_CHECK(name.substr(0, end) == space_, name, " is not in the namespace ", space_);
    return name;
  }

  std::string space_;
  optional<DispatchKey> key_;
};

/// The older way, which takes nothing for granted of what an operator writes, unless it is told to.
class RegisterOperators {
 public:
  class Options {
   public:
    Options&& schema(std::string text) && { return schema_ = std::move(text), std::move(*this); }
    Options&& aliasAnalysis(AliasAnalysisKind kind) && { return kind_ = kind, std::move(*this); }
    template <typename Function>
    Options&& kernel(DispatchKey key, Function&& function) && {
      kernels_.push_back(dispatch(key, std::forward<Function>(function)));
      return std::move(*this);
    }
    template <typename Function, Function* kFunction>
    Options&& kernel(DispatchKey key) && {
      return std::move(*this).kernel(key, kFunction);
    }
    template <typename Function>
    Options&& catchAllKernel(Function&& function) && {
      return std::move(*this).kernel(DispatchKey::CatchAll, std::forward<Function>(function));
    }
    template <typename Function, Function* kFunction>
    Options&& catchAllKernel() && {
      return std::move(*this).catchAllKernel(kFunction);
    }

   private:
    friend RegisterOperators;

    void register_all() const {
      SchemaText whole(schema_, kind_);
      if (whole.is_only_name() && !kernels_.empty()) whole.text += kernels_[0].inferred_schema();
      Library library(Library::FRAGMENT, whole.name().substr(0, whole.name().find("::")));
      library.def(whole);
      for (const CppFunction& each : kernels_) library.impl(whole.name(), each);
    }

    std::string schema_;
    AliasAnalysisKind kind_ = AliasAnalysisKind::CONSERVATIVE;
    std::vector<CppFunction> kernels_;
  };
  static Options options() { return {}; }

  RegisterOperators() = default;
  template <typename Function>
  explicit RegisterOperators(const std::string& schema, Function&& function,
                             Options how = options()) {
    op(schema, std::forward<Function>(function), std::move(how));
  }
  ~RegisterOperators() {}  // NOLINT(modernize-use-equals-default): so that it counts as used.

  RegisterOperators&& op(const Options& how) {
    register_on_load([&] { how.register_all(); });
    return std::move(*this);
  }
  RegisterOperators&& op(const std::string& schema, Options how = options()) {
    return op(std::move(how).schema(schema));
  }
  template <typename Function, If<!std::is_same_v<std::decay_t<Function>, Options>> = 0>
  RegisterOperators&& op(const std::string& schema, Function&& function, Options how = options()) {
    return op(schema, std::move(how).catchAllKernel(std::forward<Function>(function)));
  }
};

namespace jit {
using libtorch::RegisterOperators;
}

namespace detail {
inline bool run_library_block(void (*block)(Library&), const char* space,
                              optional<DispatchKey> key = {}) {
  register_on_load([&] {
    Library library(Library::FRAGMENT, space, key);
    block(library);
  });
  return true;
}
}  // namespace detail

}  // namespace rushlight::libtorch

#define RUSHLIGHT_TORCH_BLOCK(block, library, ...)                          \
  static void block(::rushlight::libtorch::Library&);                       \
  [[maybe_unused]] static const bool C10_CONCATENATE(block, _has_run) =     \
      ::rushlight::libtorch::detail::run_library_block(block, __VA_ARGS__); \
  void block([[maybe_unused]] ::rushlight::libtorch::Library& library)
#define TORCH_LIBRARY(space, library) \
  RUSHLIGHT_TORCH_BLOCK(C10_ANONYMOUS_VARIABLE(torch_library_), library, #space)
#define TORCH_LIBRARY_FRAGMENT TORCH_LIBRARY
#define TORCH_LIBRARY_IMPL(space, key, library)                                  \
  RUSHLIGHT_TORCH_BLOCK(C10_ANONYMOUS_VARIABLE(torch_library_), library, #space, \
                        ::rushlight::libtorch::DispatchKey::key)
#define TORCH_FN(...) (__VA_ARGS__)
#define TORCH_SELECTIVE_NAME(name) name
#define TORCH_SELECTIVE_SCHEMA(schema) schema
