// Only NumPy's structs and inline functions are used, so NumPy need not be imported.
#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#include <Python.h>
#include <numpy/ndarraytypes.h>

#include "bindings.h"

namespace rushlight::python {
namespace {

std::optional<DType> common_dtype(int number) {
  switch (number) {
    case NPY_FLOAT32: return DType::kFloat32;
    case NPY_FLOAT64: return DType::kFloat64;
    case NPY_INT32: return DType::kInt32;
    case NPY_INT64: return DType::kInt64;
    case NPY_UINT8: return DType::kUInt8;
    default: return std::nullopt;
  }
}

void release_array(PyObject* array) {
  if (!nb::is_alive()) return;
  const nb::gil_scoped_acquire gil;
  Py_DECREF(array);
}

}  // namespace

std::optional<Tensor> wrap_plain_array(nb::handle object) {
  auto* const array = reinterpret_cast<PyArrayObject*>(object.ptr());
  const std::optional<DType> dtype = common_dtype(PyArray_TYPE(array));
  if (!dtype || !PyArray_CHKFLAGS(array, NPY_ARRAY_CARRAY)) return std::nullopt;
  if (!PyArray_ISNBO(PyArray_DESCR(array)->byteorder)) return std::nullopt;
  const Span<int64_t> sizes(PyArray_DIMS(array), static_cast<size_t>(PyArray_NDIM(array)));
  return Tensor::wrap(PyArray_DATA(array), *dtype, sizes,
                      {.owner = std::shared_ptr<PyObject>(object.inc_ref().ptr(), release_array)});
}

}  // namespace rushlight::python
