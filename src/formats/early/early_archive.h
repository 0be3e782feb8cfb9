#pragma once

#include "formats/early/old_operators.h"
#include "formats/exported/json.h"
#include "formats/zip/torch_zip.h"

namespace rl::formats {

/// An archive of PyTorch 1.0 to 1.2, which describes its modules and tensors in model.json. It is
/// read as the code, the constants and the module that a later archive would hold.
class EarlyArchive : public TorchFolder {
 public:
  /// What a module's `__setstate__` is now called. It runs once, since the module is then saved by
  /// its attributes.
  static constexpr std::string_view kSetState = "_set_saved_state";

  explicit EarlyArchive(const ZipReader& zip);

  /// Reads the tensors, and writes a class for each module. The old rules for tensors are yet to be
  /// applied.
  CodeTexts read_code();
  /// The rest are for after that.
  const Values& constants() const { return constants_; }
  bool compares_to_bytes() const { return operator_set_ == 0; }
  /// The classes whose code those rules may concern.
  const std::vector<std::string>& classes_to_check() const { return classes_to_check_; }
  Value read_module(ClassResolver& classes);

 private:
  using Json = exported::Json;

  std::string record(std::string_view name) const;
  Tensor read_tensor(const Json& description);
  const Value& tensor_at(int64_t number) const;
  void read_attribute_table();
  const Value& attribute_at(int64_t number) const;
  /// A statement of the record for each item, in today's spelling, without versions and imports.
  std::vector<std::string> definitions_in(std::string_view record_name);
  void add_library(std::string_view path, CodeTexts& files);
  /// Returns the name of its class.
  std::string add_class(const Json& module, CodeTexts& files);
  Value build(const Json& module, ClassResolver& classes);

  exported::JsonDocument document_;
  Values tensors_;
  Values attributes_;
  Values constants_;
  std::map<size_t, size_t> constant_numbers_;
  std::map<const Json*, std::string> class_names_;
  std::vector<std::string> classes_to_check_;
  size_t code_bytes_ = 0;
  int64_t operator_set_ = 0;
};

}  // namespace rl::formats
