#pragma once

#include <atomic>
#include <string>

#include "base/memory_charge.h"
#include "values/value.h"

namespace rl {

/// Immutable bytes, which are UTF-8 unless a program has cut a character.
class String final : public RefCounted {
 public:
  static constexpr Value::Tag kTag = Value::Tag::kString;

  explicit String(std::string text);
  /// `head` followed by `tail`. A long head is copied only when the text is read. By then nothing
  /// else may hold it, as in `s += c`, and its memory is simply taken over.
  static Value joined(const String& head, std::string_view tail);

  const std::string& text() const {
    if (is_pending_.load(std::memory_order_acquire)) [[unlikely]] {
      complete();
    }
    return text_;
  }
  int64_t length() const { return length_; }

 private:
  void complete() const;

  /// While the string is pending, this is only what follows `head_`.
  mutable std::string text_;
  mutable MemoryCharge charge_;
  int64_t length_;
  /// Never pending itself.
  mutable Ref<const String> head_;
  mutable std::atomic<bool> is_pending_{false};
};

}  // namespace rl
