#include "cli/inputs.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "rushlight/error.h"

namespace rushlight::cli {
namespace {

struct ShortName {
  std::string_view name;
  DType dtype;
};

constexpr ShortName kShortNames[] = {
    {"f16", DType::kFloat16},       {"bf16", DType::kBFloat16},  {"f32", DType::kFloat32},
    {"f64", DType::kFloat64},       {"c64", DType::kComplex64},  {"c128", DType::kComplex128},
    {"u8", DType::kUInt8},          {"i8", DType::kInt8},        {"i16", DType::kInt16},
    {"i32", DType::kInt32},         {"i64", DType::kInt64},      {"bool", DType::kBool},
    {"u16", DType::kUInt16},        {"u32", DType::kUInt32},     {"u64", DType::kUInt64},
    {"e4m3", DType::kFloat8E4M3FN}, {"e5m2", DType::kFloat8E5M2}};

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool is_identifier(std::string_view text) {
  const auto continues = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c > 127;
  };
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::all_of(text.begin(), text.end(), continues);
}

DType parse_dtype(std::string_view name) {
  if (const std::optional<DType> dtype = dtype_named(name)) return *dtype;
  std::string known;
  for (const ShortName& entry : kShortNames) known.append(" ").append(entry.name);
  throw Error(fmt::format("'{}' is not a dtype. These are:{}", name, known));
}

class Reader {
 public:
  explicit Reader(const LoadOptions& options)
      : needs_data_(!options.without_data && options.device != Device("meta")) {}

  Value read(const std::string& word) {
    try {
      return parse(word);
    } catch (const Error& error) {
      const bool starts_as_value = word.find_first_of("[({'\"") == 0 || is_shaped(word) ||
                                   word.find_first_not_of("+-0123456789") == word.npos;
      if (exists(word) || !(starts_as_value || is_identifier(word))) return Value::load(word);
      if (starts_as_value) throw Error(fmt::format("bad input {:.80}: {}", word, error.what()));
      throw Error(fmt::format(
          "the input {0} is neither a file nor a Python literal\nText needs quotes that the shell "
          "keeps: \"'{0}'\"",
          word));
    }
  }

 private:
  /// "f32[2,3]"
  static bool is_shaped(std::string_view word) {
    return word.ends_with(']') && is_identifier(word.substr(0, word.find('[')));
  }

  Value parse(std::string_view word) {
    if (constexpr std::string_view kPrefix = "torch."; word.starts_with(kPrefix)) {
      if (const std::optional<DType> dtype = dtype_named(word.substr(kPrefix.size())))
        return *dtype;
    }
    if (!is_shaped(word)) return Value::parse(word);
    const size_t bracket = word.find('[');
    const DType dtype = parse_dtype(word.substr(0, bracket));
    std::vector<int64_t> sizes;
    for (const Value& size : Value::parse(word.substr(bracket)).items()) {
      sizes.push_back(size.as_int());
    }
    return needs_data_ ? Tensor::random(dtype, sizes, seed_++) : Tensor::without_data(dtype, sizes);
  }

  bool needs_data_;
  uint64_t seed_ = 0;
};

}  // namespace

std::optional<DType> dtype_named(std::string_view name) {
  for (const ShortName& entry : kShortNames) {
    if (name == entry.name || name == to_string(entry.dtype)) return entry.dtype;
  }
  return std::nullopt;
}

Inputs read_inputs(const Invocation& invocation) {
  Inputs inputs;
  if (invocation.arguments_file) {
    const Value saved = Value::load(*invocation.arguments_file);
    if (!saved.is_sequence()) {
      throw Error(
          fmt::format("--args takes a tuple of arguments, and '{}' holds none\nGive the file "
                      "as an INPUT to pass it as one argument.",
                      *invocation.arguments_file));
    }
    inputs.arguments = saved.items();
  }
  Reader reader(invocation.load);
  for (const std::string& word : invocation.inputs) {
    const size_t equals = word.find('=');
    if (equals != word.npos && is_identifier(word.substr(0, equals)) && !exists(word)) {
      inputs.keywords.push_back({word.substr(0, equals), reader.read(word.substr(equals + 1))});
    } else {
      inputs.arguments.push_back(reader.read(word));
    }
  }
  return inputs;
}

Inputs inputs_or_samples(const Invocation& invocation, const Model& model) {
  if (invocation.arguments_file || !invocation.inputs.empty()) return read_inputs(invocation);
  const Method method = model.method(invocation.entry);
  try {
    return method.sample_arguments().value_or(Inputs());
  } catch (const LimitError&) {
    throw;
  } catch (const Error& error) {
    throw Error(fmt::format("cannot read the model's sample inputs: {}\nGive each INPUT of {}",
                            error.what(), method.signature()));
  }
}

}  // namespace rushlight::cli
