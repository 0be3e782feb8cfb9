#pragma once

#include <optional>
#include <string_view>

#include "formats/zip/zip_reader.h"

namespace rl::formats {

/// What people pass for a model or an input, rightly or not.
enum class FileKind : uint8_t {
  kTorchScript,
  kTorchSave,
  kLegacyTorchSave,
  kNpy,
  kSafetensors,
  kText,
  kEmpty,
  kLfsPointer,
  kWebPage,
  kEarlyTorchScript,
  kExportedProgram,
  kTorchPackage,
  kNpz,
  kOtherZip,
  kCompressed,
  kPickle,
  kOnnx,
  kGguf,
  kHdf5,
  kTfLite,
  kFlatbuffer,
  kPng,
  kJpeg,
  kWav,
  kOtherMedia,
  kSpreadsheet,
  kUnknown,
};

/// An open file, told by its contents and not by its name.
class IdentifiedFile {
 public:
  explicit IdentifiedFile(const std::string& path) : file_(path) { identify(); }
  IdentifiedFile(const void* data, size_t size) : file_(data, size) { identify(); }

  FileKind kind() const { return kind_; }
  const InputFile& file() const { return file_; }
  /// For the kinds that are zip files.
  const ZipReader& zip() const { return *zip_; }

  /// These say what the file is instead, and what to do.
  [[noreturn]] void fail_as_model() const;
  [[noreturn]] void fail_as_value() const;

 private:
  void identify();

  InputFile file_;
  std::optional<ZipReader> zip_;
  FileKind kind_;
};

}  // namespace rl::formats
