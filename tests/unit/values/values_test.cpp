#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>

#include "values/dict.h"
#include "values/string.h"

namespace rl {
namespace {

using Pairs = std::vector<std::pair<int64_t, int64_t>>;

Pairs pairs_of(const Dict& dict) {
  Pairs pairs;
  for (const Dict::Entry& entry : dict.entries()) {
    pairs.emplace_back(entry.key.as_int(), entry.value.as_int());
  }
  return pairs;
}

TEST(Dict, BehavesAsAListOfPairs) {
  EXPECT_TRUE(rc::check([](const std::vector<uint8_t>& steps) {
    Dict dict(Type::dict(int_type(), int_type()));
    Pairs expected;
    for (const uint8_t step : steps) {
      // Keys that differ only in their high bits.
      const int64_t key = int64_t{step % 16} << 40;
      const auto present = std::find_if(expected.begin(), expected.end(),
                                        [&](const auto& pair) { return pair.first == key; });
      RC_ASSERT((dict.find(key) != nullptr) == (present != expected.end()));
      if ((step & 16) != 0) {
        RC_ASSERT(dict.erase(key) == (present != expected.end()));
        if (present != expected.end()) expected.erase(present);
      } else {
        dict.set(key, step);
        (present != expected.end() ? *present : expected.emplace_back()) = {key, step};
      }
      RC_ASSERT(pairs_of(dict) == expected);
      if (!expected.empty()) RC_ASSERT(dict.first().key.as_int() == expected[0].first);
    }
  }));
}

TEST(String, JoinsLeaveTheirPartsAsTheyWere) {
  EXPECT_TRUE(rc::check([](const std::vector<std::pair<std::string, bool>>& steps) {
    // Long enough that a join defers its copy.
    std::string expected(1000, 'x');
    Value string = make_ref<String>(expected);
    std::vector<std::pair<Value, std::string>> kept;
    for (const auto& [tail, is_kept] : steps) {
      if (is_kept) kept.emplace_back(string, expected);
      string = String::joined(string.as<String>(), tail);
      expected += tail;
      RC_ASSERT(string.as<String>().length() == std::ssize(expected));
    }
    RC_ASSERT(string.as<String>().text() == expected);
    for (const auto& [earlier, text] : kept) RC_ASSERT(earlier.as<String>().text() == text);
  }));
}

TEST(Containers, ReleaseDeepNestingOnABoundedStack) {
  const TypePtr any = Type::of(TypeKind::kAny);
  const TypePtr list_type = Type::list(any);
  const TypePtr dict_type = Type::dict(int_type(), any);
  const Ref<List> innermost = make_ref<List>(list_type);
  Value nest = innermost;
  for (int i = 0; i < 100000; ++i) {
    Ref<Dict> dict = make_ref<Dict>(dict_type);
    dict->set(0, make_ref<Tuple>(Values{nest}));
    nest = make_ref<List>(list_type, Values{dict});
  }
  nest = Value();
  EXPECT_TRUE(innermost->is_unique());
}

}  // namespace
}  // namespace rl
