#include <array>
#include <cstring>
#include <numeric>

#include "numbers.h"

namespace stand_in {
namespace {

constexpr Status kBadParameter = 2000;
constexpr Status kNotSupported = 3000;
/// It ranks first an algorithm that it then refuses, and then one that needs memory.
constexpr int kMissingAlgorithm = 3;
constexpr int kWorkingAlgorithm = 1;
constexpr size_t kAlgorithmWorkspace = 1000;

/// Of images or of filters.
struct Shape {
  int64_t count() const { return int64_t{sizes[0]} * sizes[1] * sizes[2] * sizes[3]; }
  int64_t offset(int64_t n, int64_t c, int64_t y, int64_t x) const {
    return format == dnn::kChannelsFirst ? ((n * sizes[1] + c) * sizes[2] + y) * sizes[3] + x
                                         : ((n * sizes[2] + y) * sizes[3] + x) * sizes[1] + c;
  }

  Numbers at(const void* data) const {
    const Numbers numbers{data, type == dnn::kFloat16    ? rl::DType::kFloat16
                                : type == dnn::kBFloat16 ? rl::DType::kBFloat16
                                : type == dnn::kFloat32  ? rl::DType::kFloat32
                                                         : rl::DType::kFloat64};
    numbers.require_on_gpu(count());
    require(reinterpret_cast<Address>(data) % 16 == 0, "an operand is not aligned");
    return numbers;
  }

  int format;
  int type;
  std::array<int, 4> sizes;
};

struct Motion {
  std::array<int, 2> padding;
  std::array<int, 2> stride;
  std::array<int, 2> dilation;
  int compute_type;
  int groups = 1;
  int math = 0;
};

struct Convolution {
  Convolution(Handle x, Handle w, Handle window, Handle y)
      : input(*static_cast<Shape*>(x)),
        filter(*static_cast<Shape*>(w)),
        result(*static_cast<Shape*>(y)),
        motion(*static_cast<Motion*>(window)) {
    bool fits = input.sizes[0] == result.sizes[0] && filter.sizes[0] == result.sizes[1] &&
                filter.sizes[1] * motion.groups == input.sizes[1];
    for (const int axis : {0, 1}) {
      const int reach = (filter.sizes[axis + 2] - 1) * motion.dilation[axis] + 1;
      const int padded = input.sizes[axis + 2] + 2 * motion.padding[axis];
      fits &= result.sizes[axis + 2] == (padded - reach) / motion.stride[axis] + 1;
    }
    require(fits, "the shapes of a convolution do not agree");
    require(input.type == filter.type && input.type == result.type &&
                motion.compute_type == (input.type == dnn::kFloat64 ? input.type : dnn::kFloat32) &&
                input.format == filter.format && input.format == result.format,
            "these types or formats are not modelled");
  }

  /// The window of one group at one place, in the order of a contiguous filter.
  void read_window(const Shape& shape, const Numbers& numbers, int64_t n, int64_t first_channel,
                   std::array<int, 2> corner, std::array<int, 2> steps, double* values) const {
    const bool rounds = input.type == dnn::kFloat32 && motion.math != dnn::kFmaMath;
    for (int c = 0; c < filter.sizes[1]; ++c) {
      for (int i = 0; i < filter.sizes[2] * filter.sizes[3]; ++i) {
        const int y = corner[0] + i / filter.sizes[3] * steps[0];
        const int x = corner[1] + i % filter.sizes[3] * steps[1];
        const bool is_inside = y >= 0 && y < shape.sizes[2] && x >= 0 && x < shape.sizes[3];
        const double value = is_inside ? numbers.read(shape.offset(n, first_channel + c, y, x)) : 0;
        *values++ = rounds ? as_tf32(value) : value;
      }
    }
  }

  void run(const Numbers& x, const Numbers& w, const Numbers& y) const {
    const int64_t taps = filter.count() / filter.sizes[0];
    const int outputs = filter.sizes[0] / motion.groups;
    std::vector<double> weights(filter.count());
    for (int k = 0; k < filter.sizes[0]; ++k)
      read_window(filter, w, k, 0, {}, {1, 1}, &weights[k * taps]);
    std::vector<double> window(taps);
    for (int64_t place = 0; place < result.count() / result.sizes[1]; ++place) {
      const auto column = static_cast<int>(place % result.sizes[3]);
      const auto row = static_cast<int>(place / result.sizes[3] % result.sizes[2]);
      const int64_t n = place / result.sizes[3] / result.sizes[2];
      for (int k = 0; k < filter.sizes[0]; ++k) {
        if (k % outputs == 0) {
          read_window(input, x, n, k / outputs * filter.sizes[1],
                      {row * motion.stride[0] - motion.padding[0],
                       column * motion.stride[1] - motion.padding[1]},
                      motion.dilation, window.data());
        }
        y.write(result.offset(n, k, row, column),
                std::transform_reduce(window.begin(), window.end(), &weights[k * taps], 0.0));
      }
    }
  }

  Shape input;
  Shape filter;
  Shape result;
  Motion motion;
};

}  // namespace

extern "C" {

const char* cudnnGetErrorString(Status) { return "the stand-in refuses"; }

size_t cudnnGetCudartVersion() { return setting("CUDNN_BUILT_FOR", 13000); }

Status cudnnCreate(Handle* handle) { return create_handle(handle); }

Status cudnnSetStream(Handle handle, Handle stream) {
  library_handle(handle).stream = stream;
  return 0;
}

Status cudnnCreateTensorDescriptor(Handle* descriptor) {
  *descriptor = new Shape();
  return 0;
}

Status cudnnSetTensor4dDescriptor(Handle descriptor, int format, int type, int n, int c, int h,
                                  int w) {
  if (format != dnn::kChannelsFirst && format != dnn::kChannelsLast) return kBadParameter;
  *static_cast<Shape*>(descriptor) = {format, type, {n, c, h, w}};
  return 0;
}

Status cudnnCreateFilterDescriptor(Handle* descriptor) {
  return cudnnCreateTensorDescriptor(descriptor);
}

Status cudnnSetFilter4dDescriptor(Handle descriptor, int type, int format, int k, int c, int h,
                                  int w) {
  return cudnnSetTensor4dDescriptor(descriptor, format, type, k, c, h, w);
}

Status cudnnCreateConvolutionDescriptor(Handle* descriptor) {
  *descriptor = new Motion();
  return 0;
}

Status cudnnSetConvolution2dDescriptor(Handle descriptor, int pad_h, int pad_w, int stride_h,
                                       int stride_w, int dilation_h, int dilation_w, int mode,
                                       int compute_type) {
  require(mode == dnn::kCrossCorrelation, "a flipped filter is not modelled");
  *static_cast<Motion*>(descriptor) = {
      {pad_h, pad_w}, {stride_h, stride_w}, {dilation_h, dilation_w}, compute_type};
  return 0;
}

Status cudnnSetConvolutionGroupCount(Handle descriptor, int groups) {
  static_cast<Motion*>(descriptor)->groups = groups;
  return 0;
}

Status cudnnSetConvolutionMathType(Handle descriptor, int math) {
  static_cast<Motion*>(descriptor)->math = math;
  return 0;
}

Status cudnnGetConvolutionForwardAlgorithm_v7(Handle handle, Handle x, Handle w, Handle window,
                                              Handle y, int room, int* count,
                                              dnn::Candidate* candidates) {
  library_handle(handle);
  const Convolution checked(x, w, window, y);
  require(room >= 2, "there must be room for more than the first algorithm");
  candidates[0] = {kMissingAlgorithm};
  candidates[1] = {kWorkingAlgorithm};
  *count = 2;
  return 0;
}

Status cudnnGetConvolutionForwardWorkspaceSize(Handle, Handle, Handle, Handle, Handle, int,
                                               size_t* bytes) {
  *bytes = kAlgorithmWorkspace;
  return 0;
}

Status cudnnConvolutionForward(Handle handle, const void* alpha, Handle x, const void* x_data,
                               Handle w, const void* w_data, Handle window, int algorithm,
                               void* workspace, size_t workspace_bytes, const void* beta, Handle y,
                               void* y_data) {
  const auto lock = enter();
  if (algorithm != kWorkingAlgorithm || setting("LACKS_ALGORITHMS", 0) != 0) return kNotSupported;
  require(
      workspace_bytes >= kAlgorithmWorkspace && holds(current_gpu(), workspace, workspace_bytes),
      "the workspace is too small");
  const Convolution convolution(x, w, window, y);
  require_one_and_zero(alpha, beta, convolution.input.type == dnn::kFloat64);
  log_event("cudnn");
  enqueue(library_handle(handle).stream,
          [=, input = convolution.input.at(x_data), filter = convolution.filter.at(w_data),
           result = convolution.result.at(y_data)] {
            std::memset(workspace, 0xFF, workspace_bytes);
            convolution.run(input, filter, result);
          });
  return 0;
}

}  // extern "C"

}  // namespace stand_in
