#pragma once

#include <initializer_list>
#include <span>

namespace rushlight {

/// A read-only std::span that can also be written in braces, as an argument: `{1, 512}`.
template <typename T>
class Span : public std::span<const T> {
 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): the inherited constructors are not ours.
  using std::span<const T>::span;
  constexpr Span() = default;
  constexpr Span(std::span<const T> items) : std::span<const T>(items) {}
  constexpr Span(const std::initializer_list<T>& items)
      : std::span<const T>(items.begin(), items.size()) {}
};

}  // namespace rushlight
