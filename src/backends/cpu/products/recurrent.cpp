#include <algorithm>

#include "backends/cpu/backend.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/products/linear.h"
#include "base/checked.h"
#include "base/deadline.h"

namespace rl::cpu {
namespace {

class LstmKernel final : public Kernel {
 public:
  LstmKernel(const op::Lstm& lstm, Operands inputs, Region& region)
      : batch_sizes_(region.copy(lstm.batch_sizes)),
        reverse_(lstm.reverse),
        rows_(inputs[kInput]->size(0)),
        width_(inputs[kHidden]->size(1)),
        input_weights_(inputs[kInputWeights], rows_, lstm.precision, rows_),
        hidden_weights_(inputs[kHiddenWeights], rows_, lstm.precision, batch_sizes_[0]) {
    for (const size_t i : {kInput, kHidden, kCell, kInputBias, kHiddenBias})
      stagings_[i] = Staging::row_major(inputs[i], region);
    if (input_weights_.is_held()) held_inputs |= 1U << kInputWeights;
    if (hidden_weights_.is_held()) held_inputs |= 1U << kHiddenWeights;
  }

  void run(Addresses operands) const override {
    const auto staged = [&](size_t i) { return Staged(stagings_[i], operands[i]); };
    const int64_t gate_width = 4 * width_;
    // What the inputs add to the gates does not depend on the state, so it is one large product.
    const Scratch<float> from_inputs(checked_mul(rows_, gate_width));
    LinearWeights::Bound(input_weights_, operands[kInputWeights])
        .apply(staged(kInput).data(), rows_, {{.bias = staged(kInputBias).data()}},
               from_inputs.data());
    // A sequence that has ended, or not begun, keeps its state: each step takes only the first
    // rows.
    auto* const hiddens = as<float>(operands[kOutput + 1]);
    auto* const cells = as<float>(operands[kOutput + 2]);
    std::copy_n(staged(kHidden).data(), batch_sizes_[0] * width_, hiddens);
    std::copy_n(staged(kCell).data(), batch_sizes_[0] * width_, cells);
    const LinearWeights::Bound recurrent(hidden_weights_, operands[kHiddenWeights]);
    const Staged bias = staged(kHiddenBias);
    const Scratch<float> gates(batch_sizes_[0] * gate_width);
    int64_t done = 0;
    for (size_t step = 0; step < batch_sizes_.size(); ++step) {
      if (step % 64 == 63) Deadline::check();
      const int64_t batch = batch_sizes_[reverse_ ? batch_sizes_.size() - 1 - step : step];
      const int64_t first = reverse_ ? rows_ - done - batch : done;
      recurrent.apply(hiddens, batch,
                      {{.bias = bias.data(), .residual = from_inputs.data() + first * gate_width}},
                      gates.data());
      for (int64_t row = 0; row < batch; ++row) {
        kernels().lstm_cell(gates.data() + row * gate_width, cells + row * width_,
                            hiddens + row * width_, width_);
      }
      std::copy_n(hiddens, batch * width_, as<float>(operands[kOutput]) + first * width_);
      done += batch;
    }
  }

 private:
  enum Position : size_t {
    kInput,
    kHidden,
    kCell,
    kInputWeights,
    kHiddenWeights,
    kInputBias,
    kHiddenBias,
    kOutput
  };

  Ints batch_sizes_;
  bool reverse_;
  int64_t rows_;
  int64_t width_;
  LinearWeights input_weights_;
  LinearWeights hidden_weights_;
  std::array<Staging, kOutput> stagings_;
};

}  // namespace

const Kernel& prepare(const op::Lstm& lstm, Operands inputs, const Tensor&, Region& region) {
  return region.make<LstmKernel>(lstm, inputs, region);
}

}  // namespace rl::cpu
