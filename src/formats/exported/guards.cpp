#include "formats/exported/guards.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/deadline.h"
#include "base/numerals.h"
#include "base/text.h"
#include "values/compare.h"
#include "values/format.h"

namespace rl::exported {
namespace {

/// PyTorch traces a free size as if it were at least this, and then allows 0 and 1 too.
constexpr double kAssumedLeast = 2;

bool is_same_constant(const Value& a, const Value& b) {
  const auto is_nan = [](const Value& v) {
    return v.is(Value::Tag::kFloat) && std::isnan(v.as_float());
  };
  return is_same_key(a, b) || (is_nan(a) && is_nan(b));
}

std::string range_text(double least, double most) {
  if (std::isinf(most)) return fmt::format("at least {}", least);
  return least > 0 ? fmt::format("{} to {}", least, most) : fmt::format("at most {}", most);
}

}  // namespace

double Guards::Measure::of(Span<Value> inputs) const {
  if (kind == Kind::kValue) return inputs[input].as_scalar().to_double();
  const Tensor& tensor = inputs[input].as_tensor();
  return static_cast<double>(kind == Kind::kSize     ? tensor.size(dim)
                             : kind == Kind::kStride ? tensor.stride(dim)
                                                     : tensor.offset());
}

Guards::Guards(const Program& program, Span<Leaf> leaves, Finder find, bool floats_vary)
    : floats_vary_(floats_vary) {
  std::unordered_map<std::string_view, const Json*> ints;
  for (const Json& each : program.root["graph_module"]["graph"]["sym_int_values"]) {
    ints.emplace(each.key(), &each);
  }
  std::vector<int64_t> examples;
  const auto add = [&](const Extent& extent, const Measure& measure) {
    add_size(extent, measure);
    examples.resize(relations_.size(), extent.value);
  };
  for (const auto& [name, input] : leaves) {
    const size_t index = inputs_.size();
    Expected& expected = inputs_.emplace_back(Expected{name});
    if (input->is(Argument::Kind::kConstant)) expected.fixed = input->constant;
    if (input->is_tensor()) {
      const auto described = program.graph.tensors.find(input->name);
      RL_CHECK(described != program.graph.tensors.end(),
               "the file is damaged: it does not describe the input '{}'", name);
      const TensorMeta meta(*described->second);
      expected.dtype = meta.dtype;
      for (const Extent& size : meta.sizes) {
        add(size, {index, Measure::Kind::kSize, std::ssize(expected.sizes)});
      }
    } else if (input->type && input->type->is(TypeKind::kInt) && ints.contains(input->name)) {
      const Extent extent(*ints.at(input->name));
      if (extent.is_fixed()) expected.fixed = extent.value;
      if (!extent.is_fixed()) add(extent, {index, Measure::Kind::kValue});
    }
  }
  define_symbols();
  read_ranges(program.root["range_constraints"]);
  const Json* conditions = program.root.find("guards_code");
  if (conditions == nullptr || read_conditions(*conditions, find)) return;
  // Only the example is known to meet a condition that cannot be read.
  for (size_t i = 0; i < relations_.size(); ++i) {
    const Measure& measure = relations_[i].measure;
    Expected& expected = inputs_[measure.input];
    expected.sizes[measure.dim] = std::max<int64_t>(examples[i], 0);
    if (!expected.dtype) expected.fixed = examples[i];
  }
  relations_.clear();
  conditions_.clear();
}

void Guards::add_size(const Extent& extent, const Measure& measure) {
  Dims& sizes = inputs_[measure.input].sizes;
  if (extent.is_fixed()) {
    RL_CHECK(extent.value >= 0, "the file is damaged: {} is negative", name_of(measure));
    return sizes.push_back(extent.value);
  }
  std::optional<Formula> formula = Formula::parse(extent.formula, [&](Span<std::string_view> path) {
    const auto [entry, is_new] =
        variables_by_name_.try_emplace(std::string(path[0]), variables_.size());
    if (is_new) variables_.push_back({entry->first});
    return std::optional(entry->second);
  });
  RL_CHECK(formula, "the formula for {} is not supported: {:.200}", name_of(measure),
           extent.formula);
  sizes.push_back(~std::ssize(relations_));
  relations_.push_back({measure, std::move(*formula)});
}

void Guards::define_symbols() {
  std::vector<bool> is_defined(variables_.size());
  // A size that is a symbol comes before one that has to be solved for it.
  for (const bool solves : {false, true}) {
    for (Relation& relation : relations_) {
      const std::vector<size_t> symbols = relation.formula.variables();
      if (symbols.size() != 1 || is_defined[symbols[0]] ||
          solves == relation.formula.is_variable()) {
        continue;
      }
      is_defined[symbols[0]] = true;
      relation.defines = symbols[0];
      if (!solves) variables_[symbols[0]].measure = relation.measure;
    }
  }
  const auto unknown = std::ranges::find(is_defined, false);
  RL_CHECK(unknown == is_defined.end(), "no size of its inputs gives the value of {:.60}",
           variables_[unknown - is_defined.begin()].name);
}

void Guards::read_ranges(const Json& ranges) {
  // A range is saved for a symbol or a line in one, spelled otherwise than in the sizes.
  using Line = std::tuple<size_t, double, double>;
  const std::vector<double> zeros(variables_.size(), 0);
  const std::vector<double> ones(variables_.size(), 1);
  const auto line_of = [&](const Formula& formula) -> std::optional<Line> {
    const std::vector<size_t> symbols = formula.variables();
    const bool is_line = symbols.size() == 1 && std::isfinite(formula(zeros) + formula(ones));
    return is_line ? std::optional(Line(symbols[0], formula(zeros), formula(ones))) : std::nullopt;
  };
  std::map<Line, const Json*> saved;
  for (const Json& range : ranges) {
    const std::optional<Formula> formula =
        Formula::parse(range.key(), [&](Span<std::string_view> path) {
          const auto found = variables_by_name_.find(std::string(path[0]));
          return found != variables_by_name_.end() ? std::optional(found->second) : std::nullopt;
        });
    if (const std::optional<Line> line = formula ? line_of(*formula) : std::nullopt)
      saved[*line] = &range;
  }
  for (Relation& relation : relations_) {
    const std::optional<Line> line = line_of(relation.formula);
    if (!line) continue;
    const auto& [symbol, origin, next] = *line;
    const bool has_own = saved.contains(*line);
    const auto range = saved.find(has_own ? *line : Line(symbol, 0, 1));
    if (range == saved.end()) continue;
    const auto read = [&, origin = origin, step = next - origin](std::string_view name,
                                                                 double& bound) {
      const Json* number = range->second->find(name);
      // Older files spell "no limit" as the largest integer, or nearly.
      if (number == nullptr || std::abs(number->as_float()) > 0x1p62 || step <= 0) return;
      bound = has_own ? number->as_float() : origin + step * number->as_float();
    };
    read("min_val", relation.least);
    read("max_val", relation.most);
    if (relation.least <= kAssumedLeast) relation.least = std::min(relation.least, 0.0);
  }
}

bool Guards::read_conditions(const Json& conditions, Finder find) {
  for (const Json& condition : conditions) {
    Deadline::check();
    std::optional<Formula> formula =
        Formula::parse(condition.as_string(), [&](Span<std::string_view> path) {
          const std::optional<size_t> input = find(path);
          return input ? variable_for(*input, path) : std::nullopt;
        });
    if (!formula) return false;
    conditions_.push_back(std::move(*formula));
  }
  return true;
}

std::optional<size_t> Guards::variable_for(size_t input, Span<std::string_view> path) {
  using enum Measure::Kind;
  const Expected& expected = inputs_[input];
  Measure measure{input, kValue};
  if (!expected.dtype) {
    const bool is_int =
        expected.fixed ? expected.fixed->is(Value::Tag::kInt) : !expected.sizes.empty();
    if (!path.empty() || !is_int) return std::nullopt;
  } else if (path.size() == 1 && path[0] == "storage_offset") {
    measure.kind = kOffset;
  } else if (path.size() == 2 && (path[0] == "size" || path[0] == "shape" || path[0] == "stride")) {
    measure = {input, path[0] == "stride" ? kStride : kSize, -1};
    scan_number(path[1], measure.dim);
    if (measure.dim < 0 || measure.dim >= std::ssize(expected.sizes)) return std::nullopt;
  } else {
    return std::nullopt;
  }
  const std::string key =
      fmt::format("{} {} {}", input, static_cast<int>(measure.kind), measure.dim);
  const auto [entry, is_new] = variables_by_name_.try_emplace(key, variables_.size());
  if (is_new) variables_.push_back({name_of(measure), measure});
  return entry->second;
}

std::string Guards::name_of(const Measure& measure) const {
  const std::string& name = inputs_[measure.input].name;
  switch (measure.kind) {
    case Measure::Kind::kValue: return name;
    case Measure::Kind::kOffset: return name + ".storage_offset()";
    case Measure::Kind::kStride: return fmt::format("{}.stride({})", name, measure.dim);
    default: return fmt::format("{}.size({})", name, measure.dim);
  }
}

std::string Guards::source_of(size_t variable) const {
  const std::optional<Measure>& measure = variables_[variable].measure;
  return measure ? name_of(*measure) : variables_[variable].name;
}

void Guards::refuse(const Measure& measure, std::string_view allowed, double found) const {
  const bool is_size = measure.kind == Measure::Kind::kSize;
  fail("{}the argument '{}' is {}, but the program was exported for {}",
       is_size ? fmt::format("dimension {} of ", measure.dim) : "", inputs_[measure.input].name,
       found, allowed);
}

void Guards::check_form(const Expected& expected, size_t index, const Value& value) const {
  RL_CHECK(!expected.fixed || is_same_constant(value, *expected.fixed),
           "the argument '{}' is {}, but the program was exported for {} alone", expected.name,
           repr(value), repr(*expected.fixed));
  if (!expected.dtype) return;
  const Tensor& tensor = value.as_tensor();
  RL_CHECK(tensor.dtype() == *expected.dtype ||
               (floats_vary_ && is_floating(tensor.dtype()) && is_floating(*expected.dtype)),
           "the argument '{}' is {}, but the program was exported for {}", expected.name,
           to_string(tensor.dtype()), to_string(*expected.dtype));
  RL_CHECK(tensor.dim() == std::ssize(expected.sizes),
           "the argument '{}' has {}, but the program was exported for {}", expected.name,
           counted(tensor.dim(), "dimension"), expected.sizes.size());
  for (int64_t dim = 0; dim < tensor.dim(); ++dim) {
    if (expected.sizes[dim] < 0 || expected.sizes[dim] == tensor.size(dim)) continue;
    refuse({index, Measure::Kind::kSize, dim}, fmt::format("{} alone", expected.sizes[dim]),
           static_cast<double>(tensor.size(dim)));
  }
}

void Guards::define(const Relation& relation, double found, std::span<double> values) {
  double& value = values[*relation.defines];
  const auto size_at = [&](double trial) {
    value = trial;
    return relation.formula({values.data(), values.size()});
  };
  const double origin = size_at(0);
  const double step = size_at(1) - origin;
  value = std::floor((found - origin) / step);
}

void Guards::check(Span<Value> inputs) const {
  for (size_t i = 0; i < inputs_.size(); ++i) check_form(inputs_[i], i, inputs[i]);
  if (relations_.empty() && conditions_.empty()) return;
  const auto value_of = [&](const Measure& m) { return m.of(inputs); };
  const auto source = [&](size_t variable) { return source_of(variable); };
  SmallVector<double, 16> values;
  for (const Variable& each : variables_)
    values.push_back(each.measure ? value_of(*each.measure) : 0);
  for (const Relation& relation : relations_) {
    if (relation.defines)
      define(relation, value_of(relation.measure), {values.data(), values.size()});
  }
  for (const auto& [measure, formula, defines, least, most] : relations_) {
    const bool is_outside = value_of(measure) < least || value_of(measure) > most;
    const bool is_related = formula(values) == value_of(measure);
    if (is_outside && (defines || is_related))
      refuse(measure, range_text(least, most), value_of(measure));
    if (is_related) continue;
    refuse(measure,
           defines ? fmt::format("sizes of the form {}", formula.to_string(source))
                   : fmt::format("{}, which is {}", formula.to_string(source), formula(values)),
           value_of(measure));
  }
  for (const Formula& condition : conditions_) {
    if (condition(values) != 0) continue;
    std::vector<std::string> found;
    for (const size_t variable : condition.variables()) {
      found.push_back(fmt::format("{} is {}", source_of(variable), values[variable]));
    }
    fail("{}, but the program was exported for inputs where {}", fmt::join(found, " and "),
         condition.to_string(source));
  }
}

std::vector<std::string> Guards::describe() const {
  const auto name = [&](size_t variable) { return variables_[variable].name; };
  std::vector<std::string> lines;
  for (const Expected& each : inputs_) {
    std::vector<std::string> sizes;
    for (const int64_t size : each.sizes) {
      sizes.push_back(size < 0 ? relations_[~size].formula.to_string(name) : std::to_string(size));
    }
    if (each.dtype) {
      lines.push_back(
          fmt::format("{}: {}[{}]", each.name,
                      floats_vary_ && is_floating(*each.dtype) ? "float" : to_string(*each.dtype),
                      fmt::join(sizes, ", ")));
    } else if (each.fixed || !sizes.empty()) {
      lines.push_back(fmt::format("{} = {}", each.name, each.fixed ? repr(*each.fixed) : sizes[0]));
    }
  }
  for (const Relation& relation : relations_) {
    if (!relation.defines || (relation.least <= 0 && std::isinf(relation.most))) continue;
    lines.push_back(fmt::format("{} is {}", relation.formula.to_string(name),
                                range_text(relation.least, relation.most)));
  }
  for (const Formula& condition : conditions_) lines.push_back(condition.to_string(name));
  return lines;
}

}  // namespace rl::exported
