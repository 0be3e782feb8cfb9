#pragma once

#include <optional>
#include <vector>

#include "formats/pickle/pickle_decoder.h"
#include "formats/zip/zip_reader.h"

namespace rl::formats {

/// The container that torch.save and torch.jit.save both write: pickles and storages under one
/// folder of a zip file. Names here are relative to that folder.
class TorchZip {
 public:
  /// Throws if no folder has a data.pkl. `zip` must outlive this.
  explicit TorchZip(const ZipReader& zip);

  /// The folders that have a record of this name, outermost first, each ending in a slash.
  static std::vector<std::string> folders_with(const ZipReader& zip, std::string_view name);

  const ZipReader& zip() const { return zip_; }
  const ZipEntry* find(std::string_view name) const;
  std::optional<std::string> read(std::string_view name) const;
  /// Calls `visit` on each record in a folder such as "code/", with its name inside that folder.
  void for_each_in(std::string_view folder,
                   FunctionRef<void(std::string_view, const ZipEntry&)> visit) const;

  /// The value in `name`.pkl, with tensors from the folder `name`. They are on the host, unless
  /// `restore_devices` was called.
  Value unpickle(std::string_view name, ClassResolver* classes = nullptr);
  /// Whether a tensor that has been read was saved on a CUDA device.
  bool saw_cuda() const { return saw_cuda_; }
  /// Whether such a tensor is on the host now.
  bool left_cuda() const { return left_cuda_; }
  /// From now on, a tensor that was saved on a GPU goes to that one, if the machine has any.
  void restore_devices() { restores_devices_ = true; }

 private:
  Ref<Storage> read_storage(std::string_view folder, const SavedStorage& saved);

  const ZipReader& zip_;
  std::string root_;
  bool is_big_endian_ = false;
  bool saw_cuda_ = false;
  bool left_cuda_ = false;
  bool restores_devices_ = false;
  std::map<const ZipEntry*, Ref<Storage>> storages_;
};

}  // namespace rl::formats
