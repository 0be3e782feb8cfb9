#pragma once

#include "plan/uses.h"

namespace rl::plan {

/// Values as a function of one tensor of codes, which has their sizes.
struct Tabulated {
  View codes;
  /// One for each code.
  Tensor values;
};

/// The same, as (code - zero point) * scale.
struct Decoded {
  View codes;
  prims::int8::Affine affine;
};

/// Follows values back to the 8-bit codes that they come from, where those still lie unchanged.
class CodeTracer {
 public:
  explicit CodeTracer(Graph& graph);

  /// Whether a later step would find what `reader` does.
  bool stays(const View& view, const Step& reader) const;
  bool is_only_write(const View& result) const;
  /// The step that gives all of the buffer its only values. Or null.
  Step* producer_of(const View& view, const Step& reader) const;

  std::optional<Tabulated> tabulate_result(const Step& step, int depth = 0) const;
  std::optional<Tabulated> tabulate_input(const View& input, const Step& reader,
                                          int depth = 0) const;
  std::optional<Decoded> decode_input(const View& input, const Step& reader, int depth = 0) const;
  std::optional<Decoded> decode_node(const Step& loop, const prims::Expression::Node& node,
                                     int depth = 0) const;

  PooledVector<BufferUses> uses;

 private:
  std::optional<Decoded> decode_result(const Step& step, int depth) const;
  template <typename Found>
  std::optional<Found> as_seen_by(const View& input, const Step& producer,
                                  std::optional<Found> found) const;

  Graph& graph_;
  bool writes_exposed_;
};

/// A step on a value for each code. It is the step's own kernel, so the bits are the same.
Tensor evaluate_for_each_code(const Step& step, Span<Tensor> inputs);

/// The second operand, if it is a constant and the node is `wanted` in float32.
std::optional<float> constant_beside(prims::Formula formula, const prims::Expression::Node& node,
                                     prims::ScalarOp wanted);

/// Whether nothing on the way to a code can overflow, or lose its order.
inline bool is_moderate(float scale) { return scale > 0x1p-40F && scale < 0x1p40F; }

}  // namespace rl::plan
