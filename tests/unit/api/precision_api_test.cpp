#include <gtest/gtest.h>

#include "rushlight/c_api.h"
#include "rushlight/rushlight.h"

namespace {

constexpr const char* kSourceOfAnyPrecision = "def forward(x):\n    return x\n";

TEST(PrecisionApi, StaysWithAModelAndItsClones) {
  using rushlight::Model;
  EXPECT_EQ(Model::compile(kSourceOfAnyPrecision).precision().name(), "float32");
  const Model model = Model::compile(kSourceOfAnyPrecision, "<source>", {.precision = "bfloat16"});
  EXPECT_EQ(model.clone().precision().name(), "bfloat16");
  EXPECT_EQ(model.to(rushlight::Device("cpu")).precision().name(), "bfloat16");
  EXPECT_EQ(model.with_precision("int8-weights").precision().name(), "int8-weights");
  EXPECT_EQ(model.precision().name(), "bfloat16");
  EXPECT_THROW(rushlight::Precision("half"), rushlight::Error);
}

TEST(PrecisionApi, IsNamedInC) {
  rushlight_model* model = nullptr;
  rushlight_model* lowered = nullptr;
  ASSERT_EQ(rushlight_model_compile(kSourceOfAnyPrecision, nullptr, &model), RUSHLIGHT_OK);
  EXPECT_EQ(rushlight_model_with_precision(model, nullptr, &lowered), RUSHLIGHT_ERROR);
  EXPECT_EQ(rushlight_model_with_precision(model, "half", &lowered), RUSHLIGHT_ERROR);
  EXPECT_STREQ(rushlight_last_error(),
               "'half' is not a precision: they are float32, bfloat16 and int8-weights");
  ASSERT_EQ(rushlight_model_with_precision(model, "bfloat16", &lowered), RUSHLIGHT_OK);
  rushlight_model_free(model);
  const char* name = nullptr;
  EXPECT_EQ(rushlight_model_precision(lowered, &name), RUSHLIGHT_OK);
  EXPECT_STREQ(name, "bfloat16");
  rushlight_model_free(lowered);
}

}  // namespace
