#pragma once

#include <cstdint>
#include <string_view>

// The constants of PKWARE's APPNOTE that the reader and the writer share.
namespace rl::formats::zip {

inline constexpr std::string_view kLocalHeader = "PK\3\4";
inline constexpr std::string_view kDirectoryEntry = "PK\1\2";
inline constexpr std::string_view kEnd = "PK\5\6";
inline constexpr std::string_view kEnd64 = "PK\6\6";
inline constexpr std::string_view kEnd64Locator = "PK\6\7";

inline constexpr uint64_t kLocalHeaderBytes = 30;
inline constexpr uint64_t kEndBytes = 22;
inline constexpr uint64_t kEnd64Bytes = 56;
inline constexpr uint64_t kEnd64LocatorBytes = 20;

inline constexpr uint16_t kStored = 0;
inline constexpr uint16_t kDeflated = 8;

/// The extra field that holds the sizes and offsets which read kInZip64 elsewhere.
inline constexpr uint16_t kZip64Field = 1;
inline constexpr uint32_t kInZip64 = UINT32_MAX;

}  // namespace rl::formats::zip
