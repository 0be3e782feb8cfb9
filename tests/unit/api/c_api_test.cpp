#include "rushlight/c_api.h"

#include <gtest/gtest.h>

#include <cstring>
#include <deque>

namespace {

constexpr const char* kSourceForC = R"(
import torch
from enum import Enum
from typing import NamedTuple

class Side(Enum):
    LEFT = 7

class Parts(NamedTuple):
    turned: complex
    side: Side
    place: torch.device

def parts(z: complex, times: int = 1):
    return Parts(z * 1j * times, Side.LEFT, torch.device("cpu"))

def scale(x: torch.Tensor, by: dict[str, list[float]], *, twice: bool = False):
    return {"y": (x * x * by["k"][0] * (2 if twice else 1))}, "done"

def ask() -> int:
    return torch.ops.plain.negate(4)

def spin():
    while True:
        pass
)";

/// Frees the handles that a test makes.
class CApi : public testing::Test {
 protected:
  void TearDown() override {
    for (rushlight_value* value : values_) rushlight_value_free(value);
    for (rushlight_method* method : methods_) rushlight_method_free(method);
  }

  template <typename Function, typename... Arguments>
  rushlight_value* made(Function function, Arguments... arguments) {
    EXPECT_EQ(function(arguments..., &values_.emplace_back()), RUSHLIGHT_OK)
        << rushlight_last_error();
    return values_.back();
  }

  rushlight_method* method(const char* name) {
    rushlight_model* model = nullptr;
    EXPECT_EQ(rushlight_model_compile(kSourceForC, nullptr, &model), RUSHLIGHT_OK);
    EXPECT_EQ(rushlight_model_method(model, name, &methods_.emplace_back()), RUSHLIGHT_OK);
    rushlight_model_free(model);
    return methods_.back();
  }

  std::string shown(const rushlight_value* value) {
    const char* text = "";
    rushlight_value_string(made(rushlight_value_show, value), &text, nullptr);
    return text;
  }

 private:
  std::deque<rushlight_value*> values_;
  std::deque<rushlight_method*> methods_;
};

TEST_F(CApi, CallsWithContainersAndKeywordsAndTakesGradients) {
  const float elements[] = {1, 2};
  const int64_t sizes[] = {2};
  rushlight_value* x = made(rushlight_tensor_copy, elements, RUSHLIGHT_FLOAT32, sizes, 1);
  ASSERT_EQ(rushlight_tensor_set_requires_grad(x, 1), RUSHLIGHT_OK);
  rushlight_value* three = made(rushlight_new_int, 3);
  rushlight_value* list = made(rushlight_new_list, &three, 1);
  rushlight_value* key = made(rushlight_new_string, "k", 1);
  rushlight_value* const arguments[] = {x, made(rushlight_new_dict, &key, &list, 1),
                                        made(rushlight_new_bool, 1)};
  const char* const names[] = {nullptr, nullptr, "twice"};
  rushlight_value* result = made(rushlight_method_call, method("scale"), arguments, names, 3);

  const char* text = nullptr;
  ASSERT_EQ(rushlight_value_string(made(rushlight_value_item, result, 1), &text, nullptr),
            RUSHLIGHT_OK);
  EXPECT_STREQ(text, "done");
  rushlight_value* y = made(rushlight_value_field, made(rushlight_value_item, result, 0), "y");
  rushlight_tensor_info info{};
  ASSERT_EQ(rushlight_tensor_describe(y, &info), RUSHLIGHT_OK);
  EXPECT_STREQ(info.device, "cpu");
  EXPECT_EQ(info.sizes[0], 2);
  EXPECT_EQ(static_cast<const float*>(info.data)[1], 24);
  double slopes[2] = {};
  ASSERT_EQ(rushlight_tensor_read(made(rushlight_gradients, y, &x, 1), RUSHLIGHT_FLOAT64, slopes,
                                  sizeof slopes),
            RUSHLIGHT_OK);
  EXPECT_EQ(slopes[1], 24);
}

TEST_F(CApi, DescribesAMethod) {
  EXPECT_EQ(shown(made(rushlight_method_signature, method("parts"))),
            "'parts(z: complex, times: int = 1) -> Parts'");
  EXPECT_EQ(shown(made(rushlight_method_parameters, method("parts"))),
            "[('z', 'complex'), ('times', 'int')]");
  EXPECT_EQ(shown(made(rushlight_method_sample_arguments, method("parts"))), "None");
}

TEST_F(CApi, ReadsNamedTuplesComplexNumbersEnumsAndDevices) {
  rushlight_value* z = made(rushlight_new_complex, 1, 2);
  rushlight_value* result = made(rushlight_method_call, method("parts"), &z, nullptr, 1);
  EXPECT_EQ(shown(made(rushlight_value_field_names, result)), "['turned', 'side', 'place']");
  EXPECT_EQ(shown(made(rushlight_value_field_names, z)), "[]");
  EXPECT_EQ(shown(made(rushlight_value_type_name, z)), "'complex'");
  double parts[2] = {};
  EXPECT_EQ(rushlight_value_complex(result, parts), RUSHLIGHT_ERROR);
  ASSERT_EQ(rushlight_value_complex(made(rushlight_value_item, result, 0), parts), RUSHLIGHT_OK);
  EXPECT_EQ(parts[0], -2);
  EXPECT_EQ(parts[1], 1);
  EXPECT_EQ(shown(made(rushlight_value_contents, made(rushlight_value_item, result, 1))), "7");
  EXPECT_EQ(shown(made(rushlight_value_device, made(rushlight_value_item, result, 2))), "'cpu'");
}

TEST_F(CApi, SavesToBytesAndChecksMethods) {
  rushlight_model* source = nullptr;
  ASSERT_EQ(rushlight_model_compile("def one() -> int:\n  return 1\n", nullptr, &source),
            RUSHLIGHT_OK);
  const char* bytes = nullptr;
  size_t size = 0;
  rushlight_value_string(made(rushlight_model_save_bytes, source), &bytes, &size);
  rushlight_model_free(source);

  rushlight_model* model = nullptr;
  ASSERT_EQ(rushlight_model_load_bytes(bytes, size, nullptr, &model), RUSHLIGHT_OK);
  EXPECT_EQ(shown(made(rushlight_model_extra_file_names, model)), "[]");
  EXPECT_EQ(shown(made(rushlight_model_check_methods, model)),
            "[{'name': 'one', 'error': '', 'missing_operators': [], 'allowed_inputs': []}]");
  for (const bool training : {true, false}) {
    EXPECT_EQ(rushlight_model_set_training(model, training), RUSHLIGHT_OK);
    EXPECT_EQ(shown(made(rushlight_model_attribute, model, "training")),
              training ? "True" : "False");
  }
  rushlight_model_free(model);
}

TEST_F(CApi, ReleasesWrappedMemoryOnceEvenIfItFails) {
  int releases = 0;
  float memory[2] = {};
  const auto wrap = [&](int64_t size, rushlight_dtype dtype, rushlight_value** tensor) {
    return rushlight_tensor_wrap(
        memory, dtype, &size, nullptr, 1, nullptr, [](void* count) { ++*static_cast<int*>(count); },
        &releases, tensor);
  };
  rushlight_value* tensor = nullptr;
  EXPECT_EQ(wrap(-2, RUSHLIGHT_FLOAT32, &tensor), RUSHLIGHT_ERROR);
  EXPECT_EQ(wrap(2, 256 + RUSHLIGHT_FLOAT32, &tensor), RUSHLIGHT_ERROR);
  EXPECT_EQ(tensor, nullptr);
  ASSERT_EQ(wrap(2, RUSHLIGHT_FLOAT32, &tensor), RUSHLIGHT_OK);
  EXPECT_EQ(releases, 2);
  rushlight_value_free(tensor);
  EXPECT_EQ(releases, 3);
}

TEST_F(CApi, FailuresAreStatuses) {
  rushlight_model* model = nullptr;
  rushlight_value* result = nullptr;
  int64_t number = 0;
  EXPECT_EQ(rushlight_model_load("absent.pt", nullptr, &model), RUSHLIGHT_ERROR);
  EXPECT_NE(std::strstr(rushlight_last_error(), "absent.pt"), nullptr);
  EXPECT_EQ(rushlight_model_load(nullptr, nullptr, &model), RUSHLIGHT_ERROR);
  EXPECT_EQ(rushlight_model_compile("", "toaster", &model), RUSHLIGHT_ERROR);
  EXPECT_EQ(rushlight_model_clone(nullptr, &model), RUSHLIGHT_ERROR);
  EXPECT_EQ(rushlight_new_int(1, nullptr), RUSHLIGHT_ERROR);
  EXPECT_EQ(rushlight_new_list(nullptr, 1, &result), RUSHLIGHT_ERROR);
  EXPECT_EQ(rushlight_value_int(made(rushlight_new_none), &number), RUSHLIGHT_ERROR);
  rushlight_method* spin = method("spin");
  rushlight_set_time_limit(0.01);
  EXPECT_EQ(rushlight_method_call(spin, nullptr, nullptr, 0, &result), RUSHLIGHT_LIMIT);
  rushlight_set_time_limit(0);
  EXPECT_EQ(model, nullptr);
  EXPECT_EQ(result, nullptr);
}

TEST_F(CApi, CallsBack) {
  const auto negate = [](void*, rushlight_value* const* arguments, size_t,
                         rushlight_value** result) -> const char* {
    int64_t number = 0;
    rushlight_value_int(arguments[0], &number);
    if (number == 0) return "zero has no sign";
    rushlight_new_int(-number, result);
    return nullptr;
  };
  ASSERT_EQ(rushlight_register_operator("plain::negate(int n) -> int", negate, nullptr),
            RUSHLIGHT_OK);
  int64_t number = 0;
  rushlight_value_int(made(rushlight_method_call, method("ask"), nullptr, nullptr, 0), &number);
  EXPECT_EQ(number, -4);
  rushlight_value* zero = made(rushlight_new_int, 0);
  EXPECT_EQ(rushlight_call_operator("plain::negate", &zero, nullptr, 1, &zero), RUSHLIGHT_ERROR);
  EXPECT_STREQ(rushlight_last_error(), "zero has no sign");
}

}  // namespace
