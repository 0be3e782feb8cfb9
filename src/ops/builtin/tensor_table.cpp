#include "ops/builtin/tensor_table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/pacer.h"
#include "ops/builtin/sequences.h"
#include "ops/quantized/conversions.h"
#include "ops/sparse/conversions.h"
#include "prims/autograd/tape.h"
#include "prims/memory.h"

namespace rl::ops::builtin {
namespace {

constexpr int64_t kLineWidth = 80;

/// How all the numbers of one vector or matrix are written.
struct Notation {
  explicit Notation(Span<double> numbers) {
    double least = INFINITY;
    double most = 0;
    bool are_whole = true;
    for (const double number : numbers) {
      if (!std::isfinite(number)) continue;
      least = std::min(least, std::abs(number));
      most = std::max(most, std::abs(number));
      are_whole &= number == std::trunc(number);
    }
    const auto digits = [](double size) {
      return std::isfinite(size) && size > 0 ? static_cast<int>(std::floor(std::log10(size))) + 1
                                             : 1;
    };
    const int top = digits(most);
    if (are_whole ? top > 9 : top - digits(least) > 4) {
      style = 'e';
      width = !are_whole && std::max(std::abs(top), std::abs(digits(least))) > 99 ? 12 : 11;
    } else if (are_whole) {
      style = 'g';
      width = top + 1;
    } else if (top > 5 || top < 0) {
      scale = std::pow(10, top - 1);
    } else {
      width = std::max(top, 1) + 6;
    }
  }

  std::string heading() const { return scale != 1 ? fmt::format("{} *\n", scale) : ""; }
  std::string operator()(double number) const {
    if (style == 'g') return fmt::format("{:>{}g}", number, width);
    if (style == 'e') return fmt::format("{:>{}.4e}", number, width);
    return fmt::format("{:>{}.4f}", number / scale, width);
  }

  char style = 'f';
  int width = 7;
  double scale = 1;
};

void write_matrix(std::string& text, Span<double> numbers, int64_t columns,
                  std::string_view indent) {
  const Notation notation(numbers);
  const int64_t rows = static_cast<int64_t>(numbers.size()) / columns;
  const int64_t band = (kLineWidth - static_cast<int64_t>(indent.size())) / (notation.width + 1);
  Pacer pacer;
  for (int64_t first = 0; first < columns; first += band) {
    const int64_t end = std::min(columns, first + band);
    if (band < columns) {
      append(text,
             fmt::format("{}Columns {} to {}{}", first > 0 ? "\n" : "", first + 1, end, indent));
    }
    append(text, notation.heading());
    for (int64_t row = 0; row < rows; ++row) {
      if (row > 0 || notation.scale != 1) append(text, indent);
      if (row > 0 && notation.scale != 1) append(text, " ");
      for (int64_t column = first; column < end; ++column) {
        append(text, notation(numbers[row * columns + column]) + (column + 1 < end ? " " : "\n"));
      }
      pacer.count(end - first);
    }
  }
}

/// The matrices come with their first index changing fastest.
void write_matrices(std::string& text, const Tensor& values) {
  const int64_t area = values.size(-2) * values.size(-1);
  for (int64_t number = 0; number < values.numel() / area; ++number) {
    Dims position;
    int64_t offset = 0;
    for (int64_t dim = 0, rest = number; dim < values.dim() - 2; rest /= values.size(dim++)) {
      position.push_back(rest % values.size(dim) + 1);
      offset += rest % values.size(dim) * values.stride(dim);
    }
    append(text, fmt::format("{}({},.,.) = \n", number > 0 ? "\n" : "", fmt::join(position, ",")));
    write_matrix(text, {values.data<double>() + offset, static_cast<size_t>(area)}, values.size(-1),
                 " ");
  }
}

void write_elements(std::string& text, const Tensor& tensor) {
  const Tensor real = is_quantized(tensor.dtype()) ? quantized::dequantize(tensor) : tensor;
  const Tensor values = prims::read_on_host(
      prims::convert_element_type(prims::detached(real), DType::kFloat64), "print a tensor");
  const Span<double> numbers(values.data<double>(), values.numel());
  if (values.dim() == 0) return append(text, fmt::format("{}\n", numbers[0]));
  if (values.dim() == 2) return write_matrix(text, numbers, values.size(1), "");
  if (values.dim() > 2) return write_matrices(text, values);
  const Notation notation(numbers);
  append(text, notation.heading());
  for (const double number : numbers) append(text, notation(number) + "\n");
}

std::string quantizer_text(const Quantizer& quantizer) {
  const std::string scheme = fmt::format(", qscheme: {}", scheme_name(quantizer.scheme));
  if (quantizer.is_per_tensor()) {
    return fmt::format("{}, scale: {}, zero_point: {}", scheme, quantizer.scales[0],
                       static_cast<int64_t>(quantizer.zero_points[0]));
  }
  return fmt::format("{}, scales: {}, zero_points: {}, axis: {}", scheme,
                     tensor_as_table(quantized::scales_of(quantizer, kCpu)),
                     tensor_as_table(quantized::zero_points_of(quantizer, kCpu)), quantizer.axis);
}

}  // namespace

std::string tensor_as_table(const Tensor& tensor) {
  if (is_sparse(tensor)) return sparse::printed(tensor);
  std::string text;
  if (tensor.has_data() && tensor.numel() > 0) write_elements(text, tensor);
  const bool has_codes = is_quantized(tensor.dtype());
  const Device device = tensor.device();
  append(text, fmt::format("[ {}{}{}Type{{{}}}{} ]", has_codes ? "Quantized" : "",
                           device.is_cpu()    ? "CPU"
                           : device.is_cuda() ? "CUDA"
                                              : "Meta",
                           scalar_type_name(tensor.dtype()), fmt::join(tensor.sizes(), ","),
                           has_codes ? quantizer_text(quantizer_of(tensor)) : ""));
  return text;
}

}  // namespace rl::ops::builtin
