#include "operands.h"

#include <fmt/ranges.h>

#include <cmath>
#include <map>

#include "api/boundary.h"
#include "tensor/geometry.h"
#include "values/compare.h"

namespace rushlight::fuzz {
namespace {

using rl::TypeKind;

constexpr int64_t kSmallInts[] = {1, 0, 2, -1, 3, 4, -2, 5, 6, 7, 8, 11, 13, 17, -3, 64};
constexpr int64_t kLargeInts[] = {INT64_MAX,           INT64_MIN,        INT64_MAX / 2 + 1,
                                  -INT64_MAX,          int64_t{1} << 31, int64_t{1} << 32,
                                  -(int64_t{1} << 40), 100'000};
constexpr double kReals[] = {0.5,  1,   0,     2,      -1,  0.25,     1e-5,      3.5,
                             -0.0, 100, 1e300, -1e300, NAN, INFINITY, -INFINITY, 1e19};
constexpr int64_t kSizes[] = {2, 3, 1, 4, 2, 3, 1, 4, 0, 5, 8, 17};
constexpr DType kDTypes[] = {DType::kFloat32,    DType::kInt64, DType::kFloat32, DType::kFloat64,
                             DType::kFloat32,    DType::kBool,  DType::kInt64,   DType::kInt32,
                             DType::kComplex64,  DType::kUInt8, DType::kFloat16, DType::kBFloat16,
                             DType::kComplex128, DType::kInt8,  DType::kInt16,   DType::kFloat32};

const std::vector<const char*>& words_for(std::string_view parameter) {
  static const std::map<std::string_view, std::vector<const char*>> words = {
      {"reduce", {"sum", "prod", "mean", "amax", "amin", "add", "multiply", "max", "min"}},
      {"rounding_mode", {"floor", "trunc"}},
      {"approximate", {"none", "tanh"}},
      {"padding", {"same", "valid"}},
      {"norm", {"forward", "backward", "ortho"}},
      {"mode", {"constant", "reflect", "replicate", "circular", "reduced", "complete", "r"}},
      {"pad_mode", {"constant", "reflect"}},
      {"ord", {"fro", "nuc"}},
      {"p", {"fro", "nuc"}},
      {"UPLO", {"L", "U"}},
      {"driver", {"gels", "gelsd"}},
      {"side", {"left", "right"}},
      {"indexing", {"ij", "xy"}},
      {"interpolation", {"linear", "lower", "higher", "midpoint", "nearest"}},
      {"equation", {"ij,jk->ik", "...i,...i", "ii->i", "i,j,k", "bij,bjk,k...->b...", "ij->"}},
      {"", {"", "a", "ab c,d", "{}:{}", "%d %s", " -12 ", "1.5e3", "cpu", "\xc3\xa9\xc3\x9f"}}};
  return words.at(words.contains(parameter) ? parameter : "");
}

Value elements(DType dtype, int64_t count, uint8_t contents) {
  const int pattern = contents % 8;
  if (pattern == 7) {
    std::vector<int64_t> ints(count);
    for (int64_t i = 0; i < count; ++i) ints[i] = kLargeInts[(i + contents / 8) % 8];
    return Tensor::copy_of(ints.data(), {count}).to(dtype);
  }
  std::vector<double> reals(count);
  for (int64_t i = 0; i < count; ++i) {
    const int64_t mixed = (i + 1) * (contents / 8 + 5) % 23;
    const auto step = static_cast<double>(pattern == 3 ? mixed % 2 : pattern == 4 ? i : mixed);
    reals[i] = pattern < 3 ? step / 4 - 2 : pattern == 6 ? kReals[mixed % 16] : step;
  }
  return Tensor::copy_of(reals.data(), {count}).to(dtype);
}

}  // namespace

void Operands::start_call() {
  const rl::TypePtr types[] = {rl::int_type(), rl::tensor_type(), rl::string_type(),
                               rl::float_type()};
  variable_ = choices_.among(types);
  usual_dtype_ = choices_.among(kDTypes);
}

Value Operands::build(const Recipe& recipe) {
  rl::Dims strides = rl::contiguous_strides(recipe.sizes);
  const size_t rank = strides.size();
  const int layout = recipe.layout % 8;
  if (layout == 4 && rank == 4) strides = rl::channels_last_strides(recipe.sizes);
  for (size_t i = 0; i < rank; ++i) {
    if (layout == 5) strides[i] = i == 0 ? 1 : strides[i - 1] * recipe.sizes[i - 1];
    if (layout == 6) strides[i] *= 2;
    if (layout == 7 && i == recipe.layout / 8 % rank) strides[i] = 0;
  }
  // The storage ends with the last element, so that a read past it is seen.
  int64_t count = 1;
  for (size_t i = 0; i < rank; ++i) count += std::max<int64_t>(recipe.sizes[i] - 1, 0) * strides[i];
  const Value flat = elements(recipe.dtype, count, recipe.contents);
  const rl::Tensor& all = detail::Access::unwrap(flat).as_tensor();
  const Tensor tensor = detail::Access::wrap_tensor(
      rl::Tensor(all.state().storage, all.dtype(), recipe.sizes, strides));
  const int kind = recipe.kind % 32;
  if (kind == 31) return tensor.to(Device("meta"));
  if (kind == 30 && recipe.dtype == DType::kFloat32) {
    return call_operator("aten::quantize_per_tensor", {tensor, 0.125, 3, 13});
  }
  return kind >= 26 && rl::is_floating(all.dtype()) ? tensor.set_requires_grad() : tensor;
}

std::vector<Value> Operands::fresh_tensors() const {
  std::vector<Value> tensors;
  for (const Recipe& recipe : recipes_) tensors.push_back(build(recipe));
  return tensors;
}

Operand Operands::tensor(std::string_view name) {
  const auto byte = [&] { return static_cast<uint8_t>(choices_.below(256)); };
  // The first choices make it like the last tensor, as most operators want.
  Recipe recipe{usual_dtype_, {}, byte(), byte(), byte()};
  if (name.starts_with("ind") || name == "target" || name == "offsets" || name == "batch_sizes") {
    recipe.dtype = DType::kInt64;
    recipe.contents += 3;
  }
  if (name == "mask" || name == "condition") recipe.dtype = DType::kBool;
  if (choices_.one_in(4)) recipe.dtype = choices_.among(kDTypes);
  if (!recipes_.empty() && !choices_.one_in(2)) {
    recipe.sizes = recipes_.back().sizes;
    if (name == "bias" || name.starts_with("running")) recipe.sizes.resize(1, 2);
  } else {
    constexpr int kRanks[] = {2, 1, 3, 4, 3, 4, 0, 5};
    recipe.sizes.resize(choices_.among(kRanks));
    for (int64_t& size : recipe.sizes) size = choices_.among(kSizes);
    if (recipe.sizes.size() > 3) recipe.sizes[0] = std::min<int64_t>(recipe.sizes[0], 2);
  }
  known_.push_back({fmt::format("t{}", recipes_.size()), build(recipe)});
  recipes_.push_back(recipe);
  return known_.back();
}

Operand Operands::integer() {
  const int64_t value =
      choices_.one_in(3) ? choices_.among(kLargeInts) : choices_.among(kSmallInts);
  return {value == INT64_MIN ? fmt::format("({} - 1)", value + 1) : fmt::to_string(value), value};
}

Operand Operands::real() {
  const double value = choices_.among(kReals);
  return {std::isfinite(value) ? fmt::format("{:e}", value) : fmt::format("float('{}')", value),
          value};
}

Operand Operands::text(std::string_view name) {
  const char* word = choices_.among(words_for(name));
  return {fmt::format("'{}'", word), word};
}

Operand Operands::sequence(const rl::Type& type, std::string_view name, int length) {
  const bool is_list = type.is(TypeKind::kList);
  const size_t count = !is_list                            ? type.parts().size()
                       : length > 1 && !choices_.one_in(8) ? length
                                                           : (choices_.below(7) + 1) % 7;
  std::vector<std::string> texts;
  std::vector<Value> items;
  for (size_t i = 0; i < count; ++i) {
    Operand item = make(*type.parts()[is_list ? 0 : i], name);
    texts.push_back(std::move(item.text));
    items.push_back(std::move(item.value));
  }
  if (is_list) return {fmt::format("[{}]", fmt::join(texts, ", ")), Value::list(items)};
  return {fmt::format("({},)", fmt::join(texts, ", ")), Value::tuple(items)};
}

Operand Operands::dict(const rl::Type& type) {
  const Operand key = make(*type.parts()[0]);
  const Operand item = make(*type.parts()[1]);
  return {fmt::format("{{{}: {}}}", key.text, item.text), Value::dict({{key.value, item.value}})};
}

Operand Operands::make(const rl::Type& type, std::string_view name, int length) {
  if (!known_.empty() && !type.has_variables() && choices_.one_in(2)) {
    // Counted from the newest, so that calls form chains.
    const size_t skipped = choices_.one_in(2) ? choices_.below(known_.size()) : 0;
    for (size_t i = known_.size() - skipped; i-- > 0;) {
      if (rl::is_instance(detail::Access::unwrap(known_[i].value), type)) return known_[i];
    }
  }
  switch (type.kind()) {
    case TypeKind::kTensor: return tensor(name);
    case TypeKind::kInt: return integer();
    case TypeKind::kFloat: return real();
    case TypeKind::kNumber: return choices_.one_in(2) ? integer() : real();
    case TypeKind::kComplex: return {"(1.5-2j)", std::complex<double>(1.5, -2)};
    case TypeKind::kBool:
      return choices_.one_in(2) ? Operand{"True", true} : Operand{"False", false};
    case TypeKind::kString: return text(name);
    case TypeKind::kDevice: {
      const char* device = choices_.one_in(4) ? "meta" : "cpu";
      return {fmt::format("torch.device('{}')", device), Device(device)};
    }
    case TypeKind::kList:
    case TypeKind::kTuple: return sequence(type, name, length);
    case TypeKind::kDict: return dict(type);
    case TypeKind::kUnion:
      return make(*type.parts()[type.parts().size() - 1 - choices_.below(type.parts().size())],
                  name, length);
    case TypeKind::kAny:
    case TypeKind::kVariable: return make(*variable_);
    default: return {"None", {}};
  }
}

}  // namespace rushlight::fuzz
