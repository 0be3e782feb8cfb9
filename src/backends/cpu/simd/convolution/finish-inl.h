// The last step of a sum.

/// A Finish for one vector of columns.
class VectorFinish {
 public:
  // Adding -0 changes no number, not even a zero's sign.
  RL_VECTOR_INLINE VectorFinish(const Finish& finish, int64_t column)
      : scale_(finish.scale != nullptr ? load(finish.scale + column) : splat(1)),
        bias_(finish.bias != nullptr ? load(finish.bias + column) : splat(-0.F)),
        finish_(finish) {}

  /// For a vector all of whose lanes are in one column.
  RL_VECTOR_INLINE static VectorFinish of_plane(const Finish& finish, int64_t column) {
    return {splat(finish.scale != nullptr ? finish.scale[column] : 1),
            splat(finish.bias != nullptr ? finish.bias[column] : -0.F), finish};
  }

  /// For the vector that lies `offset` into the output.
  RL_VECTOR_INLINE Vec operator()(Vec sum, int64_t offset) const {
    sum = sum * scale_ + bias_;
    if (finish_.residual != nullptr) sum = sum + load(finish_.residual + offset);
    return at_most(at_least(sum, splat(finish_.lowest)), splat(finish_.highest));
  }

 private:
  RL_VECTOR_INLINE VectorFinish(Vec scale, Vec bias, const Finish& finish)
      : scale_(scale), bias_(bias), finish_(finish) {}

  Vec scale_;
  Vec bias_;
  const Finish& finish_;
};
