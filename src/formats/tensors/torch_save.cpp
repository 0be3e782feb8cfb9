#include "formats/tensors/torch_save.h"

#include "base/checked.h"
#include "base/limits.h"
#include "formats/bytes.h"
#include "formats/pickle/pickle_writer.h"
#include "formats/zip/torch_zip.h"
#include "formats/zip/zip_writer.h"

namespace rl::formats {
namespace {

using pickle::Kind;

/// The end of the first pickle of a legacy file, which holds a magic number of ten bytes.
constexpr std::string_view kLegacyMagic = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19.";
/// Room for the opcodes of a protocol and a frame before it.
constexpr size_t kLegacyMagicWithin = 11 + kLegacyMagic.size();

using Storages = std::map<std::string_view, Ref<Storage>>;

/// Each storage is its count of elements and then its bytes, in the order of `keys`.
Storages read_legacy_storages(const InputFile& file, uint64_t offset, const pickle::Document& data,
                              Span<pickle::Item> keys) {
  std::map<std::string_view, DType> dtypes;
  for (const pickle::Node& node : data.nodes) {
    if (node.kind != Kind::kPersistent) continue;
    const SavedStorage saved = SavedStorage::from(node.arguments);
    dtypes.emplace(saved.key, saved.dtype);
  }
  Storages storages;
  for (const pickle::Item& key : keys) {
    const auto dtype = dtypes.find(key.as_text());
    RL_CHECK(dtype != dtypes.end(), "the file is damaged: no tensor uses one of its storages");
    int64_t count = 0;
    file.read_into(&count, offset, sizeof(count));
    offset += sizeof(count);
    const auto bytes = static_cast<uint64_t>(checked_mul(count, item_size(dtype->second)));
    file.check_range(offset, bytes);
    Ref<Storage>& storage = storages[key.as_text()] = Storage::on_host(bytes);
    file.read_into(storage->data(), offset, bytes);
    offset += bytes;
  }
  return storages;
}

}  // namespace

Value read_torch_save(const ZipReader& zip) { return TorchZip(zip).unpickle("data"); }

bool is_legacy_torch_save(std::string_view head) {
  return head.substr(0, kLegacyMagicWithin).find(kLegacyMagic) != head.npos;
}

Value read_legacy_torch_save(const InputFile& file) {
  const std::string head = file.head(kMaxRecordBytes);
  size_t offset = head.find(kLegacyMagic) + kLegacyMagic.size();
  const auto next_pickle = [&] {
    pickle::Document document = pickle::parse(std::string_view(head).substr(offset));
    offset += document.bytes;
    return document;
  };
  next_pickle();  // the format's version
  next_pickle();  // the writer's platform, which does not change the byte order of storages
  const pickle::Document data = next_pickle();
  const pickle::Document keys = next_pickle();
  const Storages storages =
      read_legacy_storages(file, offset, data, keys.root.as(Kind::kList).items);
  return decode(data, [&](const SavedStorage& saved) {
    const auto found = storages.find(saved.key);
    RL_CHECK(found != storages.end(), "the file is damaged: it lacks storage '{}'", saved.key);
    return found->second;
  });
}

void write_torch_save(const Value& value, OutputFile& file, const TensorNotes& notes) {
  ZipWriter zip(file);
  write_pickled(pickle_plainly(value, notes), "archive/data", zip);
  zip.add("archive/byteorder", "little");
  zip.add("archive/version", "3\n");
  zip.finish();
}

}  // namespace rl::formats
