#pragma once

#include <string>

#include "prims/expression/expression.h"

namespace rl::cuda {

/// The threads of every block.
inline constexpr int64_t kBlock = 256;
inline constexpr int64_t kWarp = 32;
/// A kernel has little room for arguments, so a formula's constants past these go in its source.
inline constexpr size_t kMostPassedConstants = 128;

/// The text of a file in kernels/, by its name without the extension.
std::string_view kernel_text(std::string_view name);

/// All that decides a kernel's source: a file in kernels/, and the definitions that it expects.
/// Sizes, strides and the values of constants are arguments, so new ones compile nothing. No text
/// from a model gets here.
struct KernelSpec {
  struct Setting {
    const char* name;
    int64_t value;
    /// `value` is then a DType.
    bool is_type;
  };

  /// Equal for two specs of one process only if their sources are.
  void write_key(std::string& key) const;
  std::string entry_name() const;
  std::string source() const;

  const char* file;
  SmallVector<Setting, 8> settings;
  /// Printed as `Formula`, whose fields are a pointer to a Fault, and two words for each constant
  /// that is passed.
  SmallVector<prims::Expression::Node, 16> formula;
  bool has_wide_indices = false;
  size_t argument_words = 0;
};

/// Whether a node of a formula may raise a fault.
bool may_fault(const prims::Expression::Node& node);

}  // namespace rl::cuda
