#include "values/string.h"

#include <mutex>

namespace rl {
namespace {

/// What std::string holds without the heap.
constexpr size_t kInlineBytes = 15;
/// A shorter head is quicker to copy at once.
constexpr size_t kLeastLazyHead = 512;

size_t heap_bytes(const std::string& text) {
  return text.capacity() > kInlineBytes ? text.capacity() : 0;
}

std::string with_room(std::string_view text, size_t capacity) {
  check_memory(capacity);
  std::string result;
  result.reserve(capacity);
  return std::move(result.append(text));
}

}  // namespace

String::String(std::string text)
    : text_(std::move(text)),
      charge_(heap_bytes(text_)),
      length_(static_cast<int64_t>(text_.size())) {}

Value String::joined(const String& head, std::string_view tail) {
  const std::string& start = head.text();
  if (start.size() < kLeastLazyHead || tail.size() > start.size()) {
    return std::move(with_room(start, start.size() + tail.size()).append(tail));
  }
  Ref<String> result = make_ref<String>(std::string(tail));
  result->length_ += head.length_;
  result->head_ = Ref<const String>(&head);
  result->is_pending_ = true;
  return result;
}

void String::complete() const {
  // Threads may share a string, as they do a model's attribute.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (!is_pending_) return;
  const auto length = static_cast<size_t>(length_);
  const bool takes_over = head_->is_unique();
  if (takes_over && head_->text_.capacity() >= length) {
    text_ = std::move(head_->text_.append(text_));
    charge_.swap(head_->charge_);
  } else {
    std::string whole = with_room(head_->text_, takes_over ? length + length / 2 : length);
    MemoryCharge charge(heap_bytes(whole));
    text_ = std::move(whole.append(text_));
    charge_.swap(charge);
  }
  head_ = nullptr;
  is_pending_.store(false, std::memory_order_release);
}

}  // namespace rl
