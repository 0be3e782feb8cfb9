#include "formats/tensors/output_names.h"

#include "base/error.h"
#include "formats/file.h"

namespace rl::formats {
namespace {

/// PyTorch's own files go by any name, such as .pth, .bin or .model, so it is the others that are
/// listed: tables and text, arrays, pictures, sound and video, other models, code, and packages.
constexpr std::string_view kForeignExtensions =
    " .csv .tsv .txt .text .log .md .json .jsonl .ndjson .yaml .yml .toml .ini .xml .html .htm .pdf"
    " .xls .xlsx .ods .parquet .arrow .feather .avro .sqlite .db"
    " .npy .npz .safetensors .pkl .pickle .joblib .mat .h5 .hdf5 .hdf .nc .zarr .fits .nii .raw"
    " .msgpack .cbor .xyz .ply"
    " .png .jpg .jpeg .gif .bmp .tif .tiff .webp .avif .heic .svg .ppm .pgm .pbm .pfm .exr .hdr"
    " .wav .flac .mp3 .ogg .opus .aac .m4a .aif .aiff .pcm .mid .mp4 .mov .mkv .avi .webm"
    " .onnx .ort .gguf .tflite .pte .engine .mlmodel .keras"
    " .py .c .h .cpp .so .dot"
    " .gz .bz2 .xz .zst .7z .tgz ";

bool is_foreign(const std::string& extension) {
  return !extension.empty() && kForeignExtensions.find(" " + extension + " ") != std::string::npos;
}

}  // namespace

bool names_value_file(std::string_view path) {
  const std::string extension = extension_of(path);
  return extension == ".npy" || extension == ".safetensors" ||
         (!is_foreign(extension) && extension != ".pt2");
}

ValueFormat value_format_of(std::string_view path) {
  const std::string extension = extension_of(path);
  RL_CHECK(names_value_file(path),
           "rushlight does not write {} files. A result goes in a .pt, .npy or .safetensors file",
           extension);
  if (extension == ".npy") return ValueFormat::kNpy;
  return extension == ".safetensors" ? ValueFormat::kSafetensors : ValueFormat::kTorchSave;
}

void check_archive_name(std::string_view path, bool is_exported) {
  const std::string extension = extension_of(path);
  RL_CHECK(!is_foreign(extension) && (is_exported || extension != ".pt2"),
           "the model is saved as {}, which is no {} file. Name it {}",
           is_exported ? "an exported program" : "a TorchScript archive", extension,
           is_exported ? ".pt2" : ".pt");
}

}  // namespace rl::formats
