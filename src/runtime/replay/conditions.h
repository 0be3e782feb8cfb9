#pragma once

#include "base/address_map.h"
#include "plan/recorder.h"
#include "values/containers.h"

namespace rl::runtime {

/// All that a stretch of a program took from before it, and what it saw there. Where a later call
/// has the same, the stretch does the same, but for the elements of its tensors.
class Conditions {
 public:
  /// The way to a value, from a register or from an earlier condition.
  enum class Path : uint8_t { kRegister, kSame, kSlot, kItem, kKey, kEntry };

  /// What a call has at each condition.
  struct Match {
    struct Input {
      Storage* storage;
      /// How many bytes further into it the tensors lie than they did.
      int64_t shift;
    };

    PooledVector<const Value*> values;
    /// By port.
    PooledVector<Input> inputs;
    /// If nothing else differs: what read the ints and floats that do.
    SmallVector<plan::Origin, 4> readers_of_other_numbers;
    AddressMap seen;
  };

  bool match(const Value* registers, Match& match) const;

 private:
  friend class ConditionWriter;

  enum class Test : uint8_t {
    /// It was only passed on.
    kNothing,
    kIdentical,
    /// It is the value of condition `other`.
    kTwin,
    kText,
    /// Its kind, type and length.
    kContainer,
    /// As `forms_[other]` says.
    kTensor,
  };
  struct Condition {
    Path path;
    Test test = Test::kNothing;
    Value::Tag tag = Value::Tag::kNone;
    uint32_t parent;
    uint32_t index;
    uint32_t other = 0;
    Value expected = {};
    TypePtr type = nullptr;
    plan::Origin reader = nullptr;
  };
  struct Form {
    bool describes(const Tensor& tensor) const;

    DType dtype;
    Device device;
    Signs signs;
    bool is_wrapped_number;
    bool requires_grad;
    bool is_exposed;
    /// kNone for a constant, which must be the very same tensor.
    uint32_t port;
    int64_t offset;
    uint64_t storage_bytes;
    Dims sizes;
    Dims strides;
    Ref<const RefCounted> encoding;
    Ref<Storage> constant;
  };

  bool match_tensor(const Condition& condition, const Value& value, Match& match) const;

  PooledVector<Condition> conditions_;
  PooledVector<Form> forms_;
  /// Otherwise a slice at any offset will do.
  bool needs_same_offsets_ = false;
  /// Of the inputs that the host can write, if that matters.
  std::optional<bool> exposed_lie_apart_;
};

/// Writes them down while the stretch is interpreted.
class ConditionWriter {
 public:
  enum class Outcome : uint8_t {
    kDone,
    /// Too much to compare at each call. What reads it should stand between two stretches.
    kTooLarge,
    /// It has a history or a gradient, or no data.
    kUnplannable,
  };
  static constexpr uint32_t kNone = AddressMap::kAbsent;
  static constexpr uint32_t kConstant = kNone - 1;

  explicit ConditionWriter(plan::Recorder& recorder) : recorder_(recorder) {}

  /// Returns its number. Nothing is asked of the value until it is inspected.
  uint32_t locate(Conditions::Path path, uint32_t parent, uint32_t index, const Value& value);
  /// For a value that `reader` may look at, and at all that it holds but an object's attributes.
  Outcome inspect(uint32_t number, plan::Origin reader);
  /// A frozen constant needs no condition. False if it has been taken for an input.
  bool note_constant(const Value& constant);

  /// The number of an inspected tensor or container, kConstant, or kNone.
  uint32_t find(const RefCounted* identity) const { return identities_.find(identity); }
  /// The number of an inspected tensor that is this one or a view of it, or kNone.
  uint32_t find_root(const TensorState& base) const { return roots_.find(&base); }

  /// Whether the stretch left each input's sizes, flags and storage alone.
  bool inputs_are_unchanged() const;
  /// For each port so far, whether the stretch writes to it.
  SmallVector<bool, 8> written_inputs() const;
  Conditions finish();
  void clear();

 private:
  Outcome inspect(uint32_t number, plan::Origin reader, int depth);
  Outcome inspect_tensor(uint32_t number, const Tensor& tensor);
  Outcome inspect_parts(uint32_t number, const Value& container, plan::Origin reader, int depth);

  plan::Recorder& recorder_;
  Conditions result_;
  /// By condition. They are held, so that their addresses stay their own.
  PooledVector<Value> values_;
  PooledVector<bool> is_inspected_;
  /// By port.
  PooledVector<const Storage*> storages_;
  AddressMap identities_;
  AddressMap roots_;
};

}  // namespace rl::runtime
