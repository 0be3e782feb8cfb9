#include "cli/accuracy.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "base/platform/platform.h"
#include "cli/gradients.h"
#include "cli/inputs.h"
#include "rushlight/rushlight.h"

namespace rushlight::cli {
namespace {

/// Drops what a model prints while it lives.
class Silence {
 public:
  Silence() = default;
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;
  ~Silence() { rl::platform::restore_output(kept_); }

 private:
  const int kept_ = rl::platform::silence_output();
};

bool is_one_of(DType dtype, std::initializer_list<DType> dtypes) {
  return std::find(dtypes.begin(), dtypes.end(), dtype) != dtypes.end();
}

/// With no history, and as real numbers.
Tensor plain_numbers(const Tensor& tensor) {
  Value plain = tensor.detach();
  if (is_one_of(tensor.dtype(), {DType::kComplex32, DType::kComplex64, DType::kComplex128}))
    plain = call_operator("aten::view_as_real", {call_operator("aten::resolve_conj", {plain})});
  if (is_one_of(tensor.dtype(), {DType::kQInt8, DType::kQUInt8, DType::kQInt32}))
    plain = call_operator("aten::dequantize", {plain});
  return plain.as_tensor();
}

}  // namespace

Accuracy::Accuracy(const Invocation& invocation)
    : invocation_(invocation),
      is_wanted_(invocation.load.precision != Precision() &&
                 invocation.load.device != Device("meta")) {
  if (!is_wanted_) return;
  seed_ = std::random_device()();
  call_operator("aten::manual_seed", {seed_});
}

void Accuracy::collect(const Value& value, std::vector<Numbers>& all) {
  using Kind = Value::Kind;
  if (value.is_tensor() && value.as_tensor().device() != Device("meta")) {
    const Tensor tensor = plain_numbers(value.as_tensor());
    all.push_back({{tensor.sizes().begin(), tensor.sizes().end()},
                   tensor.to_vector<double>(),
                   !is_one_of(tensor.dtype(), {DType::kFloat16, DType::kBFloat16, DType::kFloat32,
                                               DType::kFloat64})});
  } else if (value.kind() == Kind::kFloat) {
    all.push_back({{}, {value.as_float()}, false});
  } else if (value.kind() == Kind::kInt || value.kind() == Kind::kBool) {
    const int64_t number = value.kind() == Kind::kInt ? value.as_int() : int64_t{value.as_bool()};
    all.push_back({{}, {static_cast<double>(number)}, true});
  } else if (value.is_sequence()) {
    for (const Value& item : value.items()) collect(item, all);
  } else if (value.kind() == Kind::kDict) {
    for (const auto& entry : value.entries()) collect(entry.second, all);
  }
}

void Accuracy::keep(const Value& result) {
  if (is_wanted_) collect(result, kept_);
}

Value Accuracy::call_in_float32() const {
  const Silence silence;
  LoadOptions options = invocation_.load;
  options.precision = {};
  call_operator("aten::manual_seed", {seed_});
  const Model model = Model::load(invocation_.model, options);
  const bool is_bench = invocation_.command == Invocation::Command::kBench;
  return call_with_gradients(
      model, model.method(invocation_.entry),
      is_bench ? inputs_or_samples(invocation_, model) : read_inputs(invocation_),
      invocation_.gradients);
}

void Accuracy::add(const Numbers& lowered, const Numbers& reference) {
  if (lowered.sizes != reference.sizes) throw Error("the results have different shapes");
  double error = 0;
  double magnitude = 0;
  double dot = 0;
  double squares[2] = {};
  for (size_t i = 0; i < lowered.elements.size(); ++i) {
    const double ours = lowered.elements[i];
    const double theirs = reference.elements[i];
    const bool is_same = ours == theirs || (std::isnan(ours) && std::isnan(theirs));
    if (reference.is_exact) {
      ++distance_.exact;
      distance_.changed += is_same ? 0 : 1;
    } else if (std::isfinite(ours) && std::isfinite(theirs)) {
      error = std::max(error, std::abs(ours - theirs));
      magnitude = std::max(magnitude, std::abs(theirs));
      dot += ours * theirs;
      squares[0] += ours * ours;
      squares[1] += theirs * theirs;
    } else if (!is_same) {
      throw Error("the results have infinities or NaN in different places");
    }
  }
  if (error == 0) return;
  distance_.absolute = std::max(distance_.absolute, error);
  distance_.relative = std::max(distance_.relative, magnitude > 0 ? error / magnitude : 1);
  const double lengths = std::sqrt(squares[0]) * std::sqrt(squares[1]);
  distance_.cosine = std::min(distance_.cosine, lengths > 0 ? dot / lengths : 0);
}

void Accuracy::compare() {
  if (!is_wanted_) return;
  try {
    std::vector<Numbers> reference;
    collect(call_in_float32(), reference);
    if (reference.size() != kept_.size()) throw Error("the results have different lengths");
    if (reference.empty()) throw Error("the result has no numbers");
    for (size_t i = 0; i < kept_.size(); ++i) add(kept_[i], reference[i]);
  } catch (const Error& error) {
    const std::string_view text = error.what();
    failure_ = text.substr(0, text.find('\n'));
  }
}

std::string Accuracy::as_text() const {
  if (!is_wanted_) return {};
  if (!failure_.empty()) return fmt::format("cannot be compared with float32: {}", failure_);
  std::string text =
      fmt::format("against float32: largest absolute error {:.3g}, relative {:.3g}, cosine {:.6f}",
                  distance_.absolute, distance_.relative, distance_.cosine);
  if (distance_.exact == 0) return text;
  return fmt::format("{}; {} of {} integers differ", text, format_count(distance_.changed),
                     format_count(distance_.exact));
}

void Accuracy::add_to(Json& report) const {
  report["precision"] = invocation_.load.precision.name();
  if (!is_wanted_) return;
  Json& error = report["error"];
  if (!failure_.empty()) {
    error["not_compared"] = failure_;
    return;
  }
  error["max_absolute"] = distance_.absolute;
  error["max_relative"] = distance_.relative;
  error["cosine"] = distance_.cosine;
  error["integers"] = distance_.exact;
  error["integers_changed"] = distance_.changed;
}

}  // namespace rushlight::cli
