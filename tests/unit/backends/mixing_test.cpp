#include "backends/kernel_properties.h"
#include "prims/autograd/tape.h"

// A tensor that needs a gradient takes an operator's composed form.
namespace rl::properties {
namespace {

Tensor tracked(const Tensor& tensor) {
  Tensor copy = prims::clone(tensor);
  prims::set_requires_grad(copy, true);
  return copy;
}

void check_mixing(std::string_view name, const Tensor& first, std::vector<Value> arguments) {
  const Tensor input = one_in(4) ? precise(first) : first;
  for (Value& argument : arguments) {
    if (argument.is_tensor() && is_floating(argument.as_tensor().dtype()))
      argument = prims::convert_element_type(argument.as_tensor(), input.dtype());
  }
  arguments.insert(arguments.begin(), input);
  const Tensor actual = call(name, arguments);
  arguments[0] = tracked(input);
  assert_close(actual, precise(prims::detached(call(name, arguments))), 64);
}

Tensor any_image() {
  const bool is_large = one_in(4);
  return any_tensor({between(1, 2), awkward(is_large ? 3 : 33), awkward(is_large ? 65 : 9) + 2,
                     awkward(is_large ? 129 : 33) + 2});
}

TEST(MixingKernels, Resize) {
  check_property(30, [] {
    const Value size = make_int_list({awkward(33), awkward(65)});
    check_mixing("aten::upsample_nearest2d.vec", any_image(), {size, {}});
    check_mixing(*rc::gen::element("aten::upsample_bilinear2d.vec", "aten::upsample_bicubic2d.vec",
                                   "aten::_upsample_bicubic2d_aa.vec"),
                 any_image(), {size, one_in(2), {}});
  });
}

TEST(MixingKernels, ResizeBytes) {
  check_property(15, [] {
    const Tensor bytes =
        prims::map([](prims::Term x) { return (x * 100 + 128).to(DType::kUInt8); }, any_image());
    const Value size = make_int_list({awkward(33), awkward(65)});
    const std::string_view name = "aten::_upsample_bilinear2d_aa.vec";
    // Each axis rounds.
    assert_close(call(name, {bytes, size, false, {}}),
                 call(name, {precise(bytes), size, false, {}}), 1.5 / FLT_EPSILON);
  });
}

TEST(MixingKernels, PoolAndPad) {
  check_property(25, [] {
    const Tensor image = sometimes_spoiled(any_image());
    const int64_t side = between(2, 3);
    const Value size = make_int_list({side, side});
    const Value stride = make_int_list({between(1, 3), between(1, 3)});
    const Value padding = make_int_list({between(0, 1), between(0, 1)});
    check_mixing("aten::max_pool2d", image, {size, stride, padding, make_int_list({1}), one_in(2)});
    check_mixing("aten::avg_pool2d", image, {size, stride, padding, one_in(2), one_in(2), {}});
    check_mixing("aten::adaptive_avg_pool2d", image, {stride});
    check_mixing("aten::reflection_pad2d", image, {make_int_list({1, 2, between(0, 2), 0})});
  });
}

TEST(MixingKernels, SampleGrid) {
  check_property(30, [] {
    const Tensor image = any_tensor({between(1, 2), awkward(33), awkward(4), awkward(4)});
    const Tensor grid = any_tensor({image.size(0), awkward(4), awkward(25), 2}, 1.5);
    check_mixing("aten::grid_sampler", image, {grid, between(0, 2), between(0, 2), one_in(2)});
  });
}

TEST(MixingKernels, Bags) {
  check_property(30, [] {
    const Tensor table = prims::contiguous(any_tensor({5, awkward(257)}));
    Dims indices(between(3, 12));
    for (int64_t& index : indices) index = between(0, 4);
    check_mixing("aten::embedding_bag.padding_idx", table,
                 {prims::from_ints(indices),
                  prims::from_ints({0, between(0, 3), 3}),
                  false,
                  between(0, 2),
                  false,
                  {},
                  false,
                  one_in(2) ? Value() : Value(int64_t{1})});
  });
}

TEST(MixingKernels, Fold) {
  check_property(15, [] {
    const int64_t stride = between(1, 4);
    const int64_t places = awkward(33);
    check_mixing("aten::col2im", any_tensor({1, 12, 3 * places}),
                 {make_int_list({2, (places - 1) * stride + 1}), make_int_list({2, 3}),
                  make_int_list({1, 1}), make_int_list({1, 1}), make_int_list({1, stride})});
  });
}

}  // namespace
}  // namespace rl::properties
