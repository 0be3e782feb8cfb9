// An expression at each position. With kLanes above 1, a thread takes that many neighbours in one
// load, and the inputs whose bits are set in kRepeated have one value for all of them.

using Positions = Layout<kDims, kInputs + 1>;

struct Arguments {
  /// The result, then the inputs.
  void* tensors[kInputs + 1];
  Positions positions;
  Formula formula;
};

template <typename T>
struct alignas(kLanes == 1     ? alignof(T)
               : sizeof(T) < 4 ? sizeof(T) * kLanes
                               : 16) Lanes {
  T of[kLanes];
};

struct Inputs {
  template <typename T, int kInput>
  T get() const {
    const T* first = static_cast<const T*>(arguments.tensors[kInput + 1]) + offsets[kInput + 1];
    if constexpr (kLanes == 1) {
      return *first;
    } else if constexpr ((kRepeated >> kInput & 1) != 0) {
      return *first;
    } else {
      const Lanes<T> lanes = *reinterpret_cast<const Lanes<T>*>(first);
      return lanes.of[lane];
    }
  }

  const Arguments& arguments;
  const Positions::Offsets& offsets;
  int lane;
};

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_map(const Arguments a) {
  if (thread_number() >= a.positions.count) return;
  const Positions::Offsets offsets = a.positions.locate(thread_number());
  Lanes<Formula::Result> results;
#pragma unroll
  for (int lane = 0; lane < kLanes; ++lane) results.of[lane] = a.formula(Inputs{a, offsets, lane});
  Formula::Result* first = static_cast<Formula::Result*>(a.tensors[0]) + offsets[0];
  *reinterpret_cast<Lanes<Formula::Result>*>(first) = results;
}
