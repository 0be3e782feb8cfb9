#include <cmath>

#include "media/codecs/picture.h"
#include "media/notation/steps.h"

// These follow torchvision's transforms, on the last two dimensions.
namespace rushlight::media {
namespace {

constexpr int64_t kLongestSide = int64_t{1} << 28;

/// The planes of a picture in their own levels, or of any other tensor.
class Planes {
 public:
  explicit Planes(const Data& data)
      : tensor(data.form == Data::Form::kPicture ? picture_levels(data) : data.tensor()) {
    const Span<int64_t> sizes = tensor.sizes();
    RL_CHECK(sizes.size() >= 2 && tensor.numel() > 0, "it takes [..., height, width], not {}",
             Value(tensor).outline());
    height = sizes[sizes.size() - 2];
    width = sizes.back();
  }

  Tensor tensor;
  int64_t height;
  int64_t width;
};

Data with_planes(Data data, const Tensor& planes) {
  if (data.form != Data::Form::kPicture) return {planes};
  data.value = planes;
  return data;
}

int64_t side_of(const Data& argument) {
  RL_CHECK(!argument.value.is_none(), "it needs a size");
  const int64_t side = argument.value.as_int();
  RL_CHECK(side > 0 && side <= kLongestSide, "{} is not a size in pixels", side);
  return side;
}

Tensor interpolate(const Tensor& images, int64_t height, int64_t width, const std::string& mode) {
  const Value size = Value::ints({height, width});
  if (mode == "nearest") return aten("_upsample_nearest_exact2d", {images, size});
  return aten(fmt::format("_upsample_{}2d_aa", mode), {images, size, false});
}

/// As in PIL: one direction at a time, with whole levels after each.
Tensor interpolate_levels(const Tensor& image, int64_t height, int64_t width,
                          const std::string& mode) {
  const int64_t old_height = image.sizes()[2];
  const int64_t old_width = image.sizes()[3];
  // PIL 13 goes down first where that saves much work, and the order shows in the rounding.
  const bool is_down_first = old_height - height > 2 * std::max(old_width - width, int64_t{0});
  const std::pair<int64_t, int64_t> passes[] = {
      {is_down_first ? height : old_height, is_down_first ? old_width : width}, {height, width}};
  std::vector<Value> channels;
  // One at a time, since doubles take eight times the picture's memory.
  for (int64_t i = 0; i < image.sizes()[0]; ++i) {
    Tensor plane = aten("narrow", {image, 0, i, 1}).contiguous().to(DType::kFloat64);
    for (const auto& [rows, columns] : passes) {
      plane = aten("add", {interpolate(plane, rows, columns, mode), 0.5});
      plane = aten("clamp_", {aten("floor_", {plane}), 0, white_level(image)});
    }
    channels.emplace_back(plane.to(image.dtype()));
  }
  return aten("cat", {Value::list(channels)});
}

/// How much a centred crop takes from the start of a side. Less than none is padding.
int64_t crop_start(int64_t side, int64_t wanted) {
  if (wanted > side) return (side - wanted) / 2;
  return static_cast<int64_t>(std::nearbyint(static_cast<double>(side - wanted) / 2));
}

}  // namespace

Data resize_step(const Data& data, const StepArguments& arguments) {
  const std::vector<Data> given = arguments.bind({"size", "width", "mode"});
  const std::string mode = given[2].value.is_none() ? "bilinear" : given[2].value.as_string();
  RL_CHECK(mode == "bilinear" || mode == "bicubic" || mode == "nearest",
           "the mode is 'bilinear', 'bicubic' or 'nearest', not '{}'", mode);
  const Planes planes(data);
  int64_t height = side_of(given[0]);
  int64_t width = given[1].value.is_none() ? height : side_of(given[1]);
  if (given[1].value.is_none()) {
    const auto [shorter, longer] = std::minmax(planes.height, planes.width);
    const double scaled = static_cast<double>(height) * static_cast<double>(longer) / shorter;
    (planes.height > planes.width ? height : width) =
        static_cast<int64_t>(std::min(scaled, 2.0 * kLongestSide));
  }
  check_pixel_count(height, width);
  const Tensor images =
      aten("reshape", {planes.tensor, Value::ints({-1, 1, planes.height, planes.width})});
  const Tensor resized = data.form == Data::Form::kPicture
                             ? interpolate_levels(images, height, width, mode)
                             : interpolate(images, height, width, mode);
  std::vector<int64_t> sizes(planes.tensor.sizes().begin(), planes.tensor.sizes().end() - 2);
  sizes.insert(sizes.end(), {height, width});
  return with_planes(data, aten("reshape", {resized, Value::ints(sizes)}));
}

Data crop_step(const Data& data, const StepArguments& arguments) {
  const std::vector<Data> given = arguments.bind({"size", "width"});
  const int64_t height = side_of(given[0]);
  const int64_t width = given[1].value.is_none() ? height : side_of(given[1]);
  check_pixel_count(height, width);
  const Planes planes(data);
  const int64_t top = crop_start(planes.height, height);
  const int64_t left = crop_start(planes.width, width);
  const Value padding =
      Value::ints({-left, left + width - planes.width, -top, top + height - planes.height});
  return with_planes(data, aten("constant_pad_nd", {planes.tensor, padding}));
}

Data normalize_step(const Data& data, const StepArguments& arguments) {
  std::vector<Data> given = arguments.bind({"mean", "std"});
  if (arguments.all.empty()) {
    // ImageNet's.
    given = {{Value::list({0.485, 0.456, 0.406})}, {Value::list({0.229, 0.224, 0.225})}};
  }
  const Tensor planes = data.tensor();
  const Span<int64_t> sizes = planes.sizes();
  RL_CHECK(is_float(planes.dtype()) && sizes.size() >= 3,
           "it takes floats of [..., channels, height, width], not {}", Value(planes).outline());
  const auto for_channels = [&](const Data& argument) {
    RL_CHECK(!argument.value.is_none(), "it takes both a mean and a std, or neither");
    const Tensor numbers = argument.finished(planes.dtype()).as_tensor();
    RL_CHECK(numbers.numel() == 1 || numbers.numel() == sizes[sizes.size() - 3],
             "it has {} numbers for {} channels", numbers.numel(), sizes[sizes.size() - 3]);
    return aten("reshape", {numbers.to(planes.device()), Value::ints({-1, 1, 1})});
  };
  return {aten("div", {aten("sub", {planes, for_channels(given[0])}), for_channels(given[1])})};
}

}  // namespace rushlight::media
