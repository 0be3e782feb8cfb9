#include "media/results.h"

#include "formats/tensors/output_names.h"
#include "media/codecs/csv.h"
#include "media/codecs/json.h"
#include "media/codecs/npz.h"
#include "media/codecs/picture.h"
#include "media/codecs/wav.h"

namespace rushlight::media {
namespace {

using rl::formats::OutputFile;

struct ResultFormat {
  std::string_view extension;
  void (*write)(const Value& result, int64_t rate, OutputFile& file);
};

void write_as_jpeg(const Value& result, int64_t, OutputFile& file) {
  write_jpeg(as_pixels(result), file);
}

constexpr ResultFormat kResultFormats[] = {
    {".npz", [](const Value& result, int64_t, OutputFile& file) { write_npz(result, file); }},
    {".json", [](const Value& result, int64_t, OutputFile& file) { write_json(result, file); }},
    {".csv", [](const Value& result, int64_t, OutputFile& file) { write_csv(result, ',', file); }},
    {".tsv", [](const Value& result, int64_t, OutputFile& file) { write_csv(result, '\t', file); }},
    {".png",
     [](const Value& result, int64_t, OutputFile& file) { write_png(as_pixels(result), file); }},
    {".jpg", write_as_jpeg},
    {".jpeg", write_as_jpeg},
    {".wav", write_wav}};

/// Null for those of the library.
const ResultFormat* result_format_of(const std::string& path) {
  const std::string extension = rl::formats::extension_of(path);
  for (const ResultFormat& format : kResultFormats) {
    if (format.extension == extension) return &format;
  }
  return nullptr;
}

}  // namespace

void check_result_name(const std::string& path) {
  if (result_format_of(path) != nullptr || rl::formats::names_value_file(path)) return;
  std::string known = ".pt .npy .safetensors";
  for (const ResultFormat& format : kResultFormats) known.append(" ").append(format.extension);
  rl::fail("cannot write '{}': rushlight does not write {} files. It writes: {}", path,
           rl::formats::extension_of(path), known);
}

bool names_sound(const std::string& path) { return rl::formats::extension_of(path) == ".wav"; }

void write_result(const Value& result, const std::string& path, int64_t rate) {
  const ResultFormat* format = result_format_of(path);
  if (format == nullptr) return result.save(path);
  in_context(fmt::format("cannot write '{}'", path), [&] {
    OutputFile file(path);
    format->write(result, rate, file);
    file.commit();
  });
}

std::string json_text(const Value& result) {
  OutputFile file;
  in_context("cannot write JSON", [&] { write_json(result, file); });
  return file.take();
}

}  // namespace rushlight::media
