#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/function_ref.h"

namespace rl::cuda {

/// How one of NVIDIA's libraries is called.
struct LibraryName {
  /// For people: "cuBLAS".
  std::string_view title;
  /// "cublas", for libcublas.so.13.
  std::string_view stem;
  /// Its folder in pip's `nvidia` package. Since CUDA 13 most share one, which is searched too.
  std::string_view package;
  /// How far the number that ends its file's name is behind CUDA's: 1 for libcufft.so.12 of
  /// CUDA 13.
  int lag = 0;
  /// That number, if it does not follow CUDA's.
  std::optional<int> version = {};
  /// Matches the files beside it that it opens by bare name. `{}` is its version.
  std::string_view parts = {};
};

/// The releases of CUDA whose libraries would run.
struct Releases {
  int newest;
  int oldest;
  /// Why no newer one would.
  std::string limit;
};

/// A shared library that stays loaded.
class Library {
 public:
  /// Takes a copy that the process has loaded, or else pip's, or else the system's, and of each the
  /// newest. `vet` throws an Error to pass one over.
  Library(
      const LibraryName& name, const Releases& releases,
      FunctionRef<void(const Library&)> vet = [](const Library&) {});
  /// The one that the dynamic linker finds.
  Library(std::string_view title, const std::string& file);

  const std::string& file() const { return file_; }

  template <typename Function>
  void bind(Function*& function, const char* symbol) const {
    function = reinterpret_cast<Function*>(find(symbol));
  }

 private:
  void* find(const char* symbol) const;
  void load_parts(const std::string& pattern) const;

  std::string_view title_;
  std::string file_;
  void* handle_ = nullptr;
};

/// A `site-packages` folder, to be searched before those that the environment leads to.
void add_package_folder(std::string_view folder);

}  // namespace rl::cuda
