#pragma once

#include <map>
#include <string>

#include "ir/graph.h"

// Says in today's saved code what the operators of PyTorch 1.0 to 1.2 meant. What changed with
// later versions of the format, such as the division of integers, is left to the archive's version.
namespace rl::formats {

/// The texts of files of saved code, by their names in an archive.
using CodeTexts = std::map<std::string, std::string>;

/// Gives operators today's names and arguments. The first release is 1.0.
std::string with_old_calls_respelled(std::string_view code, bool is_of_first_release);

/// What a call on a tensor takes beside it.
enum class OldOperand : uint8_t { kOther, kFloat, kTensor };

/// The changes for which the types of a call's arguments must be known.
class OldTensorRules {
 public:
  /// Until PyTorch 1.2, comparisons gave uint8.
  explicit OldTensorRules(bool compares_to_bytes) : compares_to_bytes_(compares_to_bytes) {}

  /// Whether the code has a call to which a rule might apply.
  static bool concern(std::string_view code);
  /// Notes the calls on tensors in a function that was compiled from one of the files.
  void note(const ir::Function& function);
  void apply(CodeTexts& files) const;

 private:
  const bool compares_to_bytes_;
  /// By file and offset.
  std::map<std::pair<std::string, size_t>, OldOperand> calls_;
};

/// Adds a file with the functions that the changed code calls, if there are any.
void add_stand_ins(CodeTexts& files);

}  // namespace rl::formats
