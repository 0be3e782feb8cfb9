#include "backends/cpu/reductions/normalization.h"

#include <cmath>

#include "backends/cpu/kernels.h"
#include "backends/cpu/reductions/folding.h"
#include "tensor/geometry.h"

namespace rl::cpu {
namespace {

template <typename T>
const Kernel& prepare_softmax(const op::Softmax& softmax, const Tensor& input, Region& region) {
  const LineBlocks blocks = LineBlocks::whole(
      lines_through(input.sizes(), input.dim() - 1 - softmax.later_dims), sizeof(T));
  return make_kernel(region, [=, staging = Staging::row_major(input, region)](Addresses operands) {
    const Staged values(staging, operands[0]);
    blocks.for_each(kElementWork / 2, [&](const LineShape& block, int64_t start, int64_t) {
      kernels().reductions->of<T>().softmax(values.data<T>() + start, block,
                                            as<T>(operands[1]) + start, softmax.logarithm);
    });
  });
}

/// The spread of a whole is that of its parts, and that of their means.
void merge_moments(const Folding::Merge& merge, Folded from, Folded to) {
  const LineShape& shape = merge.shape;
  const auto weight = [&](int64_t part) { return static_cast<double>(merge.cut.size(part)); };
  const auto count = static_cast<double>(merge.cut.start(shape.length));
  for (int64_t line = 0; line < shape.outer * shape.inner; ++line) {
    const int64_t start = line / shape.inner * shape.outer_stride + line % shape.inner;
    const double* means = as<double>(from.first) + start;
    const double* spreads = as<double>(from.second) + start;
    const double guess = std::isfinite(means[0]) ? means[0] : 0;
    double sum = 0;
    for (int64_t i = 0; i < shape.length; ++i) sum += weight(i) * (means[i * shape.inner] - guess);
    const double mean = guess + sum / count;
    double spread = 0;
    for (int64_t i = 0; i < shape.length; ++i) {
      const double gap = means[i * shape.inner] - mean;
      spread += spreads[i * shape.inner] + weight(i) * gap * gap;
    }
    as<double>(to.first)[line] = mean;
    as<double>(to.second)[line] = spread;
  }
}

Folding::Method moments_method(DType dtype) {
  const ReductionLoops& loops = *kernels().reductions;
  return {LineFold::kSum, dtype == DType::kFloat64 ? loops.doubles.moments : loops.floats.moments,
          nullptr, sizeof(double), sizeof(double)};
}

void find_moments(const Folding& folding, std::byte* input, Folded results) {
  folding.run(input, results, [](const Folding::Merge& merge, Folded from, Folded to) {
    merge_moments(merge, from, to);
  });
}

/// The weight, the bias, and the way of a result that is computed with some strides.
struct NormStagings {
  NormStagings(Operands inputs, const Tensor& result, Ints strides, Region& region)
      : weight(Staging::row_major(inputs[1], region)),
        bias(Staging::row_major(inputs[2], region)),
        result(Staging::out(result, strides, result.dtype(), region)) {}

  Staging weight;
  Staging bias;
  Staging result;
};

template <typename T>
const Kernel& prepare_row_norm(const op::LayerNorm& norm, Operands inputs, const Tensor& result,
                               Region& region) {
  const int64_t rows = result.numel() / norm.width;
  const int64_t channels = norm.groups > 0 ? result.size(1) / norm.groups : norm.width;
  const Staging values = Staging::row_major(inputs[0], region);
  const NormStagings stagings(inputs, result, contiguous_strides(result.sizes()), region);
  return make_kernel(region, [=](Addresses operands) {
    const Staged input(values, operands[0]);
    const Staged weight(stagings.weight, operands[1]);
    const Staged bias(stagings.bias, operands[2]);
    const Staged out(stagings.result, operands[3]);
    const RowNorm<T> each{
        weight.data<T>(), bias.data<T>(), norm.width,  std::max<int64_t>(norm.groups, 1),
        channels,         norm.epsilon,   norm.centres};
    parallel_for(rows, norm.width * kElementWork / 2, [&](int64_t begin, int64_t end) {
      kernels().reductions->of<T>().normalize(each, input.data<T>(), begin, end, out.data<T>());
    });
    out.deliver();
  });
}

/// Groups of channels that are innermost. Their moments are merged from those of each channel.
template <typename T>
class PixelNorm final : public Kernel {
 public:
  PixelNorm(const op::LayerNorm& norm, Operands inputs, const Tensor& result, Region& region)
      : norm_(norm),
        images_(result.size(0)),
        channels_(result.size(1)),
        area_(result.numel() / images_ / channels_),
        folding_(inputs[0], without_area(result.sizes()), moments_method(result.dtype()), region),
        stagings_(inputs, result, channels_last_strides(result.sizes()), region) {}

  void run(Addresses operands) const override {
    const int64_t count = images_ * channels_;
    const Scratch<T> numbers(3 * count);
    find_numbers(operands, numbers.data());
    const Staged out(stagings_.result, operands[3]);
    const EvenCut cut = EvenCut::at_most(area_, ceil_div(LineBlocks::kElements, channels_));
    const auto scale = [&](int64_t begin, int64_t end) {
      for (int64_t index = begin; index < end; ++index) {
        const T* own = &numbers[index / cut.parts * channels_];
        const int64_t at = (index / cut.parts * area_ + cut.start(index % cut.parts)) * channels_;
        kernels().reductions->of<T>().scale_columns(
            {own, own + count, own + 2 * count, channels_}, as<T>(operands[0]) + at,
            cut.size(index % cut.parts), out.data<T>() + at);
      }
    };
    parallel_for(images_ * cut.parts, cut.size(0) * channels_ * kElementWork / 4, scale);
    out.deliver();
  }

 private:
  static Dims without_area(Dims sizes) {
    std::fill(sizes.begin() + 2, sizes.end(), 1);
    return sizes;
  }

  /// The means, the factors and the biases, each for every channel of every image.
  void find_numbers(Addresses operands, T* numbers) const {
    const int64_t count = images_ * channels_;
    const int64_t members = channels_ / norm_.groups;
    const Scratch<double> moments(4 * count);
    const auto part = [&](int64_t i) { return reinterpret_cast<std::byte*>(&moments[i * count]); };
    find_moments(folding_, operands[0], {part(0), part(1)});
    merge_moments(
        {LineShape::dense(count / members, members, 1), EvenCut::into(norm_.width, members)},
        {part(0), part(1)}, {part(2), part(3)});
    const Staged weight(stagings_.weight, operands[1]);
    const Staged bias(stagings_.bias, operands[2]);
    for (int64_t group = 0, at = 0; at < count; ++group) {
      const double variance = moments[3 * count + group] / static_cast<double>(norm_.width);
      const auto scale = static_cast<T>(1 / std::sqrt(variance + norm_.epsilon));
      const int64_t first = at % channels_;
      for (int64_t channel = first; channel < first + members; ++channel, ++at) {
        numbers[at] = static_cast<T>(moments[2 * count + group]);
        numbers[count + at] = operands[1] != nullptr ? scale * weight.data<T>()[channel] : scale;
        numbers[2 * count + at] = operands[2] != nullptr ? bias.data<T>()[channel] : 0;
      }
    }
  }

  op::LayerNorm norm_;
  int64_t images_;
  int64_t channels_;
  int64_t area_;
  Folding folding_;
  NormStagings stagings_;
};

template <typename T>
const Kernel& prepare_norm(const op::LayerNorm& norm, Operands inputs, const Tensor& result,
                           Region& region) {
  if (norm.groups > 0 && !inputs[0]->is_contiguous() && is_channels_last(inputs[0]))
    return region.make<PixelNorm<T>>(norm, inputs, result, region);
  return prepare_row_norm<T>(norm, inputs, result, region);
}

}  // namespace

const Kernel& prepare(const op::Softmax& softmax, Operands inputs, const Tensor& result,
                      Region& region) {
  return result.dtype() == DType::kFloat32 ? prepare_softmax<float>(softmax, inputs[0], region)
                                           : prepare_softmax<double>(softmax, inputs[0], region);
}

const Kernel& prepare(const op::LayerNorm& norm, Operands inputs, const Tensor& result,
                      Region& region) {
  return result.dtype() == DType::kFloat32 ? prepare_norm<float>(norm, inputs, result, region)
                                           : prepare_norm<double>(norm, inputs, result, region);
}

const Kernel& prepare(const op::Moments& moments, Operands inputs, Span<Tensor> results,
                      Region& region) {
  const Tensor& input = inputs[0];
  if (moments.kind != op::Moments::Kind::kCentral) {
    return prepare_reduction(
        moments.kind == op::Moments::Kind::kSizes ? LineFold::kSumOfSizes : LineFold::kSumOfSquares,
        input, results[0], region);
  }
  const Folding& folding =
      region.make<Folding>(input, results[0].sizes(), moments_method(input.dtype()), region);
  const auto delivery = [&](const Tensor& result) {
    return Staging::out(result, folding.result_strides(), DType::kFloat64, region);
  };
  const std::array deliveries{delivery(results[0]), delivery(results[1])};
  return make_kernel(region, [=, &folding](Addresses operands) {
    const Staged means(deliveries[0], operands[1]);
    const Staged spreads(deliveries[1], operands[2]);
    find_moments(folding, operands[0], {means.data<std::byte>(), spreads.data<std::byte>()});
    means.deliver();
    spreads.deliver();
  });
}

}  // namespace rl::cpu
