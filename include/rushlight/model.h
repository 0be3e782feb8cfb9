#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rushlight/precision.h"
#include "rushlight/tensor.h"
#include "rushlight/value.h"

namespace rushlight {

namespace detail {
struct MethodState;
struct ModelState;
}  // namespace detail

struct LoadOptions {
  /// Moves the model there, with its constants and the CUDA devices that its code names. Arguments
  /// follow it to any device but the CPU. Without it devices mean what they say, except that an
  /// archive saved on a GPU that this machine lacks runs on the CPU.
  std::optional<Device> device = std::nullopt;
  /// False runs the code as it was written, with the same results.
  bool optimize = true;
  /// For `check`: weights and arguments lose their data, so `device` need not exist.
  bool without_data = false;
  /// "bfloat16" and "int8-weights" trade accuracy for speed.
  Precision precision = {};
};

struct SaveOptions {
  /// Writes the model as if it had been moved there. The device need not exist.
  std::optional<Device> device = std::nullopt;
  /// False leaves the devices that the code names as they are, wherever the tensors go.
  bool moves_code = true;
  /// Beside those that the model has, or in their place.
  std::map<std::string, std::string> extra_files = {};
  /// For source: the functions that become the archive's methods. Empty for all of them.
  std::vector<std::string> functions = {};
};

/// Those of one call.
struct Arguments {
  std::vector<Value> arguments;
  std::vector<Keyword> keywords = {};
};

/// A method of a module, or a function of a source file. It keeps its model alive.
class RUSHLIGHT_API Method {
 public:
  /// Any thread may call. Calls that can write the module's state take turns with all others.
  Value call(Span<Value> arguments, Span<Keyword> keywords = {}) const;
  /// The lists and dicts of a result are copies. `originals` gets the one that was returned, if the
  /// model or the caller holds it too, or a tuple with those among a tuple's items and None
  /// elsewhere. They are only for `is` and `attribute_holding`.
  Value call(Span<Value> arguments, Span<Keyword> keywords, Value& originals) const;

  /// "forward(x: Tensor, rate: int = 8000) -> Tensor"
  std::string signature() const;
  /// Without `self`.
  std::vector<std::string> argument_names() const;
  /// The same arguments' types, and the result's: "List[int]".
  std::vector<std::string> argument_types() const;
  std::string result_type() const;
  /// `value` as a call converts it for the argument at `position`. A call takes that as it is, so
  /// what the method writes to a list or a dict shows in it.
  Value as_argument(size_t position, const Value& value) const;
  /// The example that an exported program was made from, if its file holds one.
  std::optional<Arguments> sample_arguments() const;

 private:
  friend detail::Access;
  explicit Method(std::shared_ptr<const detail::MethodState> state) : state_(std::move(state)) {}

  std::shared_ptr<const detail::MethodState> state_;
};

/// A loaded archive or source file. It is a handle: its copies share weights and state. Names with
/// dots reach into submodules: "encoder.0.weight", "encoder.forward".
class RUSHLIGHT_API Model {
 public:
  /// The method that calling a module runs: `forward`, inside the module's own hooks.
  static constexpr std::string_view kCall = "__call__";

  /// An archive from torch.jit.save or torch.export.save under any name, or a Python file whose
  /// name ends in .py. The file is not needed afterwards.
  static Model load(const std::string& path, const LoadOptions& options = {});
  /// An archive in memory, which is not needed afterwards.
  static Model load_bytes(const void* data, size_t size, const LoadOptions& options = {});
  /// Python source, of which only the functions that are called have to be TorchScript.
  static Model compile(std::string source, std::string file_name = "<source>",
                       const LoadOptions& options = {});

  /// In the order of their definitions.
  std::vector<std::string> method_names(std::string_view submodule = {}) const;
  /// Compiles the method on first use. Throws if there is none, or if its code is in error.
  Method method(std::string_view name) const;
  Value operator()(Span<Value> arguments, Span<Keyword> keywords = {}) const {
    return method(kCall).call(arguments, keywords);
  }
  /// As in PyTorch, this skips the module's own hooks.
  Value forward(Span<Value> arguments, Span<Keyword> keywords = {}) const {
    return method("forward").call(arguments, keywords);
  }

  /// "__torch__.torch.nn.modules.linear.Linear"
  std::string class_name(std::string_view submodule = {}) const;
  /// Parameters, buffers, submodules, other attributes, and then constants.
  std::vector<std::string> attribute_names(std::string_view submodule = {}) const;
  /// The same without the constants.
  std::vector<std::string> field_names(std::string_view submodule = {}) const;
  Value attribute(std::string_view name) const;
  /// The model's own list or dict, not a copy, to compare with `is`. None for a constant.
  Value shared_attribute(std::string_view name) const;
  /// The name of the attribute that is this very list or dict.
  std::optional<std::string> attribute_holding(const Value& container) const;
  /// Converts `value` as a call would, and moves it to the model's device.
  void set_attribute(std::string_view name, const Value& value) const;
  /// Sets `training` in the module and all below it, as PyTorch's `train` and `eval` do.
  void set_training(bool training, std::string_view submodule = {}) const;
  /// Whether any module is in training mode, in which dropout is on.
  bool is_training() const;

  std::vector<std::string> extra_file_names() const;
  /// Empty if the archive has no such file.
  std::optional<std::string> extra_file(std::string_view name) const;

  /// Where the model was loaded or moved to. Empty if its devices mean what they say.
  std::optional<Device> device() const;
  Precision precision() const;
  /// The text that it was compiled from. Empty for an archive.
  std::optional<std::string> source() const;

  /// A model with the state that this has now, which then goes its own way and runs side by side
  /// with this. The two share their code, and the memory of each tensor until it is written.
  [[nodiscard]] Model clone() const;
  /// Whether `to` would change nothing. It leaves the model as warm as it is.
  bool is_on(std::optional<Device> device, std::optional<DType> dtype = {}) const;
  /// A clone on another device, or with its floating-point tensors in another dtype, or both.
  [[nodiscard]] Model to(std::optional<Device> device, std::optional<DType> dtype = {}) const;
  [[nodiscard]] Model to(DType dtype) const { return to({}, dtype); }
  /// A clone that computes in another precision.
  [[nodiscard]] Model with_precision(Precision precision) const;

  /// Writes an archive that PyTorch loads too, with the state that the model has now. A save that
  /// fails or is killed leaves the file that was there.
  void save(const std::string& path, const SaveOptions& options = {}) const;
  std::string save_bytes(const SaveOptions& options = {}) const;

 private:
  friend detail::Access;
  explicit Model(std::shared_ptr<detail::ModelState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::ModelState> state_;
};

}  // namespace rushlight
