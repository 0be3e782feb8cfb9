#include "formats/zip/torch_zip.h"

#include "formats/bytes.h"
#include "prims/backend.h"
#include "prims/transfer.h"

namespace rl::formats {
namespace {

size_t depth_of(std::string_view folder) { return std::count(folder.begin(), folder.end(), '/'); }

std::string folder_of_pickle(const ZipReader& zip) {
  const std::vector<std::string> roots = TorchFolder::folders_with(zip, "data.pkl");
  RL_CHECK(!roots.empty(), "it has no data.pkl record");
  RL_CHECK(roots.size() == 1 || depth_of(roots[0]) < depth_of(roots[1]),
           "it holds several saved objects, in '{}' and '{}'. Zip each on its own", roots[0],
           roots[1]);
  return roots[0];
}

}  // namespace

std::vector<std::string> TorchFolder::folders_with(const ZipReader& zip, std::string_view name) {
  std::vector<std::string> folders;
  for (const auto& [path, entry] : zip.entries()) {
    const size_t leaf = path.rfind('/') + 1;
    if (std::string_view(path).substr(leaf) == name) folders.push_back(path.substr(0, leaf));
  }
  std::sort(folders.begin(), folders.end(),
            [](const std::string& a, const std::string& b) { return depth_of(a) < depth_of(b); });
  return folders;
}

TorchFolder::TorchFolder(const ZipReader& zip, std::string root)
    : zip_(zip), root_(std::move(root)) {
  const std::string order = read("byteorder").value_or("little");
  RL_CHECK(order == "little" || order == "big", "its byte order '{:.20}' is neither little nor big",
           order);
  is_big_endian_ = order == "big";
}

const ZipEntry* TorchFolder::find(std::string_view name) const {
  const auto found = zip_.entries().find(root_ + std::string(name));
  return found == zip_.entries().end() ? nullptr : &found->second;
}

std::optional<std::string> TorchFolder::read(std::string_view name) const {
  const ZipEntry* entry = find(name);
  if (entry == nullptr) return std::nullopt;
  return zip_.read_packed(*entry).unpack();
}

void TorchFolder::for_each_in(std::string_view folder,
                              FunctionRef<void(std::string_view, const ZipEntry&)> visit) const {
  zip_.for_each_in(root_ + std::string(folder), visit);
}

Ref<Storage> TorchFolder::storage_of(const ZipEntry& entry, DType dtype, Device saved_on) {
  Ref<Storage>& storage = storages_[&entry];
  if (storage) return storage;
  storage = zip_.read_storage(entry);
  if (is_big_endian_) swap_byte_order(storage->data(), storage->bytes(), dtype);
  if (saved_on.is_cuda() && restores_devices_ && prims::device_count(DeviceType::kCuda) > 0) {
    storage = prims::storage_on(storage, saved_on);
  }
  saw_cuda_ |= saved_on.is_cuda();
  left_cuda_ |= saved_on.is_cuda() && storage->device().is_cpu();
  return storage;
}

TorchZip::TorchZip(const ZipReader& zip) : TorchFolder(zip, folder_of_pickle(zip)) {}

Value TorchZip::unpickle(std::string_view name, ClassResolver* classes) {
  const std::optional<std::string> bytes = read(fmt::format("{}.pkl", name));
  RL_CHECK(bytes, "the file is damaged: it has no {}.pkl record", name);
  return decode(
      pickle::parse(*bytes), [&](const SavedStorage& saved) { return read_storage(name, saved); },
      classes);
}

Ref<Storage> TorchZip::read_storage(std::string_view folder, const SavedStorage& saved) {
  const ZipEntry* entry = find(fmt::format("{}/{}", folder, saved.key));
  RL_CHECK(entry != nullptr, "the file is damaged: it has no record '{}/{}' for a tensor", folder,
           saved.key);
  return storage_of(*entry, saved.dtype, saved.device);
}

}  // namespace rl::formats
