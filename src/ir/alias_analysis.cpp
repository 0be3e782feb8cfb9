#include "ir/alias_analysis.h"

#include <algorithm>

namespace rl::ir {
namespace {

constexpr uint8_t kEverything = kTensors | kLists | kDicts;

uint8_t own_kind(const Type& type) {
  switch (type.kind()) {
    case TypeKind::kTensor: return kTensors;
    case TypeKind::kList: return kLists;
    case TypeKind::kDict: return kDicts;
    case TypeKind::kAny:
    case TypeKind::kUnion: return kinds_in(type) & kEverything;
    default: return 0;
  }
}

/// The kinds of things that a call writes through its argument number `index`.
uint8_t kinds_written(const Node& call, size_t index) {
  const std::vector<ops::Argument>& arguments = call.op->schema.arguments;
  if (index >= arguments.size()) return 0;
  const ops::Aliasing& aliasing = arguments[index].aliasing;
  if ((!aliasing.is_written && !aliasing.elements_written) || !is_active(call)) return 0;
  const Type& type = *call.inputs[index]->type;
  return aliasing.elements_written ? kinds_in(type) & kEverything : own_kind(type);
}

bool is_unknown_call(const Node& node) {
  return node.is(Kind::kCall) || node.is(Kind::kFork) || node.is(Kind::kCallMethod);
}

}  // namespace

uint8_t kinds_in(const Type& type) {
  if (type.is(TypeKind::kClass) || type.is(TypeKind::kInterface) || type.is(TypeKind::kAny)) {
    return kEverything | kObjects;
  }
  if (type.is(TypeKind::kEnum)) return 0;
  uint8_t kinds = type.is(TypeKind::kUnion) ? 0 : own_kind(type);
  for (const TypePtr& part : type.parts()) kinds |= kinds_in(*part);
  return kinds;
}

bool is_mutable(const Type& type) { return kinds_in(type) != 0; }

bool is_active(const Node& call) {
  if (!call.op->has(ops::kInertUnlessTraining)) return true;
  for (const std::string_view name : {"training", "train", "use_input_stats", "dropout_p"}) {
    const std::optional<size_t> index = call.op->schema.find_argument(name);
    const Value* flag = index ? constant_of(call.inputs[*index]) : nullptr;
    if (flag != nullptr && (flag->is_identical(false) || flag->is_identical(0.0))) return false;
  }
  return true;
}

bool writes_arguments(const Node& call) {
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    if (kinds_written(call, i) != 0) return true;
  }
  return false;
}

bool has_effects(const Node& node) {
  switch (node.kind) {
    case Kind::kOperator:
      return node.op->has(ops::kSideEffect) || (node.op->has(ops::kRandom) && is_active(node)) ||
             writes_arguments(node);
    case Kind::kRaise:
    case Kind::kUnsupported:
    case Kind::kEnter:
    case Kind::kExit:
    case Kind::kSetAttr:
    case Kind::kLoop: return true;  // it may never end
    default: return is_unknown_call(node);
  }
}

AliasAnalysis::AliasAnalysis(const Graph& graph)
    : sets_(graph.var_count()), var_count_(graph.var_count()) {
  for (uint32_t i = 0; i < sets_.size(); ++i) sets_[i].parent = i;
  for (const Var* parameter : graph.body().parameters) {
    set_of(parameter).is_outside = true;
    set_of(parameter).is_attribute = (kinds_in(*parameter->type) & kObjects) != 0;
  }
  for_each_node(graph.body(), [&](const Node& node) { analyze(node); });
  for (const Var* result : graph.body().results) set_of(result).escapes = true;
  record_gradient_writes(graph);
  for (uint32_t i = 0; i < sets_.size(); ++i) {
    if (sets_[i].parent == i && sets_[i].is_outside) outside_writes_ |= sets_[i].writes;
  }
}

/// `backward` adds to gradients that none of its arguments names.
void AliasAnalysis::record_gradient_writes(const Graph& graph) {
  bool accumulates = false;
  std::vector<const Var*> gradients;
  for_each_node(graph.body(), [&](const Node& node) {
    if (node.calls("prim::grad")) gradients.push_back(node.output());
    if (node.calls("aten::backward")) outside_writes_ |= kTensors;
    accumulates |= node.calls("aten::backward") || is_unknown_call(node);
  });
  for (const Var* gradient : gradients) {
    if (accumulates) set_of(gradient).writes |= kTensors;
  }
}

uint32_t AliasAnalysis::root(uint32_t index) const {
  while (sets_[index].parent != index) {
    index = sets_[index].parent = sets_[sets_[index].parent].parent;
  }
  return index;
}

void AliasAnalysis::join(uint32_t a, uint32_t b) {
  Set& kept = sets_[root(a)];
  Set& absorbed = sets_[root(b)];
  kept.writes |= absorbed.writes;
  kept.is_outside |= absorbed.is_outside;
  kept.is_attribute |= absorbed.is_attribute;
  kept.escapes |= absorbed.escapes;
  absorbed.parent = kept.parent;
}

void AliasAnalysis::join(Span<Var*> as, Span<Var*> bs) {
  for (size_t i = 0; i < as.size(); ++i) {
    if (is_mutable(*as[i]->type)) join(as[i]->id, bs[i]->id);
  }
}

void AliasAnalysis::join_all(Span<Var*> first, Span<Var*> second) {
  const Var* leader = nullptr;
  for (const Span<Var*> vars : {first, second}) {
    for (const Var* var : vars) {
      if (!is_mutable(*var->type)) continue;
      if (leader == nullptr) leader = var;
      join(leader->id, var->id);
    }
  }
}

uint32_t AliasAnalysis::attribute_set(const Node& node) {
  const auto next = static_cast<uint32_t>(sets_.size());
  const auto [place, is_new] =
      attribute_sets_.try_emplace({node.inputs[0]->type.get(), node.index}, next);
  if (is_new) sets_.push_back({.parent = next, .is_outside = true, .is_attribute = true});
  return place->second;
}

void AliasAnalysis::analyze(const Node& node) {
  switch (node.kind) {
    case Kind::kConstant: set_of(node.output()).is_outside = true; break;
    case Kind::kOperator: analyze_operator(node); break;
    case Kind::kCall:
    case Kind::kFork:
    case Kind::kCallMethod: analyze_unknown_call(node); break;
    case Kind::kIf:
    case Kind::kFused:
      for (const Block* block : node.blocks) join(block->results, node.outputs);
      break;
    case Kind::kLoop: {
      const Span<Var*> carried = Span<Var*>(node.blocks[0]->parameters).drop_front(1);
      join(Span<Var*>(node.inputs).drop_front(2), carried);
      join(Span<Var*>(node.blocks[0]->results).drop_front(1), carried);
      join(carried, node.outputs);
      // What one trip makes meets what the next does, and `is` or a dict tells the two apart.
      for (const Var* result : node.blocks[0]->results) set_of(result).escapes = true;
      break;
    }
    case Kind::kGetAttr:
      if (is_mutable(*node.output()->type)) join(attribute_set(node), node.output()->id);
      break;
    case Kind::kSetAttr:
      assigned_[{node.inputs[0]->type.get(), node.index}].push_back(node.inputs[0]);
      if (is_mutable(*node.inputs[1]->type)) join(attribute_set(node), node.inputs[1]->id);
      set_of(node.inputs[1]).escapes = true;
      break;
    case Kind::kList:
    case Kind::kTuple:
    case Kind::kDict:
    case Kind::kUnpack:
    case Kind::kTupleIndex:
    case Kind::kCast: join_all(node.inputs, node.outputs); break;
    default: break;
  }
}

void AliasAnalysis::analyze_operator(const Node& node) {
  const ops::Schema& schema = node.op->schema;
  changes_metadata_ |= node.op->has(ops::kChangesMetadata);
  struct Annotated {
    Var* var;
    ops::Aliasing aliasing;
  };
  SmallVector<Annotated, 8> annotated;
  bool has_contents = false;
  bool stores = false;
  const auto collect = [&](Span<Var*> vars, Span<ops::Argument> declared) {
    for (size_t i = 0; i < declared.size(); ++i) {
      // What a generic operator does with the values that it is given is taken to be anything.
      ops::Aliasing aliasing = declared[i].aliasing;
      if (declared[i].type->has_variables()) aliasing.is_contained = true;
      if ((aliasing.sets == 0 && !aliasing.is_contained) || !is_mutable(*vars[i]->type)) continue;
      annotated.push_back({vars[i], aliasing});
      has_contents |= aliasing.is_contained;
    }
  };
  collect(node.inputs, schema.arguments);
  collect(node.outputs, schema.results);
  for (size_t i = 0; i < schema.arguments.size(); ++i) {
    const uint8_t written = kinds_written(node, i);
    set_of(node.inputs[i]).writes |= written;
    stores |= (written & ~kTensors) != 0;
  }
  for (const Annotated& a : annotated) {
    for (const Annotated& b : annotated) {
      if (has_contents || (a.aliasing.sets & b.aliasing.sets) != 0) join(a.var->id, b.var->id);
    }
    if (stores) set_of(a.var).escapes = true;
  }
}

void AliasAnalysis::analyze_unknown_call(const Node& node) {
  join_all(node.inputs, node.outputs);
  changes_metadata_ = true;
  // The callee may write a constant of the archive, whatever it is passed.
  outside_writes_ |= kTensors;
  for (const Span<Var*> vars : {Span<Var*>(node.inputs), Span<Var*>(node.outputs)}) {
    for (const Var* var : vars) {
      Set& set = set_of(var);
      set.writes = kEverything;
      set.is_outside = set.escapes = true;
      assigns_anything_ |= (kinds_in(*var->type) & kObjects) != 0;
    }
  }
}

bool AliasAnalysis::is_written(const Var* var) const {
  const uint8_t kinds = kinds_in(*var->type);
  if (kinds == 0) return false;
  if (var->id >= var_count_) return true;
  const Set& set = set_of(var);
  return ((set.writes | (set.escapes ? outside_writes_ : 0)) & kinds) != 0;
}

bool AliasAnalysis::escapes(const Var* var) const {
  return is_mutable(*var->type) && (var->id >= var_count_ || set_of(var).escapes);
}

bool AliasAnalysis::is_outside(const Var* var) const {
  return var->id >= var_count_ || set_of(var).is_outside;
}

bool AliasAnalysis::may_change(const Node& node, const Var* var) const {
  if (!is_mutable(*var->type)) return false;
  if (is_unknown_call(node) || var->id >= var_count_) return true;
  if (node.calls("aten::backward")) return is_outside(var) || is_written(var);
  for (size_t i = 0; node.is(Kind::kOperator) && i < node.inputs.size(); ++i) {
    if ((kinds_written(node, i) & kinds_in(*var->type)) == 0) continue;
    if (node.inputs[i]->id >= var_count_) return true;
    const Set& written = set_of(node.inputs[i]);
    if (&written == &set_of(var) || (written.is_outside && set_of(var).is_outside)) return true;
  }
  return std::any_of(node.blocks.begin(), node.blocks.end(), [&](const Block* block) {
    return std::any_of(block->nodes.begin(), block->nodes.end(),
                       [&](const Node* inner) { return may_change(*inner, var); });
  });
}

bool AliasAnalysis::may_write_outside(const Node& node) const {
  if (is_unknown_call(node) || node.is(Kind::kSetAttr)) return true;
  for (size_t i = 0; node.is(Kind::kOperator) && i < node.inputs.size(); ++i) {
    if (kinds_written(node, i) != 0 && is_outside(node.inputs[i])) return true;
  }
  return std::ranges::any_of(node.blocks, [&](const Block* block) {
    return std::ranges::any_of(block->nodes,
                               [&](const Node* inner) { return may_write_outside(*inner); });
  });
}

bool AliasAnalysis::is_assigned(const Type& type, size_t index) const {
  // The compiler lets no code replace a submodule, so no unknown call does.
  return (assigns_anything_ && !type.parts()[index]->is_module()) ||
         assigned_.contains({&type, index});
}

bool AliasAnalysis::writes_attributes() const {
  for (const auto& [attribute, objects] : assigned_) {
    for (const Var* object : objects) {
      if (set_of(object).is_outside) return true;
    }
  }
  return assigns_anything_ || std::any_of(sets_.begin(), sets_.end(), [](const Set& set) {
           return set.is_attribute && set.writes != 0;
         });
}

}  // namespace rl::ir
