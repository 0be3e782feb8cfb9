#include "api/c/handles.h"
#include "rushlight/inspection.h"

namespace rushlight::c_api {
namespace {

const Method& method_of(const rushlight_method* method) {
  return required(method, "the method")->method;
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

RUSHLIGHT_API rushlight_status rushlight_model_save_bytes(const rushlight_model* model,
                                                          rushlight_value** bytes) {
  return give_handle(bytes, [&] { return Value(model_of(model).save_bytes()); });
}

RUSHLIGHT_API rushlight_status rushlight_model_set_training(rushlight_model* model,
                                                            int32_t training) {
  return attempt([&] { model_of(model).set_training(training != 0); });
}

RUSHLIGHT_API rushlight_status rushlight_model_check_methods(const rushlight_model* model,
                                                             rushlight_value** reports) {
  return give_handle(reports, [&] {
    const ModelSummary summary = summarize(model_of(model));
    std::vector<Value> dicts;
    dicts.reserve(summary.methods.size());
    for (const MethodSummary& method : summary.methods) {
      dicts.push_back(
          Value::dict({{"name", method.name},
                       {"error", method.error},
                       {"missing_operators", list_of_names(method.unsupported_operators)},
                       {"allowed_inputs", list_of_names(method.allowed_inputs)}}));
    }
    return Value::list(dicts);
  });
}

RUSHLIGHT_API rushlight_status rushlight_model_method_names(const rushlight_model* model,
                                                            rushlight_value** names) {
  return give_handle(names, [&] { return list_of_names(model_of(model).method_names()); });
}

RUSHLIGHT_API rushlight_status rushlight_model_attribute_names(const rushlight_model* model,
                                                               rushlight_value** names) {
  return give_handle(names, [&] { return list_of_names(model_of(model).attribute_names()); });
}

RUSHLIGHT_API rushlight_status rushlight_model_extra_file_names(const rushlight_model* model,
                                                                rushlight_value** names) {
  return give_handle(names, [&] { return list_of_names(model_of(model).extra_file_names()); });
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
    return method_of(method).call(given.positional, given.keywords);
  });
}

RUSHLIGHT_API rushlight_status rushlight_method_signature(const rushlight_method* method,
                                                          rushlight_value** signature) {
  return give_handle(signature, [&] { return Value(method_of(method).signature()); });
}

RUSHLIGHT_API rushlight_status rushlight_method_parameters(const rushlight_method* method,
                                                           rushlight_value** parameters) {
  return give_handle(parameters, [&] {
    const std::vector<std::string> names = method_of(method).argument_names();
    const std::vector<std::string> types = method_of(method).argument_types();
    std::vector<Value> pairs;
    pairs.reserve(names.size());
    for (size_t i = 0; i < names.size(); ++i) pairs.push_back(Value::tuple({names[i], types[i]}));
    return Value::list(pairs);
  });
}

RUSHLIGHT_API rushlight_status rushlight_method_sample_arguments(const rushlight_method* method,
                                                                 rushlight_value** arguments) {
  return give_handle(arguments, [&] {
    const std::optional<Arguments> samples = method_of(method).sample_arguments();
    if (!samples) return Value();
    const std::vector<std::string> names = method_of(method).argument_names();
    if (samples->arguments.size() > names.size()) {
      throw Error("the file is damaged: its example has too many arguments");
    }
    std::vector<std::pair<Value, Value>> entries;
    entries.reserve(names.size());
    for (size_t i = 0; i < samples->arguments.size(); ++i) {
      entries.emplace_back(names[i], samples->arguments[i]);
    }
    for (const Keyword& each : samples->keywords) entries.emplace_back(each.name, each.value);
    return Value::dict(entries);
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
