#pragma once

#include <deque>

#include "frontend/compilation_unit.h"
#include "frontend/entities.h"

namespace rl::frontend {

/// A place in a file from which its global names are looked up.
struct Site {
  File* file;
  /// Code that Python runs on import sees the bindings above it. A function's body sees the last.
  uint32_t offset = UINT32_MAX;
};

/// Loads files, owns their entities and finds them by name. It parses little and knows no types.
class Names {
 public:
  explicit Names(ArchiveCode archive) : archive_(std::move(archive)) {}

  File& add_file(std::unique_ptr<ir::Source> source, Dialect dialect, std::string prefix);
  /// Lists a class's members, and tells its form from its bases.
  Class& read(Class& owner);

  /// These follow imports and aliases. A global or a built-in, or null.
  Entity* find(Site site, std::string_view name);
  /// A name with any attributes after it. Null for other expressions and for undefined names.
  Entity* resolve(Site site, const Expr& path);
  Entity& member(External& module, std::string_view name);
  Entity& at_path(std::string_view path);
  /// A global of a module of the prelude, or null.
  Entity* find_in_prelude(std::string_view module, std::string_view name);
  /// Candidates for a misspelt name.
  std::vector<std::string> names_in(const File& file) const;
  std::vector<std::string> names_in(const External& module);
  /// "; did you mean ...?" for the first part of an unknown path that is not known, or nothing.
  std::string correction_of(std::string_view path);

  const Stmt& statement_of(Variable& variable);
  Parser parser(const File& file, Location range, bool bracketed = false) {
    return {range, file.dialect, arena_, bracketed};
  }
  int64_t archive_version() const { return archive_.version; }

  template <typename T>
  T& create(std::string name, File* file = nullptr, Location location = {}) {
    Entity& entity = *entities_.emplace_back(std::make_unique<T>());
    entity.kind = T::kKind;
    entity.name = std::move(name);
    entity.file = file;
    entity.location = location;
    return static_cast<T&>(entity);
  }

 private:
  using Decorators = std::vector<std::string_view>;

  // In declarations.cpp.
  void declare_globals(File& file, Location range, bool is_conditional);
  void declare_imports(File& file, const Section& section, bool is_conditional);
  void declare_variables(File& file, const Section& section, bool is_conditional);
  Function* declare_function(File& file, const Section& section, const Decorators& decorators,
                             Class* owner);
  void read_bases(Class& owner);

  File* file_of(std::string_view module);
  Entity* find_global(Site site, std::string_view name);
  Entity* find_definition(std::string_view module, std::string_view name);
  Entity* follow(Entity& entity);
  Entity& target_of(Variable& variable);
  External& external(std::string path);

  ArchiveCode archive_;
  Arena arena_;
  std::deque<File> files_;
  std::vector<std::unique_ptr<Entity>> entities_;
  /// Null for a module that has no file.
  std::unordered_map<std::string, File*> modules_;
  External root_;
  int depth_ = 0;
};

/// Marks an entity busy for as long as it lives.
class Busy {
 public:
  explicit Busy(Entity& entity);
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
  ~Busy() { entity_.is_busy = false; }

 private:
  Entity& entity_;
};

}  // namespace rl::frontend
