#pragma once

#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "formats/zip/zip_writer.h"
#include "values/value.h"

namespace rl::formats {

struct Pickled {
  std::string bytes;
  /// What the pickle refers to, by position. They may be on any device.
  std::vector<Ref<Storage>> storages;
};

/// What a plain pickle says of its tensors that they do not know themselves.
struct TensorNotes {
  Device device = kCpu;
  /// Those that are to be instances of `nn.Parameter`.
  std::unordered_set<const TensorState*> parameters = {};
};

/// Pickles a value in plain Python types, which `torch.load(weights_only=True)` accepts: a named
/// tuple as a tuple, an enum as its value, an object as a dict of its attributes. What is shared
/// stays shared, and tensors keep their strides.
Pickled pickle_plainly(const Value& value, const TensorNotes& notes = {});

/// What saving needs to know of an archive's code, and of where the model is going.
class ArchiveSaver {
 public:
  virtual ~ArchiveSaver() = default;

  /// The result of the object's `__getstate__`. Empty if it has no such method.
  virtual std::optional<Value> state_of(const Value& object) = 0;
  virtual Device device_for(const Tensor& tensor) = 0;
  /// For an attribute that is a device.
  virtual Device device_for(Device device) = 0;
};

/// Pickles a value as torch.jit.save does, with its classes and the types of its containers.
Pickled pickle_for_archive(const Value& value, ArchiveSaver& saver);

/// Adds the records `name`.pkl and `name`/0, `name`/1, ...
void write_pickled(const Pickled& pickled, std::string_view name, ZipWriter& zip);

}  // namespace rl::formats
