#pragma once

#include <map>
#include <string>
#include <string_view>

#include "formats/file.h"
#include "tensor/storage.h"

namespace rl::formats {

/// What a zip file's directory says of one record.
struct ZipEntry {
  std::string name;
  uint16_t method = 0;
  bool is_encrypted = false;
  bool has_checksum = true;
  uint32_t checksum = 0;
  uint64_t packed_size = 0;
  uint64_t size = 0;
  uint64_t header_offset = 0;
};

/// A record as it lies in the file. It outlives the file, and costs little until it is unpacked.
struct PackedRecord {
  /// Throws if the record is damaged, or larger than kMaxRecordBytes.
  std::string unpack() const;

  ZipEntry entry;
  std::string bytes;
};

/// Reads stored and deflated records, with or without ZIP64, and checks each against its CRC.
class ZipReader {
 public:
  using Entries = std::map<std::string, ZipEntry, std::less<>>;

  /// `file` must outlive this.
  explicit ZipReader(const InputFile& file);

  /// By name, without folders.
  const Entries& entries() const { return entries_; }

  /// Calls `visit` on each record whose name starts with `prefix`, with the rest of the name.
  void for_each_in(std::string_view prefix,
                   FunctionRef<void(std::string_view, const ZipEntry&)> visit) const;

  PackedRecord read_packed(const ZipEntry& entry) const;
  /// A record of any size, read straight into the storage.
  Ref<Storage> read_storage(const ZipEntry& entry) const;

 private:
  uint64_t data_offset(const ZipEntry& entry) const;

  const InputFile& file_;
  Entries entries_;
};

}  // namespace rl::formats
