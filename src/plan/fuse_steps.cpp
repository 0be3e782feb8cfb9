#include <algorithm>

#include "plan/rewrites.h"
#include "tensor/geometry.h"

namespace rl::plan {
namespace {

using prims::Formula;
using prims::ScalarOp;
using prims::Term;

constexpr size_t kMostNodes = 96;
constexpr size_t kMostLoopInputs = 12;
/// A loop over fewer elements costs its call, whatever it computes or however it reads.
constexpr int64_t kFewElements = 64;

bool is_fill(Formula formula) {
  return formula.size() == 1 && formula[0].op == ScalarOp::kConstant;
}
bool is_copy(Formula formula) { return formula.size() == 1 && formula[0].op == ScalarOp::kInput; }

bool can_take_in(const Step& step) { return step.as<op::Map>() != nullptr && !step.changes_layout; }

/// How many inputs of a loop are read against the order in which its result is written.
int count_across(Span<View> inputs, const View& result) {
  int64_t inner = -1;
  for (size_t dim = 0; dim < result.rank; ++dim) {
    if (result.size_list[dim] > 1 &&
        (inner < 0 || result.stride_list[dim] < result.stride_list[inner]))
      inner = static_cast<int64_t>(dim);
  }
  return inner < 0
             ? 0
             : static_cast<int>(std::count_if(inputs.begin(), inputs.end(), [&](const View& input) {
                 return input.stride_list[inner] > 1;
               }));
}

/// The one node that uses node `index`, or kNone.
uint32_t sole_user(Formula formula, uint32_t index) {
  uint32_t user = kNone;
  for (uint32_t i = index + 1; i < formula.size(); ++i) {
    for (int k = 0; k < operand_count(formula[i].op); ++k) {
      if (formula[i].operands[k] == index && std::exchange(user, i) != kNone) return kNone;
    }
  }
  return user;
}

/// Whether it is one dense number for each position along `dim`.
bool runs_along(const View& view, size_t dim) {
  for (size_t each = 0; each < view.rank; ++each) {
    if (view.size_list[each] != 1 && view.stride_list[each] != (each == dim ? 1 : 0)) return false;
  }
  return true;
}

bool only_clamps(Formula formula) {
  return std::all_of(formula.begin(), formula.end(), [](const prims::Expression::Node& node) {
    using enum ScalarOp;
    return node.op == kInput || node.op == kConstant || node.op == kMin || node.op == kMax;
  });
}

/// Whether a kernel can write its result as that lies, though its operator gave it other strides.
bool writes_as_fast(const Step& step, Device device) {
  const View& result = step.result();
  if (step.as<op::Attention>() != nullptr) return device.is_cpu() && result.strides().back() == 1;
  const auto* convolution = step.as<op::Convolution>();
  if (convolution == nullptr) return false;
  // Any other activation would be evaluated pixel by pixel.
  return is_contiguous(result) || is_channels_last(result) ||
         (device.is_cpu() && only_clamps(convolution->activation) &&
          gap_between_pixels(result.sizes(), result.strides()) != 0);
}

/// Walks the steps in order. Each loop takes in what it can of the steps that it reads.
class StepFuser {
 public:
  explicit StepFuser(Graph& graph) : graph_(graph), buffers_(graph.buffers.size()) {
    for (const Step& step : graph.steps) {
      count_reads(step, 1);
      for (const View& result : step.results()) ++buffers_[result.buffer].writers;
    }
  }

  void run() {
    for (uint32_t position = 0; position < graph_.steps.size(); ++position) {
      Step& step = graph_.steps[position];
      for (uint32_t i = 0; can_take_in(step) && i < step.input_count;) {
        i = take_in_loop(step, i) ? 0 : i + 1;
      }
      for (const View& result : step.results()) note_write(result.buffer, position);
    }
    // Apart, since a later loop may have taken in one that looked like an activation.
    for (Facts& facts : buffers_) facts.written_before = 0;
    exposed_written_before_ = 0;
    for (uint32_t position = 0; position < graph_.steps.size(); ++position) {
      Step& step = graph_.steps[position];
      for (uint32_t i = 0; can_take_in(step) && i < step.input_count; ++i) take_in_kernel(step, i);
      for (const View& result : step.results()) note_write(result.buffer, position);
    }
  }

 private:
  struct Facts {
    int32_t writers = 0;
    int32_t reads = 0;
    /// All the reads together, counting what is broadcast as often as it is met.
    int64_t elements_read = 0;
    /// One more than the position of the last step so far that writes it.
    uint32_t written_before = 0;
    /// A step reads it that cannot take in a loop.
    bool has_other_reader = false;
  };

  void count_reads(const Step& step, int sign) {
    for (const View& input : step.inputs()) {
      if (!input.defined()) continue;
      Facts& facts = buffers_[input.buffer];
      facts.reads += sign;
      facts.elements_read += sign * std::min<int64_t>(input.numel, int64_t{1} << 40);
      facts.has_other_reader |= !can_take_in(step);
    }
  }

  void note_write(uint32_t buffer, uint32_t position) {
    buffers_[buffer].written_before = position + 1;
    if (graph_.buffers[buffer].is_exposed) exposed_written_before_ = position + 1;
  }

  bool may_overlap(const View& a, const View& b) const {
    return a.buffer == b.buffer ||
           (graph_.buffers[a.buffer].is_exposed && graph_.buffers[b.buffer].is_exposed);
  }

  /// The step that gives all of the buffer its only values, if it could as well run now. Or null.
  Step* movable_producer(uint32_t number) const {
    const Facts& facts = buffers_[number];
    const Buffer& buffer = graph_.buffers[number];
    if (!buffer.is_own() || facts.writers != 1 || facts.written_before == 0) return nullptr;
    Step& producer = graph_.steps[facts.written_before - 1];
    if (producer.may_fail || producer.changes_layout || producer.results().size() != 1 ||
        producer.as<op::RandomBits>() != nullptr || !covers(producer.result(), buffer.bytes)) {
      return nullptr;
    }
    for (const View& input : producer.inputs()) {
      if (!input.defined()) continue;
      const uint32_t written = graph_.buffers[input.buffer].is_exposed
                                   ? exposed_written_before_
                                   : buffers_[input.buffer].written_before;
      if (written > facts.written_before) return nullptr;
    }
    return &producer;
  }

  void remove(Step& step) {
    count_reads(step, -1);
    step.remove();
  }

  /// Whether computing the buffer where it is read repeats no work.
  bool is_worth_inlining(const Step& producer, const View& read) const {
    const Formula formula = producer.as<op::Map>()->formula;
    if (is_fill(formula)) return true;
    const Facts& facts = buffers_[read.buffer];
    if (!graph_.buffers[read.buffer].is_temporary() || facts.has_other_reader) return false;
    if (is_copy(formula) &&
        (facts.reads == 1 || count_across(producer.inputs(), producer.result()) == 0))
      return true;
    return facts.elements_read <= producer.result().numel ||
           (facts.reads == 1 && read.numel <= kFewElements);
  }

  bool take_in_loop(Step& step, uint32_t position) {
    const View read = step.views[position];
    Step* const producer = movable_producer(read.buffer);
    if (producer == nullptr || producer->as<op::Map>() == nullptr ||
        producer->backend != step.backend || !is_worth_inlining(*producer, read)) {
      return false;
    }
    const Formula inner = producer->as<op::Map>()->formula;
    const Formula outer = step.as<op::Map>()->formula;
    if (inner.size() + outer.size() > kMostNodes ||
        producer->input_count + step.input_count > kMostLoopInputs ||
        read.dtype != producer->result().dtype) {
      return false;
    }
    SmallVector<View, 8> sources;
    for (const View& input : producer->inputs()) {
      const std::optional<View> source = translate(read, producer->result(), input, graph_.notes);
      if (!source || (may_overlap(*source, step.result()) && !is_same(*source, step.result())))
        return false;
      sources.push_back(*source);
    }
    if (read.numel > kFewElements &&
        count_across(sources, step.result()) >
            std::max(1, count_across(producer->inputs(), producer->result()))) {
      return false;
    }
    LoopBuilder loop;
    const Term value = loop.expression().splice(outer, [&](size_t i) {
      if (i != position) return loop.input(step.views[i]);
      return loop.expression().splice(inner, [&](size_t k) { return loop.input(sources[k]); });
    });
    count_reads(step, -1);
    loop.finish(value, View(step.result()), step, graph_.notes);
    count_reads(step, 1);
    graph_.note_merged(step, *producer);
    if (buffers_[read.buffer].reads == 0 && graph_.buffers[read.buffer].is_temporary())
      remove(*producer);
    return true;
  }

  /// Has the producer of an input write the loop's result itself, if it can do all of the loop.
  void take_in_kernel(Step& step, uint32_t position) {
    const View read = step.views[position];
    const Buffer& buffer = graph_.buffers[read.buffer];
    if (!buffer.is_temporary() || buffers_[read.buffer].reads != 1) return;
    Step* const producer = movable_producer(read.buffer);
    const bool is_to_planes = graph_.buffers[step.result().buffer].pitch != 0;
    if (producer == nullptr || producer->backend != step.backend ||
        step.result().dtype != read.dtype || !covers(read, buffer.bytes) ||
        (is_to_planes && buffer.pitch == 0)) {
      return;
    }
    const std::optional<View> result =
        translate(producer->result(), read, step.result(), graph_.notes);
    if (!result) return;
    Step fused = *producer;
    fused.views = graph_.notes.copy<View>(producer->views);
    fused.result() = *result;
    if (!is_copy(step.as<op::Map>()->formula) && !take_epilogue(fused, *producer, step, position))
      return;
    const bool keeps_order = (is_to_planes || producer->as<op::Map>() != nullptr) &&
                             count_across({producer->result()}, *result) == 0;
    if (!lie_alike(*result, producer->result()) && !keeps_order &&
        !writes_as_fast(fused, buffer.device))
      return;
    for (const View& input : fused.inputs()) {
      if (input.defined() && may_overlap(input, *result)) return;
    }
    graph_.note_merged(step, *producer);
    fused.merged_origins = step.merged_origins;
    fused.origin = step.origin;
    remove(*producer);
    count_reads(step, -1);
    step = fused;
    count_reads(step, 1);
  }

  /// Whether `loop` is an activation of the producer's sums plus a bias and a residual, or of less.
  bool take_epilogue(Step& fused, const Step& producer, const Step& loop, uint32_t position) const {
    auto* const linear = std::get_if<op::Linear>(&fused.operation);
    auto* const convolution = std::get_if<op::Convolution>(&fused.operation);
    if ((linear == nullptr && convolution == nullptr) || loop.may_fail) return false;
    Formula& activation = linear != nullptr ? linear->activation : convolution->activation;
    if (!activation.empty()) return false;
    const Formula formula = loop.as<op::Map>()->formula;
    const DType dtype = fused.result().dtype;
    uint32_t sum = 0;
    while (formula[sum].op != ScalarOp::kInput || formula[sum].operands[0] != position) ++sum;
    for (uint32_t terms = 1; terms < loop.input_count; ++terms) {
      const uint32_t add = sole_user(formula, sum);
      if (add == kNone || formula[add].op != ScalarOp::kAdd || fused.views[op::kResidual].defined())
        return false;
      const uint32_t other = formula[add].operands[formula[add].operands[0] == sum ? 1 : 0];
      if (formula[other].op != ScalarOp::kInput || formula[other].dtype != dtype ||
          sole_user(formula, other) != add)
        return false;
      const std::optional<View> term =
          translate(producer.result(), loop.views[position], loop.views[formula[other].operands[0]],
                    graph_.notes);
      if (!term || !take_term(fused, *term, linear != nullptr ? term->rank - 1 : 1)) return false;
      // A narrow float is rounded after the sum.
      sum = formula[add].dtype == dtype ? add : sole_user(formula, add);
      if (sum == kNone || formula[sum].dtype != dtype) return false;
    }
    if (sum + 1 == formula.size()) return true;
    SmallVector<prims::Expression::Node, 32> nodes(formula);
    nodes[sum] = {ScalarOp::kInput, dtype, {}, {}};
    prims::Expression rest(nodes);
    rest.finish({rest, static_cast<uint16_t>(nodes.size() - 1)});
    activation = graph_.notes.copy(rest.nodes());
    return true;
  }

  /// As the bias or the residual.
  bool take_term(Step& fused, const View& term, size_t channels) const {
    const Device device = graph_.buffers[fused.result().buffer].device;
    // On the CPU, a narrow sum is rounded before the term is added, as it is when not planned.
    if (graph_.buffers[term.buffer].device != device ||
        (device.is_cpu() && item_size(term.dtype) < 4))
      return false;
    if (runs_along(term, channels) && !fused.views[op::kBias].defined()) {
      static constexpr int64_t kDense = 1;
      fused.views[op::kBias] = {term.buffer, term.dtype,
                                1,           term.size_list[channels],
                                term.offset, term.size_list + channels,
                                &kDense};
      return true;
    }
    fused.views[op::kResidual] = term;
    const auto* convolution = fused.as<op::Convolution>();
    return lie_alike(term, fused.result()) &&
           (convolution == nullptr || !convolution->is_transposed);
  }

  Graph& graph_;
  PooledVector<Facts> buffers_;
  uint32_t exposed_written_before_ = 0;
};

}  // namespace

void fuse_steps(Graph& graph) { StepFuser(graph).run(); }

}  // namespace rl::plan
