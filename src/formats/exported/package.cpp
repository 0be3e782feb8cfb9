#include "formats/exported/package.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/deadline.h"
#include "base/limits.h"
#include "formats/exported/program.h"
#include "formats/zip/torch_zip.h"
#include "prims/memory.h"
#include "values/dict.h"

namespace rl::exported {
namespace {

using formats::TorchFolder;
using formats::ZipEntry;
using formats::ZipReader;
using Layout = Package::Layout;
using Part = Package::Part;

struct NamedTensor {
  std::string name;
  Tensor tensor;
};

Value unpickle(std::string_view bytes, bool restores_devices) {
  const formats::InputFile file(bytes.data(), bytes.size());
  const ZipReader zip(file);
  formats::TorchZip archive(zip);
  if (restores_devices) archive.restore_devices();
  return archive.unpickle("data");
}

Dims numbers_of(Span<Extent> extents) {
  Dims numbers;
  for (const Extent& extent : extents) numbers.push_back(extent.value);
  return numbers;
}

/// `tensors` are sorted by name, and the first `depth` characters of their names are alike.
Value module_of(std::span<const NamedTensor> tensors, size_t depth, int nesting) {
  RL_CHECK(nesting < kMaxNesting, "its modules are nested past the limit of {} levels",
           kMaxNesting);
  const Ref<Type> type =
      Type::nominal(TypeKind::kClass, nesting == 0 ? "ExportedProgram" : "Module", true);
  Values slots;
  while (!tensors.empty()) {
    const std::string_view name = tensors[0].name;
    const size_t dot = name.find('.', depth);
    const auto is_inside = [&](const NamedTensor& each) {
      return each.name.starts_with(name.substr(0, dot + 1));
    };
    const size_t count =
        dot == name.npos ? 1 : std::ranges::find_if_not(tensors, is_inside) - tensors.begin();
    const std::string_view field = name.substr(0, dot).substr(depth);
    RL_CHECK(!type->find_field(field), "the file is damaged: it has two attributes '{}'",
             name.substr(0, dot));
    slots.push_back(dot == name.npos ? Value(tensors[0].tensor)
                                     : module_of(tensors.first(count), dot + 1, nesting + 1));
    type->add_field(std::string(field),
                    dot == name.npos ? tensor_type() : slots.back().as<Object>().type);
    tensors = tensors.subspan(count);
  }
  Ref<Object> module = make_ref<Object>(type);
  module->slots = std::move(slots);
  return module;
}

/// Only the flat layout lacks a record that names the format.
TorchFolder top_folder(const ZipReader& zip) {
  std::vector<std::string> roots = TorchFolder::folders_with(zip, "archive_format");
  if (roots.empty()) roots = TorchFolder::folders_with(zip, "serialized_exported_program.json");
  return {zip, roots.at(0)};
}

class PackageReader {
 public:
  PackageReader(const ZipReader& zip, bool restores_devices) : zip_(zip), folder_(top_folder(zip)) {
    if (restores_devices) folder_.restore_devices();
  }

  Contents run() {
    find_members();
    for (const std::string name :
         {"version", "archive_format", "archive_version", ".data/version"}) {
      if (const std::optional<std::string> mark = folder_.read(name)) package_.marks[name] = *mark;
    }
    for (Package::Member& member : package_.members) read_member(member);
    std::map<std::string, Ref<Storage>> extra_files;
    folder_.for_each_in(package_.extra_folder(), [&](std::string_view name, const ZipEntry& entry) {
      extra_files.emplace(name, zip_.read_storage(entry));
    });
    std::ranges::sort(tensors_, {}, &NamedTensor::name);
    return {std::move(package_), module_of(tensors_, 0, 0), std::move(extra_files)};
  }

 private:
  const ZipEntry& needed(std::string_view name) const {
    const ZipEntry* entry = folder_.find(name);
    RL_CHECK(entry != nullptr, "the file is damaged: it has no record '{}'", name);
    return *entry;
  }

  void find_members() {
    if (folder_.find("archive_format") == nullptr) {
      package_.layout = Layout::kFlat;
      package_.members.push_back({"model"});
    }
    folder_.for_each_in("models/", [&](std::string_view name, const ZipEntry&) {
      constexpr std::string_view kEnding = ".json";
      if (package_.layout == Layout::kFlat || !name.ends_with(kEnding) ||
          name.find('/') != name.npos)
        return;
      package_.members.push_back({std::string(name.substr(0, name.size() - kEnding.size()))});
    });
    bool has_machine_code = false;
    folder_.for_each_in("data/aotinductor/",
                        [&](std::string_view, const ZipEntry&) { has_machine_code = true; });
    RL_CHECK(!package_.members.empty() || !has_machine_code,
             "it is a package of AOTInductor's machine code, which rushlight does not run\n"
             "Save the program that it was compiled from with torch.export.save.");
    RL_CHECK(!package_.members.empty(), "it is a .pt2 package with no exported program in it");
    if (package_.layout == Layout::kRaw &&
        folder_.find(package_.record_name(package_.members[0], Part::kWeights)) == nullptr) {
      package_.layout = Layout::kPickled;
    }
  }

  void read_member(Package::Member& member) {
    std::string name = member.name;
    std::ranges::replace(name, '.', '_');
    member.method = name == "model" ? "forward" : name;
    RL_CHECK(methods_.insert(member.method).second, "two of its programs would be the method '{}'",
             member.method);
    if (package_.members.size() > 1) member.prefix = fmt::format("programs.{}.", member.method);
    member.graph = zip_.read_packed(needed(package_.record_name(member, Part::kGraph)));
    const ZipEntry* samples = folder_.find(package_.record_name(member, Part::kSamples));
    if (samples != nullptr && samples->size > 0) member.samples = zip_.read_packed(*samples);
    for (const Part part : {Part::kWeights, Part::kConstants}) {
      const auto add = [&](std::string_view tensor_name, const Value& value) {
        RL_CHECK(value.is_tensor(), "its constant '{}' is not a tensor", tensor_name);
        value.as_tensor().state().requires_grad = false;
        (part == Part::kWeights ? member.weights : member.constants).emplace_back(tensor_name);
        tensors_.push_back({member.prefix + std::string(tensor_name), value.as_tensor()});
      };
      const std::string record = package_.record_name(member, part);
      if (package_.layout == Layout::kRaw) {
        const JsonDocument list(zip_.read_packed(needed(record)).unpack());
        const std::string folder = record.substr(0, record.rfind('/') + 1);
        for (const Json& entry : list.root()["config"])
          add(entry.key(), read_listed(entry, folder));
      } else if (const Value dict = read_pickled(needed(record)); !dict.is_none()) {
        for (const auto& [key, value] : dict.as<Dict>().entries()) add(key.as_string(), value);
      }
    }
  }

  Value read_pickled(const ZipEntry& entry) const {
    if (entry.size == 0) return {};
    const Ref<Storage> bytes = zip_.read_storage(entry);
    return unpickle(bytes->contents(), folder_.restores_devices());
  }

  Value read_listed(const Json& listed, const std::string& folder) {
    Deadline::check();
    const ZipEntry& entry = needed(folder + std::string(listed["path_name"].as_string()));
    RL_CHECK(listed.find("tensor_meta") != nullptr,
             "its constant '{}' is an object of a custom class, which is not supported",
             listed.key());
    if (listed["use_pickle"].as_bool()) return read_pickled(entry);
    const TensorMeta meta(listed["tensor_meta"]);
    RL_CHECK(listed["tensor_meta"]["layout"].as_int() == kStridedLayout,
             "sparse weights are not supported");
    const Dims sizes = numbers_of(meta.sizes);
    const Dims strides = numbers_of(meta.strides);
    if (meta.device.is_meta()) return prims::empty(sizes, meta.dtype, kMeta);
    const bool is_empty = std::ranges::count(sizes, 0) > 0;
    RL_CHECK(entry.size > 0 || is_empty,
             "it has no values for '{}'. Export the model with its real weights", listed.key());
    // Tied weights are one tensor.
    Tensor& tensor =
        views_[fmt::format("{} {} {} {} {}", entry.name, to_string(meta.dtype),
                           fmt::join(sizes, ","), fmt::join(strides, ","), meta.offset.value)];
    if (!tensor.defined()) {
      tensor = Tensor(folder_.storage_of(entry, meta.dtype, meta.device), meta.dtype, sizes,
                      strides, is_empty ? 0 : meta.offset.value);
    }
    return tensor;
  }

  const ZipReader& zip_;
  TorchFolder folder_;
  Package package_;
  std::set<std::string> methods_;
  std::vector<NamedTensor> tensors_;
  std::map<std::string, Tensor> views_;
};

}  // namespace

std::string Package::record_name(const Member& member, Part part) const {
  constexpr std::string_view kFlatNames[] = {"exported_program.json", "state_dict.pt",
                                             "constants.pt", "example_inputs.pt"};
  if (layout == Layout::kFlat)
    return fmt::format("serialized_{}", kFlatNames[static_cast<int>(part)]);
  if (part == Part::kGraph) return fmt::format("models/{}.json", member.name);
  if (part == Part::kSamples) return fmt::format("data/sample_inputs/{}.pt", member.name);
  const std::string_view kind = part == Part::kWeights ? "weights" : "constants";
  return layout == Layout::kPickled
             ? fmt::format("data/{}/{}.pt", kind, member.name)
             : fmt::format("data/{0}/{1}_{0}_config.json", kind, member.name);
}

Contents read_package(const ZipReader& zip, bool restores_devices) {
  return PackageReader(zip, restores_devices).run();
}

Value read_samples(const Package::Member& member) {
  return member.samples ? unpickle(member.samples->unpack(), false) : Value();
}

const Value& attribute_at(const Value& module, std::string_view path) {
  const Value* value = &module;
  for (size_t begin = 0, end = 0; end != path.npos; begin = end + 1) {
    end = path.find('.', begin);
    const std::optional<size_t> slot =
        value->is(Value::Tag::kObject)
            ? value->as<Object>().type->find_field(path.substr(0, end).substr(begin))
            : std::nullopt;
    RL_CHECK(slot, "the file is damaged: it lacks the tensor '{}'", path);
    value = &value->as<Object>().slots[*slot];
  }
  return *value;
}

}  // namespace rl::exported
