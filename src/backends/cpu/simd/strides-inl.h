// Walking through memory.

/// Keeps the compiler from working out every address of a tile ahead, and spilling them.
template <typename T>
RL_VECTOR_INLINE void advance(T*& pointer, int64_t step) {
  pointer += step;
  asm("" : "+r"(pointer));
}
