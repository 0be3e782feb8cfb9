#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rushlight/value.h"

// input := source ('|' step)*
// source := literal | file | dtype[sizes] | [inputs] | (inputs) | {input: input}, with `* count`
// step := name | name(inputs, name=input) | [indices]
namespace rushlight::media {

struct Step;

struct Expression {
  enum class Kind : uint8_t { kLiteral, kFile, kRandom, kList, kTuple, kDict };

  Kind kind = Kind::kLiteral;
  /// The literal, the file's name, or the sizes of a random tensor.
  Value value = {};
  DType dtype = DType::kFloat32;
  /// A dict has keys and values in turn.
  std::vector<Expression> items;
  int64_t repeats = 1;
  std::vector<Step> steps;
};

/// One index of a subscript.
struct Index {
  enum class Kind : uint8_t { kKey, kSlice, kEllipsis };

  Kind kind = Kind::kKey;
  /// A position, a name, or None for a new dimension; or the start of a slice.
  Value key = {};
  Value stop = {};
  Value stride = {};
};

struct Step {
  /// As it was written.
  std::string text;
  /// Empty for a subscript.
  std::string name = {};
  std::vector<Expression> arguments = {};
  /// The names of the last arguments.
  std::vector<std::string> keywords = {};
  std::vector<Index> indices = {};
};

Expression parse_input(std::string_view text);
std::vector<Step> parse_steps(std::string_view text);

bool is_identifier(std::string_view text);

}  // namespace rushlight::media
