#pragma once

#include <optional>
#include <vector>

#include "formats/pickle/pickle_decoder.h"
#include "formats/zip/zip_reader.h"

namespace rl::formats {

/// The folder of a zip file in which PyTorch puts the records of one saved object. Names here are
/// relative to it.
class TorchFolder {
 public:
  /// Throws if its byte order is unknown. `zip` must outlive this.
  TorchFolder(const ZipReader& zip, std::string root);

  /// The folders that have a record of this name, outermost first, each ending in a slash.
  static std::vector<std::string> folders_with(const ZipReader& zip, std::string_view name);

  const ZipReader& zip() const { return zip_; }
  const ZipEntry* find(std::string_view name) const;
  std::optional<std::string> read(std::string_view name) const;
  /// Calls `visit` on each record in a folder such as "code/", with its name inside that folder.
  void for_each_in(std::string_view folder,
                   FunctionRef<void(std::string_view, const ZipEntry&)> visit) const;

  /// The elements of a record in this machine's byte order, and the same storage each time. It is
  /// on the host, unless `restore_devices` was called.
  Ref<Storage> storage_of(const ZipEntry& entry, DType dtype, Device saved_on);
  /// From now on, a tensor that was saved on a GPU goes to that one, if the machine has any.
  void restore_devices() { restores_devices_ = true; }
  bool restores_devices() const { return restores_devices_; }
  /// Whether a tensor that has been read was saved on a CUDA device.
  bool saw_cuda() const { return saw_cuda_; }
  /// Whether such a tensor is on the host now.
  bool left_cuda() const { return left_cuda_; }

 private:
  const ZipReader& zip_;
  std::string root_;
  bool is_big_endian_ = false;
  bool restores_devices_ = false;
  bool saw_cuda_ = false;
  bool left_cuda_ = false;
  std::map<const ZipEntry*, Ref<Storage>> storages_;
};

/// The container that torch.save and torch.jit.save both write: pickles and their storages.
class TorchZip : public TorchFolder {
 public:
  /// Throws if no folder has a data.pkl.
  explicit TorchZip(const ZipReader& zip);

  /// The value in `name`.pkl, with tensors from the folder `name`.
  Value unpickle(std::string_view name, ClassResolver* classes = nullptr);

 private:
  Ref<Storage> read_storage(std::string_view folder, const SavedStorage& saved);
};

}  // namespace rl::formats
