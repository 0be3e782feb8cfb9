#include "api/c/handles.h"

namespace rushlight::c_api {

static_assert(static_cast<int>(Value::Kind::kTensor) == RUSHLIGHT_KIND_TENSOR &&
              static_cast<int>(Value::Kind::kFuture) == RUSHLIGHT_KIND_FUTURE);

extern "C" {

RUSHLIGHT_API rushlight_status rushlight_new_none(rushlight_value** value) {
  return give_handle(value, [] { return Value(); });
}

RUSHLIGHT_API rushlight_status rushlight_new_bool(int32_t truth, rushlight_value** value) {
  return give_handle(value, [&] { return Value(truth != 0); });
}

RUSHLIGHT_API rushlight_status rushlight_new_int(int64_t number, rushlight_value** value) {
  return give_handle(value, [&] { return Value(number); });
}

RUSHLIGHT_API rushlight_status rushlight_new_float(double number, rushlight_value** value) {
  return give_handle(value, [&] { return Value(number); });
}

RUSHLIGHT_API rushlight_status rushlight_new_complex(double real, double imag,
                                                     rushlight_value** value) {
  return give_handle(value, [&] { return Value(std::complex(real, imag)); });
}

RUSHLIGHT_API rushlight_status rushlight_new_string(const char* text, size_t size,
                                                    rushlight_value** value) {
  return give_handle(value, [&] {
    return Value(size == 0 ? std::string() : std::string(required(text, "the text"), size));
  });
}

RUSHLIGHT_API rushlight_status rushlight_new_list(rushlight_value* const* items, size_t count,
                                                  rushlight_value** value) {
  return give_handle(value, [&] { return Value::list(values_of(items, count)); });
}

RUSHLIGHT_API rushlight_status rushlight_new_tuple(rushlight_value* const* items, size_t count,
                                                   rushlight_value** value) {
  return give_handle(value, [&] { return Value::tuple(values_of(items, count)); });
}

RUSHLIGHT_API rushlight_status rushlight_new_dict(rushlight_value* const* keys,
                                                  rushlight_value* const* items, size_t count,
                                                  rushlight_value** value) {
  return give_handle(value, [&] {
    const rl::PooledVector<Value> firsts = values_of(keys, count);
    const rl::PooledVector<Value> seconds = values_of(items, count);
    std::vector<std::pair<Value, Value>> entries;
    for (size_t i = 0; i < count; ++i) entries.emplace_back(firsts[i], seconds[i]);
    return Value::dict(entries);
  });
}

RUSHLIGHT_API rushlight_status rushlight_value_share(const rushlight_value* value,
                                                     rushlight_value** shared) {
  return give_handle(shared, [&] { return value_of(value); });
}

RUSHLIGHT_API void rushlight_value_free(rushlight_value* value) { delete value; }

RUSHLIGHT_API rushlight_status rushlight_value_kind(const rushlight_value* value,
                                                    rushlight_kind* kind) {
  return give(kind, [&] { return static_cast<rushlight_kind>(value_of(value).kind()); });
}

RUSHLIGHT_API rushlight_status rushlight_value_bool(const rushlight_value* value, int32_t* truth) {
  return give(truth, [&] { return value_of(value).as_bool() ? 1 : 0; });
}

RUSHLIGHT_API rushlight_status rushlight_value_int(const rushlight_value* value, int64_t* number) {
  return give(number, [&] { return value_of(value).as_int(); });
}

RUSHLIGHT_API rushlight_status rushlight_value_float(const rushlight_value* value, double* number) {
  return give(number, [&] { return value_of(value).as_float(); });
}

RUSHLIGHT_API rushlight_status rushlight_value_complex(const rushlight_value* value,
                                                       double* parts) {
  return give(parts, [&] {
    const std::complex<double> number = value_of(value).as_complex();
    parts[1] = number.imag();
    return number.real();
  });
}

RUSHLIGHT_API rushlight_status rushlight_value_device(const rushlight_value* value,
                                                      rushlight_value** name) {
  return give_handle(name, [&] { return Value(value_of(value).as_device().to_string()); });
}

RUSHLIGHT_API rushlight_status rushlight_value_contents(const rushlight_value* value,
                                                        rushlight_value** contents) {
  return give_handle(contents, [&] { return value_of(value).contents(); });
}

RUSHLIGHT_API rushlight_status rushlight_value_type_name(const rushlight_value* value,
                                                         rushlight_value** name) {
  return give_handle(name, [&] { return Value(value_of(value).type_name()); });
}

RUSHLIGHT_API rushlight_status rushlight_value_string(const rushlight_value* value,
                                                      const char** text, size_t* size) {
  return give(text, [&] {
    const std::string& contents = value_of(value).as_string();
    if (size != nullptr) *size = contents.size();
    return contents.c_str();
  });
}

RUSHLIGHT_API rushlight_status rushlight_value_show(const rushlight_value* value,
                                                    rushlight_value** text) {
  return give_handle(text, [&] { return Value(value_of(value).to_string()); });
}

RUSHLIGHT_API rushlight_status rushlight_value_size(const rushlight_value* value, size_t* size) {
  return give(size, [&] { return value_of(value).size(); });
}

RUSHLIGHT_API rushlight_status rushlight_value_item(const rushlight_value* value, int64_t index,
                                                    rushlight_value** item) {
  return give_handle(item, [&] { return value_of(value).at(index); });
}

RUSHLIGHT_API rushlight_status rushlight_value_field(const rushlight_value* value, const char* name,
                                                     rushlight_value** item) {
  return give_handle(item, [&] { return value_of(value).at(required(name, "the name")); });
}

RUSHLIGHT_API rushlight_status rushlight_value_field_names(const rushlight_value* value,
                                                           rushlight_value** names) {
  return give_handle(names, [&] { return list_of_names(value_of(value).field_names()); });
}

RUSHLIGHT_API rushlight_status rushlight_value_entries(const rushlight_value* value,
                                                       rushlight_value** entries) {
  return give_handle(entries, [&] {
    std::vector<Value> pairs;
    for (const auto& [key, item] : value_of(value).entries()) {
      pairs.push_back(Value::tuple({key, item}));
    }
    return Value::list(pairs);
  });
}

}  // extern "C"

}  // namespace rushlight::c_api
