#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rushlight/tensor.h"
#include "rushlight/value.h"

namespace rushlight {

namespace detail {
struct MethodState;
struct ModelState;
}  // namespace detail

struct LoadOptions {
  /// Moves the model there, with its constants, the CUDA devices that its code names, and the
  /// arguments of each call. Without it devices mean what they say, except that an archive saved on
  /// a GPU that this machine lacks runs on the CPU.
  std::optional<Device> device = std::nullopt;
  /// False runs the code as it was written, with the same results.
  bool optimize = true;
  /// For `check`: weights and arguments lose their data, so `device` need not exist.
  bool without_data = false;
};

/// An argument that is passed by name.
struct Keyword {
  std::string name;
  Value value;
};

/// A method of a module, or a function of a source file. It keeps its model alive.
class Method {
 public:
  /// Any thread may call. Calls that can write the module's state take turns with all others.
  Value call(std::span<const Value> arguments, std::span<const Keyword> keywords = {}) const;

  /// "forward(x: Tensor, rate: int = 8000) -> Tensor"
  std::string signature() const;

 private:
  friend detail::Access;
  explicit Method(std::shared_ptr<const detail::MethodState> state) : state_(std::move(state)) {}

  std::shared_ptr<const detail::MethodState> state_;
};

/// A loaded archive or source file. It is a handle: its copies share weights and state.
class Model {
 public:
  /// An archive from torch.jit.save under any name, or a Python file whose name ends in .py. The
  /// file is not needed afterwards.
  static Model load(const std::string& path, const LoadOptions& options = {});
  /// Python source, of which only the functions that are called have to be TorchScript.
  static Model compile(std::string source, std::string file_name = "<source>",
                       const LoadOptions& options = {});

  /// In the order of their definitions.
  std::vector<std::string> method_names() const;
  /// Compiles the method on first use. Throws if there is none, or if its code is in error.
  Method method(std::string_view name) const;

 private:
  friend detail::Access;
  explicit Model(std::shared_ptr<detail::ModelState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::ModelState> state_;
};

}  // namespace rushlight
