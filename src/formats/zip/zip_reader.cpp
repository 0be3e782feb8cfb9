#include "formats/zip/zip_reader.h"

#include <libdeflate.h>

#include <algorithm>
#include <memory>

#include "base/deadline.h"
#include "base/limits.h"
#include "formats/bytes.h"
#include "formats/zip/zip_layout.h"

namespace rl::formats {
namespace {

/// A piece that is still in the cache when its checksum is taken.
constexpr uint64_t kPieceBytes = uint64_t{256} << 10;
/// Deflate spends at least two bits on each 258 bytes.
constexpr uint64_t kBestCompression = 1032;

[[noreturn]] void fail_damaged(std::string_view cause) {
  fail("the file is damaged: {}. Copy or download it again", cause);
}

[[noreturn]] void fail_damaged(const ZipEntry& entry, std::string_view cause) {
  fail_damaged(fmt::format("its record '{}' {}", entry.name, cause));
}

struct DirectoryPlace {
  uint64_t count;
  uint64_t bytes;
  uint64_t offset;
  /// Of the record that follows the directory.
  uint64_t end;
};

DirectoryPlace read_end64(const InputFile& file, std::string_view locator) {
  const auto offset = ByteReader(locator.substr(8), "the zip directory").read<uint64_t>();
  const std::string record = file.read(offset, zip::kEnd64Bytes);
  if (!record.starts_with(zip::kEnd64)) fail_damaged("its zip directory is not where it should be");
  ByteReader fields(std::string_view(record).substr(32), "the zip directory");
  return {fields.read<uint64_t>(), fields.read<uint64_t>(), fields.read<uint64_t>(), offset};
}

DirectoryPlace find_directory(const InputFile& file) {
  const uint64_t count =
      std::min(file.size(), zip::kEnd64LocatorBytes + zip::kEndBytes + UINT16_MAX);
  const std::string bytes = file.read(file.size() - count, count);
  const std::string_view tail = bytes;
  const size_t at =
      count < zip::kEndBytes ? tail.npos : tail.rfind(zip::kEnd, count - zip::kEndBytes);
  RL_CHECK(at != tail.npos,
           "the file is truncated: it starts as a zip archive, but the directory that ends one is "
           "missing after {} bytes. Copy or download it again",
           file.size());
  if (at >= zip::kEnd64LocatorBytes) {
    const std::string_view locator = tail.substr(at - zip::kEnd64LocatorBytes);
    if (locator.starts_with(zip::kEnd64Locator)) return read_end64(file, locator);
  }
  ByteReader fields(tail.substr(at + 10), "the zip directory");
  return {fields.read<uint16_t>(), fields.read<uint32_t>(), fields.read<uint32_t>(),
          file.size() - count + at};
}

/// Some Windows tools write backslashes.
std::string with_slashes(std::string_view raw_name) {
  std::string name(raw_name);
  std::replace(name.begin(), name.end(), '\\', '/');
  return name;
}

void read_zip64_fields(std::string_view extra, ZipEntry& entry) {
  for (ByteReader fields(extra, "a zip header"); fields.rest().size() >= 4;) {
    const auto id = fields.read<uint16_t>();
    ByteReader values(fields.take(fields.read<uint16_t>()), "a zip header");
    if (id != zip::kZip64Field) continue;
    for (uint64_t* value : {&entry.size, &entry.packed_size, &entry.header_offset}) {
      if (*value == zip::kInZip64) *value = values.read<uint64_t>();
    }
    return;
  }
}

ZipEntry read_entry(ByteReader& directory) {
  if (directory.take(4) != zip::kDirectoryEntry) fail_damaged("its zip directory is garbled");
  ZipEntry entry;
  directory.take(4);  // versions
  entry.is_encrypted = (directory.read<uint16_t>() & 1) != 0;
  entry.method = directory.read<uint16_t>();
  directory.take(4);  // time and date
  entry.checksum = directory.read<uint32_t>();
  entry.packed_size = directory.read<uint32_t>();
  entry.size = directory.read<uint32_t>();
  const auto name_bytes = directory.read<uint16_t>();
  const auto extra_bytes = directory.read<uint16_t>();
  const auto comment_bytes = directory.read<uint16_t>();
  directory.take(8);  // disk and attributes
  entry.header_offset = directory.read<uint32_t>();
  entry.name = with_slashes(directory.take(name_bytes));
  read_zip64_fields(directory.take(extra_bytes), entry);
  directory.take(comment_bytes);
  return entry;
}

void check_checksum(const ZipEntry& entry, uint32_t checksum) {
  if (entry.has_checksum && checksum != entry.checksum) fail_damaged(entry, "fails its CRC check");
}

/// `destination` holds `entry.size` bytes.
void inflate(const ZipEntry& entry, std::string_view packed, void* destination) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  if (libdeflate_deflate_decompress(inflater.get(), packed.data(), packed.size(), destination,
                                    entry.size, nullptr) != LIBDEFLATE_SUCCESS) {
    fail_damaged(entry, "does not inflate to its stated size");
  }
}

}  // namespace

std::string PackedRecord::unpack() const {
  RL_CHECK(entry.size <= kMaxRecordBytes, "its record '{}' has {} bytes, past the limit of {} MiB",
           entry.name, entry.size, kMaxRecordBytes >> 20);
  check_memory(entry.size);
  std::string contents = entry.method == zip::kStored ? bytes : std::string(entry.size, '\0');
  if (entry.method == zip::kDeflated) inflate(entry, bytes, contents.data());
  check_checksum(entry, libdeflate_crc32(0, contents.data(), contents.size()));
  return contents;
}

ZipReader::ZipReader(const InputFile& file) : file_(file) {
  const DirectoryPlace place = find_directory(file);
  if (place.offset > place.end || place.bytes != place.end - place.offset) {
    fail_damaged("its zip directory is not where it should be");
  }
  const std::string bytes = file.read(place.offset, place.bytes);
  bool has_checksums = false;
  uint64_t count = 0;
  for (ByteReader directory(bytes, "the zip directory"); !directory.rest().empty(); ++count) {
    const ZipEntry entry = read_entry(directory);
    has_checksums |= entry.checksum != 0;
    if (entry.name.ends_with('/')) continue;
    const auto [first, is_new] = entries_.emplace(entry.name, entry);
    // PyTorch 1.1 wrote a file of classes once for each of them.
    const bool is_repeat = entry.name.find("libs/") != std::string::npos &&
                           first->second.checksum == entry.checksum &&
                           first->second.size == entry.size;
    if (!is_new && !is_repeat) fail_damaged(entry, "is there twice");
  }
  // Writers without ZIP64 let the count wrap.
  if (static_cast<uint16_t>(count) != static_cast<uint16_t>(place.count)) {
    fail_damaged("its zip directory is incomplete");
  }
  // PyTorch writes zeros throughout when its checksums are switched off.
  for (auto& [name, entry] : entries_) entry.has_checksum = has_checksums;
}

uint64_t ZipReader::data_offset(const ZipEntry& entry) const {
  RL_CHECK(!entry.is_encrypted, "its record '{}' is encrypted. Zip it again without a password",
           entry.name);
  RL_CHECK(entry.method == zip::kStored || entry.method == zip::kDeflated,
           "its record '{}' is compressed by method {}, and only deflate is supported", entry.name,
           entry.method);
  if (entry.method == zip::kStored ? entry.size != entry.packed_size
                                   : entry.size / kBestCompression > entry.packed_size) {
    fail_damaged(entry, "has an impossible size");
  }
  const std::string header =
      file_.read(entry.header_offset, zip::kLocalHeaderBytes + entry.name.size());
  ByteReader fields(std::string_view(header).substr(26), "a zip header");
  const auto name_bytes = fields.read<uint16_t>();
  const auto extra_bytes = fields.read<uint16_t>();
  if (!header.starts_with(zip::kLocalHeader) || name_bytes != entry.name.size() ||
      with_slashes(fields.rest()) != entry.name) {
    fail_damaged(entry, "is not where the zip directory says");
  }
  const uint64_t offset = entry.header_offset + header.size() + extra_bytes;
  file_.check_range(offset, entry.packed_size);
  return offset;
}

void ZipReader::for_each_in(std::string_view prefix,
                            FunctionRef<void(std::string_view, const ZipEntry&)> visit) const {
  for (auto at = entries_.lower_bound(prefix);
       at != entries_.end() && at->first.starts_with(prefix); ++at) {
    visit(std::string_view(at->first).substr(prefix.size()), at->second);
  }
}

PackedRecord ZipReader::read_packed(const ZipEntry& entry) const {
  return {entry, file_.read(data_offset(entry), entry.packed_size)};
}

Ref<Storage> ZipReader::read_storage(const ZipEntry& entry) const {
  const uint64_t offset = data_offset(entry);
  Ref<Storage> storage = Storage::on_host(entry.size);
  if (entry.method == zip::kDeflated) {
    inflate(entry, file_.read(offset, entry.packed_size), storage->data());
  }
  uint32_t checksum = 0;
  for (uint64_t done = 0; done < entry.size; done += kPieceBytes) {
    Deadline::check();
    std::byte* piece = storage->data() + done;
    const uint64_t count = std::min(kPieceBytes, entry.size - done);
    if (entry.method == zip::kStored) file_.read_into(piece, offset + done, count);
    checksum = libdeflate_crc32(checksum, piece, count);
  }
  check_checksum(entry, checksum);
  return storage;
}

}  // namespace rl::formats
