#pragma once

#include <map>
#include <optional>

#include "formats/zip/zip_reader.h"
#include "values/containers.h"

// The zip file of torch.export.save.
namespace rl::exported {

/// All of a package but the values of its tensors and its extra files.
struct Package {
  enum class Layout : uint8_t {
    /// Up to PyTorch 2.7: one program, with its tensors in files of torch.save.
    kFlat,
    /// PyTorch 2.8: those files, in folders.
    kPickled,
    /// A record of bytes for each storage, and JSON that lists the tensors.
    kRaw,
  };
  enum class Part : uint8_t { kGraph, kWeights, kConstants, kSamples };

  struct Member {
    /// "model" if the package was saved from one program.
    std::string name;
    /// Of the method that runs it.
    std::string method = {};
    /// What goes before the names of its tensors to give their paths in the module.
    std::string prefix = {};
    formats::PackedRecord graph = {};
    std::optional<formats::PackedRecord> samples = {};
    std::vector<std::string> weights = {};
    std::vector<std::string> constants = {};
  };

  /// Inside the top folder.
  std::string record_name(const Member& member, Part part) const;
  std::string_view extra_folder() const {
    return layout == Layout::kFlat ? "extra_files/" : "extra/";
  }

  Layout layout = Layout::kRaw;
  std::vector<Member> members;
  /// The small records that name the format and its version.
  std::map<std::string, std::string> marks;
};

struct Contents {
  Package package;
  /// Has the tensors as attributes, in submodules where their names have dots.
  Value module;
  std::map<std::string, Ref<Storage>> extra_files;
};

/// With `restores_devices`, a tensor that was saved on a GPU goes to that one if the machine has
/// any.
Contents read_package(const formats::ZipReader& zip, bool restores_devices);

/// The example that a program was exported on: a tuple of its arguments, and a dict of its
/// keywords. None if there is none.
Value read_samples(const Package::Member& member);

/// The attribute of a module at a path with dots.
const Value& attribute_at(const Value& module, std::string_view path);

}  // namespace rl::exported
