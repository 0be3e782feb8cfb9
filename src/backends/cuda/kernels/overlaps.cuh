// For a strip of boxes, a bit for each later box that it would hide. A thread makes one word.

struct Box {
  Element area() const { return (right - left) * (bottom - top); }

  Element left;
  Element top;
  Element right;
  Element bottom;
};

struct Arguments {
  /// [rows, words]
  Bits* hides;
  const Box* boxes;
  Word count;
  Word first;
  Word rows;
  Word words;
  double threshold;
};

inline Element shared_length(Element from, Element to, Element other_from, Element other_to) {
  const Element length = (other_to < to ? other_to : to) - (from < other_from ? other_from : from);
  return length > 0 ? length : 0;
}

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_overlaps(const Arguments a) {
  // Neighbouring threads read the same later boxes.
  const Index row = thread_number() % Index(a.rows);
  const Index word = thread_number() / Index(a.rows);
  if (word >= a.words) return;
  const Index own = Index(a.first) + row;
  const Box box = a.boxes[own];
  const Index end = op::min<Index>(64 * word + 64, a.count);
  Bits bits = 0;
  for (Index i = op::max<Index>(64 * word, own + 1); i < end; ++i) {
    const Box other = a.boxes[i];
    const Element shared = shared_length(box.left, box.right, other.left, other.right) *
                           shared_length(box.top, box.bottom, other.top, other.bottom);
    if (shared / (box.area() + other.area() - shared) > a.threshold) bits |= 1ULL << i % 64;
  }
  a.hides[row * Index(a.words) + word] = bits;
}
