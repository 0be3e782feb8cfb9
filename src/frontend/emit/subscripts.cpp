// What stands in square brackets.

#include "frontend/emit/emitter.h"

namespace rl::frontend {
namespace {

using enum TypeKind;

std::optional<int64_t> constant_int(const Var* value) {
  const Value* constant = ir::constant_of(value);
  if (constant == nullptr || !constant->is(Value::Tag::kInt)) return std::nullopt;
  return constant->as_int();
}

/// The positions that a slice picks from `size` items, as Python finds them.
std::vector<int64_t> sliced_positions(int64_t size, std::optional<int64_t> start,
                                      std::optional<int64_t> stop, int64_t step) {
  const int64_t low = step > 0 ? 0 : -1;
  const int64_t high = step > 0 ? size : size - 1;
  const auto place = [&](std::optional<int64_t> bound, int64_t otherwise) {
    return bound ? std::clamp(*bound < 0 ? *bound + size : *bound, low, high) : otherwise;
  };
  const int64_t end = place(stop, step > 0 ? high : low);
  step = std::clamp(step, -size - 1, size + 1);
  std::vector<int64_t> positions;
  for (int64_t at = place(start, step > 0 ? low : high); step > 0 ? at < end : at > end;
       at += step) {
    positions.push_back(at);
  }
  return positions;
}

}  // namespace

Var* Emitter::emit_subscript(const Expr& expression, const TypePtr& hint) {
  Var* container = emit_value(expression[0]);
  const Expr& index = expression[1];
  const Type& type = *container->type;
  if (type.is(kTuple)) return tuple_subscript(container, index);
  if (is_slice(index) && (type.is(kList) || type.is(kString))) {
    Vars operands{container};
    operands.append(slice_bounds(index));
    return call_operator("aten::slice", operands);
  }
  if (type.is_module() && program_.find_method(type, "__getitem__") == nullptr) {
    return module_subscript(container, emit_value(index), hint);
  }
  return load(element(container, index));
}

bool Emitter::is_slice(const Expr& index) {
  return index.is(ExprKind::kSlice) || (index.is(ExprKind::kCall) && callee_path(index) == "slice");
}

Vars Emitter::slice_bounds(const Expr& slice) {
  const bool is_call = slice.is(ExprKind::kCall);
  if (is_call) expect_arguments(slice, 1, 3);
  const Exprs written = slice.items.drop_front(is_call ? 1 : 0);
  Vars bounds(written.size() == 1 ? 1 : 0, builder_.none());
  for (const Expr* bound : written) bounds.push_back(emit_value(*bound));
  bounds.resize(3, builder_.none());
  if (bounds[2]->type->is(kNone)) bounds[2] = builder_.constant(1);
  return bounds;
}

Var* Emitter::tuple_subscript(Var* tuple, const Expr& index) {
  const Span<TypePtr> types = tuple->type->parts();
  const auto size = static_cast<int64_t>(types.size());
  const auto here = builder_.at(index.location);
  if (is_slice(index)) {
    const Vars bounds = slice_bounds(index);
    for (const Var* bound : bounds) {
      if (!constant_int(bound) && !bound->type->is(kNone))
        fail_here("a tuple's slice needs constant bounds");
    }
    if (constant_int(bounds[2]) == 0) fail_here("a slice's step cannot be zero");
    Vars items;
    for (const int64_t at : sliced_positions(size, constant_int(bounds[0]), constant_int(bounds[1]),
                                             *constant_int(bounds[2]))) {
      items.push_back(builder_.tuple_item(tuple, at));
    }
    return builder_.tuple(items);
  }
  Var* position = emit_value(index);
  if (!position->type->is(kInt))
    fail_here("a tuple's index must be int, not {}", to_string(*position->type));
  if (const std::optional<int64_t> at = constant_int(position)) {
    if (*at < -size || *at >= size) {
      fail_here("index {} is out of range for a tuple of {}", *at, counted(size, "item"));
    }
    return builder_.tuple_item(tuple, *at < 0 ? *at + size : *at);
  }
  TypePtr item = types.empty() ? nullptr : types[0];
  for (const TypePtr& type : types) item = item ? unify(item, type) : nullptr;
  if (!item) fail_here("the index into {} must be a constant", to_string(*tuple->type));
  return builder_.add_value(ir::Kind::kTupleIndex, {tuple, position}, item);
}

Var* Emitter::module_subscript(Var* module, Var* index, const TypePtr& hint) {
  if (!hint || !hint->is(kInterface)) {
    fail_here("a module chosen at run time needs an interface as its annotation");
  }
  program_.settle_interfaces();
  const Type& type = *module->type;
  const bool is_dict = index->type->is(kString);
  Vars items;
  for (size_t i = 0; i < type.parts().size(); ++i) {
    const Type& child = *type.parts()[i];
    if (!child.is_module() && !child.is(kInterface)) continue;
    if (!child.is_subtype_of(*hint)) {
      fail_here("the submodule '{}' is not a {}{}", type.fields()[i], to_string(*hint),
                why_not(child, *hint));
    }
    if (is_dict) items.push_back(builder_.constant(type.fields()[i]));
    items.push_back(builder_.attribute(module, i));
  }
  return load({is_dict ? builder_.add_value(ir::Kind::kDict, items, Type::dict(string_type(), hint))
                       : builder_.list(items, hint),
               index});
}

Emitter::Element Emitter::element(Var* container, const Expr& index) {
  const Type& type = *container->type;
  if (type.is(kTensor)) return tensor_element(container, index);
  if (type.is(kTuple)) fail_here("a tuple cannot be changed");
  if (type.is(kList) && is_slice(index)) fail_here("a slice of a list cannot be assigned to");
  if (type.is(kClass) || type.is(kInterface)) return {container, emit_value(index)};
  if (!type.is(kList) && !type.is(kDict) && !type.is(kString)) {
    fail_here("{} cannot be indexed{}", to_string(type),
              type.is_optional() ? "; test it with 'is not None' first" : "");
  }
  const TypePtr& wanted = type.is(kDict) ? type.element() : int_type();
  Var* given = emit_value(index, wanted);
  Var* key = convert(given, wanted);
  if (key == nullptr) {
    fail_at(index.location, "{} is indexed by {}, not {}", to_string(type), to_string(*wanted),
            to_string(*given->type));
  }
  return {container, key};
}

std::vector<Emitter::TensorIndex> Emitter::tensor_indices(const Expr& index) {
  std::vector<TensorIndex> indices;
  const Expr* only = &index;
  for (const Expr* item : index.is(ExprKind::kTuple) ? index.items : Exprs(&only, 1)) {
    if (item->is(ExprKind::kEllipsis) || is_slice(*item)) {
      indices.push_back({item->location, is_slice(*item) ? slice_bounds(*item) : Vars()});
      continue;
    }
    Var* value = emit_value(*item, int_list_type());
    const bool is_spread = item == &index && value->type->is(kTuple);
    for (Var* part : is_spread ? builder_.tuple_items(value) : Vars{value}) {
      indices.push_back({item->location, {part}});
    }
  }
  return indices;
}

Var* Emitter::apply_index(Var*& view, int64_t& dim, const TensorIndex& index) {
  // `dim` counts down from -1 for the indices after an ellipsis.
  const int64_t direction = dim < 0 ? -1 : 1;
  const auto here = builder_.at(index.location);
  Var* value = index.values[0];
  const TypePtr type = value->type;
  Vars operands{view, builder_.constant(dim)};
  if (index.values.size() == 1 && (type->is(kInt) || type->is(kNumber))) {
    view = call_operator("aten::select", {view, operands[1], value});
    return nullptr;
  }
  dim += direction;
  if (index.values.size() > 1) {
    operands.append(index.values);
    view = call_operator("aten::slice", operands);
  } else if (type->is(kNone)) {
    view = call_operator("aten::unsqueeze", operands);
  } else if (without_none(type)->is(kTensor)) {
    return value;
  } else if (type->is(kList) || type->is(kTuple)) {
    TypePtr item = type;
    while (!item->parts().empty()) item = TypePtr(item->element());
    if (item->is(kInt) || item->is(kBool)) return call_operator("aten::tensor", {value});
    fail_here("a list that indexes a tensor holds int or bool, not {}", to_string(*item));
  } else {
    fail_here("a tensor is indexed by ints, slices, tensors, lists, None and '...', not {}",
              to_string(*type));
  }
  return builder_.none();
}

Emitter::Element Emitter::tensor_element(Var* tensor, const Expr& index) {
  const std::vector<TensorIndex> indices = tensor_indices(index);
  const auto is_ellipsis = [](const TensorIndex& each) { return each.values.empty(); };
  if (std::count_if(indices.begin(), indices.end(), is_ellipsis) > 1) {
    fail_here("an index can have only one '...'");
  }
  const size_t split = std::find_if(indices.begin(), indices.end(), is_ellipsis) - indices.begin();
  // For each dimension that is kept, its index tensor or None: before the ellipsis, and after it
  // from the end.
  std::array<Vars, 2> kept;
  int64_t dim = 0;
  for (size_t i = 0; i < split; ++i) {
    if (Var* picker = apply_index(tensor, dim, indices[i])) kept[0].push_back(picker);
  }
  dim = -1;
  for (size_t i = indices.size(); i-- > split + 1;) {
    if (Var* picker = apply_index(tensor, dim, indices[i])) kept[1].push_back(picker);
  }
  const auto is_none = [](const Var* value) { return value->type->is(kNone); };
  const TypePtr optional = Type::optional(tensor_type());
  if (!std::all_of(kept[1].begin(), kept[1].end(), is_none)) {
    std::reverse(kept[1].begin(), kept[1].end());
    const Vars operands{tensor, builder_.list(kept[0], optional), builder_.list(kept[1], optional),
                        builder_.constant(static_cast<int64_t>(indices.size() - split - 1))};
    return {tensor, call_function(*stand_in(kSupport, "around_ellipsis"), positional(operands))};
  }
  while (!kept[0].empty() && is_none(kept[0].back())) kept[0].pop_back();
  return {tensor, kept[0].empty() ? nullptr : builder_.list(kept[0], optional)};
}

Var* Emitter::load(const Element& element) {
  const auto [container, index] = element;
  const Type& type = *container->type;
  if (type.is(kTensor))
    return index != nullptr ? call_operator("aten::index", {container, index}) : container;
  if (!type.is(kClass) && !type.is(kInterface))
    return call_operator("aten::__getitem__", {container, index});
  Var* item = try_method("__getitem__", {container, index});
  if (item == nullptr) fail_here("{} cannot be indexed: it has no __getitem__", to_string(type));
  return item;
}

void Emitter::store(const Element& element, Var* value) {
  const auto [container, index] = element;
  const Type& type = *container->type;
  if (type.is(kTensor)) {
    if (!value->type->is(kTensor)) {
      Arguments arguments = positional({value});
      for (const std::string_view property : {"dtype", "device"}) {
        arguments.operands.push_back(
            {attribute({container}, property).value, builder_.location(), property});
      }
      value = call_operator("aten::tensor", arguments);
    }
    index != nullptr ? call_operator("aten::index_put_", {container, index, value})
                     : call_operator("aten::copy_", {container, value});
  } else if (type.is(kList) || type.is(kDict)) {
    Var* item = convert(value, type.parts().back());
    if (item == nullptr) {
      throw CompileError(builder_.location(),
                         fmt::format("{} cannot hold {}", to_string(type), to_string(*value->type)),
                         std::string(empty_display_note(*container)));
    }
    call_operator("aten::_set_item", {container, index, item});
  } else if (try_method("__setitem__", {container, index, value}) == nullptr) {
    fail_here("an item of {} cannot be assigned to", to_string(type));
  }
}

}  // namespace rl::frontend
