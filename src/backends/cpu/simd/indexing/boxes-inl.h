// The overlap test of non-maximum suppression, with each rounding where torchvision has it.

template <typename T>
void hide_boxes(const BoxColumns<T>& given, int64_t by, int64_t begin, int64_t end, T threshold) {
  using L = Lanes<T>;
  using V = Vector<T>;
  const auto shared_length =
      [](V from, V to, V other_from, V other_to) __attribute__((always_inline)) {
    const V length = (other_to < to ? other_to : to) - (from < other_from ? other_from : from);
    return length > 0 ? length : V{};
  };
  const BoxColumns<T> boxes = given;
  const V left = L::all(boxes.left[by]);
  const V top = L::all(boxes.top[by]);
  const V right = L::all(boxes.right[by]);
  const V bottom = L::all(boxes.bottom[by]);
  const V area = L::all(boxes.area[by]);
  for (int64_t i = begin & -L::kWidth; i < end; i += L::kWidth) {
    const V shared = shared_length(left, right, L::read(boxes.left + i), L::read(boxes.right + i)) *
                     shared_length(top, bottom, L::read(boxes.top + i), L::read(boxes.bottom + i));
    const V overlap = shared / (area + L::read(boxes.area + i) - shared);
    L::write(overlap > threshold ? L::all(1) : L::read(boxes.hidden + i), boxes.hidden + i);
  }
}
