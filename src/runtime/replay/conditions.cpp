#include "runtime/replay/conditions.h"

#include <algorithm>

#include "ops/native_classes.h"
#include "prims/autograd/tape.h"
#include "tensor/shared_indices.h"
#include "values/dict.h"
#include "values/parts.h"
#include "values/rebuilder.h"

namespace rl::runtime {
namespace {

using Tag = Value::Tag;
using Path = Conditions::Path;

constexpr size_t kMostItems = 256;
constexpr size_t kMostConditions = 1 << 14;
constexpr int kDeepestContainer = 8;

const Values& items_of(const Value& value) {
  return value.is(Tag::kList) ? value.as<List>().items : value.as<Tuple>().items;
}

/// Of a dict whose entries cannot be reached by position, more than any has.
size_t length_of(const Value& value) {
  if (value.is(Tag::kObject)) return 0;
  if (!value.is(Tag::kDict)) return items_of(value).size();
  const Dict& dict = value.as<Dict>();
  return dict.size() == 0 || dict.entry_at(0) != nullptr ? dict.size() : SIZE_MAX;
}

const Value& follow(Path path, const Value& parent, uint32_t index) {
  switch (path) {
    case Path::kSlot: return parent.as<Object>().slots[index];
    case Path::kItem: return items_of(parent)[index];
    case Path::kKey: return parent.as<Dict>().entry_at(index)->key;
    case Path::kEntry: return parent.as<Dict>().entry_at(index)->value;
    default: return parent;
  }
}

/// A backward pass must end at it, and leave nothing there.
bool is_plannable(const Tensor& tensor) {
  const TensorState& state = tensor.state();
  if (!tensor.has_data() || (state.base && state.base->requires_grad)) return false;
  return !state.history ||
         (prims::history_of(tensor)->is_leaf() && !prims::kept_gradient(tensor).defined());
}

bool exposed_lie_apart(const Conditions::Match& match) {
  SmallVector<const Storage*, 8> exposed;
  for (const Conditions::Match::Input& input : match.inputs) {
    if (input.storage->is_exposed()) exposed.push_back(input.storage);
  }
  return lie_apart(std::move(exposed));
}

}  // namespace

bool Conditions::Form::describes(const Tensor& tensor) const {
  const TensorState& state = tensor.state();
  return state.dtype == dtype && state.sizes == sizes && state.strides == strides &&
         tensor.device() == device && state.signs == signs &&
         state.requires_grad == requires_grad && state.is_wrapped_number == is_wrapped_number &&
         state.encoding.get() == encoding.get() && is_plannable(tensor) &&
         tensor.storage().is_exposed() == is_exposed &&
         tensor.storage().is_constant() == (port == plan::kNone) &&
         (!encoding || indices_are_intact(tensor));
}

bool Conditions::match_tensor(const Condition& condition, const Value& value, Match& match) const {
  const Form& form = forms_[condition.other];
  if (!value.is_tensor() || !form.describes(value.as_tensor())) return false;
  const Tensor& tensor = value.as_tensor();
  const int64_t shift =
      (tensor.offset() - form.offset) * static_cast<int64_t>(item_size(form.dtype));
  if (form.port == plan::kNone)
    return value.is_identical(condition.expected) && shift == 0 &&
           form.constant.get() == &tensor.storage();
  if (needs_same_offsets_ && (shift != 0 || tensor.storage().bytes() != form.storage_bytes))
    return false;
  if (form.port < match.inputs.size()) {
    return match.inputs[form.port].storage == &tensor.storage() &&
           match.inputs[form.port].shift == shift;
  }
  match.inputs.push_back({&tensor.storage(), shift});
  return match.seen.add(&tensor.storage(), form.port) == form.port;
}

bool Conditions::match(const Value* registers, Match& match) const {
  match.values.resize(conditions_.size());
  match.inputs.clear();
  match.seen.clear();
  match.readers_of_other_numbers.clear();
  for (uint32_t number = 0; number < conditions_.size(); ++number) {
    const Condition& condition = conditions_[number];
    const Value& value =
        condition.path == Path::kRegister
            ? registers[condition.index]
            : follow(condition.path, *match.values[condition.parent], condition.index);
    match.values[number] = &value;
    bool holds = true;
    switch (condition.test) {
      case Test::kNothing: continue;
      case Test::kIdentical:
        holds = value.is_identical(condition.expected);
        if (!holds && value.tag() == condition.tag &&
            (value.is(Tag::kInt) || value.is(Tag::kFloat))) {
          match.readers_of_other_numbers.push_back(condition.reader);
          continue;
        }
        break;
      case Test::kTwin: holds = value.is_identical(*match.values[condition.other]); break;
      case Test::kText:
        holds = value.is(Tag::kString) && value.as_string() == condition.expected.as_string();
        break;
      case Test::kContainer: {
        holds = value.is(condition.tag) && length_of(value) == condition.other;
        const Type* type = holds ? own_type(value).get() : nullptr;
        holds = holds && (type == condition.type.get() ||
                          (type != nullptr && condition.type && !value.is(Tag::kObject) &&
                           type->equals(*condition.type)));
        break;
      }
      case Test::kTensor: holds = match_tensor(condition, value, match); break;
    }
    if (!holds ||
        (condition.test >= Test::kContainer && match.seen.add(value.counted(), number) != number)) {
      match.readers_of_other_numbers.clear();
      return false;
    }
  }
  return match.readers_of_other_numbers.empty() &&
         (!exposed_lie_apart_ || *exposed_lie_apart_ == exposed_lie_apart(match));
}

uint32_t ConditionWriter::locate(Path path, uint32_t parent, uint32_t index, const Value& value) {
  result_.conditions_.push_back({.path = path, .parent = parent, .index = index});
  values_.push_back(value);
  is_inspected_.push_back(false);
  return values_.size() - 1;
}

ConditionWriter::Outcome ConditionWriter::inspect(uint32_t number, plan::Origin reader) {
  return inspect(number, reader, 0);
}

ConditionWriter::Outcome ConditionWriter::inspect(uint32_t number, plan::Origin reader, int depth) {
  using Test = Conditions::Test;
  if (is_inspected_[number]) return Outcome::kDone;
  if (values_.size() > kMostConditions) return Outcome::kUnplannable;
  is_inspected_[number] = true;
  const Value value = values_[number];
  // Conditions are tested in the order in which they came to matter.
  if (number + 1 != values_.size()) number = locate(Path::kSame, number, 0, value);
  Conditions::Condition& condition = result_.conditions_[number];
  condition.tag = value.tag();
  condition.reader = reader;
  const uint32_t first =
      address_of(value) != nullptr ? identities_.add(value.counted(), number) : kConstant;
  if (value.is(Tag::kFuture)) return Outcome::kTooLarge;
  if (first == kConstant || (value.is(Tag::kObject) && ops::is_native(*value.as<Object>().type))) {
    condition.test = value.is(Tag::kString) ? Test::kText : Test::kIdentical;
    condition.expected = value;
    return Outcome::kDone;
  }
  if (first != number) {
    condition.test = Test::kTwin;
    condition.other = first;
    return Outcome::kDone;
  }
  return value.is_tensor() ? inspect_tensor(number, value.as_tensor())
                           : inspect_parts(number, value, reader, depth);
}

ConditionWriter::Outcome ConditionWriter::inspect_tensor(uint32_t number, const Tensor& tensor) {
  if (!is_plannable(tensor)) return Outcome::kUnplannable;
  Storage& storage = tensor.storage();
  Conditions::Condition& condition = result_.conditions_[number];
  condition.test = Conditions::Test::kTensor;
  condition.other = result_.forms_.size();
  // The program may have a constant under its own name too, and a plan could not tell the two
  // apart.
  if (storage.is_constant()) condition.expected = tensor;
  const uint32_t port = storage.is_constant() ? plan::kNone : recorder_.port_of_input(storage);
  if (port == storages_.size()) storages_.push_back(&storage);
  result_.forms_.push_back({tensor.dtype(), tensor.device(), tensor.signs(),
                            tensor.is_wrapped_number(), tensor.state().requires_grad,
                            storage.is_exposed(), port, tensor.offset(), storage.bytes(),
                            tensor.sizes(), tensor.strides(), tensor.state().encoding,
                            port == plan::kNone ? tensor.state().storage : nullptr});
  roots_.add(tensor.state().base ? tensor.state().base.get() : &tensor.state(), number);
  return Outcome::kDone;
}

ConditionWriter::Outcome ConditionWriter::inspect_parts(uint32_t number, const Value& container,
                                                        plan::Origin reader, int depth) {
  const size_t length = length_of(container);
  if (length > kMostItems || depth > kDeepestContainer) return Outcome::kTooLarge;
  Conditions::Condition& condition = result_.conditions_[number];
  condition.test = Conditions::Test::kContainer;
  condition.other = length;
  condition.type = own_type(container);
  const bool is_dict = container.is(Tag::kDict);
  for (uint32_t i = 0; i < (is_dict ? 2 : 1) * length; ++i) {
    const Path path = !is_dict ? Path::kItem : i % 2 == 0 ? Path::kKey : Path::kEntry;
    const uint32_t index = is_dict ? i / 2 : i;
    const Outcome outcome =
        inspect(locate(path, number, index, follow(path, container, index)), reader, depth + 1);
    if (outcome != Outcome::kDone) return outcome;
  }
  return Outcome::kDone;
}

bool ConditionWriter::note_constant(const Value& constant) {
  bool is_apart = true;
  if (address_of(constant) == nullptr) return true;
  for_each_within(constant, Objects::kSkipped, [&](const Value& each) {
    // An input on a constant storage is held to be the same tensor anyway.
    is_apart &= identities_.add(each.counted(), kConstant) == kConstant || each.is_tensor();
  });
  return is_apart;
}

bool ConditionWriter::inputs_are_unchanged() const {
  for (uint32_t number = 0; number < values_.size(); ++number) {
    const Conditions::Condition& condition = result_.conditions_[number];
    if (condition.test != Conditions::Test::kTensor) continue;
    const Tensor& tensor = values_[number].as_tensor();
    const Conditions::Form& form = result_.forms_[condition.other];
    const Storage* storage = form.constant ? form.constant.get() : storages_[form.port];
    if (!form.describes(tensor) || form.offset != tensor.offset() || storage != &tensor.storage())
      return false;
  }
  return true;
}

SmallVector<bool, 8> ConditionWriter::written_inputs() const {
  SmallVector<bool, 8> written;
  for (const Storage* storage : storages_) written.push_back(recorder_.is_written(*storage));
  return written;
}

Conditions ConditionWriter::finish() {
  result_.needs_same_offsets_ = recorder_.uses_whole_storages();
  result_.exposed_lie_apart_ = recorder_.exposed_lie_apart();
  return std::move(result_);
}

void ConditionWriter::clear() {
  result_.conditions_.clear();
  result_.forms_.clear();
  values_.clear();
  is_inspected_.clear();
  storages_.clear();
  identities_.clear();
  roots_.clear();
}

}  // namespace rl::runtime
