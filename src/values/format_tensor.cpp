#include "values/format_tensor.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "tensor/pattern.h"
#include "tensor/scalar.h"
#include "tensor/shared_indices.h"

namespace rl {
namespace {

constexpr int64_t kMostShownWhole = 1000;
constexpr int64_t kEdgeItems = 3;
/// Edges alone do not bound a tensor of many short dimensions.
constexpr double kMostShown = 1 << 20;
constexpr size_t kLineWidth = 80;
constexpr std::string_view kOpening = "tensor(";
/// Stands for the "..." among positions.
constexpr int64_t kGap = -1;

/// One notation and width for a set of floats, so that they line up.
class FloatStyle {
 public:
  explicit FloatStyle(const std::vector<double>& values) {
    double least = INFINITY;
    double most = 0;
    for (const double value : values) {
      if (!std::isfinite(value) || value == 0) continue;
      least = std::min(least, std::abs(value));
      most = std::max(most, std::abs(value));
      is_whole_ &= value == std::ceil(value);
    }
    is_scientific_ = most / least > 1000 || most > 1e8 || least < 1e-4;
    for (const double value : values) {
      if (std::isfinite(value) && value != 0) width_ = std::max(width_, text(value).size());
    }
  }

  size_t width() const { return width_; }
  std::string text(double value) const {
    if (std::isnan(value)) return "nan";
    if (std::isinf(value)) return value < 0 ? "-inf" : "inf";
    if (is_scientific_) return fmt::format("{:.4e}", value);
    return is_whole_ ? fmt::format("{:.0f}.", value) : fmt::format("{:.4f}", value);
  }

 private:
  bool is_whole_ = true;
  bool is_scientific_ = false;
  size_t width_ = 1;
};

class ElementPrinter {
 public:
  ElementPrinter(const Tensor& tensor, size_t margin) : tensor_(tensor), margin_(margin) {
    gather(0, 0);
    write_cells();
  }

  std::string print() { return tensor_.dim() == 0 ? cells_[0] : print_block(0); }

 private:
  std::vector<int64_t> shown_positions(int64_t dim) const {
    const int64_t size = tensor_.size(dim);
    const bool is_cut = tensor_.numel() > kMostShownWhole && size > 2 * kEdgeItems;
    std::vector<int64_t> positions;
    for (int64_t i = 0; i < size; ++i) {
      if (is_cut && i == kEdgeItems) {
        positions.push_back(kGap);
        i = size - kEdgeItems;
      }
      positions.push_back(i);
    }
    return positions;
  }

  /// A scalar holds only its bits.
  bool is_unsigned_long() const { return tensor_.dtype() == DType::kUInt64; }

  void gather(int64_t dim, int64_t offset) {
    if (dim == tensor_.dim()) {
      const DType dtype = is_unsigned_long() ? DType::kInt64 : tensor_.dtype();
      return elements_.push_back(Scalar::load(dtype, tensor_.data() + offset * item_size(dtype)));
    }
    for (const int64_t i : shown_positions(dim)) {
      if (i != kGap) gather(dim + 1, offset + i * tensor_.stride(dim));
    }
  }

  FloatStyle style_of(double (Scalar::*part)() const) const {
    std::vector<double> values;
    for (const Scalar& element : elements_) values.push_back((element.*part)());
    return FloatStyle(values);
  }

  void write_cells() {
    const FloatStyle real = style_of(&Scalar::to_double);
    const FloatStyle imag = style_of(&Scalar::imag);
    for (const Scalar& element : elements_) {
      if (element.is_bool() || element.is_int()) {
        const char* truth = element.to_bool() ? "True" : "False";
        cells_.push_back(element.is_bool()    ? truth
                         : is_unsigned_long() ? std::to_string(uint64_t(element.to_int()))
                                              : std::to_string(element.to_int()));
        width_ = std::max(width_, cells_.back().size());
        continue;
      }
      cells_.push_back(fmt::format("{:>{}}", real.text(element.to_double()), real.width()));
      width_ = real.width();
      if (!element.is_complex()) continue;
      const std::string part = imag.text(element.imag());
      cells_.back() += (part[0] == '-' ? "" : "+") + part + "j";
      width_ += imag.width() + 1;
    }
    if (is_complex(tensor_.dtype())) return;
    for (std::string& cell : cells_) cell = fmt::format("{:>{}}", cell, width_);
  }

  std::string print_block(int64_t dim) {
    const size_t indent = margin_ + dim;
    const size_t levels = tensor_.dim() - dim - 1;
    const size_t room = kLineWidth - std::min(indent, kLineWidth);
    const size_t per_line = levels > 0 ? 1 : std::max<size_t>(1, room / (width_ + 2));
    const std::string line_break =
        "," + std::string(std::max<size_t>(1, levels), '\n') + std::string(indent + 1, ' ');
    std::string text = "[";
    size_t count = 0;
    for (const int64_t i : shown_positions(dim)) {
      if (count > 0) text += count % per_line == 0 ? line_break : ", ";
      ++count;
      if (i == kGap) {
        text += levels > 0 ? "..." : " ...";
      } else {
        text += levels > 0 ? print_block(dim + 1) : cells_[next_cell_++];
      }
    }
    return text + "]";
  }

  const Tensor& tensor_;
  size_t margin_;
  std::vector<Scalar> elements_;
  std::vector<std::string> cells_;
  size_t width_ = 1;
  size_t next_cell_ = 0;
};

bool can_show_elements(const Tensor& tensor) {
  double shown = 1;
  for (const int64_t size : tensor.sizes()) shown *= std::min(size, 2 * kEdgeItems);
  return tensor.device().is_cpu() && tensor.has_data() && !is_quantized(tensor.dtype()) &&
         shown <= kMostShown;
}

std::string size_note(Ints sizes) {
  std::string text;
  for (const int64_t size : sizes) text += (text.empty() ? "" : ", ") + std::to_string(size);
  return "size=(" + text + (sizes.size() == 1 ? ",)" : ")");
}

/// What the elements do not tell.
std::vector<std::string> notes_on(const Tensor& tensor, Device device, bool shows_elements) {
  const DType dtype = tensor.dtype();
  std::vector<std::string> notes;
  if (!device.is_cpu()) notes.push_back(fmt::format("device='{}'", to_string(device)));
  const bool is_empty_vector = tensor.numel() == 0 && tensor.dim() == 1 && !device.is_meta();
  if (!shows_elements && !is_empty_vector) notes.push_back(size_note(tensor.sizes()));
  const bool is_evident =
      dtype == DType::kInt64 || dtype == DType::kBool || dtype == DType::kComplex64;
  if (dtype != kDefaultFloat && !(shows_elements && is_evident)) {
    notes.push_back(fmt::format("dtype=torch.{}", to_string(dtype)));
  }
  if (tensor.requires_grad()) notes.emplace_back("requires_grad=True");
  return notes;
}

std::string closed(std::string text, const std::vector<std::string>& notes, bool starts_a_line) {
  size_t column = text.size() - (text.rfind('\n') + 1) + 2;
  for (const std::string& note : notes) {
    const bool fits =
        !std::exchange(starts_a_line, false) && column + note.size() + 2 <= kLineWidth;
    text += (fits ? ", " : ",\n" + std::string(kOpening.size(), ' ')) + note;
    column = (fits ? column + 2 : kOpening.size()) + note.size();
  }
  return text + ")";
}

std::string format_part(std::string_view name, const Tensor& part) {
  const std::string opening = fmt::format("{}={}", name, kOpening);
  if (part.numel() > 0 && can_show_elements(part))
    return opening + ElementPrinter(part, kOpening.size() + opening.size()).print() + ")";
  return fmt::format("{}{}, {})", opening, part.numel() > 0 ? "..." : "[]",
                     size_note(part.sizes()));
}

std::string format_sparse(const Tensor& sparse, Device device) {
  const Pattern& pattern = pattern_of(sparse);
  check_indices_intact(sparse);
  const IndexTensors indices = pattern.index_tensors();
  constexpr std::string_view kNames[] = {"indices", "crow_indices", "col_indices", "ccol_indices",
                                         "row_indices"};
  const size_t first_name = pattern.is_compressed() ? 1 + 2 * pattern.compressed_dim() : 0;
  std::string text(kOpening);
  for (size_t i = 0; i < indices.size(); ++i)
    text +=
        format_part(kNames[first_name + i], indices[i]) + ",\n" + std::string(kOpening.size(), ' ');
  text += format_part("values", stored_values(sparse));
  std::vector<std::string> notes = notes_on(sparse, device, true);
  notes.insert(notes.begin() + (device.is_cpu() ? 0 : 1),
               {size_note(sparse.sizes()), fmt::format("nnz={}", pattern.count())});
  notes.insert(notes.end() - (sparse.requires_grad() ? 1 : 0),
               fmt::format("layout=torch.{}", to_string(pattern.form.layout)));
  return closed(std::move(text), notes, !pattern.is_compressed());
}

}  // namespace

std::string format_tensor(const Tensor& tensor) { return format_tensor(tensor, tensor.device()); }

std::string format_tensor(const Tensor& host_copy, Device device) {
  if (is_sparse(host_copy)) return format_sparse(host_copy, device);
  const bool shows_elements = host_copy.numel() > 0 && can_show_elements(host_copy);
  std::string text(kOpening);
  if (shows_elements) {
    text += ElementPrinter(host_copy, kOpening.size()).print();
  } else {
    text += host_copy.numel() == 0 && !device.is_meta() ? "[]" : "...";
  }
  return closed(std::move(text), notes_on(host_copy, device, shows_elements), false);
}

}  // namespace rl
