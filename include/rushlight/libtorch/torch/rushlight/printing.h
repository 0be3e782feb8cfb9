#pragma once

#include <iomanip>

#include "torch/rushlight/tensor.h"

// Tensors as libtorch's `operator<<` shows them.
namespace rushlight::libtorch {

class TensorPrinter {
 public:
  explicit TensorPrinter(const Tensor& tensor) : tensor_(tensor) {}

  std::string text() {
    if (!tensor_.defined()) return "[ Tensor (undefined) ]";
    if (!tensor_.is_meta()) write_elements();
    std::string sizes;
    for (const int64_t size : tensor_.sizes())
      sizes += (sizes.empty() ? "" : ",") + std::to_string(size);
    out_ << "[ " << (tensor_.is_meta() ? "Meta" : DeviceTypeName(tensor_.device().type()))
         << tensor_.scalar_type() << "Type{" << sizes << "} ]";
    return out_.str();
  }

 private:
  static constexpr int64_t kLineWidth = 80;

  void write_elements() {
    numbers_ = translated([&] { return tensor_.native().to_vector<double>(); });
    if (numbers_.empty()) return;
    if (tensor_.dim() == 0) {
      const std::string text = Value(numbers_[0]).to_string();
      const bool is_whole = text.size() > 2 && text.substr(text.size() - 2) == ".0";
      out_ << text.substr(0, text.size() - (is_whole ? 2 : 0)) << '\n';
      return;
    }
    choose_format();
    if (tensor_.dim() == 1) {
      write_matrix(0, tensor_.size(0), 1, "");
    } else if (tensor_.dim() == 2) {
      write_matrix(0, tensor_.size(0), tensor_.size(1), "");
    } else {
      write_matrices();
    }
  }

  /// By the digits before the point in the least and the greatest size.
  void choose_format() {
    bool is_whole = true;
    double least = HUGE_VAL;
    double most = -1;
    for (const double number : numbers_) {
      if (!std::isfinite(number)) continue;
      is_whole = is_whole && number == std::ceil(number);
      least = std::min(least, std::fabs(number));
      most = std::max(most, std::fabs(number));
    }
    const auto digits = [](double size) {
      return size > 0 && std::isfinite(size) ? static_cast<int>(std::floor(std::log10(size))) + 1
                                             : 1;
    };
    const int low = digits(least);
    const int high = digits(most);
    if (is_whole && high <= 9) {
      width_ = high + 1;
      out_ << std::setprecision(9);
    } else if (is_whole || high - low > 4) {
      width_ = std::abs(high) > 99 || std::abs(low) > 99 ? 12 : 11;
      out_ << std::scientific << std::setprecision(4);
    } else {
      const bool is_scaled = high > 5 || high < 0;
      scale_ = is_scaled ? std::pow(10.0, high - 1) : 1;
      width_ = is_scaled || high == 0 ? 7 : high + 6;
      out_ << std::fixed << std::setprecision(4);
    }
  }

  void write_matrices() {
    const int64_t rows = tensor_.size(-2);
    const int64_t columns = tensor_.size(-1);
    const int64_t count = tensor_.numel() / (rows * columns);
    for (int64_t matrix = 0; matrix < count; ++matrix) {
      // The first index is the one that runs fastest.
      int64_t rest = matrix;
      int64_t start = 0;
      out_ << (matrix > 0 ? "\n(" : "(");
      for (int64_t dim = 0; dim < tensor_.dim() - 2; rest /= tensor_.size(dim++)) {
        out_ << rest % tensor_.size(dim) + 1 << ',';
        start = start * tensor_.size(dim) + rest % tensor_.size(dim);
      }
      out_ << ".,.) = \n";
      write_matrix(start * rows * columns, rows, columns, " ");
    }
  }

  void write_matrix(int64_t start, int64_t rows, int64_t columns, const std::string& margin) {
    const int64_t across = (kLineWidth - static_cast<int64_t>(margin.size())) / (width_ + 1);
    for (int64_t first = 0; first < columns; first += across) {
      const int64_t end = std::min(first + across, columns);
      if (across < columns) {
        out_ << (first > 0 ? "\n" : "") << "Columns " << first + 1 << " to " << end << margin;
      }
      if (scale_ != 1) out_ << libtorch::str(scale_) << " *\n" << margin;
      for (int64_t row = 0; row < rows; ++row) {
        if (row > 0) out_ << margin << (scale_ != 1 && tensor_.dim() > 1 ? " " : "");
        for (int64_t column = first; column < end; ++column) {
          const double number = numbers_[static_cast<size_t>(start + row * columns + column)];
          out_ << std::setw(width_) << number / scale_ << (column + 1 < end ? ' ' : '\n');
        }
      }
    }
  }

  const Tensor& tensor_;
  std::vector<double> numbers_;
  std::ostringstream out_;
  int width_ = 0;
  double scale_ = 1;
};

inline std::ostream& operator<<(std::ostream& stream, const Tensor& tensor) {
  return stream << TensorPrinter(tensor).text();
}

}  // namespace rushlight::libtorch
