#include "cli/invocation.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cmath>

#include "base/numerals.h"
#include "cli/output.h"
#include "media/codecs/wav.h"
#include "media/results.h"
#include "rushlight/error.h"
#include "rushlight/settings.h"

namespace rushlight::cli {
namespace {

using Command = Invocation::Command;
using View = Invocation::View;

constexpr int kMostThreads = 1024;

constexpr const char* kMainFooter = R"(Examples:
  rushlight inspect model.pt
  rushlight run model.pt image.npy -o scores.npy
  rushlight run resnet.pt 'cat.jpg | resize(256) | crop(224) | normalize | batch' \
      --then 'softmax(-1) | top(5, labels.txt)'
  rushlight bench model.pt 'f32[1,3,224,224]' --profile
  rushlight check model.pt 'f32[8,3,224,224]' --device cuda
  rushlight convert traced_on_gpu.pt --device cpu -o model.pt

`rushlight COMMAND --help` lists a command's options.
Exit status: 0 on success, 1 if a model or a file fails, 2 on bad usage.)";

constexpr const char* kModelFooter =
    "MODEL is a TorchScript archive or a torch.export program under any name, or a .py file.";

constexpr const char* kInputsFooter = R"(
Each INPUT is one argument of the method:
  x.npy  x.pt  x.safetensors    a file from NumPy, torch.save or safetensors; also .npz and .json
  cat.jpg  cat.png              float32 [3, height, width], from 0 to 1
  talk.wav                      float32 [channels, samples], from -1 to 1
  rows.csv  rows.tsv            float32 [rows, columns]
  16000  0.5  True  "'text'"    a Python literal, lists, tuples and dicts included
  'f32[1,3,224,224]'            random values: f16 bf16 f32 f64 c64 c128 u8 i8 i16 i32 i64 bool
                                u16 u32 u64 e4m3 e5m2
  '[(f32[1,8], x.npy)] * 12'    a list, tuple or dict of any of these
  'INPUT | STEP | STEP'         an input after some steps
  name=INPUT                    any of these, passed by keyword
Each STEP, here and in --then, is one of:
  resize(256)  resize(H, W)  crop(224)  normalize  normalize(MEAN, STD)  gray  rgba
  mono  resample(16000)  rate  columns('a', 2)  csv(separator=, decimal=, header=, missing=)
  batch  raw  load  top(5, labels.txt)  a dtype: i64  an index: [0, :512]
  any operator: softmax(-1)  permute(1, 2, 0)  clamp(0, 1))";

/// CLI11 would split an INPUT such as "[1,2]" at its commas, so MODEL and the inputs are taken
/// as leftovers. This puts them back into the usage line.
class Help final : public CLI::Formatter {
 public:
  std::string make_usage(const CLI::App* app, std::string) const override {
    if (app->get_parent() == nullptr) return "Usage: rushlight COMMAND MODEL ...\n";
    if (app->get_name() == "convert")
      return "Usage: rushlight convert MODEL -o ARCHIVE [OPTIONS]\n";
    return fmt::format("Usage: rushlight {} MODEL {}[OPTIONS]\n", app->get_name(),
                       app->get_option_no_throw("--args") != nullptr ? "[INPUT...] " : "");
  }
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_items_expected_max() > 0 ? " " + option->get_type_name() : "";
  }
};

/// The number at the start of `text`, which is left with what follows it. NaN if there is none.
double take_number(std::string_view& text) {
  double number = NAN;
  const rl::Numeral numeral = rl::scan_number(text, number);
  text.remove_prefix(numeral.length);
  if (!numeral.fits) return NAN;
  return number;
}

double parse_seconds(std::string_view option, std::string_view text) {
  std::string_view rest = text;
  const double seconds = take_number(rest);
  if (rest.empty() && seconds > 0 && std::isfinite(seconds)) return seconds;
  throw UsageError(fmt::format("{} takes a positive number of seconds, not '{}'", option, text));
}

int parse_count(std::string_view option, std::string_view text, int most) {
  std::string_view rest = text;
  const double count = take_number(rest);
  if (rest.empty() && count >= 1 && count <= most && count == std::floor(count)) {
    return static_cast<int>(count);
  }
  throw UsageError(fmt::format("{} takes 1 to {}, not '{}'", option, most, text));
}

uint64_t parse_size(const std::string& text) {
  const std::string lowered = CLI::detail::to_lower(text);
  std::string_view unit = lowered;
  double bytes = take_number(unit);
  if (unit.starts_with(' ')) unit.remove_prefix(1);
  if (const size_t power = std::string_view("kmgt").find(unit.empty() ? ' ' : unit[0]); power < 4) {
    bytes = std::ldexp(bytes, 10 * static_cast<int>(power + 1));
    unit.remove_prefix(unit.ends_with("ib") ? 2 : 1);
  }
  if ((unit.empty() || unit == "b") && bytes >= 1 && bytes < 0x1p63) {
    return static_cast<uint64_t>(bytes);
  }
  throw UsageError(fmt::format("--memory-limit takes a size such as 500M or 2G, not '{}'", text));
}

Device parse_device(const std::string& text) {
  try {
    return Device(text);
  } catch (const Error& error) {
    throw UsageError(fmt::format("--device: {}", error.what()));
  }
}

Precision parse_precision(const std::string& text) {
  try {
    return text;
  } catch (const Error& error) {
    throw UsageError(fmt::format("--precision: {}", error.what()));
  }
}

DType parse_float_dtype(const std::string& text) {
  const std::optional<DType> dtype = media::dtype_named(text);
  if (dtype == DType::kFloat16 || dtype == DType::kBFloat16 || dtype == DType::kFloat32 ||
      dtype == DType::kFloat64) {
    return *dtype;
  }
  throw UsageError(fmt::format("--dtype takes f16, bf16, f32 or f64, not '{}'", text));
}

std::vector<media::Step> parse_then(const std::string& text) {
  try {
    return media::parse_steps(text);
  } catch (const Error& error) {
    throw UsageError(fmt::format("--then: {}", error.what()));
  }
}

bool parse_level(const std::string& text) {
  if (text == "0" || text == "1") return text == "1";
  throw UsageError(fmt::format("-O takes 0 or 1, not '{}'", text));
}

/// "-3", "-.5" and "-inf" are inputs.
bool is_option(std::string_view word) {
  return word.size() > 1 && word[0] == '-' && word != "-inf" &&
         (word[1] == '-' || std::isalpha(static_cast<unsigned char>(word[1])) != 0);
}

class Parser {
 public:
  /// Options take time to declare, so if `word` is a command, that is the only one.
  explicit Parser(std::string_view word)
      : app_("Runs TorchScript and torch.export programs, without PyTorch.", "rushlight") {
    app_.formatter(std::make_shared<Help>());
    app_.get_formatter()->column_width(26);
    app_.require_subcommand(0, 1);
    app_.set_version_flag("--version", fmt::format("rushlight {}", version()),
                          "Print the version and exit");
    constexpr std::pair<std::string_view, void (Parser::*)()> kCommands[] = {
        {"run", &Parser::add_run},
        {"bench", &Parser::add_bench},
        {"inspect", &Parser::add_inspect},
        {"check", &Parser::add_check},
        {"convert", &Parser::add_convert}};
    for (const auto& [name, add] : kCommands) has_command_ |= name == word;
    for (const auto& [name, add] : kCommands) {
      if (name == word || !has_command_) (this->*add)();
    }
    app_.footer(kMainFooter);
  }

  std::optional<Invocation> parse(int argc, const char* const* argv) {
    if (argc < 2) throw UsageError("no command was given: run, bench, inspect, check or convert");
    if (argv[1][0] != '-' && !has_command_) {
      throw UsageError(fmt::format(
          "'{}' is not a command: they are run, bench, inspect, check and convert", argv[1]));
    }
    const char* const* const last = argv + argc;
    const char* const* const separator = std::find(argv, last, std::string_view("--"));
    try {
      app_.parse(static_cast<int>(separator - argv), argv);
    } catch (const CLI::CallForVersion& version) {
      print("{}\n", version.what());
      return std::nullopt;
    } catch (const CLI::Success&) {
      print("{}", app_.help());
      return std::nullopt;
    } catch (const CLI::Error& error) {
      throw UsageError(error.what());
    }
    if (app_.get_subcommands().empty()) throw UsageError("no command was given");
    for (const std::string& word : app_.get_subcommands()[0]->remaining()) {
      if (is_option(word)) throw UsageError(fmt::format("there is no option '{}'", word));
      result_.inputs.push_back(word);
    }
    if (separator != last) result_.inputs.insert(result_.inputs.end(), separator + 1, last);
    take_model();
    check_result_options();
    return result_;
  }

 private:
  using Setter = std::function<void(const std::string&)>;

  void take_model() {
    if (result_.inputs.empty()) throw UsageError("no MODEL was given");
    result_.model = result_.inputs[0];
    result_.inputs.erase(result_.inputs.begin());
    const bool converts = result_.command == Command::kConvert;
    const bool only_reads = result_.command == Command::kInspect && result_.view != View::kPlan;
    if ((converts || only_reads) && !result_.inputs.empty()) {
      throw UsageError(fmt::format("{} takes no input, but got '{}'",
                                   converts ? "convert" : "inspect", result_.inputs[0]));
    }
    if (converts && !result_.output) throw UsageError("convert needs -o and the archive to write");
  }

  void check_result_options() const {
    if (result_.command == Command::kConvert) return;
    const bool writes_sound = result_.output && media::names_sound(*result_.output);
    if (writes_sound != (result_.rate != 0)) {
      throw UsageError(writes_sound ? "a .wav file needs --rate, such as --rate 16000"
                                    : "--rate is for a result that -o writes as a .wav file");
    }
    if (result_.command == Command::kRun && result_.json && result_.output) {
      throw UsageError("run takes --json to print the result, or -o to write it, but not both");
    }
  }

  CLI::Option* add_option(const char* name, const char* value, const char* description,
                          Setter set) {
    const auto callback = [set = std::move(set)](const CLI::results_t& words) {
      for (const std::string& word : words) set(word);
      return true;
    };
    return current_->add_option(name, callback, description)->type_name(value);
  }

  CLI::Option* add_flag(const char* name, const char* description, std::function<void()> set) {
    return current_->add_flag_callback(name, std::move(set), description);
  }

  void add_command(Command command, const char* name, const char* description) {
    current_ = app_.add_subcommand(name, description);
    current_->group("Commands")->callback([this, command] { result_.command = command; });
    current_->allow_extras()->footer(kModelFooter);
    add_option("--method", "NAME", "The method, or a source file's function (default: forward)",
               [this](const std::string& method) { result_.entry = result_.method = method; });
    add_option("--timeout", "SECONDS", "Fail if it takes longer", [this](const std::string& text) {
      result_.timeout = parse_seconds("--timeout", text);
    });
    add_option("--memory-limit", "SIZE", "Fail if it needs more: 500M, 2G",
               [this](const std::string& text) { result_.memory_limit = parse_size(text); });
    add_option("--library", "PATH", "First load this shared library of operators",
               [this](const std::string& path) { result_.libraries.push_back(path); })
        ->take_all();
  }

  void add_arguments_option() {
    add_option("--args", "FILE",
               "A tuple or dict of arguments (.pt, .npz, .json), before any INPUT",
               [this](const std::string& path) { result_.arguments_file = path; });
  }

  void add_call_options(const char* device_description) {
    current_->footer(std::string(kModelFooter) + kInputsFooter);
    add_arguments_option();
    add_option("--device", "DEV", device_description,
               [this](const std::string& text) { result_.load.device = parse_device(text); });
  }

  void add_level_option() {
    add_option("-O", "LEVEL", "-O0 turns the optimizer off",
               [this](const std::string& text) { result_.load.optimize = parse_level(text); });
  }

  void add_run_options() {
    add_call_options("Move the model and its inputs there: cpu, cuda, cuda:1, meta");
    add_option("--threads", "N", "The most threads to use (default: one for each core)",
               [this](const std::string& text) {
                 result_.threads = parse_count("--threads", text, kMostThreads);
               });
    add_option("--precision", "NAME", "Of products: float32 (default), bfloat16, int8-weights",
               [this](const std::string& text) { result_.load.precision = parse_precision(text); });
    add_level_option();
    add_option("--then", "STEPS", "Pass the result through these steps",
               [this](const std::string& text) { result_.steps = parse_then(text); });
    add_option("-o,--output", "FILE",
               "Write it: .pt .npy .npz .safetensors .json .csv .tsv .png .jpg .wav",
               [this](const std::string& path) { result_.output = path; });
    add_option("--rate", "HZ", "The sample rate of a .wav result", [this](const std::string& text) {
      result_.rate = parse_count("--rate", text, media::kMostSampleRate);
    });
  }

  void add_json_flag() {
    add_flag("--json", "Print one JSON object", [this] { result_.json = true; });
  }

  void add_run() {
    add_command(Command::kRun, "run", "Call a method, and print or save its result");
    add_run_options();
    add_option("--grad", "INPUT", "Also give the gradient for this argument, by name or position",
               [this](const std::string& input) { result_.gradients.push_back(input); })
        ->take_all();
    add_flag("--json", "Print the result as JSON", [this] { result_.json = true; });
  }

  void add_bench() {
    add_command(Command::kBench, "bench", "Time loading, the first call and warm calls");
    add_run_options();
    add_option(
        "--seconds", "S", "How long to keep calling (default: 1)",
        [this](const std::string& text) { result_.seconds = parse_seconds("--seconds", text); });
    add_flag("--profile", "Then time each operator for as long again",
             [this] { result_.profile = true; });
    add_option("--trace", "FILE", "Profile, and write one call as JSON that Perfetto opens",
               [this](const std::string& path) { result_.trace_file = path; });
    add_json_flag();
  }

  void add_inspect() {
    add_command(Command::kInspect, "inspect", "Show methods, weights and unsupported operators");
    CLI::Option* code =
        add_flag("--code", "Print the model's code", [this] { result_.view = View::kCode; });
    CLI::Option* graph = add_flag("--graph", "Print the method's graph, as it will run",
                                  [this] { result_.view = View::kGraph; });
    CLI::Option* dot =
        add_flag("--dot", "Print that graph for Graphviz", [this] { result_.view = View::kDot; });
    add_flag("--plan", "Call the method on INPUT, and print its kernels and their arena", [this] {
      result_.view = View::kPlan;
    })->excludes(code, graph, dot->excludes(code, graph->excludes(code)));
    add_flag("--strict", "Exit with 1 if an operator is missing or a method does not compile",
             [this] { result_.strict = true; });
    add_arguments_option();
    add_level_option();
    add_json_flag();
  }

  void add_check() {
    add_command(Command::kCheck, "check",
                "Find shape, dtype and device errors, without data and without the device");
    add_call_options("Check for this device, which need not be here: cpu, cuda, cuda:1");
  }

  void add_convert() {
    add_command(Command::kConvert, "convert", "Write an archive that PyTorch loads too");
    add_option("--device", "DEV", "Write it for this device, which need not be here: cpu, cuda",
               [this](const std::string& text) { result_.load.device = parse_device(text); });
    add_option("--dtype", "DTYPE", "Convert its floating-point tensors: f16, bf16, f32, f64",
               [this](const std::string& text) { result_.dtype = parse_float_dtype(text); });
    add_option("-o,--output", "ARCHIVE", "The archive to write, which may be MODEL itself",
               [this](const std::string& path) { result_.output = path; });
  }

  CLI::App app_;
  /// The command that options are being added to.
  CLI::App* current_ = nullptr;
  bool has_command_ = false;
  Invocation result_;
};

}  // namespace

std::optional<Invocation> parse_command_line(const std::vector<std::string>& arguments) {
  std::vector<const char*> argv;
  for (const std::string& argument : arguments) argv.push_back(argument.c_str());
  const auto argc = static_cast<int>(argv.size());
  return Parser(argc > 1 ? argv[1] : "").parse(argc, argv.data());
}

}  // namespace rushlight::cli
