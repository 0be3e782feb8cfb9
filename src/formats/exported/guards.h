#pragma once

#include <cmath>
#include <span>

#include "formats/exported/formula.h"
#include "formats/exported/program.h"

namespace rl::exported {

/// What a graph assumed of its inputs when it was exported. It is right for no others.
class Guards {
 public:
  struct Leaf {
    /// As the caller would write it: "batch['mask']".
    std::string name;
    const Argument* input;
  };
  /// Takes the steps that lead to an input off a path from a guard, and gives its number.
  using Finder = FunctionRef<std::optional<size_t>(Span<std::string_view>& path)>;

  /// With `floats_vary`, any floating dtype will do where one is expected.
  Guards(const Program& program, Span<Leaf> leaves, Finder find, bool floats_vary);

  /// Throws, naming the input and what is allowed. The values have their declared types.
  void check(Span<Value> inputs) const;
  /// A line for each input, and then one for each further condition.
  std::vector<std::string> describe() const;

 private:
  /// A number that an input has.
  struct Measure {
    enum class Kind : uint8_t { kValue, kSize, kStride, kOffset };

    double of(Span<Value> inputs) const;

    size_t input;
    Kind kind;
    int64_t dim = 0;
  };

  struct Expected {
    std::string name;
    std::optional<Value> fixed = std::nullopt;
    std::optional<DType> dtype = std::nullopt;
    /// For each dimension, or for an int: the number, or else the complement of its relation's
    /// position.
    Dims sizes = {};
  };

  /// A symbol, or a measure that a condition reads.
  struct Variable {
    std::string name;
    std::optional<Measure> measure = std::nullopt;
  };

  struct Relation {
    Measure measure;
    Formula formula;
    /// The symbol whose value it gives, in which the formula is linear.
    std::optional<size_t> defines = std::nullopt;
    double least = -INFINITY;
    double most = INFINITY;
  };

  void add_size(const Extent& extent, const Measure& measure);
  void define_symbols();
  void read_ranges(const Json& ranges);
  bool read_conditions(const Json& conditions, Finder find);
  std::optional<size_t> variable_for(size_t input, Span<std::string_view> path);

  void check_form(const Expected& expected, size_t index, const Value& value) const;
  static void define(const Relation& relation, double found, std::span<double> values);
  std::string name_of(const Measure& measure) const;
  std::string source_of(size_t variable) const;
  [[noreturn]] void refuse(const Measure& measure, std::string_view allowed, double found) const;

  bool floats_vary_;
  std::vector<Expected> inputs_;
  std::vector<Variable> variables_;
  std::unordered_map<std::string, size_t> variables_by_name_;
  std::vector<Relation> relations_;
  std::vector<Formula> conditions_;
};

}  // namespace rl::exported
