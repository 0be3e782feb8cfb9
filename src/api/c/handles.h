#pragma once

#include <optional>

#include "base/pooled.h"
#include "rushlight/c_api.h"
#include "rushlight/rushlight.h"

// The C API is written over the C++ one.

struct rushlight_model {
  rushlight::Model model;
};

struct rushlight_method {
  rushlight::Method method;
};

struct rushlight_value {
  // A warm call makes one, and must not reach malloc.
  // NOLINTNEXTLINE(misc-new-delete-overloads): its match is the sized form below
  static void* operator new(size_t bytes) { return rl::allocate(bytes); }
  static void operator delete(void* block, size_t bytes) { rl::deallocate(block, bytes); }

  rushlight::Value value;
};

namespace rushlight::c_api {

/// What `rushlight_set_time_limit` set on this thread.
double time_limit();
/// Keeps the text of the exception in flight for `rushlight_last_error`.
rushlight_status record_failure() noexcept;

template <typename Work>
rushlight_status attempt(const Work& work) noexcept {
  try {
    const TimeLimit limit(time_limit());
    work();
    return RUSHLIGHT_OK;
  } catch (...) {
    return record_failure();
  }
}

template <typename T>
T* required(T* pointer, const char* what) {
  if (pointer == nullptr) throw Error(std::string(what) + " is NULL");
  return pointer;
}

/// Runs `work` only if there is a place for what it returns.
template <typename Result, typename Work>
rushlight_status give(Result* result, const Work& work) noexcept {
  return attempt([&] {
    required(result, "the pointer for the result");
    *result = work();
  });
}

template <typename Handle, typename Work>
rushlight_status give_handle(Handle** handle, const Work& work) noexcept {
  // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): `attempt` catches it.
  return give(handle, [&] { return new Handle{work()}; });
}

inline const Model& model_of(const rushlight_model* model) {
  return required(model, "the model")->model;
}

inline const Value& value_of(const rushlight_value* value) {
  return required(value, "a value")->value;
}

rl::PooledVector<Value> values_of(rushlight_value* const* values, size_t count);
Value list_of_names(const std::vector<std::string>& names);
std::optional<Device> device_named(const char* name);
DType dtype_numbered(rushlight_dtype dtype);
/// Empty for RUSHLIGHT_SAME_DTYPE.
std::optional<DType> wanted_dtype(rushlight_dtype dtype);

}  // namespace rushlight::c_api
