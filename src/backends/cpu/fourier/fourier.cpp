#include "backends/cpu/fourier/fourier.h"

#include "backends/cpu/copy.h"
#include "backends/cpu/fourier/fourier_rows.h"
#include "base/pacer.h"
#include "base/thread_pool.h"
#include "prims/complex.h"
#include "tensor/geometry.h"
#include "tensor/merged_dims.h"

namespace rl::cpu {
namespace {

/// One operation, as its kernel sees it.
struct FourierWork {
  /// The lines at these strides. They come in the order of the operand that is not dense along
  /// them, so that neighbours there share a tile.
  LineGrid grid(Ints input_strides, Ints result_strides, Region& region) const {
    Dims sizes(result.sizes());
    sizes[dim] = 1;
    const size_t leader = input_strides[dim] == 1 ? 1 : 0;
    Dims strides[2];
    strides[leader] = Dims(input_strides);
    strides[1 - leader] = Dims(result_strides);
    const MergedDims merged(sizes, {strides, 2});
    const std::span dimensions = region.array<LineGrid::Dimension>(merged.rank());
    for (size_t i = 0; i < dimensions.size(); ++i) {
      dimensions[i] = {merged.size(i),
                       {merged.stride(i, leader) * line.input_parts(),
                        merged.stride(i, 1 - leader) * line.result_parts()}};
    }
    return {dimensions,
            {(line.inputs > 1 ? input_strides[dim] : 1) * line.input_parts(),
             result_strides[dim] * line.result_parts()}};
  }

  bool is_in_rows(const Tensor& tensor) const {
    return tensor.stride(dim) == 1 || tensor.size(dim) == 1;
  }

  /// Its own, if each line is a dense row.
  Dims strides_of_rows(const Tensor& tensor) const {
    if (is_in_rows(tensor)) return Dims(tensor.strides());
    Dims sizes(tensor.sizes());
    const int64_t length = std::exchange(sizes[dim], 1);
    Dims strides = contiguous_strides(sizes);
    for (int64_t& stride : strides) stride *= length;
    strides[dim] = 1;
    return strides;
  }

  int64_t lines() const { return result.numel() / line.results; }

  const Tensor& input;
  const Tensor& result;
  int64_t dim;
  FourierLine line;
};

template <typename T>
const Kernel& prepare_in_tiles(const FourierWork& work, Region& region) {
  const TiledFourier<T> tiles(
      work.line, work.grid(work.input.strides(), work.result.strides(), region), region);
  return make_kernel(
      region, [=](Addresses operands) { tiles.run(as<T>(operands[0]), as<T>(operands[1])); });
}

template <typename T>
const Kernel& prepare_by_rows(const FourierWork& work, double row_cost, Region& region) {
  const Dims input_strides = work.strides_of_rows(work.input);
  const Dims result_strides = work.strides_of_rows(work.result);
  const Staging in =
      work.is_in_rows(work.input) ? Staging() : Staging::in(work.input, input_strides, region);
  const Staging out = work.is_in_rows(work.result)
                          ? Staging()
                          : Staging::out(work.result, result_strides, work.result.dtype(), region);
  const LineGrid grid = work.grid(input_strides, result_strides, region);
  const RowFourier<T> row(work.line, region);
  const int64_t row_work = kElementWork * static_cast<int64_t>(row_cost);
  return make_kernel(
      region, [=, lines = work.lines(), length = work.line.length](Addresses operands) {
        const Staged input(in, operands[0]);
        const Staged result(out, operands[1]);
        // Where the rows are too few for the threads, these share the tiles of each instead.
        const bool shares_rows = lines >= threads_for(row_work / 2);
        parallel_for(lines, shares_rows ? row_work : 0, [&](int64_t begin, int64_t end) {
          Pacer pacer;
          for (int64_t index = begin; index < end; ++index, pacer.count(length)) {
            int64_t offsets[2];
            grid.locate(index, offsets);
            row.run(input.data<T>() + offsets[0], result.data<T>() + offsets[1]);
          }
        });
        result.deliver();
      });
}

template <typename T>
const Kernel& prepare_fourier(const FourierWork& work, Region& region) {
  const int64_t points = work.line.points();
  const double row_cost = cost_of_row(points, tile_lanes<T>());
  const int64_t copies =
      (work.is_in_rows(work.input) ? 0 : 1) + (work.is_in_rows(work.result) ? 0 : 1);
  const double by_rows = double(work.lines()) * (row_cost + double(copies * points));
  return by_rows < cost_of_tiles(points, work.lines(), tile_lanes<T>())
             ? prepare_by_rows<T>(work, row_cost, region)
             : prepare_in_tiles<T>(work, region);
}

}  // namespace

const Kernel& prepare(const op::Fourier& transform, Operands inputs, const Tensor& result,
                      Region& region) {
  const Tensor& input = inputs[0];
  const RealEnd real = !is_complex(input.dtype())    ? RealEnd::kInput
                       : !is_complex(result.dtype()) ? RealEnd::kResult
                                                     : RealEnd::kNeither;
  const FourierWork work{input,
                         result,
                         transform.dim,
                         {transform.length, input.size(transform.dim), transform.results(), real,
                          transform.is_inverse, transform.scale}};
  return prims::real_dtype(input.dtype()) == DType::kFloat32
             ? prepare_fourier<float>(work, region)
             : prepare_fourier<double>(work, region);
}

}  // namespace rl::cpu
