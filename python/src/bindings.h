#pragma once

#include <nanobind/nanobind.h>

#include "rushlight/reflection.h"
#include "rushlight/rushlight.h"

// The native half of the Python package, written over the C++ API.
namespace rushlight::python {

namespace nb = nanobind;

void bind_dtypes_and_devices(nb::module_& module);
void bind_tensors(nb::module_& module);
void bind_operators(nb::module_& module);
void bind_models(nb::module_& module);
void bind_calls(nb::module_& module);
void bind_streams(nb::module_& module);

/// What a Python tensor holds. It has no constructor in Python: `tensor_object` makes each.
struct PythonTensor {
  explicit PythonTensor(Tensor held) : tensor(std::move(held)) {}
  PythonTensor(const PythonTensor&) = delete;
  ~PythonTensor();

  const Tensor tensor;
};

using Self = const PythonTensor&;
using TensorClass = nb::class_<PythonTensor>;
using Values = std::vector<Value, PoolAllocator<Value>>;

void bind_arithmetic(TensorClass& tensors);
void bind_indexing(TensorClass& tensors);

// In calls.cpp.

/// For a type slot: raises the exception in flight in Python, as nanobind would.
PyObject* raise_in_python() noexcept;

/// While it lives, other threads have the GIL, and this one has the limits that Python set for it.
/// Whatever can wait for a model's turn needs one, since a call that holds the turn may ask for the
/// GIL.
class Released {
 public:
  Released();
  ~Released();

  /// Throws what a signal handler raised, or the KeyboardInterrupt of a Python operator.
  void rethrow_signal() const {
    if (signal_) std::rethrow_exception(signal_);
  }

 private:
  bool run_signal_handlers();

  std::exception_ptr signal_;
  std::exception_ptr* outer_signal_;
  const TimeLimit limit_;
  const GradMode grad_mode_;
  const Interruptible interruptible_;
  PyThreadState* const thread_;
};

template <typename Work>
decltype(auto) released(const Work& work) {
  const Released scope;
  try {
    return work();
  } catch (const Error&) {
    scope.rethrow_signal();
    throw;
  }
}

// In values.cpp.

Value to_value(nb::handle object);
nb::object to_python(const Value& value);
/// Whether it is one of NumPy's scalars, such as `numpy.float32(1)`.
bool is_numpy_number(nb::handle object);
/// With its module, as in "torch.device".
std::string type_name_of(nb::handle object);
/// Takes over a new reference, and throws Python's error if there is none.
nb::object checked(PyObject* result);

// In dtypes.cpp.

/// Each takes ours, PyTorch's or a string, and a dtype may be NumPy's. The first is empty if the
/// object names no dtype.
std::optional<DType> dtype_in(nb::handle object);
Device device_in(nb::handle object);
/// The same, but empty for None, and an error for what is no dtype.
std::optional<DType> optional_dtype(nb::handle object);
std::optional<Device> optional_device(nb::handle object);

// In tensors.cpp.

/// One Python object for each tensor, for as long as that object lives.
nb::object tensor_object(const Tensor& tensor);
/// Null if the object is not one of our tensors.
const Tensor* tensor_in(nb::handle object);

/// One of ours, or an array.
Tensor tensor_from(nb::handle object);
std::vector<Tensor> tensors_from(const nb::list& objects);

// In arithmetic.cpp.

/// A bool becomes a tensor. Script would make an int of it, which promotes otherwise.
Value as_operand(Value value);

// In operators.cpp.

/// The slot that gives a tensor the catalogue's operators as its methods and properties.
PyObject* tensor_attribute(PyObject* self, PyObject* name) noexcept;
/// `call_operator`, without the GIL.
nb::object run_operator(std::string_view name, Span<Value> arguments, Span<Keyword> keywords = {});
/// The code of PyTorch's object, or of its name: "channels_last".
int64_t memory_format_in(nb::handle object);

// In arrays.cpp.

/// A tensor on the memory of an array with DLPack or a buffer. Empty if it has neither.
std::optional<Tensor> import_array(nb::handle object);
/// These share the memory. The first gives an object with `__dlpack__`.
nb::object export_dlpack(const Tensor& tensor);
nb::object export_numpy(const Tensor& tensor);
std::pair<int, int> dlpack_device(Device device);

// In streams.cpp.

/// This thread's stream, as `__dlpack__` takes it.
nb::object dlpack_stream(int gpu);
/// Does what the `stream` of `__dlpack__` asks.
void order_for_consumer(const Tensor& tensor, nb::handle stream);

// In numpy_arrays.cpp.

/// A shortcut past DLPack for a `numpy.ndarray`, which costs a small model's call a tenth of its
/// time. Empty unless the array is writable, in row-major order, and of a common dtype.
std::optional<Tensor> wrap_plain_array(nb::handle object);

}  // namespace rushlight::python
