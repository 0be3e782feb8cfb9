#pragma once

#include "torch/rushlight/module.h"
#include "torch/rushlight/settings.h"

// Values in the format of Python's torch.save, and tensors in that of torch.jit.save.
namespace rushlight::libtorch {

inline std::vector<char> pickle_save(const IValue& value) {
  const std::string bytes = translated([&] { return value.native().save_bytes(); });
  return {bytes.begin(), bytes.end()};
}

inline IValue pickle_load(const std::vector<char>& bytes) {
  return IValue(translated([&] { return Value::load_bytes(bytes.data(), bytes.size()); }));
}

namespace jit {
using libtorch::pickle_load;
using libtorch::pickle_save;
}  // namespace jit

/// Owns the bytes of a record.
struct DataPtr {
  void* get() const { return bytes->data(); }

  std::shared_ptr<std::string> bytes;
};

namespace serialize {

class OutputArchive {
 public:
  void write(const std::string& key, const Tensor& tensor, bool is_buffer = false) {
    tensors_.push_back({key, tensor.native(), is_buffer});
  }
  void save_to(const std::string& path) const {
    translated([&] { save_tensors(tensors_, path); });
  }
  void save_to(std::ostream& stream) const {
    stream << translated([&] { return save_tensors_bytes(tensors_); });
  }

 private:
  std::vector<NamedTensor> tensors_;
};

class InputArchive {
 public:
  void load_from(const std::string& path, optional<Device> device = {}) {
    module_ = jit::load(path, device);
  }
  void load_from(std::istream& stream, optional<Device> device = {}) {
    module_ = jit::load(stream, device);
  }
  void load_from(const char* data, size_t size, optional<Device> device = {}) {
    module_ = jit::Module(
        translated([&] { return Model::load_bytes(data, size, jit::options_for(device)); }));
  }

  std::vector<std::string> keys() const { return module_.native().field_names(); }
  /// A tensor that is defined stays the same tensor, and takes the memory that was read.
  bool try_read(const std::string& key, Tensor& tensor, bool /*is_buffer*/ = false) const {
    if (!module_.hasattr(key) || !module_.attr(key).isTensor()) return false;
    const Tensor found = module_.attr(key).toTensor();
    if (tensor.defined() && tensor.device() == found.device()) {
      const NoGradGuard no_history;
      tensor.set_(found);
    } else {
      tensor = found;
    }
    return true;
  }
  void read(const std::string& key, Tensor& tensor, bool is_buffer = false) const {
    TORCH_CHECK(try_read(key, tensor, is_buffer), "the archive has no tensor '", key, "'");
  }

 private:
  jit::Module module_;
};

class PyTorchStreamReader {
 public:
  explicit PyTorchStreamReader(const std::string& path)
      : path_(path), names_(translated([&] { return record_names(path); })) {}

  std::vector<std::string> getAllRecords() const { return names_; }
  bool hasRecord(const std::string& name) const {
    return std::find(names_.begin(), names_.end(), name) != names_.end();
  }
  std::tuple<DataPtr, size_t> getRecord(const std::string& name) const {
    const auto bytes =
        std::make_shared<std::string>(translated([&] { return read_record(path_, name); }));
    return {DataPtr{bytes}, bytes->size()};
  }

 private:
  std::string path_;
  std::vector<std::string> names_;
};

}  // namespace serialize

/// To a path or a stream.
template <typename Destination>
void save(const std::vector<Tensor>& tensors, Destination&& destination) {
  serialize::OutputArchive archive;
  for (size_t i = 0; i < tensors.size(); ++i) archive.write(std::to_string(i), tensors[i]);
  archive.save_to(destination);
}
template <typename T, typename Destination, If<std::is_convertible_v<T, Tensor>> = 0>
void save(const T& tensor, Destination&& destination) {
  save(std::vector<Tensor>{tensor}, destination);
}

template <typename... Source>
void load(Tensor& tensor, Source&&... source) {
  serialize::InputArchive archive;
  archive.load_from(source...);
  archive.read("0", tensor);
}
/// Adds to the tensors that are there.
template <typename... Source>
void load(std::vector<Tensor>& tensors, Source&&... source) {
  serialize::InputArchive archive;
  archive.load_from(source...);
  for (size_t i = 0;; ++i) {
    Tensor next;
    if (!archive.try_read(std::to_string(i), next)) return;
    tensors.push_back(next);
  }
}

}  // namespace rushlight::libtorch
