// Operators on quantized tensors are float ones between two conversions. Where the floats are seen
// by nothing but the conversion back, the steps that write them can write its codes instead.
#include <algorithm>

#include "plan/code_tracer.h"
#include "plan/rewrites.h"
#include "tensor/geometry.h"

namespace rl::plan {
namespace {

using prims::ScalarOp;
using prims::int8::Recoding;
using CodeTable = std::array<uint8_t, 256>;

bool keeps_codes(const CodeTable& table) {
  for (size_t code = 0; code < table.size(); ++code) {
    if (table[code] != code) return false;
  }
  return true;
}

const prims::mixing::Axes* axes_of(const Step& step) {
  const auto* mix = step.as<op::Mix>();
  return mix != nullptr ? std::get_if<prims::mixing::Axes>(&mix->form) : nullptr;
}

/// Whether each element of its result is one of its input's, chosen by place or as the greatest.
bool picks_elements(const Step& step) {
  using prims::mixing::Blend;
  if (const auto* pool = step.as<op::Pool>()) return pool->pooling == prims::fused::Pooling::kMax;
  const prims::mixing::Axes* const axes = axes_of(step);
  return axes != nullptr && (axes->blend == Blend::kCopy || axes->blend == Blend::kMax);
}

/// Nothing unless it takes means over the lines and columns of images.
std::optional<prims::mixing::Axes> means_of(const Step& step) {
  using prims::mixing::Blend;
  if (const auto* pool = step.as<op::Pool>()) {
    if (pool->pooling != prims::fused::Pooling::kAdaptiveMean) return std::nullopt;
    return prims::mixing::Axes{Blend::kMean, 2};
  }
  const prims::mixing::Axes* const axes = axes_of(step);
  if (axes == nullptr || axes->blend != Blend::kMean || axes->rank != 2) return std::nullopt;
  return *axes;
}

class CodeKeeper {
 public:
  explicit CodeKeeper(Graph& graph) : graph_(graph), tracer_(graph) {}

  void run() {
    for (Step& step : graph_.steps) {
      if (step.as<op::Quantize>() != nullptr) bypass(step);
      if (step.as<op::Map>() != nullptr) tabulate_after_layer(step);
    }
    drop_dead_steps(graph_);
    tracer_.uses = find_uses(graph_);
    for (Step& step : graph_.steps) {
      if (step.as<op::Recode>() != nullptr) settle(step);
    }
  }

 private:
  const CodeTable& table_of(const Tensor& codes) const {
    CodeTable& table = graph_.notes.make<CodeTable>();
    std::copy_n(codes.data<uint8_t>(), table.size(), table.begin());
    return table;
  }

  /// `model`, with another operation and other views.
  Step changed(Step model, const prims::Operation& operation, Span<View> views) const {
    model.operation = operation;
    model.views = graph_.notes.copy(views);
    model.input_count = views.size() - 1;
    return model;
  }

  /// For a + b or round(a * b * factor) * scale, with or without a relu.
  std::optional<Step> as_pair(const Step& loop, const op::Quantize& quantize,
                              const View& result) const {
    const prims::Formula formula = loop.as<op::Map>()->formula;
    Recoding recoding{
        .kind = Recoding::Kind::kSum, .result = quantize.affine, .relu = quantize.relu};
    const prims::Expression::Node* node = &formula.back();
    const auto descend = [&] { node = &formula[node->operands[0]]; };
    if (constant_beside(formula, *node, ScalarOp::kMax) == 0.F) {
      recoding.relu = true;
      descend();
    }
    if (constant_beside(formula, *node, ScalarOp::kMul) == quantize.affine.scale) {
      descend();
      if (node->op != ScalarOp::kRound) return std::nullopt;
      descend();
      recoding.kind = Recoding::Kind::kProduct;
      recoding.factor = constant_beside(formula, *node, ScalarOp::kMul).value_or(0);
      if (!is_moderate(recoding.factor)) return std::nullopt;
      descend();
    }
    const bool is_sum = recoding.kind == Recoding::Kind::kSum;
    if (node->op != (is_sum ? ScalarOp::kAdd : ScalarOp::kMul)) return std::nullopt;
    const std::optional<Decoded> left = tracer_.decode_node(loop, formula[node->operands[0]]);
    const std::optional<Decoded> right = tracer_.decode_node(loop, formula[node->operands[1]]);
    if (!left || !right || !(is_sum || (left->affine.scale == 1 && right->affine.scale == 1)))
      return std::nullopt;
    recoding.left = left->affine;
    recoding.right = right->affine;
    return changed(loop, op::Recode{recoding}, {left->codes, right->codes, result});
  }

  /// For means of codes less their zero point, which `writer` takes or else rounds.
  std::optional<Step> as_means(const Step& writer, const op::Quantize& quantize,
                               const View& result) const {
    constexpr int64_t kFewestChannels = 8;
    const auto* map = writer.as<op::Map>();
    const bool rounds = map != nullptr && writer.input_count == 1 && map->formula.size() == 2 &&
                        map->formula[1].op == ScalarOp::kRound;
    const Step* const pool = rounds ? tracer_.producer_of(writer.views[0], writer) : &writer;
    const std::optional<prims::mixing::Axes> axes =
        pool != nullptr ? means_of(*pool) : std::nullopt;
    if (!axes || (rounds && !is_same(writer.views[0], pool->result()))) return std::nullopt;
    const std::optional<Decoded> image = tracer_.decode_input(pool->views[0], *pool);
    if (!image || image->affine.scale != 1 || quantize.affine.scale != 1 || quantize.relu ||
        result.rank != 4 || result.size_list[1] < kFewestChannels || !is_channels_last(result) ||
        !is_channels_last(image->codes) ||
        image->codes.size_list[2] * image->codes.size_list[3] > op::CodeMeans::kMostPixels)
      return std::nullopt;
    op::CodeMeans means{*axes, image->affine.zero_point, quantize.affine};
    means.result.rounds_first |= rounds;
    return changed(writer, means, {image->codes, result});
  }

  /// What writes to `result` the codes of the floats that `writer` gives.
  std::optional<Step> on_codes(const Step& writer, const Step& quantizer,
                               const View& result) const {
    const auto codes_for = [&](const Tabulated& floats) -> const CodeTable& {
      return table_of(evaluate_for_each_code(quantizer, {&floats.values, 1}));
    };
    if (picks_elements(writer)) {
      const View& image = writer.views[0];
      const std::optional<Tabulated> floats = tracer_.tabulate_input(image, writer);
      if (!floats || !tracer_.decode_input(image, writer) || !keeps_codes(codes_for(*floats)) ||
          !lie_alike(result, writer.result()))
        return std::nullopt;
      return changed(writer, writer.operation, {floats->codes, result});
    }
    if (const std::optional<Tabulated> floats = tracer_.tabulate_result(writer)) {
      return changed(writer, op::Recode{{Recoding::Kind::kLookup, &codes_for(*floats)}},
                     {floats->codes, result});
    }
    const op::Quantize& quantize = *quantizer.as<op::Quantize>();
    if (std::optional<Step> means = as_means(writer, quantize, result)) return means;
    if (writer.as<op::Map>() == nullptr || writer.may_fail) return std::nullopt;
    return as_pair(writer, quantize, result);
  }

  /// Whether the kernel would find rows that are worth its vectors.
  static bool has_long_rows(const View& part, const View& whole) {
    constexpr int64_t kShortestRow = 8;
    int64_t run = 1;
    for (size_t pass = 0; pass < part.rank; ++pass) {
      for (size_t dim = 0; dim < part.rank; ++dim)
        run *= part.stride_list[dim] == run ? part.size_list[dim] : 1;
    }
    return run >= std::min(kShortestRow, whole.numel);
  }

  void bypass(Step& quantizer) {
    const View floats = quantizer.views[0];
    const View codes = quantizer.result();
    const Buffer& buffer = graph_.buffers[floats.buffer];
    const BufferUses& uses = tracer_.uses[floats.buffer];
    if (!buffer.is_temporary() || !covers(floats, buffer.bytes) || uses.reads.size() != 1 ||
        uses.writes.empty() || !tracer_.stays(floats, quantizer) || !tracer_.is_only_write(codes) ||
        !is_moderate(quantizer.as<op::Quantize>()->affine.scale))
      return;
    SmallVector<Step, 4> replacements;
    for (const BufferUse write : uses.writes) {
      const Step& writer = graph_.steps[write.position];
      const std::optional<View> part = translate(writer.result(), floats, codes, graph_.notes);
      if (!part || writer.backend != quantizer.backend || !has_long_rows(*part, codes)) return;
      const std::optional<Step> replacement = on_codes(writer, quantizer, *part);
      if (!replacement) return;
      replacements.push_back(*replacement);
    }
    for (size_t i = 0; i < replacements.size(); ++i)
      graph_.steps[uses.writes[i].position] = replacements[i];
    tracer_.uses[codes.buffer].writes = uses.writes;
    quantizer.remove();
  }

  /// The layer whose codes only this input reads, if it could as well run there. Or null.
  Step* layer_behind(const View& input, const Step& reader) const {
    Step* const step = tracer_.producer_of(input, reader);
    const auto* layer = step != nullptr ? step->as<op::Int8Layer>() : nullptr;
    if (layer == nullptr || layer->then != nullptr || !is_same(input, step->result()) ||
        !graph_.buffers[input.buffer].is_temporary() ||
        tracer_.uses[input.buffer].reads.size() != 1)
      return nullptr;
    const auto is_kept = [&](const View& each) {
      return !each.defined() || tracer_.stays(each, *step);
    };
    return std::all_of(step->inputs().begin(), step->inputs().end(), is_kept) ? step : nullptr;
  }

  /// For a loop on the codes themselves, such as a clamp.
  void tabulate_after_layer(Step& loop) {
    if (loop.input_count != 1 || loop.views[0].dtype != DType::kUInt8 ||
        loop.result().dtype != DType::kUInt8 || !tracer_.is_only_write(loop.result()) ||
        !lie_alike(loop.views[0], loop.result()) || layer_behind(loop.views[0], loop) == nullptr)
      return;
    if (const std::optional<Tabulated> found = tracer_.tabulate_result(loop))
      loop.operation = op::Recode{{Recoding::Kind::kLookup, &table_of(found->values)}};
  }

  /// Has the layer behind one input do the step's work, while its codes are in the cache.
  bool give_to_layer(Step& step, uint32_t slot, bool is_copy) {
    Step* const producer = layer_behind(step.views[slot], step);
    const View result = step.result();
    if (producer == nullptr) return false;
    op::Int8Layer layer = *producer->as<op::Int8Layer>();
    if (!lie_alike(result, producer->result()) &&
        !(layer.is_convolution && result.size_list[1] > 1 &&
          pixel_step(result.sizes(), result.strides()) != 0))
      return false;
    SmallVector<View, 5> views(producer->inputs());
    if (step.input_count == 2) views.push_back(step.views[1 - slot]);
    if (step.input_count == 2 && !lie_alike(views.back(), result)) return false;
    views.push_back(result);
    Recoding& then = graph_.notes.make<Recoding>(step.as<op::Recode>()->recoding);
    if (slot == 1) std::swap(then.left, then.right);
    if (!is_copy) layer.then = &then;
    graph_.note_merged(step, *producer);
    step = changed(step, layer, views);
    producer->remove();
    return true;
  }

  void settle(Step& step) {
    const CodeTable* const table = step.as<op::Recode>()->recoding.table;
    const bool is_copy = table != nullptr && keeps_codes(*table);
    for (uint32_t slot = 0; slot < step.input_count; ++slot) {
      if (give_to_layer(step, slot, is_copy)) return;
    }
    if (!is_copy) return;
    LoopBuilder loop;
    loop.finish(loop.input(step.views[0]), View(step.result()), step, graph_.notes);
  }

  Graph& graph_;
  CodeTracer tracer_;
};

}  // namespace

void stay_on_codes(Graph& graph) {
  const auto gives_codes = [](const Step& step) {
    const auto* layer = step.as<op::Int8Layer>();
    return step.as<op::Quantize>() != nullptr || (layer != nullptr && layer->settings.output);
  };
  if (std::any_of(graph.steps.begin(), graph.steps.end(), gives_codes)) CodeKeeper(graph).run();
}

}  // namespace rl::plan
