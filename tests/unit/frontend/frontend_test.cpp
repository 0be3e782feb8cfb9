#include <gtest/gtest.h>

#include "frontend/compilation_unit.h"
#include "ir/printer.h"
#include "ir/verifier.h"

namespace rl::frontend {
namespace {

/// The graph of `f`, or the error that compiling it gives.
std::string outcome(const std::function<std::unique_ptr<CompilationUnit>()>& load,
                    std::string_view name) {
  try {
    const std::unique_ptr<CompilationUnit> unit = load();
    const ir::Graph& graph = unit->find_function(name)->graph;
    ir::verify(graph);
    return "\n" + to_string(graph);
  } catch (const Error& error) {
    return fmt::format("\n{}\n", error.what());
  }
}

std::string compiled(const std::string& text) {
  return outcome([&] { return CompilationUnit::from_source("m.py", text); }, "f");
}

std::string compiled_saved(const std::string& text, int64_t version = 10) {
  const auto load = [&](std::string_view prefix) {
    return prefix == "__torch__" ? std::make_unique<ir::Source>(ir::Source{"saved.py", text})
                                 : nullptr;
  };
  return outcome(
      [&] {
        return CompilationUnit::from_archive({load, nullptr, version});
      },
      "__torch__.f");
}

std::string repeated(std::string_view text, int count) {
  std::string result;
  for (int i = 0; i < count; ++i) result += text;
  return result;
}

testing::AssertionResult says(const std::string& text, std::string_view words) {
  if (text.find(words) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no \"" << words << "\" in" << text.substr(0, 600);
}

TEST(GoldenIr, DefaultsVarargsAndConversionsAreSpelledOut) {
  EXPECT_EQ(compiled(R"(
def f(x, n):
    return x.view(n, -1).sum(1) + 2
)"),
            R"(
graph(%x: Tensor, %n: Tensor):
  %0: int = aten::IntImplicit(%n)
  %1: List[int] = list(%0, -1)
  %2: Tensor = aten::view(%x, %1)
  %3: List[int] = list(1)
  %4: Tensor = aten::sum.dim_IntList(%2, %3, False, None)
  %5: Tensor = aten::add.Scalar(%4, 2, 1)
  return %5
)");
}

TEST(GoldenIr, CodeAfterAnEarlyReturnMovesIntoTheOtherBranch) {
  EXPECT_EQ(compiled(R"(
def f(n: Optional[int]):
    if n is None:
        return 0
    return n * 2
)"),
            R"(
graph(%n: Optional[int]):
  %0: bool = aten::__is__(%n, None)
  %1: int = if(%0)
    then:
      yield 0
    else:
      %n.1: int = cast(%n)
      %2: int = aten::mul.int(%n.1, 2)
      yield %2
  return %1
)");
}

TEST(GoldenIr, ABranchThatRaisesJoinsNothing) {
  EXPECT_EQ(compiled(R"(
def f(n: int):
    if n > 0:
        half = n // 2
    else:
        raise ValueError("too small")
    return half
)"),
            R"(
graph(%n: int):
  %0: bool = aten::gt.int(%n, 0)
  if(%0)
    else:
      raise[ValueError]('too small')
  %half: int = aten::floordiv.int(%n, 2)
  return %half
)");
}

TEST(GoldenIr, BreakBecomesTheLoopsCondition) {
  EXPECT_EQ(compiled(R"(
def f(items: List[int]):
    total = 0
    for item in items:
        if item < 0:
            break
        total += item
    return total
)"),
            R"(
graph(%items: List[int]):
  %0: int = aten::len.t(%items)
  %total: int = loop(%0, True, 0)
    body(%1: int, %total.1: int):
      %item: int = aten::__getitem__.t(%items, %1)
      %2: bool = aten::lt.int(%item, 0)
      %3: int, %4: bool = if(%2)
        then:
          yield %total.1, False
        else:
          %total.2: int = aten::add.int(%total.1, %item)
          yield %total.2, True
      yield %4, %3
  return %total
)");
}

TEST(GoldenIr, ADefaultListIsMadeAnewForEachCall) {
  EXPECT_EQ(compiled(R"(
def g(sizes: List[float] = [1, 2]):
    return sizes
def f():
    return g()
)"),
            R"(
graph():
  %0: List[float] = list(1.0, 2.0)
  %1: List[float] = call[g](%0)
  return %1
)");
}

TEST(GoldenIr, ASavedForkCapturesItsOperands) {
  EXPECT_EQ(compiled_saved(R"(
def f(a: int, b: int) -> int:
  def __forked_function():
    return torch.mul(b, b)
  return torch.wait(fork(__forked_function))
)"),
            R"(
graph(%a: int, %b: int):
  %0: Future[int] = fork[__torch__.f.__forked_function](%b)
  %1: int = aten::wait(%0)
  return %1
)");
}

TEST(GoldenIr, AMissingOperatorEndsItsBlockAndTheOthersAreListed) {
  EXPECT_EQ(compiled_saved(R"(
def g(x: Tensor) -> Tensor:
  return ops.mine.third(x)
def f(x: Tensor, on: bool) -> Tensor:
  if on:
    y = torch.neg(x, "first")
    z = __torch__.g(ops.mine.second(y))
  else:
    z = x
  return z
)"),
            R"(
graph(%x: Tensor, %on: bool):
  if(%on)
    then:
      unsupported[aten::neg(Tensor, str)]()
      unsupported[mine::second]()
      unsupported[mine::third]()
  return %x
)");
}

TEST(SavedCode, OldArchivesKeepTheirMeanings) {
  const std::string text = "def f(x: Tensor) -> Tensor:\n  return torch.div(x, x)\n";
  EXPECT_TRUE(says(compiled_saved(text, 3), "call[rushlight.old_meanings.div]"));
  EXPECT_TRUE(says(compiled_saved(text, 4), "aten::div.Tensor"));
}

TEST(SavedCode, ATensorNeverFallsBackToAnOverloadForNumbers) {
  EXPECT_TRUE(says(compiled_saved("def f(x: Tensor) -> Any:\n  return torch.factorial(x)\n"),
                   "unsupported[aten::factorial(Tensor)]"));
}

TEST(SourceFiles, LineEndsMarksAndTabsChangeNothing) {
  const std::string plain = compiled("def f(n: int):\n  if n:\n    n += 1\n  return n, '''\n'''\n");
  EXPECT_TRUE(says(plain, "graph("));
  EXPECT_EQ(compiled("\xEF\xBB\xBF"
                     "def f(n: int):\r\n\tif n:\r\n\t\tn += \\\r\n1\r\n\treturn n, '''\r\n'''"),
            plain);
}

TEST(SourceFiles, LiteralsAreReadAsPythonReadsThem) {
  EXPECT_TRUE(says(compiled(R"(
def f(): return -9223372036854775808, 0b1_01, 0o17, 1e999, 1e-999, "\xe9\u4e16" r"\n"
)"),
                   R"(tuple(-9223372036854775808, 5, 15, inf, 0.0, 'é世\\n'))"));
}

TEST(CompileErrors, ShowThePlaceASuggestionAndTheCallers) {
  EXPECT_EQ(compiled(R"(
def g(length: int):
    return lenght + 1
def f():
    return g(1)
)"),
            R"(
m.py:3:12: error: undefined name 'lenght'; did you mean 'length'?
    return lenght + 1
           ^~~~~~
m.py:5:12: note: 'g' is called here
    return g(1)
           ^~~~
)");
}

TEST(CompileErrors, NameTheArgumentAtFault) {
  EXPECT_EQ(compiled(R"(
def g(width: int, height: int = 1): pass
def f(size: Optional[int]):
    g(2, height=size)
)"),
            R"(
m.py:4:10: error: cannot call g: argument 'height' must be int, not Optional[int]; test it with 'is not None' first
    g(2, height=size)
         ^~~~~~~~~~~
note: its signature is g(width: int, height: int = 1) -> NoneType
)");
}

TEST(CompileErrors, ListTheClosestOverloadsFirst) {
  EXPECT_EQ(compiled(R"(
@overload
def g(a: str, b: str): pass
@overload
def g(a: int, b: int): pass
def f():
    g(1, "two")
)"),
            R"(
m.py:7:5: error: no overload of g takes (int, str)
    g(1, "two")
    ^~~~~~~~~~~
note: candidate g(a: int, b: int) -> NoneType
        argument 'b' must be int, not str
note: candidate g(a: str, b: str) -> NoneType
        argument 'a' must be str, not int
)");
}

TEST(CompileErrors, NameTheirCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"return x.unsqeeze(0)", "did you mean 'unsqueeze'"},
      {"return torch.sigmod(x)", "did you mean 'sigmoid'"},
      {"return torch.nn.functional.leaky_rleu(x)", "did you mean 'leaky_relu'"},
      {"return x.sum(0, keepdims=True)", "did you mean 'keepdim'"},
      {"y: Lsit[int] = []", "unknown type 'Lsit'"},
      {"y: List = []", "needs the types of its contents"},
      {"y: Tuple[int, ...] = (1,)", "fixed length"},
      {"y = None\n if n: y = 1", "annotate it as Optional"},
      {"if n: y = 1\n else: y = 'a'\n return y", "is int in one branch and str in another"},
      {"if n: return 1\n return 'a'", "an earlier return gives int"},
      {"return x.tolist()", "annotate it"},
      {"return (1, 'a')[n]", "must be a constant"},
      {"return x[1.5]", "not float"},
      {"for y in (1, 'a'): break", "tuple of different types"},
      {"continue", "outside any loop"},
      {"return f(x, n)", "recursion"},
      {"return lambda: 1", "'lambda' is not supported"},
      {"return f'{n:3}'", "format specifications"},
      {"return {1, 2}", "a set is not supported"},
      {"return 9223372036854775808", "64 bits"},
      {"return (1,", "'(' is never closed"},
      {"return 'abc", "string is never closed"},
      {"return n $ 2", "stray '$'"},
      {"if n:\n\t\tpass", "tabs and spaces"},
      {"if n:\n    pass\n  pass", "matches no enclosing block"}};
  for (const auto& [body, words] : cases) {
    EXPECT_TRUE(says(compiled(fmt::format("def f(x, n: int):\n {}\n", body)), words));
  }
}

TEST(CompileErrors, DefinitionsInTermsOfThemselvesAreRefused) {
  for (const char* text :
       {"A = B\nB = A\ndef f(): return A\n", "A = List[A]\ndef f(a: A): pass\n",
        "class A(A): pass\ndef f(): A()\n", "class A(NamedTuple):\n a: 'A'\ndef f(a: A): pass\n",
        "class A:\n def __init__(self): self.a = [self]\ndef f(): A()\n"}) {
    EXPECT_TRUE(says(compiled(std::string("from typing import NamedTuple\n") + text), "recursion"));
  }
}

TEST(Limits, DeepOrExplosiveCodeIsRefused) {
  std::string unrolled;
  for (int depth = 1; depth < 40; ++depth)
    unrolled += "for i in (1, 2):\n" + repeated(" ", depth + 1);
  for (const std::string& body :
       {repeated("(", 5000) + "n" + repeated(")", 5000), repeated("-", 5000) + "n",
        repeated("not ", 5000) + "n", "n" + repeated(" + n", 5000), "n" + repeated(".a", 5000),
        "n" + repeated(" < n", 50000), "if n: pass\n" + repeated(" elif n: pass\n", 5000),
        repeated("n = (n, n)\n ", 100), unrolled + "pass"}) {
    EXPECT_TRUE(says(compiled("def f(n: int):\n " + body + "\n"), "past the limit"));
  }
}

}  // namespace
}  // namespace rl::frontend
