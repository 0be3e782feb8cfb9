#include "media/data.h"

#include "api/boundary.h"
#include "formats/tensors/value_file.h"
#include "media/codecs/json.h"
#include "media/codecs/npz.h"
#include "media/codecs/picture.h"
#include "media/codecs/text.h"
#include "media/codecs/wav.h"
#include "media/nested_lists.h"
#include "rushlight/operators.h"

namespace rushlight::media {
namespace {

using Form = Data::Form;

/// The luma of Rec. 601, with weights in 16 bits as PIL has them.
Tensor luma_of(const Tensor& rgb) {
  constexpr int64_t kOne = 1 << 16;
  constexpr int64_t kWeights[] = {19595, 38470, 7471};
  Value sum = kOne / 2;
  for (int64_t i = 0; i < 3; ++i) {
    const Tensor plane = aten("narrow", {rgb, 0, i, 1}).to(DType::kInt64);
    sum = aten("add", {aten("mul", {plane, kWeights[i]}), sum});
  }
  return aten("floor_divide", {sum, kOne}).to(rgb.dtype());
}

/// `(stored - zero) / full`, computed in float32 unless the dtype is wider.
Tensor scaled(const Tensor& stored, double zero, double full, DType dtype) {
  const DType wide = dtype == DType::kFloat64 ? dtype : DType::kFloat32;
  Tensor values = uninitialized(wide, stored.sizes());
  aten("copy_", {values, stored});
  if (zero != 0) values = aten("sub_", {values, zero});
  return convert(aten("div_", {values, full}), dtype);
}

Tensor scaled_samples(const Tensor& stored, DType dtype) {
  if (is_float(stored.dtype())) return convert(stored.contiguous(), dtype);
  const auto full = static_cast<double>(int64_t{1} << (8 * item_size(stored.dtype()) - 1));
  return scaled(stored, stored.dtype() == DType::kUInt8 ? full : 0, full, dtype);
}

template <typename Read>
auto reading(const std::string& path, const Read& read) {
  decltype(read()) result;
  in_context(fmt::format("cannot read '{}'", path), [&] { result = read(); });
  return result;
}

Data picture_data(const Tensor& pixels) {
  return {aten("permute", {pixels, Value::ints({2, 0, 1})}), Form::kPicture};
}

Data text_data(std::string text, const std::string& extension) {
  const std::string_view start = trimmed(text);
  const bool is_table = extension == ".csv" || extension == ".tsv";
  if (extension == ".json" || (!is_table && (start.starts_with('[') || start.starts_with('{')))) {
    return {read_json(std::move(text)), Form::kJson};
  }
  return {std::move(text), Form::kText};
}

Data decode_data(const rl::formats::IdentifiedFile& input, const std::string& extension) {
  using enum rl::formats::FileKind;
  const auto bytes = [&] { return input.file().read(0, input.file().size()); };
  switch (input.kind()) {
    case kPng: return picture_data(read_png(bytes()));
    case kJpeg: return picture_data(read_jpeg(bytes()));
    case kNpz: return {read_npz(input.zip()), Form::kArrays};
    case kText: return text_data(decode_text(bytes()), extension);
    case kWav: {
      const Sound sound = read_wav(bytes());
      return {.value = sound.samples, .form = Form::kSound, .rate = sound.rate};
    }
    case kUnknown:
      if (is_utf16(input.file().head(2)) || extension == ".csv" || extension == ".tsv" ||
          extension == ".json" || extension == ".txt") {
        return text_data(decode_text(bytes()), extension);
      }
      [[fallthrough]];
    default: return {detail::Access::wrap(rl::formats::read_value(input))};
  }
}

}  // namespace

Tensor picture_levels(const Data& picture) {
  const Tensor stored = picture.value.as_tensor();
  const int64_t count = stored.sizes()[0];
  const bool has_alpha = count % 2 == 0;
  const Tensor colour = aten("narrow", {stored, 0, 0, has_alpha ? count - 1 : count});
  if (picture.channels == 1) return count < 3 ? colour : luma_of(colour);
  Tensor rgb = aten("expand", {colour, Value::ints({3, -1, -1})});
  if (picture.channels == 3) return rgb;
  const Tensor last = aten("narrow", {stored, 0, count - 1, 1});
  const Tensor alpha = has_alpha ? last : aten("full_like", {last, white_level(stored)});
  return aten("cat", {Value::list({rgb, alpha})});
}

Value Data::finished(std::optional<DType> dtype) const {
  const DType real = dtype.value_or(DType::kFloat32);
  switch (form) {
    case Form::kValue: return dtype ? with_tensors(value, dtype) : value;
    case Form::kPicture: {
      const Tensor levels = picture_levels(*this);
      return scaled(levels, 0, static_cast<double>(white_level(levels)), real);
    }
    case Form::kSound: return scaled_samples(value.as_tensor(), real);
    case Form::kText:
      return reading(path, [&] { return Value(read_csv(value.as_string(), table, real)); });
    case Form::kJson: return reading(path, [&] { return with_tensors(value, dtype); });
    case Form::kArrays:
      return with_tensors(value.size() == 1 ? value.entries()[0].second : value, dtype);
    case Form::kSeveral: break;
  }
  std::vector<Value> values;
  for (const Data& item : items) values.push_back(item.finished(dtype));
  return Value::list(values);
}

Value Data::raw() const {
  if (form == Form::kPicture) return picture_levels(*this).contiguous();
  if (form == Form::kSound) return value.as_tensor().contiguous();
  if (form != Form::kText) return value;
  return reading(path, [&] { return read_csv_cells(value.as_string(), table); });
}

Tensor Data::tensor() const {
  const Value result = finished();
  RL_CHECK(result.is_tensor(),
           "it takes a tensor, not {}\nPick one first, as in `[0]` or `['name']`.",
           result.type_name());
  return result.as_tensor();
}

Data read_data(const std::string& path) {
  return reading(path, [&] { return read_data(rl::formats::IdentifiedFile(path), path); });
}

Data read_data(const rl::formats::IdentifiedFile& input, const std::string& path) {
  Data data = decode_data(input, rl::formats::extension_of(path));
  data.path = path;
  return data;
}

}  // namespace rushlight::media
