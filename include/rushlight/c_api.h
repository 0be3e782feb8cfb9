#pragma once

// The C API. No exception passes through it.
//
// A function that can fail returns a status, and gives its result through its last argument, which
// it leaves alone on failure. Every handle that it gives is the caller's, to be freed. Handles that
// it is given are only borrowed, and they may be freed in any order. Any thread may use a handle.

#include <stddef.h>
#include <stdint.h>

#include "rushlight/export.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rushlight_model rushlight_model;
typedef struct rushlight_method rushlight_method;
/// A tensor, a number, a container, or anything else that TorchScript has a type for.
typedef struct rushlight_value rushlight_value;

typedef int32_t rushlight_status;
enum {
  RUSHLIGHT_OK = 0,
  RUSHLIGHT_ERROR = 1,
  /// Time or memory ran out. The model can still be used.
  RUSHLIGHT_LIMIT = 2,
};

typedef int32_t rushlight_dtype;
enum {
  /// For the functions that convert: the dtype stays as it is.
  RUSHLIGHT_SAME_DTYPE = -1,
  RUSHLIGHT_UINT8 = 0,
  RUSHLIGHT_INT8 = 1,
  RUSHLIGHT_INT16 = 2,
  RUSHLIGHT_INT32 = 3,
  RUSHLIGHT_INT64 = 4,
  RUSHLIGHT_FLOAT16 = 5,
  RUSHLIGHT_FLOAT32 = 6,
  RUSHLIGHT_FLOAT64 = 7,
  RUSHLIGHT_COMPLEX64 = 9,
  RUSHLIGHT_COMPLEX128 = 10,
  RUSHLIGHT_BOOL = 11,
  RUSHLIGHT_BFLOAT16 = 15,
  RUSHLIGHT_FLOAT8_E5M2 = 23,
  RUSHLIGHT_FLOAT8_E4M3FN = 24,
  RUSHLIGHT_FLOAT8_E5M2FNUZ = 25,
  RUSHLIGHT_FLOAT8_E4M3FNUZ = 26,
  RUSHLIGHT_UINT16 = 27,
  RUSHLIGHT_UINT32 = 28,
  RUSHLIGHT_UINT64 = 29,
  RUSHLIGHT_FLOAT8_E8M0FNU = 44,
};

typedef int32_t rushlight_kind;
enum {
  RUSHLIGHT_KIND_NONE,
  RUSHLIGHT_KIND_BOOL,
  RUSHLIGHT_KIND_INT,
  RUSHLIGHT_KIND_FLOAT,
  RUSHLIGHT_KIND_COMPLEX,
  RUSHLIGHT_KIND_STRING,
  RUSHLIGHT_KIND_DEVICE,
  RUSHLIGHT_KIND_TENSOR,
  RUSHLIGHT_KIND_LIST,
  RUSHLIGHT_KIND_TUPLE,
  RUSHLIGHT_KIND_DICT,
  RUSHLIGHT_KIND_OBJECT,
  RUSHLIGHT_KIND_MODULE,
  RUSHLIGHT_KIND_ENUM,
  RUSHLIGHT_KIND_FUTURE,
};

// Errors and settings

/// Why this thread's last failure happened. The text lasts until its next failure.
RUSHLIGHT_API const char* rushlight_last_error(void);
RUSHLIGHT_API const char* rushlight_version(void);
/// Zero restores the default: the cores that the process is allowed.
RUSHLIGHT_API rushlight_status rushlight_set_thread_count(int32_t count);
/// For all models and values together. Zero means the machine's memory.
RUSHLIGHT_API void rushlight_set_memory_limit(size_t bytes);
/// For each later function that this thread calls. Zero sets no limit.
RUSHLIGHT_API void rushlight_set_time_limit(double seconds);

// Models. A `device` is "cpu", "cuda", "cuda:1" or "meta", or NULL to move nothing. Names with dots
// reach into submodules.

RUSHLIGHT_API rushlight_status rushlight_model_load(const char* path, const char* device,
                                                    rushlight_model** model);
RUSHLIGHT_API rushlight_status rushlight_model_load_bytes(const void* data, size_t size,
                                                          const char* device,
                                                          rushlight_model** model);
RUSHLIGHT_API rushlight_status rushlight_model_compile(const char* source, const char* device,
                                                       rushlight_model** model);
/// A model with its own state, which shares code and weights with this one.
RUSHLIGHT_API rushlight_status rushlight_model_clone(const rushlight_model* model,
                                                     rushlight_model** clone);
RUSHLIGHT_API rushlight_status rushlight_model_to(const rushlight_model* model, const char* device,
                                                  rushlight_dtype dtype, rushlight_model** moved);
/// A clone that computes in "float32", "bfloat16" or "int8-weights".
RUSHLIGHT_API rushlight_status rushlight_model_with_precision(const rushlight_model* model,
                                                              const char* precision,
                                                              rushlight_model** clone);
/// The text lasts for ever.
RUSHLIGHT_API rushlight_status rushlight_model_precision(const rushlight_model* model,
                                                         const char** precision);
RUSHLIGHT_API rushlight_status rushlight_model_save(const rushlight_model* model, const char* path);
/// The same archive, as a string of any bytes.
RUSHLIGHT_API rushlight_status rushlight_model_save_bytes(const rushlight_model* model,
                                                          rushlight_value** bytes);
/// As PyTorch's `train` and `eval` do.
RUSHLIGHT_API rushlight_status rushlight_model_set_training(rushlight_model* model,
                                                            int32_t training);
/// Compiles every method, and gives a list with a dict for each. It has the strings "name" and
/// "error", which is empty if the method compiles, and two lists of strings: "missing_operators",
/// and an exported program's "allowed_inputs".
RUSHLIGHT_API rushlight_status rushlight_model_check_methods(const rushlight_model* model,
                                                             rushlight_value** reports);
/// These three give a list of strings.
RUSHLIGHT_API rushlight_status rushlight_model_method_names(const rushlight_model* model,
                                                            rushlight_value** names);
RUSHLIGHT_API rushlight_status rushlight_model_attribute_names(const rushlight_model* model,
                                                               rushlight_value** names);
RUSHLIGHT_API rushlight_status rushlight_model_extra_file_names(const rushlight_model* model,
                                                                rushlight_value** names);
RUSHLIGHT_API rushlight_status rushlight_model_attribute(const rushlight_model* model,
                                                         const char* name, rushlight_value** value);
RUSHLIGHT_API rushlight_status rushlight_model_set_attribute(rushlight_model* model,
                                                             const char* name,
                                                             const rushlight_value* value);
/// A string of any bytes, or None if the archive has no such file.
RUSHLIGHT_API rushlight_status rushlight_model_extra_file(const rushlight_model* model,
                                                          const char* name,
                                                          rushlight_value** contents);
RUSHLIGHT_API rushlight_status rushlight_model_method(const rushlight_model* model,
                                                      const char* name, rushlight_method** method);
/// Each of the functions that free takes NULL too.
RUSHLIGHT_API void rushlight_model_free(rushlight_model* model);

// Calls. `names` is NULL, or has a keyword for each argument, with NULL for those by position.

RUSHLIGHT_API rushlight_status rushlight_method_call(const rushlight_method* method,
                                                     rushlight_value* const* arguments,
                                                     const char* const* names, size_t count,
                                                     rushlight_value** result);
/// A string: "forward(x: Tensor, rate: int = 8000) -> Tensor".
RUSHLIGHT_API rushlight_status rushlight_method_signature(const rushlight_method* method,
                                                          rushlight_value** signature);
/// A list of (name, type) tuples of strings, without `self`.
RUSHLIGHT_API rushlight_status rushlight_method_parameters(const rushlight_method* method,
                                                           rushlight_value** parameters);
/// The example that an exported program was made from, as a dict by parameter name, or None.
RUSHLIGHT_API rushlight_status rushlight_method_sample_arguments(const rushlight_method* method,
                                                                 rushlight_value** arguments);
RUSHLIGHT_API void rushlight_method_free(rushlight_method* method);
/// `name` is like "aten::softmax".
RUSHLIGHT_API rushlight_status rushlight_call_operator(const char* name,
                                                       rushlight_value* const* arguments,
                                                       const char* const* names, size_t count,
                                                       rushlight_value** result);

/// Borrows the arguments, and hands over a new handle in `result`, unless it has none. Returns
/// NULL, or the text of an error, which is copied at once.
typedef const char* (*rushlight_operator)(void* context, rushlight_value* const* arguments,
                                          size_t count, rushlight_value** result);
/// Adds an operator for the models that are loaded afterwards, by a schema in PyTorch's syntax.
RUSHLIGHT_API rushlight_status rushlight_register_operator(const char* schema,
                                                           rushlight_operator function,
                                                           void* context);
/// Loads a shared library of operators that was built against rushlight. It stays for good.
RUSHLIGHT_API rushlight_status rushlight_load_library(const char* path);

// Values. A call converts them to the types that it declares: a string to a device, for one.

RUSHLIGHT_API rushlight_status rushlight_new_none(rushlight_value** value);
RUSHLIGHT_API rushlight_status rushlight_new_bool(int32_t truth, rushlight_value** value);
RUSHLIGHT_API rushlight_status rushlight_new_int(int64_t number, rushlight_value** value);
RUSHLIGHT_API rushlight_status rushlight_new_float(double number, rushlight_value** value);
RUSHLIGHT_API rushlight_status rushlight_new_complex(double real, double imag,
                                                     rushlight_value** value);
RUSHLIGHT_API rushlight_status rushlight_new_string(const char* text, size_t size,
                                                    rushlight_value** value);
RUSHLIGHT_API rushlight_status rushlight_new_list(rushlight_value* const* items, size_t count,
                                                  rushlight_value** value);
RUSHLIGHT_API rushlight_status rushlight_new_tuple(rushlight_value* const* items, size_t count,
                                                   rushlight_value** value);
RUSHLIGHT_API rushlight_status rushlight_new_dict(rushlight_value* const* keys,
                                                  rushlight_value* const* items, size_t count,
                                                  rushlight_value** value);
/// Another handle on the same value.
RUSHLIGHT_API rushlight_status rushlight_value_share(const rushlight_value* value,
                                                     rushlight_value** shared);
RUSHLIGHT_API void rushlight_value_free(rushlight_value* value);

RUSHLIGHT_API rushlight_status rushlight_value_kind(const rushlight_value* value,
                                                    rushlight_kind* kind);
RUSHLIGHT_API rushlight_status rushlight_value_bool(const rushlight_value* value, int32_t* truth);
RUSHLIGHT_API rushlight_status rushlight_value_int(const rushlight_value* value, int64_t* number);
RUSHLIGHT_API rushlight_status rushlight_value_float(const rushlight_value* value, double* number);
/// Writes two numbers: the real part, and the imaginary one.
RUSHLIGHT_API rushlight_status rushlight_value_complex(const rushlight_value* value, double* parts);
/// A device's name, as a string.
RUSHLIGHT_API rushlight_status rushlight_value_device(const rushlight_value* value,
                                                      rushlight_value** name);
/// The value of an enum's member, or the result of a future.
RUSHLIGHT_API rushlight_status rushlight_value_contents(const rushlight_value* value,
                                                        rushlight_value** contents);
/// A string: "List[int]", or the qualified name of a class.
RUSHLIGHT_API rushlight_status rushlight_value_type_name(const rushlight_value* value,
                                                         rushlight_value** name);
/// The text is followed by a zero byte, and lasts as long as the handle. `size` may be NULL.
RUSHLIGHT_API rushlight_status rushlight_value_string(const rushlight_value* value,
                                                      const char** text, size_t* size);
/// A string that shows any value, for people.
RUSHLIGHT_API rushlight_status rushlight_value_show(const rushlight_value* value,
                                                    rushlight_value** text);
/// Of a list, a tuple or a dict.
RUSHLIGHT_API rushlight_status rushlight_value_size(const rushlight_value* value, size_t* size);
/// By position in a list or a tuple, or by an int key in a dict.
RUSHLIGHT_API rushlight_status rushlight_value_item(const rushlight_value* value, int64_t index,
                                                    rushlight_value** item);
/// By a string key in a dict, or by name in a named tuple or an object.
RUSHLIGHT_API rushlight_status rushlight_value_field(const rushlight_value* value, const char* name,
                                                     rushlight_value** item);
/// A list of strings, which is empty unless the value is a named tuple, an object or a module.
RUSHLIGHT_API rushlight_status rushlight_value_field_names(const rushlight_value* value,
                                                           rushlight_value** names);
/// A list of a dict's (key, value) tuples.
RUSHLIGHT_API rushlight_status rushlight_value_entries(const rushlight_value* value,
                                                       rushlight_value** entries);

// Tensors

/// A tensor on the caller's memory, which a model may read, write and keep. `strides` count
/// elements, and are NULL for row-major order. `release`, unless NULL, is called once with
/// `context` when the memory is no longer used, on any thread, and also if this fails.
RUSHLIGHT_API rushlight_status rushlight_tensor_wrap(void* data, rushlight_dtype dtype,
                                                     const int64_t* sizes, const int64_t* strides,
                                                     size_t rank, const char* device,
                                                     void (*release)(void* context), void* context,
                                                     rushlight_value** tensor);
/// A CPU tensor with its own copy of elements that lie in row-major order.
RUSHLIGHT_API rushlight_status rushlight_tensor_copy(const void* data, rushlight_dtype dtype,
                                                     const int64_t* sizes, size_t rank,
                                                     rushlight_value** tensor);

/// Its pointers last as long as the tensor keeps its shape and some handle holds it.
typedef struct rushlight_tensor_info {
  /// The first element, on the tensor's device, to be read only. NULL on "meta".
  const void* data;
  const int64_t* sizes;
  const int64_t* strides;
  size_t rank;
  int64_t numel;
  rushlight_dtype dtype;
  char device[20];
} rushlight_tensor_info;

RUSHLIGHT_API rushlight_status rushlight_tensor_describe(const rushlight_value* tensor,
                                                         rushlight_tensor_info* info);
/// Copies the elements to the host in row-major order, converted to `dtype`. `bytes` must be their
/// size.
RUSHLIGHT_API rushlight_status rushlight_tensor_read(const rushlight_value* tensor,
                                                     rushlight_dtype dtype, void* destination,
                                                     size_t bytes);
RUSHLIGHT_API rushlight_status rushlight_tensor_mutable_data(rushlight_value* tensor, void** data);
RUSHLIGHT_API rushlight_status rushlight_tensor_to(const rushlight_value* tensor,
                                                   const char* device, rushlight_dtype dtype,
                                                   rushlight_value** moved);
RUSHLIGHT_API rushlight_status rushlight_tensor_set_requires_grad(rushlight_value* tensor,
                                                                  int32_t wanted);
/// Writes `count` handles: the gradient of the sum of `output` with respect to each input.
RUSHLIGHT_API rushlight_status rushlight_gradients(const rushlight_value* output,
                                                   rushlight_value* const* inputs, size_t count,
                                                   rushlight_value** gradients);

// Beside other CUDA code. A stream is a cudaStream_t or a CUstream, and NULL is the default one.

/// This thread's later calls on that GPU come after the work that the stream has been given. It
/// must exist until another is set.
RUSHLIGHT_API rushlight_status rushlight_set_cuda_stream(void* stream, int32_t gpu);
RUSHLIGHT_API rushlight_status rushlight_cuda_stream(int32_t gpu, void** stream);
/// Lets another stream use a tensor, even with work that is not done when the tensor is freed.
RUSHLIGHT_API rushlight_status
rushlight_tensor_share_with_cuda_stream(const rushlight_value* tensor, void* stream);
/// Waits for all the work that the process has begun on a GPU.
RUSHLIGHT_API rushlight_status rushlight_cuda_synchronize(int32_t gpu);
/// Gives the GPUs' memory that no tensor or model holds back to the driver.
RUSHLIGHT_API rushlight_status rushlight_cuda_empty_cache(void);

#ifdef __cplusplus
}
#endif
