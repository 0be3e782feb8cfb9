#pragma once

#include <functional>
#include <memory>

#include "ir/writer.h"

namespace rl::frontend {

/// The saved code of an archive.
struct ArchiveCode {
  /// The file that holds the definitions under a prefix such as "__torch__.torch.nn.functional".
  /// Asked once for each prefix. Null if there is none.
  std::function<std::unique_ptr<ir::Source>(std::string_view prefix)> load;
  /// The value of `CONSTANTS.c0`, `CONSTANTS.c1`, ... Throws if there is no such constant.
  std::function<Value(size_t index)> constant;
  /// The oldest operator set that the code needs.
  int64_t version = 0;
};

/// The classes and functions of one archive or source file. Each is parsed and compiled when it is
/// first asked for, on a large stack and under a lock, and then lives as long as the unit.
class CompilationUnit : public ir::Library {
 public:
  static std::unique_ptr<CompilationUnit> from_archive(ArchiveCode code);
  /// An ordinary Python file, of which only what is asked for has to be TorchScript.
  static std::unique_ptr<CompilationUnit> from_source(std::string file_name, std::string text);

  /// The class, named tuple, enum or interface of a qualified name. Null if there is none.
  virtual TypePtr find_type(std::string_view qualified_name) = 0;
  /// An annotation, as pickles hold them: "Dict[str, List[__torch__.Box]]".
  virtual TypePtr parse_type(std::string_view annotation) = 0;
  /// A source file's function by its plain name, or an archive's by its qualified one. Null if
  /// there is none.
  virtual const ir::Function* find_function(std::string_view name) = 0;
  /// What calling a module runs: `forward`, inside the module's hooks. Null if there is none.
  virtual const ir::Function* hooked_forward(const Type& module) = 0;
  /// Gives a function, whose arguments are declared, a graph and a result. The graph may call what
  /// this unit holds.
  virtual void write(ir::Function& function, ir::GraphRecipe recipe) = 0;
  /// The signatures of an operator's overloads. Empty if the catalogue has none.
  virtual std::vector<const ops::Schema*> operator_schemas(std::string_view name) = 0;

  /// In the order of their definitions. These compile nothing.
  virtual std::vector<std::string> method_names(const Type& type) = 0;
  virtual std::vector<std::string> function_names() = 0;
  /// The attributes that a module lists in `__parameters__`, or in `__buffers__`.
  virtual std::vector<std::string> parameter_names(const Type& module) = 0;
  virtual std::vector<std::string> buffer_names(const Type& module) = 0;
  /// The constants in the body of a class, sorted. The second gives nothing if there is none.
  virtual std::vector<std::string> constant_names(const Type& type) = 0;
  virtual std::optional<Value> find_constant(const Type& type, std::string_view name) = 0;
};

}  // namespace rl::frontend
