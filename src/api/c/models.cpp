#include "api/c/handles.h"

namespace rushlight::c_api {
namespace {

Value list_of_names(const std::vector<std::string>& names) {
  return Value::list(std::vector<Value>(names.begin(), names.end()));
}

struct CallArguments {
  CallArguments(rushlight_value* const* arguments, const char* const* names, size_t count)
      : positional(values_of(arguments, count)) {
    if (names == nullptr) return;
    rl::PooledVector<Value> all = std::exchange(positional, {});
    for (size_t i = 0; i < count; ++i) {
      if (names[i] == nullptr) {
        positional.push_back(std::move(all[i]));
      } else {
        keywords.push_back({names[i], std::move(all[i])});
      }
    }
  }

  rl::PooledVector<Value> positional;
  rl::PooledVector<Keyword> keywords;
};

Value call_back(rushlight_operator function, void* context, Span<Value> arguments) {
  std::vector<rushlight_value> handles;
  std::vector<rushlight_value*> pointers;
  handles.reserve(arguments.size());
  for (const Value& argument : arguments) {
    handles.push_back({argument});
    pointers.push_back(&handles.back());
  }
  rushlight_value* given = nullptr;
  const char* failure = function(context, pointers.data(), pointers.size(), &given);
  const std::unique_ptr<rushlight_value> result(given);
  if (failure != nullptr) throw Error(failure);
  return result ? result->value : Value();
}

}  // namespace

extern "C" {

RUSHLIGHT_API rushlight_status rushlight_model_load(const char* path, const char* device,
                                                    rushlight_model** model) {
  return give_handle(model, [&] {
    return Model::load(required(path, "the path"), {.device = device_named(device)});
  });
}

RUSHLIGHT_API rushlight_status rushlight_model_load_bytes(const void* data, size_t size,
                                                          const char* device,
                                                          rushlight_model** model) {
  return give_handle(
      model, [&] { return Model::load_bytes(data, size, {.device = device_named(device)}); });
}

RUSHLIGHT_API rushlight_status rushlight_model_compile(const char* source, const char* device,
                                                       rushlight_model** model) {
  return give_handle(model, [&] {
    return Model::compile(required(source, "the source"), "<source>",
                          {.device = device_named(device)});
  });
}

RUSHLIGHT_API rushlight_status rushlight_model_clone(const rushlight_model* model,
                                                     rushlight_model** clone) {
  return give_handle(clone, [&] { return model_of(model).clone(); });
}

RUSHLIGHT_API rushlight_status rushlight_model_to(const rushlight_model* model, const char* device,
                                                  rushlight_dtype dtype, rushlight_model** moved) {
  return give_handle(moved,
                     [&] { return model_of(model).to(device_named(device), wanted_dtype(dtype)); });
}

RUSHLIGHT_API rushlight_status rushlight_model_with_precision(const rushlight_model* model,
                                                              const char* precision,
                                                              rushlight_model** clone) {
  return give_handle(
      clone, [&] { return model_of(model).with_precision(required(precision, "the precision")); });
}

RUSHLIGHT_API rushlight_status rushlight_model_precision(const rushlight_model* model,
                                                         const char** precision) {
  return give(precision, [&] { return model_of(model).precision().name().data(); });
}

RUSHLIGHT_API rushlight_status rushlight_model_save(const rushlight_model* model,
                                                    const char* path) {
  return attempt([&] { model_of(model).save(required(path, "the path")); });
}

RUSHLIGHT_API rushlight_status rushlight_model_method_names(const rushlight_model* model,
                                                            rushlight_value** names) {
  return give_handle(names, [&] { return list_of_names(model_of(model).method_names()); });
}

RUSHLIGHT_API rushlight_status rushlight_model_attribute_names(const rushlight_model* model,
                                                               rushlight_value** names) {
  return give_handle(names, [&] { return list_of_names(model_of(model).attribute_names()); });
}

RUSHLIGHT_API rushlight_status rushlight_model_attribute(const rushlight_model* model,
                                                         const char* name,
                                                         rushlight_value** value) {
  return give_handle(value, [&] { return model_of(model).attribute(required(name, "the name")); });
}

RUSHLIGHT_API rushlight_status rushlight_model_set_attribute(rushlight_model* model,
                                                             const char* name,
                                                             const rushlight_value* value) {
  return attempt(
      [&] { model_of(model).set_attribute(required(name, "the name"), value_of(value)); });
}

RUSHLIGHT_API rushlight_status rushlight_model_extra_file(const rushlight_model* model,
                                                          const char* name,
                                                          rushlight_value** contents) {
  return give_handle(contents, [&] {
    std::optional<std::string> file = model_of(model).extra_file(required(name, "the name"));
    return file ? Value(std::move(*file)) : Value();
  });
}

RUSHLIGHT_API rushlight_status rushlight_model_method(const rushlight_model* model,
                                                      const char* name, rushlight_method** method) {
  return give_handle(method, [&] { return model_of(model).method(required(name, "the name")); });
}

RUSHLIGHT_API void rushlight_model_free(rushlight_model* model) { delete model; }

RUSHLIGHT_API rushlight_status rushlight_method_call(const rushlight_method* method,
                                                     rushlight_value* const* arguments,
                                                     const char* const* names, size_t count,
                                                     rushlight_value** result) {
  return give_handle(result, [&] {
    const CallArguments given(arguments, names, count);
    return required(method, "the method")->method.call(given.positional, given.keywords);
  });
}

RUSHLIGHT_API void rushlight_method_free(rushlight_method* method) { delete method; }

RUSHLIGHT_API rushlight_status rushlight_call_operator(const char* name,
                                                       rushlight_value* const* arguments,
                                                       const char* const* names, size_t count,
                                                       rushlight_value** result) {
  return give_handle(result, [&] {
    const CallArguments given(arguments, names, count);
    return call_operator(required(name, "the name"), given.positional, given.keywords);
  });
}

RUSHLIGHT_API rushlight_status rushlight_register_operator(const char* schema,
                                                           rushlight_operator function,
                                                           void* context) {
  return attempt([&] {
    required(function, "the function");
    register_operator(required(schema, "the schema"), [function, context](Span<Value> arguments) {
      return call_back(function, context, arguments);
    });
  });
}

RUSHLIGHT_API rushlight_status rushlight_load_library(const char* path) {
  return attempt([&] { load_library(required(path, "the path")); });
}

}  // extern "C"

}  // namespace rushlight::c_api
