#pragma once

#include "torch/rushlight/containers.h"

// Calling an operator by its name.
namespace rushlight::libtorch {

struct OperatorName {
  std::string name;
  std::string overload_name;
};

template <typename Signature>
class TypedOperatorHandle;

class OperatorHandle {
 public:
  OperatorHandle(OperatorName name, const OperatorSchema& schema)
      : name_(std::move(name)),
        target_(name_.name + "." + name_.overload_name),
        schema_(name_.name, arguments_of(schema.arguments), arguments_of(schema.results)) {
    for (const OperatorSchema::Parameter& each : schema.arguments) {
      // Only its name tells a generator from a tensor.
      if (each.is_keyword_only || each.name == "generator") break;
      ++positional_count_;
    }
  }

  const OperatorName& operator_name() const { return name_; }
  const FunctionSchema& schema() const { return schema_; }
  template <typename Signature>
  TypedOperatorHandle<Signature> typed() const {
    return TypedOperatorHandle<Signature>(*this);
  }
  /// Leaves the results in place of the arguments, which end the stack.
  void callBoxed(std::vector<IValue>& stack) const {
    const size_t count = std::min(stack.size(), schema_.arguments().size());
    const IValue result = run({stack.data() + stack.size() - count, count});
    stack.resize(stack.size() - count);
    const size_t results = schema_.returns().size();
    for (size_t i = 0; i < results; ++i) {
      stack.push_back(results == 1 ? result : result.toTupleRef().elements()[i]);
    }
  }
  void callBoxed(std::vector<IValue>* stack) const { callBoxed(*stack); }

 protected:
  IValue run(Span<IValue> arguments) const {
    TORCH_CHECK(arguments.size() == schema_.arguments().size(), name_.name, " takes ",
                schema_.arguments().size(), " arguments, not ", arguments.size());
    return translated([&] {
      PooledValues values;
      std::vector<Keyword> keywords;
      for (const IValue& argument : arguments) values.push_back(argument.native());
      for (size_t i = positional_count_; i < values.size(); ++i) {
        keywords.push_back({schema_.arguments()[i].name(), values[i]});
      }
      IValue result(call_operator(target_, {values.data(), positional_count_}, keywords));
      for (size_t i = 0; i < values.size(); ++i) arguments[i].take_back(values[i]);
      return result;
    });
  }

 private:
  static std::vector<Argument> arguments_of(const std::vector<OperatorSchema::Parameter>& all) {
    std::vector<Argument> arguments;
    for (const auto& each : all) arguments.emplace_back(each.name, each.type);
    return arguments;
  }

  OperatorName name_;
  std::string target_;
  FunctionSchema schema_;
  size_t positional_count_ = 0;
};

template <typename Result, typename... Parameters>
class TypedOperatorHandle<Result(Parameters...)> : public OperatorHandle {
 public:
  explicit TypedOperatorHandle(const OperatorHandle& handle) : OperatorHandle(handle) {}

  Result call(Parameters... arguments) const {
    [[maybe_unused]] const IValue result =
        run(std::array<IValue, sizeof...(Parameters)>{IValue(arguments)...});
    if constexpr (std::is_reference_v<Result>) {
      // It is the argument that was written.
      const Tensor* written = nullptr;
      const auto compare = [&](const auto& each) {
        if constexpr (std::is_same_v<decltype(each), const Tensor&>) {
          if (each.is_same(result.toTensor())) written = &each;
        }
      };
      (compare(arguments), ...);
      TORCH_CHECK(written != nullptr, operator_name().name, " returned none of its arguments");
      return const_cast<Tensor&>(*written);
    } else if constexpr (!std::is_void_v<Result>) {
      return result.template to<Result>();
    }
  }
};

class Dispatcher {
 public:
  static Dispatcher& singleton() {
    static Dispatcher dispatcher;
    return dispatcher;
  }

  optional<OperatorHandle> findSchema(const OperatorName& name) const {
    const std::string whole =
        name.name + (name.overload_name.empty() ? "" : ".") + name.overload_name;
    const optional<OperatorSchema> schema = translated([&] { return operator_schema(whole); });
    return schema ? optional(OperatorHandle(name, *schema)) : nullopt;
  }
  optional<OperatorHandle> findOp(const OperatorName& name) const { return findSchema(name); }
  OperatorHandle findSchemaOrThrow(const char* name, const char* overload_name) const {
    const optional<OperatorHandle> found = findSchema({name, overload_name});
    TORCH_CHECK(found, "there is no operator ", name, " with the overload '", overload_name, "'");
    return *found;
  }
  void callBoxed(const OperatorHandle& op, std::vector<IValue>* stack) const {
    op.callBoxed(stack);
  }
};

}  // namespace rushlight::libtorch
