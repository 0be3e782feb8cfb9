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

TEST(String, FallsIntoCharactersWhateverItsBytes) {
  EXPECT_TRUE(rc::check([](const std::string& bytes) {
    const String string(bytes);
    std::string_view rest = bytes;
    for (int64_t i = 0; i < string.length(); ++i) {
      RC_ASSERT(string.slice(i, i + 1) == first_character(rest));
      rest.remove_prefix(first_character(rest).size());
    }
    RC_ASSERT(rest.empty());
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
