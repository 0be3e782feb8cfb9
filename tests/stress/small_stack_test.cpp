#include <gtest/gtest.h>
#include <pthread.h>

#include "network.h"

namespace rushlight::stress {
namespace {

constexpr int kDepth = 990;
// AddressSanitizer puts guards around each local variable.
#ifdef RL_SANITIZE
constexpr size_t kStackBytes = 4 << 20;
#else
constexpr size_t kStackBytes = 512 << 10;
#endif

void on_a_small_stack(std::function<void()> work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  const auto start = [](void* given) -> void* {
    EXPECT_NO_THROW((*static_cast<std::function<void()>*>(given))());
    return nullptr;
  };
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, start, &work), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

std::string nested(char open, const std::string& core, char close) {
  return std::string(kDepth, open) + core + std::string(kDepth, close);
}

TEST(SmallStack, RunsANetwork) {
  const std::vector<float> expected = floats(load_network().forward({image(64)}));
  on_a_small_stack([&] { EXPECT_EQ(floats(load_network().forward({image(64)})), expected); });
}

TEST(SmallStack, HoldsTheDeepestCalls) {
  std::string source = "def f0(n: int):\n    return n\n";
  for (int i = 1; i < kDepth; ++i) {
    source += "def f" + std::to_string(i) + "(n: int):\n    return f" + std::to_string(i - 1) +
              "(n) + 1\n";
  }
  for (const bool optimize : {false, true}) {
    on_a_small_stack([&] {
      const Model model = Model::compile(source, "calls.py", {.optimize = optimize});
      EXPECT_EQ(model.method("f" + std::to_string(kDepth - 1)).call({1}).as_int(), kDepth);
    });
  }
}

TEST(SmallStack, HoldsTheDeepestBlocks) {
  std::string source = "def forward(n: int):\n";
  for (int i = 1; i < kDepth; ++i)
    source += std::string(i, ' ') + "if n > -" + std::to_string(i) + ":\n";
  source += std::string(kDepth, ' ') + "n += 1\n return n\n";
  on_a_small_stack([&] {
    const Model model = Model::compile(source);
    EXPECT_EQ(model.forward({1}).as_int(), 2);
    EXPECT_NE(graph_dot(model.method("forward")), graph_text(model.method("forward")));
    const std::string saved = model.save_bytes();
    EXPECT_EQ(Model::load_bytes(saved.data(), saved.size()).forward({1}).as_int(), 2);
  });
}

TEST(SmallStack, HoldsTheDeepestValues) {
  const std::string path = testing::TempDir() + "deep-" + std::to_string(getpid()) + ".pt";
  on_a_small_stack([&] {
    const Model model = Model::compile("def forward(n: int):\n    a = " + nested('[', "n", ']') +
                                       "\n    return a, str(a)\n" +
                                       "from typing import Any\ndef echo(a: Any):\n    return a\n");
    const Value made = model.forward({7});
    EXPECT_EQ(made.at(1).as_string(), nested('[', "7", ']'));
    made.at(0).save(path);
    const Value parsed = Value::parse(nested('[', "7", ']'));
    EXPECT_EQ(Value::load(path).to_string(), parsed.to_string());
    EXPECT_EQ(model.method("echo").call({parsed}).type_name(), made.at(0).type_name());
  });
  unlink(path.c_str());
}

}  // namespace
}  // namespace rushlight::stress
