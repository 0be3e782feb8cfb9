#include "formats/zip/zip_writer.h"

#include <libdeflate.h>

#include "base/error.h"
#include "base/memory.h"
#include "formats/bytes.h"
#include "formats/zip/zip_layout.h"

// Every file is ZIP64, so that one of many gigabytes takes the same path as the smallest.
namespace rl::formats {
namespace {

constexpr uint16_t kVersion = 45;
constexpr uint16_t kUtf8Names = 0x800;
/// 1980-01-01, so that equal contents give equal files.
constexpr uint16_t kDate = 0x21;
/// PyTorch's extra field of padding.
constexpr uint16_t kPaddingField = 0x4246;

/// The fields that a local header and a directory entry share.
void append_description(std::string& header, std::string_view name, uint32_t checksum,
                        size_t extra_bytes) {
  for (const uint16_t field : {kVersion, kUtf8Names, zip::kStored, uint16_t{0}, kDate}) {
    append<uint16_t>(header, field);
  }
  for (const uint32_t field : {checksum, zip::kInZip64, zip::kInZip64}) {
    append<uint32_t>(header, field);
  }
  append<uint16_t>(header, name.size());
  append<uint16_t>(header, extra_bytes);
}

std::string zip64_field(std::initializer_list<uint64_t> values) {
  std::string field;
  append<uint16_t>(field, zip::kZip64Field);
  append<uint16_t>(field, values.size() * sizeof(uint64_t));
  for (const uint64_t value : values) append<uint64_t>(field, value);
  return field;
}

}  // namespace

void ZipWriter::add(std::string_view name, std::string_view contents) {
  constexpr size_t kLongestName = 4096;
  RL_CHECK(name.size() <= kLongestName && !name.ends_with('/') && name.find('\0') == name.npos,
           "'{:.80}' cannot be the name of a file in an archive", name);
  const uint32_t checksum = libdeflate_crc32(0, contents.data(), contents.size());
  const uint64_t offset = file_.position();

  std::string extra = zip64_field({contents.size(), contents.size()});
  const uint64_t unpadded = offset + zip::kLocalHeaderBytes + name.size() + extra.size() + 4;
  const uint64_t padding = -unpadded % kAlignment;
  append<uint16_t>(extra, kPaddingField);
  append<uint16_t>(extra, padding);
  extra.append(padding, '\0');
  std::string header(zip::kLocalHeader);
  append_description(header, name, checksum, extra.size());
  file_.write(header.append(name).append(extra));
  file_.write(contents);

  extra = zip64_field({contents.size(), contents.size(), offset});
  directory_ += zip::kDirectoryEntry;
  append<uint16_t>(directory_, kVersion);
  append_description(directory_, name, checksum, extra.size());
  directory_.append(10, '\0');  // comment, disk and attributes
  append<uint32_t>(directory_, zip::kInZip64);
  directory_.append(name).append(extra);
  ++count_;
}

void ZipWriter::finish() {
  const uint64_t offset = file_.position();
  const uint64_t bytes = directory_.size();
  file_.write(directory_);

  std::string end(zip::kEnd64);
  append<uint64_t>(end, zip::kEnd64Bytes - 12);
  append<uint16_t>(end, kVersion);
  append<uint16_t>(end, kVersion);
  end.append(8, '\0');  // disks
  for (const uint64_t field : {count_, count_, bytes, offset}) append<uint64_t>(end, field);

  end.append(zip::kEnd64Locator).append(4, '\0');
  append<uint64_t>(end, offset + bytes);
  append<uint32_t>(end, 1);

  // No disks, then counts, a size and an offset that defer to ZIP64, and no comment.
  end.append(zip::kEnd).append(4, '\0').append(12, '\xFF').append(2, '\0');
  file_.write(end);
}

}  // namespace rl::formats
