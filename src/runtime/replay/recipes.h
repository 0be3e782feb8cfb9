#pragma once

#include "runtime/replay/conditions.h"

namespace rl::runtime {

/// How to make again the values that a stretch leaves behind, with the aliases that they had.
class Recipes {
 public:
  /// What one replay made.
  struct Made {
    /// By recipe.
    PooledVector<Value> values;
    /// The new storages, whose ports follow those of the inputs.
    PooledVector<Ref<Storage>> storages;
  };

  /// The new tensors have memory, which the plan has yet to fill.
  void make(const Conditions::Match& match, Made& made) const;

 private:
  friend class RecipeWriter;

  enum class Kind : uint8_t { kLiteral, kFound, kRootOfFound, kTensor, kContainer };
  struct Recipe {
    Kind kind;
    Value::Tag tag = Value::Tag::kNone;
    /// A condition, a form, or the first of the parts.
    uint32_t index = 0;
    uint32_t count = 0;
    Value literal = {};
    TypePtr type = nullptr;
  };
  struct Form {
    /// kNone for a constant.
    uint32_t port;
    /// The recipe of the tensor that it is a view of, or kNone.
    uint32_t base;
    DType dtype;
    Signs signs;
    bool is_wrapped_number;
    int64_t offset;
    Dims sizes;
    Dims strides;
    Ref<const RefCounted> encoding;
    Ref<Storage> constant;
  };
  struct NewStorage {
    uint64_t bytes;
    Device device;
  };

  Tensor make_tensor(const Form& form, const Conditions::Match& match, const Made& made) const;
  Value make_container(const Recipe& recipe, const Made& made) const;

  /// Each comes after its parts.
  PooledVector<Recipe> recipes_;
  PooledVector<uint32_t> parts_;
  PooledVector<Form> forms_;
  PooledVector<NewStorage> storages_;
};

class RecipeWriter {
 public:
  static constexpr uint32_t kNone = ConditionWriter::kNone;

  /// The ports below `input_count` are those of the inputs.
  RecipeWriter(Recipes& recipes, const ConditionWriter& conditions, plan::Recorder& recorder,
               size_t input_count)
      : recipes_(recipes),
        conditions_(conditions),
        recorder_(recorder),
        input_count_(input_count) {}

  /// Returns its number, or kNone for what cannot be made again, such as a tensor with a history.
  uint32_t add(const Value& value, int depth = 0);
  /// For the value that a condition finds.
  uint32_t add_found(uint32_t condition) {
    return push({.kind = Recipes::Kind::kFound, .index = condition});
  }

 private:
  uint32_t push(Recipes::Recipe recipe);
  uint32_t add_tensor(const Tensor& tensor, int depth);
  uint32_t add_container(const Value& container, int depth);

  Recipes& recipes_;
  const ConditionWriter& conditions_;
  plan::Recorder& recorder_;
  size_t input_count_;
  AddressMap added_;
};

}  // namespace rl::runtime
