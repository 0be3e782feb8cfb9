#pragma once

#include "ir/graph.h"

namespace rl::passes {

/// A fused kernel that takes relaid tensors: ones that the program would find contiguous, but that
/// lie channels-last. Such a tensor is new, and only these kernels and shape queries ever see it.
class LayoutKernel : public ir::FusedKernel {
 public:
  /// Gives relaid inputs their true layout before the unfused nodes see them.
  bool try_run(const ops::Call& call) const final;
  std::string describe() const final { return relays_ ? name_ + " -> channels-last" : name_; }

  /// Whether the result is best left channels-last even if no input is.
  virtual bool prefers_channels_last() const { return false; }
  void allow_relaid_result() { relays_ = true; }
  /// Says that nothing can tell the strides of the result, which is then best contiguous.
  void hide_result_strides() { has_hidden_strides_ = true; }

 protected:
  explicit LayoutKernel(std::string name) : name_(std::move(name)) {}

  /// The result, or an undefined tensor to decline.
  virtual Tensor compute(const ops::Call& call) const = 0;

  bool relays() const { return relays_; }
  bool has_hidden_strides() const { return has_hidden_strides_; }
  /// For a new tensor that the program should find contiguous, however it lies now.
  void present_as_contiguous(const Tensor& result) const;

 private:
  std::string name_;
  bool relays_ = false;
  bool has_hidden_strides_ = false;
};

inline bool is_relaid(const Tensor& tensor) { return tensor.state().is_relaid; }
/// Moves a relaid tensor to the layout that it stands for, for every handle on it.
void restore_layout(const Tensor& tensor);
/// Null unless `node` is fused, with such a kernel.
LayoutKernel* layout_kernel_of(const ir::Node* node);

}  // namespace rl::passes
