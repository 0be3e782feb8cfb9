#include "api/c/handles.h"

#include <algorithm>

#include "base/error.h"

namespace rushlight::c_api {
namespace {

constinit thread_local double seconds_for_each_call = 0;
constinit thread_local const char* last_error = "";

void record(const char* text) noexcept {
  thread_local std::string kept;
  try {
    kept = text;
    last_error = kept.c_str();
  } catch (const std::bad_alloc&) {
    last_error = "out of memory";
  }
}

}  // namespace

double time_limit() { return seconds_for_each_call; }

rushlight_status record_failure() noexcept {
  try {
    throw;
  } catch (const LimitError& error) {
    record(error.what());
    return RUSHLIGHT_LIMIT;
  } catch (const rl::LimitError& error) {
    record(error.what());
    return RUSHLIGHT_LIMIT;
  } catch (const std::bad_alloc&) {
    last_error = "out of memory";
    return RUSHLIGHT_LIMIT;
  } catch (const std::exception& error) {
    record(error.what());
  } catch (...) {
    last_error = "a callback threw an exception of an unknown type";
  }
  return RUSHLIGHT_ERROR;
}

rl::PooledVector<Value> values_of(rushlight_value* const* values, size_t count) {
  rl::PooledVector<Value> result;
  result.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    result.push_back(value_of(required(values, "the array of values")[i]));
  }
  return result;
}

Value list_of_names(const std::vector<std::string>& names) {
  return Value::list(std::vector<Value>(names.begin(), names.end()));
}

std::optional<Device> device_named(const char* name) {
  return name != nullptr ? std::optional(Device(name)) : std::nullopt;
}

DType dtype_numbered(rushlight_dtype dtype) {
  if (std::ranges::none_of(kAllDTypes,
                           [&](DType each) { return static_cast<int>(each) == dtype; })) {
    throw Error(std::to_string(dtype) + " is not the number of a dtype");
  }
  return static_cast<DType>(dtype);
}

std::optional<DType> wanted_dtype(rushlight_dtype dtype) {
  return dtype != RUSHLIGHT_SAME_DTYPE ? std::optional(dtype_numbered(dtype)) : std::nullopt;
}

}  // namespace rushlight::c_api

const char* rushlight_last_error() { return rushlight::c_api::last_error; }

const char* rushlight_version() { return RUSHLIGHT_VERSION; }

rushlight_status rushlight_set_thread_count(int32_t count) {
  return rushlight::c_api::attempt([&] { rushlight::set_thread_count(count); });
}

void rushlight_set_memory_limit(size_t bytes) { rushlight::set_memory_limit(bytes); }

void rushlight_set_time_limit(double seconds) { rushlight::c_api::seconds_for_each_call = seconds; }
