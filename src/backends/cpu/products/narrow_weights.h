#pragma once

#include <optional>

#include "backends/cpu/products/product.h"
#include "prims/precision.h"

// Constant float32 weights that are rounded as they are packed, because a lower precision was asked
// for. The originals stay.
namespace rl::cpu {

/// The multiplier that `precision` gives to so many `weights`, of which one reading serves
/// `rows` rows. Null where nothing would be gained.
const Multiplier* narrow_multiplier_for(prims::Precision precision, DType dtype, int64_t weights,
                                        int64_t rows);

/// For a weight whose float32 `panel_form` is `form`. Nothing unless it can be kept, and all of it
/// is finite once it is rounded.
std::optional<Packer> narrow_packer(const Tensor& weight, const WeightForm& form,
                                    const Multiplier& multiplier);

/// Null unless the weights are those of such a packer.
const Multiplier* narrow_multiplier_of(const KeptWeights* weights);

/// An ending that also takes the sums of int8 weights back to scale, for the length of a run.
class RescaledEnding {
 public:
  /// `weights` may be of any packing, or null.
  RescaledEnding(const KeptWeights* weights, const Ending& given);

  Ending ending;

 private:
  std::optional<Scratch<float>> scales_;
};

}  // namespace rl::cpu
