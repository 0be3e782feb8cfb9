#include "formats/torchscript/archive.h"
#include "base/numerals.h"

#include <algorithm>

namespace rl::formats {
namespace {

constexpr std::string_view kCodeSuffix = ".py";

/// "__torch__.nets" of "code/__torch__/nets.py".
std::string prefix_of(std::string_view name) {
  name.remove_prefix(name.find('/') + 1);
  std::string prefix(name.substr(0, name.size() - kCodeSuffix.size()));
  std::replace(prefix.begin(), prefix.end(), '/', '.');
  return prefix;
}

std::unique_ptr<SourceMap> read_source_map(const TorchZip& archive, std::string_view code_name) {
  const ZipEntry* entry = archive.find(fmt::format("{}.debug_pkl", code_name));
  if (entry == nullptr) return nullptr;
  try {
    return std::make_unique<SourceMap>(archive.zip().read_packed(*entry));
  } catch (const LimitError&) {
    throw;
  } catch (const Error&) {
    return nullptr;  // Tracebacks then show the saved code.
  }
}

}  // namespace

SavedCode::SavedCode(const TorchZip& archive) {
  archive.for_each_in("code/", [&](std::string_view path, const ZipEntry& entry) {
    if (!path.ends_with(kCodeSuffix)) return;
    // No module's file: "._model.py" from macOS.
    if (path.find('.') < path.size() - kCodeSuffix.size()) return;
    const std::string name = fmt::format("code/{}", path);
    files_.emplace(prefix_of(name),
                   File{name, archive.zip().read_packed(entry), read_source_map(archive, name)});
  });
}

SavedCode::SavedCode(const std::map<std::string, std::string>& texts) {
  for (const auto& [name, text] : texts) {
    const ZipEntry stored{.name = name, .has_checksum = false, .size = text.size()};
    files_.emplace(prefix_of(name), File{name, {stored, text}, nullptr});
  }
}

std::vector<std::string> SavedCode::prefixes() const {
  std::vector<std::string> prefixes;
  for (const auto& [prefix, file] : files_) prefixes.push_back(prefix);
  return prefixes;
}

std::unique_ptr<ir::Source> SavedCode::load(std::string_view prefix) const {
  const auto found = files_.find(prefix);
  if (found == files_.end()) return nullptr;
  const File& file = found->second;
  auto source = std::make_unique<ir::Source>(ir::Source{file.name, file.code.unpack()});
  if (file.map) {
    source->origin = [map = file.map.get(), text = &source->text](size_t offset) {
      return map->origin(*text, offset);
    };
  }
  return source;
}

std::string SavedCode::debug_record(std::string_view prefix) const {
  const auto found = files_.find(prefix);
  if (found == files_.end() || !found->second.map) return {};
  try {
    return found->second.map->record().unpack();
  } catch (const LimitError&) {
    throw;
  } catch (const Error&) {
    return {};
  }
}

int64_t read_version(const TorchFolder& archive) {
  std::optional<std::string> text = archive.read(".data/version");
  if (!text) text = archive.read("version");
  RL_CHECK(text, "the file is damaged: it has no version record");
  int64_t version = 0;
  RL_CHECK(scan_number(*text, version).is_valid() && version >= 1,
           "the file is damaged: its version record holds no version number");
  RL_CHECK(version <= kNewestVersion,
           "the archive has format version {}, and this rushlight reads versions up to {}. Use a "
           "newer rushlight",
           version, kNewestVersion);
  return version;
}

std::map<std::string, Ref<Storage>> read_extra_files(const TorchFolder& archive) {
  std::map<std::string, Ref<Storage>> files;
  archive.for_each_in("extra/", [&](std::string_view name, const ZipEntry& entry) {
    files.emplace(name, archive.zip().read_storage(entry));
  });
  return files;
}

Values read_constants(TorchZip& archive, ClassResolver& classes) {
  const Value constants = archive.unpickle("constants", &classes);
  RL_CHECK(constants.is(Value::Tag::kTuple), "the file is damaged: its constants are not a tuple");
  return constants.as<Tuple>().items;
}

Value read_module(TorchZip& archive, ClassResolver& classes) {
  Value module = archive.unpickle("data", &classes);
  RL_CHECK(module.is(Value::Tag::kObject), "the file is damaged: its data.pkl holds no module");
  return module;
}

}  // namespace rl::formats
