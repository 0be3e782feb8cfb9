#include "media/codecs/json.h"
#include "media/codecs/npz.h"
#include "media/codecs/picture.h"
#include "media/codecs/wav.h"
#include "media/notation/evaluator.h"
#include "targets.h"

namespace rushlight::fuzz {
namespace {

using media::Data;
using rl::formats::OutputFile;

constexpr int64_t kSampleRate = 4;

Data data_of(std::string_view bytes, const std::string& name) {
  // A copy whose end the sanitizer guards.
  const std::vector<char> file(bytes.begin(), bytes.end());
  return media::read_data(rl::formats::IdentifiedFile(file.data(), file.size()), name);
}

/// Empty if the format refuses the value.
std::string written(const std::function<void(OutputFile&)>& write) {
  OutputFile file;
  return attempt([&] { write(file); }) ? file.take() : "";
}

void write_in_each_format(const Value& value) {
  written([&](OutputFile& file) { media::write_csv(value, ',', file); });
  written([&](OutputFile& file) { media::write_npz(value, file); });
  written([&](OutputFile& file) { media::write_wav(value, kSampleRate, file); });
  written([&](OutputFile& file) { media::write_png(media::as_pixels(value), file); });
  written([&](OutputFile& file) { media::write_jpeg(media::as_pixels(value), file); });
  const std::string json = written([&](OutputFile& file) { media::write_json(value, file); });
  attempt([&] { media::read_json(json); });
}

Data fixed_file(const std::string& name) {
  if (name.ends_with(".png") || name.ends_with(".jpg")) {
    return {Tensor::random(DType::kUInt8, {4, 5, 7}), Data::Form::kPicture};
  }
  if (name.ends_with(".wav")) {
    return {.value = Tensor::random(DType::kUInt8, {2, 8}),
            .form = Data::Form::kSound,
            .rate = kSampleRate};
  }
  if (name.ends_with(".json")) return data_of(R"({"0": [1, 2.5], "1": "a"})", name);
  if (name.ends_with(".pt")) return {Tensor::random(DType::kFloat32, {2, 3, 4})};
  return data_of("a;b\n1,5;\n2;3\n", name);
}

}  // namespace

void media_file(std::string_view bytes) {
  Data data;
  if (!attempt([&] { data = data_of(bytes, "file"); })) return;
  Value value;
  attempt([&] { data.finished(DType::kInt64); });
  if (attempt([&] { value = data.raw(); })) write_in_each_format(value);
  if (attempt([&] { value = data.finished(); })) write_in_each_format(value);
}

void notation(std::string_view bytes) {
  Value value;
  const bool is_valid = attempt([&] {
    const std::vector<char> text(bytes.begin(), bytes.end());
    const media::Expression input = media::parse_input({text.data(), text.size()});
    value = media::Evaluator(fixed_file, true).evaluate(input).finished();
  });
  if (is_valid) write_in_each_format(value);
}

}  // namespace rushlight::fuzz
