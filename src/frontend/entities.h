#pragma once

#include <exception>
#include <list>
#include <map>
#include <unordered_map>

#include "frontend/syntax/outline.h"
#include "frontend/syntax/parser.h"
#include "ir/graph.h"

// What a name can stand for, other than a value at run time.
namespace rl::frontend {

struct Entity;
using EntityMap = std::unordered_map<std::string_view, Entity*>;

/// A source file, a file of an archive's code, or a module of the prelude.
struct File {
  bool is_saved() const { return dialect == Dialect::kSaved; }

  std::unique_ptr<ir::Source> source;
  Dialect dialect;
  /// What comes before its names in a qualified one, with the dot.
  std::string prefix;
  EntityMap globals;
  /// Every binding, in order.
  std::vector<Entity*> bindings;
  /// The modules of `from ... import *`.
  std::vector<std::string> open_modules;
  /// Set while one of those is being found, since its path may lead through this very module.
  bool is_opening = false;
  bool is_prelude = false;
};

struct Entity {
  enum class Kind : uint8_t { kExternal, kImport, kVariable, kFunction, kClass, kClosure };

  Entity() = default;
  Entity(const Entity&) = delete;
  Entity& operator=(const Entity&) = delete;
  virtual ~Entity() = default;

  /// Null if it is of another kind.
  template <typename T>
  T* as() {
    return kind == T::kKind ? static_cast<T*>(this) : nullptr;
  }

  Kind kind = Kind::kExternal;
  /// Qualified.
  std::string name;
  File* file = nullptr;
  /// The statement that defines it.
  Location location;
  /// What the name stood for above that statement.
  Entity* shadowed = nullptr;
  /// Set while its meaning is being worked out, to catch a definition in terms of itself.
  bool is_busy = false;
};

/// A dotted path that no code here defines: a module, an operator, a built-in function or type.
struct External : Entity {
  static constexpr Kind kKind = Kind::kExternal;

  /// What a call of it would run, whether or not the registry has it: "aten::add". May be empty.
  std::string operator_name;
  std::optional<Value> constant;
  EntityMap members;
};

struct ImportedName : Entity {
  static constexpr Kind kKind = Kind::kImport;

  std::string target;
};

/// An assignment outside any function: a constant, or another name for a type or a function.
struct Variable : Entity {
  static constexpr Kind kKind = Kind::kVariable;

  /// Only running Python would tell its value.
  bool is_opaque = false;
  /// Once it has been parsed.
  const Stmt* statement = nullptr;
  /// Once it has been followed: what it is another name for, or itself.
  Entity* target = nullptr;
  /// Once it has been used as a type, or as a value.
  TypePtr type;
  std::optional<Value> constant;
};

/// One signature of a function.
struct Definition {
  /// The code for one choice of types. Only a generic function has more than one.
  struct Instance {
    ir::Function function;
    bool is_finished = false;
    /// The longest chain of calls that starts here.
    int call_depth = 1;
  };

  Location header;
  /// The `def` that has the body. It is another one for an overload that only declares.
  Location code;
  /// These two are set when the signature is first needed. The schema has no result if that is to
  /// be inferred.
  const Signature* signature = nullptr;
  ops::Schema schema;
  /// For each argument, the constant that it must be: `Literal[True]`.
  std::vector<std::optional<Value>> literals;
  std::list<Instance> instances;
};

struct Class;

/// By name, each with the first place that calls it.
using MissingOperators = std::map<std::string, Location>;

struct Function : Entity {
  static constexpr Kind kKind = Kind::kFunction;
  enum class Role : uint8_t { kFunction, kMethod, kClassMethod, kProperty };

  Role role = Role::kFunction;
  Class* owner = nullptr;
  /// Of a property.
  Function* setter = nullptr;
  /// Marked `@torch.jit.unused` or `ignore`: its body is not read, and a call fails.
  bool is_python_only = false;
  /// Its `@overload`s have not met their common body yet.
  bool awaits_overloads = false;
  std::list<Definition> definitions;
  /// In it and in the functions that it names. Sought only if code that cannot be compiled names
  /// it.
  std::optional<MissingOperators> missing_operators;
};

struct Class : Entity {
  static constexpr Kind kKind = Kind::kClass;
  enum class Form : uint8_t {
    kPlain,
    kDataclass,
    kModule,
    kNamedTuple,
    kEnum,
    kInterface,
    kException
  };

  Location block;
  /// The call in `Pair = namedtuple(...)`, for a class that is made so.
  const Expr* factory_call = nullptr;
  /// Known from the decorators at first, and from the bases once it is read.
  Form form = Form::kPlain;
  bool is_read = false;
  /// Methods and constants.
  EntityMap members;
  std::vector<Function*> methods;
  /// The statements of its block that are not methods.
  std::vector<Section> declarations;

  TypePtr type;
  /// The same type, while `__init__` is being compiled and may add attributes to it.
  Type* growing = nullptr;
  /// A limit stopped that compilation, so it has to start again.
  bool was_interrupted = false;
  std::exception_ptr failure;
  /// Of a named tuple or a dataclass.
  ops::Schema constructor;
  std::vector<std::string> parameter_names;
  std::vector<std::string> buffer_names;
  std::vector<std::string> pre_hooks;
  std::vector<std::string> post_hooks;
  /// `forward` between its hooks.
  std::unique_ptr<ir::Function> entry;
};

/// A function defined inside another, as saved code has them for `fork`.
struct Closure : Entity {
  static constexpr Kind kKind = Kind::kClosure;

  std::unique_ptr<ir::Function> function = std::make_unique<ir::Function>();
  /// The values of the enclosing graph that are its arguments.
  ir::Vars captures;
};

/// "c" of "a.b.c".
inline std::string_view last_name(std::string_view path) {
  return path.substr(path.rfind('.') + 1);
}

}  // namespace rl::frontend
