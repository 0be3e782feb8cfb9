#include <algorithm>

#include "bindings.h"

// `x[...]` and `x[...] = y`, by PyTorch's rules: ints, slices and None make a view, and then all
// the tensors among the indices select from that together.
namespace rushlight::python {
namespace {

using namespace nb::literals;

struct Index {
  enum class Kind : uint8_t { kInteger, kSlice, kNewAxis, kEllipsis, kBool, kTensor };

  bool is_mask() const {
    if (kind != Kind::kTensor) return false;
    const DType dtype = tensor.as_tensor().dtype();
    return dtype == DType::kBool || dtype == DType::kUInt8;
  }
  /// How many of the indexed tensor's dimensions it names.
  int64_t width() const {
    if (is_mask()) return static_cast<int64_t>(tensor.as_tensor().sizes().size());
    return kind == Kind::kInteger || kind == Kind::kSlice || kind == Kind::kTensor ? 1 : 0;
  }

  Kind kind;
  /// Also the integer, or the bool.
  Py_ssize_t start = 0;
  Py_ssize_t stop = 0;
  Py_ssize_t step = 1;
  Value tensor = {};
};

using Indices = std::vector<Index, PoolAllocator<Index>>;

Index number_index(nb::handle number) {
  if (PyBool_Check(number.ptr()) != 0) return {Index::Kind::kBool, number.is(Py_True) ? 1 : 0};
  if (PyIndex_Check(number.ptr()) == 0) {
    throw nb::index_error(("an index must be an int, a slice, None, ..., a bool, or a tensor, "
                           "array or list of ints or bools, but got " +
                           type_name_of(number))
                              .c_str());
  }
  const Py_ssize_t value = PyNumber_AsSsize_t(number.ptr(), PyExc_IndexError);
  if (value == -1 && PyErr_Occurred() != nullptr) nb::raise_python_error();
  return {Index::Kind::kInteger, value};
}

Index tensor_index(const Tensor& tensor) {
  if (!tensor.sizes().empty()) return {.kind = Index::Kind::kTensor, .tensor = tensor};
  const Value number = released([&] { return tensor.item(); });
  return number_index(
      to_python(tensor.dtype() == DType::kUInt8 ? Value(number.as_int() != 0) : number));
}

Index sequence_index(nb::handle sequence) {
  const Tensor tensor = tensor_from(nb::module_::import_("numpy").attr("asarray")(sequence));
  return tensor_index(tensor.numel() == 0 ? tensor.to(DType::kInt64) : tensor);
}

bool is_plain_sequence(nb::handle object) {
  return PyList_Check(object.ptr()) != 0 || PyTuple_Check(object.ptr()) != 0 ||
         PyRange_Check(object.ptr());
}

bool is_array(nb::handle object) {
  return nb::hasattr(object.type(), "__dlpack__") && !is_numpy_number(object);
}

Index index_in(nb::handle object) {
  if (PyLong_Check(object.ptr()) != 0) return number_index(object);
  if (PySlice_Check(object.ptr())) {
    Index slice{Index::Kind::kSlice};
    if (PySlice_Unpack(object.ptr(), &slice.start, &slice.stop, &slice.step) != 0)
      nb::raise_python_error();
    if (slice.step < 0)
      throw nb::value_error("a slice's step must be positive: reverse with flip()");
    return slice;
  }
  if (object.is_none()) return {Index::Kind::kNewAxis};
  if (object.is(Py_Ellipsis)) return {Index::Kind::kEllipsis};
  if (is_plain_sequence(object)) return sequence_index(object);
  if (is_array(object)) return tensor_index(tensor_from(object));
  return number_index(is_numpy_number(object) ? object.attr("item")() : nb::borrow(object));
}

/// PyTorch reads `x[[rows, columns]]` as `x[rows, columns]`.
bool stands_for_tuple(nb::handle key) {
  constexpr size_t kLongest = 31;
  if (PyList_Check(key.ptr()) == 0 || nb::len(key) > kLongest) return false;
  return std::any_of(key.begin(), key.end(), [](nb::handle item) {
    return PyLong_Check(item.ptr()) == 0 &&
           (is_plain_sequence(item) || is_array(item) || PySlice_Check(item.ptr()) ||
            item.is_none() || item.is(Py_Ellipsis));
  });
}

Indices indices_in(nb::handle key) {
  Indices indices;
  if (PyTuple_Check(key.ptr()) == 0 && !stands_for_tuple(key)) {
    indices.push_back(index_in(key));
    return indices;
  }
  const nb::tuple items(key);
  indices.reserve(items.size());
  for (const nb::handle item : items) indices.push_back(index_in(item));
  return indices;
}

/// The view that the plain indices give, and the tensors that then index it. It needs no GIL.
class Selection {
 public:
  Selection(const Tensor& source, const Indices& indices) : view(source) {
    const auto rank = static_cast<int64_t>(source.sizes().size());
    unnamed_ = rank;
    for (const Index& index : indices) unnamed_ -= index.width();
    if (unnamed_ < 0) {
      throw nb::index_error(("too many indices for a tensor of " + std::to_string(rank) +
                             " dimensions" + (rank == 0 ? ": read it with item()" : ""))
                                .c_str());
    }
    for (const Index& index : indices) apply(index);
  }

  /// Runs an operator that takes the view and the tensors, and then any `values`.
  Value run(std::string_view name, Span<Value> values = {}) const {
    Values arguments = {view, Value::list(tensors)};
    arguments.insert(arguments.end(), values.begin(), values.end());
    try {
      return call_operator(name, arguments);
    } catch (const LimitError&) {
      throw;
    } catch (const Error& error) {
      // In a write, the fault may as well be with the values.
      const bool names_index =
          std::string_view(error.what()).find("out of") != std::string_view::npos;
      if (values.empty() || names_index) throw nb::index_error(error.what());
      throw;
    }
  }

  Tensor view;
  /// None for a dimension that is taken whole.
  Values tensors;

 private:
  void apply(const Index& index) {
    switch (index.kind) {
      case Index::Kind::kInteger: return select(index.start);
      case Index::Kind::kSlice:
        if (index.start != 0 || index.stop != PY_SSIZE_T_MAX || index.step != 1) {
          narrow("aten::slice", {view, dim_, index.start, index.stop, index.step});
        }
        return pass(1);
      case Index::Kind::kNewAxis: narrow("aten::unsqueeze", {view, dim_}); return pass(1);
      case Index::Kind::kEllipsis: return pass(std::exchange(unnamed_, 0));
      case Index::Kind::kBool:
        narrow("aten::unsqueeze", {view, dim_});
        return add_tensor(Tensor::zeros(DType::kInt64, {index.start}, view.device()), 1);
      case Index::Kind::kTensor: return add_tensor(index.tensor, index.width());
    }
  }

  void narrow(std::string_view name, Span<Value> arguments) {
    view = call_operator(name, arguments).take_tensor();
  }

  void select(int64_t position) {
    const int64_t size = view.sizes()[dim_];
    if (position < -size || position >= size) {
      throw nb::index_error(("index " + std::to_string(position) +
                             " is out of bounds for a dimension of size " + std::to_string(size))
                                .c_str());
    }
    narrow("aten::select", {view, dim_, position});
  }

  void pass(int64_t count) {
    dim_ += count;
    passed_ += count;
  }

  void add_tensor(Value tensor, int64_t width) {
    tensors.resize(tensors.size() + std::exchange(passed_, 0));
    tensors.push_back(std::move(tensor));
    dim_ += width;
  }

  /// The view's next dimension.
  int64_t dim_ = 0;
  /// The dimensions since the last tensor.
  int64_t passed_ = 0;
  /// Those that an ellipsis stands for.
  int64_t unnamed_ = 0;
};

nb::object get_item(Self self, nb::handle key) {
  const Indices indices = indices_in(key);
  return to_python(released([&]() -> Value {
    const Selection selection(self.tensor, indices);
    if (!selection.tensors.empty()) return selection.run("aten::index");
    return selection.view.is(self.tensor) ? call_operator("aten::alias", {self.tensor})
                                          : selection.view;
  }));
}

/// Drops leading dimensions of size 1, for as long as it has more than `rank`.
Tensor with_rank(Tensor values, size_t rank) {
  while (values.sizes().size() > rank && values.sizes()[0] == 1) {
    values = call_operator("aten::select", {values, 0, 0}).take_tensor();
  }
  return values;
}

void assign(const Selection& selection, const Value& given) {
  const Tensor& view = selection.view;
  if (selection.tensors.empty() && given.is_tensor()) {
    call_operator("aten::copy_", {view, with_rank(given.as_tensor(), view.sizes().size())});
  } else if (selection.tensors.empty()) {
    call_operator("aten::fill_", {view, given});
  } else if (given.is_tensor()) {
    selection.run("aten::index_put_", {with_rank(given.as_tensor(), 0)});
  } else {
    selection.run("aten::index_put_",
                  {call_operator("aten::new_full", {view, Value::ints({}), given})});
  }
}

void set_item(Self self, nb::handle key, nb::handle object) {
  const Indices indices = indices_in(key);
  if (!self.tensor.is_contiguous() && call_operator("prim::layout", {self.tensor}).as_int() != 0)
    throw nb::type_error("cannot assign to a sparse tensor: write to its values()");
  const Value given =
      to_value(is_plain_sequence(object) ? nb::module_::import_("rushlight._tensor")
                                               .attr("numbers_in")(object, self.tensor.dtype())
                                         : nb::borrow(object));
  if (given.is_none() || (given.kind() > Value::Kind::kComplex && !given.is_tensor())) {
    throw nb::type_error(("cannot assign " + given.type_name() + " to a tensor").c_str());
  }
  // NumPy's habit is to convert, and its arrays are often float64 by chance.
  const bool converts = given.is_tensor() && tensor_in(object) == nullptr;
  released([&] {
    assign(Selection(self.tensor, indices),
           converts ? given.as_tensor().to(self.tensor.device(), self.tensor.dtype()) : given);
  });
}

int64_t length_of(Self self) {
  if (self.tensor.sizes().empty()) {
    throw nb::type_error("a tensor without dimensions has no length or rows: read it with item()");
  }
  return self.tensor.sizes()[0];
}

}  // namespace

void bind_indexing(TensorClass& tensors) {
  tensors.def("__getitem__", get_item, "key"_a.none())
      .def("__setitem__", set_item, "key"_a.none(), "value"_a.none())
      .def("__len__", length_of)
      .def("__iter__", [](Self self) {
        return nb::iter(length_of(self) == 0 ? nb::list()
                                             : run_operator("aten::unbind", {self.tensor}));
      });
}

}  // namespace rushlight::python
