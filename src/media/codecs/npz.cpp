#include "media/codecs/npz.h"

#include <algorithm>

#include "api/boundary.h"
#include "formats/tensors/npy.h"
#include "formats/tensors/value_file.h"
#include "formats/zip/zip_writer.h"

namespace rushlight::media {
namespace {

using rl::formats::ZipEntry;

constexpr std::string_view kArraySuffix = ".npy";

Value read_npz_array(const rl::formats::ZipReader& zip, const ZipEntry& entry) {
  const rl::Ref<rl::Storage> bytes = zip.read_storage(entry);
  const rl::formats::InputFile file(bytes->data(), bytes->bytes());
  RL_CHECK(entry.name.ends_with(kArraySuffix) &&
               file.head(rl::formats::kNpyMagic.size()) == rl::formats::kNpyMagic,
           "it is not a NumPy array");
  return detail::Access::wrap(rl::formats::read_npy(file));
}

}  // namespace

Value read_npz(const rl::formats::ZipReader& zip) {
  std::vector<const ZipEntry*> records;
  for (const auto& [name, entry] : zip.entries()) records.push_back(&entry);
  std::sort(records.begin(), records.end(), [](const ZipEntry* a, const ZipEntry* b) {
    return a->header_offset < b->header_offset;
  });
  std::vector<std::pair<Value, Value>> arrays;
  for (const ZipEntry* record : records) {
    in_context(fmt::format("its record '{}'", record->name), [&] {
      const Value array = read_npz_array(zip, *record);
      arrays.emplace_back(record->name.substr(0, record->name.size() - kArraySuffix.size()), array);
    });
  }
  return Value::dict(arrays);
}

void write_npz(const Value& value, rl::formats::OutputFile& file) {
  rl::formats::ZipWriter zip(file);
  for (const auto& [name, tensor] :
       rl::formats::named_tensors(detail::Access::unwrap(value), ".npz")) {
    rl::formats::OutputFile array;
    rl::formats::write_npy(tensor, array);
    zip.add(name + std::string(kArraySuffix), array.take());
  }
  zip.finish();
}

}  // namespace rushlight::media
