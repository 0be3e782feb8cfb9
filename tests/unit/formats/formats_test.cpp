#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <filesystem>
#include <fstream>

#include "base/limits.h"
#include "formats/conform.h"
#include "formats/pickle/pickle_decoder.h"
#include "formats/pickle/pickle_writer.h"
#include "formats/tensors/literal.h"
#include "formats/tensors/value_file.h"
#include "formats/zip/zip_reader.h"
#include "formats/zip/zip_writer.h"
#include "prims/memory.h"
#include "values/compare.h"
#include "values/format.h"

namespace rl::formats {
namespace {

using namespace std::string_literals;

/// The text of the Error that `work` throws.
std::string error_of(FunctionRef<void()> work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

#define EXPECT_FAILS(statement, words) \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, words, error_of([&] { statement; }))

Value unpickle(std::string_view bytes) {
  return decode(pickle::parse(bytes),
                [](const SavedStorage& saved) { return Storage::without_data(saved.bytes, kCpu); });
}

class Files : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder_.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::string path(std::string_view name) const { return fmt::format("{}/{}", folder_, name); }
  static std::string contents(const std::string& path) { return InputFile(path).head(UINT64_MAX); }
  static void overwrite(const std::string& path, const std::string& bytes) {
    std::filesystem::remove(path);  // Truncating would make the file system flush.
    std::ofstream(path, std::ios::binary) << bytes;
  }
  ptrdiff_t file_count() const {
    return std::distance(std::filesystem::directory_iterator(folder_), {});
  }

 private:
  std::string folder_ = testing::TempDir() + "rushlight-XXXXXX";
};

TEST(Literal, ReadsWhatPythonWrites) {
  for (const char* text : {"None", "True", "-3", "0.0025", "1e+300", "-inf", "'a\\tb'", "\"it's\"",
                           "[]", "[[1], [], [2, 3]]", "()", "(1,)", "{'a': (1, None)}"}) {
    EXPECT_EQ(repr(parse_literal(text)), text);
  }
  EXPECT_EQ(repr(parse_literal(" ( [ +1_000 , 0x10, ] ) ")), "[1000, 16]");
  EXPECT_EQ(parse_literal("'\\u00e9\\x41\\101\\d'").as_string(), "éAA\\d");
  EXPECT_EQ(parse_literal("1-2j").as_scalar().imag(), -2);
}

TEST(Literal, SaysWhatIsWrong) {
  EXPECT_FAILS(parse_literal("[1 2]"), "expected ','");
  EXPECT_FAILS(parse_literal("'open"), "closing quote");
  EXPECT_FAILS(parse_literal("true"), "'true' is not");
  EXPECT_FAILS(parse_literal("9223372036854775808"), "out of range");
  EXPECT_FAILS(parse_literal("'\\x4'"), "hexadecimal");
  EXPECT_FAILS(parse_literal(std::string(100000, '[')), "limit");
}

TEST(Conformer, GivesContainersTheirDeclaredTypes) {
  const TypePtr point = Type::named_tuple("Point", {"x", "y"}, {float_type(), float_type()});
  const TypePtr type = Type::dict(string_type(), Type::list(Type::optional(point)));
  const Value value =
      Conformer().conform(parse_literal("{'a': [(1, 2.5), None], 'b': []}"), type, "");
  EXPECT_TRUE(type_of(value)->equals(*type));
  const Value& first = value.as<Dict>().first().value.as<List>().items[0];
  EXPECT_EQ(first.as<Tuple>().named_type.get(), point.get());
  EXPECT_EQ(first.as<Tuple>().items[0].as_float(), 1.0);
}

TEST(Conformer, KeepsWhatIsSharedShared) {
  const Value empty = parse_literal("[]");
  const Value pair = Conformer().conform(make_ref<Tuple>(Values{empty, empty}),
                                         Type::tuple({int_list_type(), int_list_type()}), "");
  EXPECT_TRUE(pair.as<Tuple>().items[0].is_identical(pair.as<Tuple>().items[1]));
  const Value ints = parse_literal("[1]");
  EXPECT_TRUE(Conformer().conform(ints, int_list_type(), "").is_identical(ints));
}

TEST(Conformer, LosesNothing) {
  EXPECT_FAILS(Conformer().conform(2.5, int_type(), "n"), "n must be int, but is float (2.5)");
  EXPECT_FAILS(Conformer().conform(2, bool_type(), "b"), "must be bool");
  EXPECT_FAILS(Conformer().conform(parse_literal("[1, 'a']"), int_list_type(), "l"), "List[int]");
  EXPECT_EQ(Conformer().conform(1, Type::union_of({float_type(), int_type()}), "").as_int(), 1);
}

RC_GTEST_PROP(Pickle, ReadsBackWhatItWrites,
              (const std::vector<int64_t>& ints, double real, const std::string& text)) {
  const Value value = make_ref<Tuple>(Values{make_int_list(ints), real, text, Value(), true});
  RC_ASSERT(repr(unpickle(pickle_plainly(value).bytes)) == repr(value));
}

RC_GTEST_PROP(Pickle, AnswersAnyDamageWithAValueOrAnError, (uint16_t position, char byte)) {
  const Value value = make_ref<Tuple>(
      Values{parse_literal("{'k': [1, 2.5, (None, 1j)]}"), prims::iota(3, kCpu), kMeta});
  std::string bytes = pickle_plainly(value).bytes;
  bytes[position % bytes.size()] = byte;
  RC_ASSERT(!error_of([&] { unpickle(bytes); }).empty());
}

TEST(Pickle, GivesNoMeaningToOtherGlobals) {
  EXPECT_FAILS(unpickle("cdecimal\nDecimal\nK\x01\x85R."), "decimal.Decimal");
  EXPECT_FAILS(unpickle("c__torch__\nNet\n)\x81."), "__torch__.Net");
}

TEST(Pickle, RefusesCyclesAndDepth) {
  EXPECT_FAILS(unpickle("]q\0h\0a."s), "contains itself");
  EXPECT_NO_THROW(unpickle("N" + std::string(kMaxNesting, '\x85') + "."));
  EXPECT_FAILS(unpickle("N" + std::string(kMaxNesting + 1, '\x85') + "."), "limit");
  // Each level is first met at the top, so only remembered heights reveal the depth.
  std::string chain = "(]q\0"s;
  for (int i = 0; i < kMaxNesting; ++i) chain += "}K\x01h\0sq\0"s;
  EXPECT_FAILS(unpickle(chain + "t."), "limit");
}

TEST(Pickle, RefusesTuplesThatDoubleAtEachLevel) {
  std::string bytes = "]N";
  for (int i = 0; i < 60; ++i) bytes += "q\0h\0\x86"s;
  EXPECT_FAILS(unpickle(bytes + "a."), "limit");
}

TEST_F(Files, ZipRecordsComeBackAligned) {
  {
    OutputFile file(path("a.zip"));
    ZipWriter zip(file);
    zip.add("top/empty", "");
    zip.add("top/text", "some text");
    zip.finish();
    file.commit();
  }
  const InputFile file(path("a.zip"));
  const ZipReader zip(file);
  ASSERT_EQ(zip.entries().size(), 2U);
  EXPECT_EQ(zip.read_packed(zip.entries().at("top/text")).unpack(), "some text");
  EXPECT_EQ(zip.read_storage(zip.entries().at("top/empty"))->bytes(), 0U);
  EXPECT_EQ(contents(path("a.zip")).find("some text") % kAlignment, 0U);
}

TEST_F(Files, NoFlippedBitOrCutChangesWhatIsRead) {
  const std::string file = path("x.pt");
  write_value_file(prims::from_ints({5, -7, 11}), file);
  const std::string whole = contents(file);
  const auto is_refused_or_intact = [&](const std::string& damaged) {
    overwrite(file, damaged);
    try {
      return prims::to_ints(read_value_file(file).as_tensor()) == PooledVector<int64_t>{5, -7, 11};
    } catch (const Error&) {
      return true;
    }
  };
  for (size_t i = 0; i < whole.size(); ++i) {
    std::string flipped = whole;
    flipped[i] = static_cast<char>(flipped[i] ^ (1 << i % 8));
    EXPECT_TRUE(is_refused_or_intact(flipped)) << "byte " << i;
    EXPECT_TRUE(is_refused_or_intact(whole.substr(0, i))) << "length " << i;
  }
}

TEST_F(Files, EachFormatKeepsAStridedTensor) {
  const Tensor columns = prims::view(prims::iota(6, kCpu), {3, 2}, {1, 3}, 0);
  for (const char* name : {"x.pt", "x.npy", "x.safetensors"}) {
    write_value_file(columns, path(name));
    const Tensor read = read_value_file(path(name)).as_tensor();
    EXPECT_EQ(describe(read), "int64[3, 2]") << name;
    EXPECT_EQ(prims::to_ints(read), (PooledVector<int64_t>{0, 3, 1, 4, 2, 5})) << name;
  }
}

TEST_F(Files, AFailedWriteLeavesTheOldFileAndNothingElse) {
  overwrite(path("x.npy"), "old");
  EXPECT_FAILS(write_value_file(1, path("x.npy")), "holds one tensor");
  EXPECT_EQ(contents(path("x.npy")), "old");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Files, AWriteFollowsLinksAndKeepsPermissions) {
  using std::filesystem::perms;
  overwrite(path("real.pt"), "old");
  std::filesystem::permissions(path("real.pt"), perms::owner_read | perms::owner_write);
  std::filesystem::create_symlink("real.pt", path("link.pt"));
  write_value_file(7, path("link.pt"));
  EXPECT_EQ(read_value_file(path("real.pt")).as_int(), 7);
  EXPECT_EQ(std::filesystem::status(path("real.pt")).permissions(),
            perms::owner_read | perms::owner_write);
}

}  // namespace
}  // namespace rl::formats
