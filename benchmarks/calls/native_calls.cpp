// Some rows of script_calls.cpp through the C++ API, or through the C API if the second argument
// is "C".

#include <rushlight/c_api.h>
#include <rushlight/rushlight.h>

#include "timing.h"

namespace {

float data[64];

void time_cpp(const std::string& path) {
  using namespace rushlight;
  const Tensor x = Tensor::random(DType::kFloat32, {4, 16});
  const Tensor y = x.clone();
  const Tensor one = call_operator("aten::sum", {x}).as_tensor();
  print_time("view", [&] { call_operator("aten::view", {x, Value::ints({8, 8})}); });
  print_time("narrow", [&] { call_operator("aten::narrow", {x, 1, 2, 8}); });
  print_time("add", [&] { call_operator("aten::add", {x, y}); });
  print_time("add_", [&] { call_operator("aten::add_", {y, x}); });
  print_time("cat", [&] { call_operator("aten::cat", {Value::list({x, y}), 1}); });
  print_time("from_blob", [&] { Tensor::wrap(data, {1, 48}); });
  print_time("item", [&] { one.item().as_float(); });
  const Model model = Model::load(path);
  const Method forward = model.method("forward");
  print_time("forward", [&] { forward.call({x}); });
  print_time("load", [&] { Model::load(path); });
  print_time("save", [&] { model.save(unused_path(path)); });
}

void check(rushlight_status status) {
  if (status != RUSHLIGHT_OK) throw rushlight::Error(rushlight_last_error());
}

/// The value that a function of the C API gives through its last argument.
template <typename Function, typename... Arguments>
rushlight_value* made_by(Function function, Arguments... arguments) {
  rushlight_value* value = nullptr;
  check(function(arguments..., &value));
  return value;
}

rushlight_value* wrapped() {
  const int64_t sizes[] = {4, 16};
  return made_by(rushlight_tensor_wrap, data, RUSHLIGHT_FLOAT32, sizes, nullptr, 2, nullptr,
                 nullptr, nullptr);
}

void run(const char* name, std::initializer_list<rushlight_value*> arguments) {
  rushlight_value_free(
      made_by(rushlight_call_operator, name, arguments.begin(), nullptr, arguments.size()));
}

void time_c(const char* path) {
  rushlight_value* const x = wrapped();
  rushlight_value* const y = made_by(rushlight_call_operator, "aten::clone", &x, nullptr, 1);
  rushlight_value* const one = made_by(rushlight_new_int, 1);
  print_time("narrow", [&] { run("aten::narrow", {x, one, one, one}); });
  print_time("add", [&] { run("aten::add", {x, y}); });
  print_time("add_", [&] { run("aten::add_", {y, x}); });
  print_time("from_blob", [&] { rushlight_value_free(wrapped()); });
  rushlight_model* model = nullptr;
  rushlight_method* forward = nullptr;
  check(rushlight_model_load(path, nullptr, &model));
  check(rushlight_model_method(model, "forward", &forward));
  print_time("forward", [&] {
    rushlight_value_free(made_by(rushlight_method_call, forward, &x, nullptr, 1));
  });
}

}  // namespace

int main(int count, char** arguments) {
  rushlight::set_thread_count(1);
  if (count > 2 && std::string_view(arguments[2]) == "C") {
    time_c(arguments[1]);
  } else {
    time_cpp(arguments[1]);
  }
}
