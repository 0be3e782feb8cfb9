#include "formats/identify.h"

#include <algorithm>
#include <cctype>

#include "formats/tensors/npy.h"
#include "formats/tensors/safetensors.h"
#include "formats/tensors/torch_save.h"
#include "formats/zip/torch_zip.h"
#include "formats/zip/zip_layout.h"

namespace rl::formats {
namespace {

using enum FileKind;
using namespace std::string_view_literals;

constexpr size_t kHeadBytes = 512;

struct Explanation {
  std::string_view what;
  /// For a file that was given as a model.
  std::string_view advice;
  /// Whether the advice suits an input too.
  bool is_general = false;
};

Explanation explain(FileKind kind) {
  constexpr std::string_view kScriptIt =
      "Build the model in PyTorch, load these weights into it, and save it with "
      "torch.export.save, or torch.jit.script(model).save(path) or torch.jit.trace";
  constexpr std::string_view kFromOriginal =
      "Save the original PyTorch model with torch.export.save, or "
      "torch.jit.script(model).save(path) or torch.jit.trace";
  constexpr std::string_view kForTheCommand = "The command takes it as an input, after the model";
  switch (kind) {
    case kEarlyTorchScript:
    case kTorchScript: return {"a TorchScript archive"};
    case kTorchSave:
    case kLegacyTorchSave:
      return {
          "a file from torch.save (a state_dict, a checkpoint, a tensor or a pickled nn.Module)",
          kScriptIt};
    case kNpy: return {"a NumPy array", "Name the model first, and its inputs after it"};
    case kSafetensors: return {"a safetensors file of weights without code", kScriptIt};
    case kText: return {"a text file", "The name of a Python source file must end in .py"};
    case kEmpty: return {"empty (0 bytes)", "Copy or download it again", true};
    case kLfsPointer: return {"a Git LFS pointer", "Fetch the real file with `git lfs pull`", true};
    case kWebPage:
      return {"a web page (HTML)", "Download the raw file, signing in first if need be", true};
    case kExportedProgram: return {"an ExportedProgram from torch.export"};
    case kTorchPackage: return {"a torch.package archive", kFromOriginal};
    case kNpz: return {"a NumPy .npz archive", "Unzip it, and give its .npy files as inputs", true};
    case kOtherZip: return {"a zip file without a data.pkl record", "Unzip it first", true};
    case kCompressed: return {"a compressed or tar file", "Unpack it first", true};
    case kPickle: return {"a plain Python pickle", kFromOriginal};
    case kOnnx: return {"an ONNX model", kFromOriginal};
    case kGguf: return {"a GGUF model", kFromOriginal};
    case kHdf5: return {"an HDF5 file", kFromOriginal};
    case kTfLite: return {"a TensorFlow Lite model", kFromOriginal};
    case kFlatbuffer:
      return {"a flatbuffer for the lite interpreter, without its source", kFromOriginal};
    case kPng: return {"a PNG picture", kForTheCommand, true};
    case kJpeg: return {"a JPEG picture", kForTheCommand, true};
    case kWav: return {"a WAV sound", kForTheCommand, true};
    case kOtherMedia:
      return {"a picture, sound or video in a format that is not read",
              "Convert it to PNG, JPEG or WAV, which the command takes as inputs", true};
    case kSpreadsheet:
      return {"an Excel workbook", "Save it as CSV, which the command takes as an input", true};
    case kUnknown: break;
  }
  return {"damaged or of an unknown kind",
          "A model comes from torch.jit.save or torch.export.save"};
}

FileKind identify_zip(const ZipReader& zip) {
  const auto has = [&](std::string_view name) {
    return !TorchFolder::folders_with(zip, name).empty();
  };
  if (has("data.pkl")) {
    const TorchZip archive(zip);
    bool has_code = archive.find("constants.pkl") != nullptr;
    archive.for_each_in("code/", [&](std::string_view, const ZipEntry&) { has_code = true; });
    return has_code ? kTorchScript : kTorchSave;
  }
  if (has("archive_format") || has("serialized_exported_program.json")) return kExportedProgram;
  if (has("workbook.xml")) return kSpreadsheet;
  if (has("extern_modules")) return kTorchPackage;
  if (has("model.json") && has("version")) return kEarlyTorchScript;
  RL_CHECK(!has("constants.pkl"), "the file is damaged: it has no data.pkl record");
  const bool is_npz = !zip.entries().empty() && zip.entries().begin()->first.ends_with(".npy");
  return is_npz ? kNpz : kOtherZip;
}

FileKind identify_text(std::string head) {
  if (head.starts_with("version https://git-lfs")) return kLfsPointer;
  std::transform(head.begin(), head.end(), head.begin(),
                 [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  const size_t first = head.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  const bool is_markup = first != head.npos && head[first] == '<';
  return is_markup && head.find("html") != head.npos ? kWebPage : kText;
}

bool has_at(std::string_view head, size_t offset, std::string_view magic) {
  return head.size() > offset && head.substr(offset).starts_with(magic);
}

/// A protocol buffer that starts with ONNX's ir_version, and then a name, a number or the graph.
bool is_onnx(std::string_view head) {
  return head.size() > 2 && head[0] == 0x08 && head[1] > 0 && head[1] < 0x20 &&
         "\x12\x1A\x22\x28\x32\x3A"sv.find(head[2]) != head.npos;
}

std::optional<FileKind> identify_media(std::string_view head) {
  if (head.starts_with("\x89PNG")) return kPng;
  if (head.starts_with("\xFF\xD8\xFF")) return kJpeg;
  // The marks below are also words.
  if (head.find('\0') == head.npos) return std::nullopt;
  if (has_at(head, 8, "WAVE")) return kWav;
  for (const std::string_view magic : {"RIFF"sv, "FORM"sv, "GIF8"sv, "BM"sv, "II*\0"sv, "MM\0*"sv,
                                       "fLaC"sv, "OggS"sv, "ID3"sv, "\xFF\xFB"sv}) {
    if (head.starts_with(magic)) return kOtherMedia;
  }
  return has_at(head, 4, "ftyp") ? std::optional(kOtherMedia) : std::nullopt;
}

FileKind identify_head(std::string_view head) {
  if (head.empty()) return kEmpty;
  if (head.starts_with(kNpyMagic)) return kNpy;
  if (is_legacy_torch_save(head)) return kLegacyTorchSave;
  if (is_safetensors(head)) return kSafetensors;
  if (is_onnx(head)) return kOnnx;
  if (head.starts_with('\x80') && head.size() > 1 && head[1] >= 2 && head[1] <= 5) return kPickle;
  if (head.starts_with("\x89HDF")) return kHdf5;
  for (const std::string_view magic : {"\x1F\x8B"sv, "\xFD\x37zXZ"sv, "\x28\xB5\x2F\xFD"sv}) {
    if (head.starts_with(magic)) return kCompressed;
  }
  if (const std::optional<FileKind> kind = identify_media(head)) return *kind;
  if (head.find('\0') == head.npos) return identify_text(std::string(head));
  if (head.starts_with("BZh") || has_at(head, 257, "ustar")) return kCompressed;
  if (head.starts_with("GGUF")) return kGguf;
  if (has_at(head, 4, "PTMF")) return kFlatbuffer;
  return has_at(head, 4, "TFL3") ? kTfLite : kUnknown;
}

}  // namespace

void IdentifiedFile::identify() {
  const std::string head = file_.head(kHeadBytes);
  const bool is_zip = head.starts_with(zip::kLocalHeader) || head.starts_with(zip::kEnd);
  kind_ = is_zip ? identify_zip(zip_.emplace(file_)) : identify_head(head);
}

void IdentifiedFile::fail_as_model() const {
  const Explanation explanation = explain(kind_);
  fail("it is {}, not a TorchScript archive or an exported program\n{}.", explanation.what,
       explanation.advice);
}

void IdentifiedFile::fail_as_value() const {
  const Explanation explanation = explain(kind_);
  fail("it is {}, not a tensor file\n{}.", explanation.what,
       explanation.is_general ? explanation.advice
                              : "Inputs come from numpy.save, torch.save or safetensors");
}

}  // namespace rl::formats
