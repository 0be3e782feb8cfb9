#pragma once

#include "rushlight/cuda.h"
#include "torch/rushlight/generator.h"

namespace rushlight::libtorch {

namespace indexing {
struct TensorIndex;
}
class GradientSlot;

template <typename T, size_t kRank>
class TensorAccessor {
 public:
  TensorAccessor(T* data, const int64_t* sizes, const int64_t* strides)
      : data_(data), sizes_(sizes), strides_(strides) {}

  T* data() const { return data_; }
  IntArrayRef sizes() const { return {sizes_, kRank}; }
  IntArrayRef strides() const { return {strides_, kRank}; }
  int64_t size(int64_t dim) const { return sizes_[dim]; }
  int64_t stride(int64_t dim) const { return strides_[dim]; }
  decltype(auto) operator[](int64_t index) const {
    if constexpr (kRank == 1) {
      return data_[index * strides_[0]];
    } else {
      return TensorAccessor<T, kRank - 1>(data_ + index * strides_[0], sizes_ + 1, strides_ + 1);
    }
  }

 private:
  T* data_;
  const int64_t* sizes_;
  const int64_t* strides_;
};

class Tensor {
 public:
  /// Undefined.
  Tensor() = default;
  Tensor(rushlight::Tensor native) : native_(std::move(native)) {}
  Tensor(const Tensor&) = default;
  Tensor(Tensor&& other) noexcept : native_(std::exchange(other.native_, nullopt)) {}
  ~Tensor() = default;

  Tensor& operator=(Tensor other) & noexcept {
    native_.swap(other.native_);
    return *this;
  }
  // To a temporary, as in `x[0] = 1`, assignment writes the elements.
  void operator=(const Tensor& source) && { copy_(source); }
  void operator=(const Scalar& value) && { fill_(value); }

  const rushlight::Tensor& native() const {
    if (!native_) throw Error("the tensor is undefined");
    return *native_;
  }
  bool defined() const { return native_.has_value(); }
  void reset() { native_.reset(); }
  bool is_same(const Tensor& other) const {
    return defined() && other.defined() ? native_->is(*other.native_)
                                        : defined() == other.defined();
  }

  IntArrayRef sizes() const {
    static constexpr int64_t kUndefinedSize = 0;
    return defined() ? IntArrayRef(native_->sizes()) : IntArrayRef(kUndefinedSize);
  }
  IntArrayRef strides() const { return native().strides(); }
  int64_t dim() const { return static_cast<int64_t>(sizes().size()); }
  int64_t ndimension() const { return dim(); }
  int64_t size(int64_t dim) const { return sizes()[wrapped(dim)]; }
  int64_t stride(int64_t dim) const { return strides()[wrapped(dim)]; }
  int64_t numel() const { return defined() ? native_->numel() : 0; }
  IntArrayRef sym_sizes() const { return sizes(); }
  int64_t sym_size(int64_t dim) const { return size(dim); }
  int64_t sym_numel() const { return numel(); }
  int64_t element_size() const { return static_cast<int64_t>(itemsize()); }
  size_t itemsize() const { return elementSize(scalar_type()); }
  size_t nbytes() const { return static_cast<size_t>(numel()) * itemsize(); }
  ScalarType scalar_type() const {
    return defined() ? static_cast<ScalarType>(native_->dtype()) : ScalarType::Undefined;
  }
  TypeMeta dtype() const { return TypeMeta(scalar_type()); }
  Device device() const { return native().device(); }
  Layout layout() const {
    return defined() ? static_cast<Layout>(operate<int64_t>("prim::layout", {*this})) : kStrided;
  }
  TensorOptions options() const { return TensorOptions(dtype()).device(device()); }
  bool is_cpu() const { return defined() && device().is_cpu(); }
  bool is_cuda() const { return defined() && device().is_cuda(); }
  bool is_meta() const { return defined() && device().is_meta(); }
  bool is_mps() const { return false; }
  bool is_xpu() const { return false; }
  bool is_mkldnn() const { return false; }
  bool is_nested() const { return false; }
  bool is_sparse() const { return defined() && operate<bool>("prim::is_sparse", {*this}); }
  bool is_quantized() const { return scalar_type() >= kQInt8 && scalar_type() <= kQInt32; }
  bool has_storage() const { return defined(); }
  bool is_alias_of(const Tensor& other) const { return native().shares_storage(other.native()); }
  /// "CPUFloatType"
  std::string toString() const {
    if (!defined()) return "UndefinedType";
    return (is_meta() ? "Meta" : DeviceTypeName(device().type())) +
           libtorch::toString(scalar_type()) + "Type";
  }
  /// The old way to ask for a dtype or a device.
  struct Kind;
  Kind type() const;
  bool is_contiguous() const { return !defined() || native_->is_contiguous(); }
  bool is_contiguous(MemoryFormat format) const {
    return operate<bool>("aten::is_contiguous", {*this, format});
  }

  void* data_ptr() const {
    return translated([&] { return native().mutable_data(); });
  }
  void* mutable_data_ptr() const { return data_ptr(); }
  const void* const_data_ptr() const {
    return translated([&] { return native().data(); });
  }
  template <typename T>
  T* data_ptr() const {
    return static_cast<T*>(holding<T>().data_ptr());
  }
  template <typename T>
  T* mutable_data_ptr() const {
    return data_ptr<T>();
  }
  template <typename T>
  T* data() const {
    return data_ptr<T>();
  }
  template <typename T>
  const T* const_data_ptr() const {
    return static_cast<const T*>(holding<T>().const_data_ptr());
  }
  template <typename T, size_t kRank>
  TensorAccessor<T, kRank> accessor() const& {
    if (sizes().size() != kRank) {
      throw Error("an accessor of " + std::to_string(kRank) + " dimensions for a tensor of " +
                  std::to_string(dim()));
    }
    return {data_ptr<T>(), sizes().data(), strides().data()};
  }
  template <typename T, size_t kRank>
  TensorAccessor<T, kRank> accessor() && = delete;
  Scalar item() const {
    return Scalar(translated([&] { return native().item(); }));
  }
  template <typename T>
  T item() const {
    return item().to<T>();
  }

  Tensor to(TensorOptions options, bool non_blocking = false, bool copy = false) const {
    if (options.has_memory_format()) return to(options, non_blocking, copy, nullopt);
    return translated(
        [&] { return native().to(options.native_device(), options.native_dtype(), copy); });
  }
  Tensor to(Device device, ScalarType dtype, bool non_blocking = false, bool copy = false) const {
    return to(TensorOptions(dtype).device(device), non_blocking, copy);
  }
  Tensor to(TensorOptions options, bool non_blocking, bool copy,
            optional<MemoryFormat> format) const {
    return operate<Tensor>("aten::to.device",
                           {*this, options.has_device() ? options.device() : device(),
                            (options.has_dtype() ? options.dtype() : dtype()).toScalarType(),
                            non_blocking, copy, format ? format : options.memory_format_opt()});
  }
  Tensor to(const Tensor& other, bool non_blocking = false, bool copy = false) const {
    return to(other.options(), non_blocking, copy);
  }
  Tensor toType(ScalarType dtype) const { return to(dtype); }
  Tensor contiguous() const {
    return translated([&] { return native().contiguous(); });
  }
  Tensor contiguous(MemoryFormat format) const {
    return operate<Tensor>("aten::contiguous", {*this, format}, {"memory_format"});
  }
  Tensor data() const { return detach(); }
  Tensor variable_data() const { return detach(); }
  Tensor tensor_data() const { return detach(); }
  void set_data(const Tensor& source) const {
    const rushlight::GradMode no_history(false);
    set_(source);
  }
  Tensor detach() const {
    return translated([&] { return native().detach(); });
  }
  Tensor cpu() const { return to(kCPU); }
  Tensor cuda() const { return to(kCUDA); }
  template <typename Stream>
  void record_stream(const Stream& stream) const {
    translated([&] { share_with_cuda_stream(native(), stream.stream()); });
  }

  bool requires_grad() const { return defined() && native_->requires_grad(); }
  const Tensor& requires_grad_(bool wanted = true) const {
    translated([&] { native().set_requires_grad(wanted); });
    return *this;
  }
  const Tensor& set_requires_grad(bool wanted) const { return requires_grad_(wanted); }
  void backward(const Tensor& gradient = {}, optional<bool> retain_graph = {},
                bool create_graph = false) const {
    run_operator<void>("aten::backward", *this, gradient, retain_graph, create_graph);
  }
  Tensor grad() const { return defined() ? run_operator("prim::grad", *this) : Tensor(); }
  GradientSlot mutable_grad() const;
  /// Only to be compared with null.
  const void* grad_fn() const {
    return requires_grad() && !is_leaf() ? native().identity() : nullptr;
  }

#include "torch/rushlight/generated/methods.h"

  // Without these, the number would be taken for `unbiased`.
  Tensor std(int dim) const { return std(IntArrayRef(dim), true); }
  Tensor var(int dim) const { return var(IntArrayRef(dim), true); }
  Tensor view(ScalarType dtype) const { return run_operator("prims::view_of_dtype", *this, dtype); }
  Tensor where(const Tensor& condition, const Tensor& other) const {
    return run_operator("aten::where", condition, *this, other);
  }

  Tensor operator[](int64_t index) const { return select(0, index); }
  template <typename T, If<std::is_same_v<T, Scalar>> = 0>
  Tensor operator[](const T& index) const {
    TORCH_CHECK(index.isIntegral(false), "only an integer can be in the brackets");
    return select(0, index.toLong());
  }
  Tensor operator[](const Tensor& index) const {
    TORCH_CHECK(index.dim() == 0 && isIntegralType(index.scalar_type(), false),
                "only a single integer can be in the brackets: use index()");
    return select(0, index.item<int64_t>());
  }
  using Indices = ArrayRef<indexing::TensorIndex>;
  Tensor index(Indices indices) const;
  Tensor& index_put_(Indices indices, const Tensor& values) const;
  Tensor& index_put_(Indices indices, const Scalar& value) const;
  Tensor index(std::initializer_list<indexing::TensorIndex> indices) const;
  Tensor& index_put_(std::initializer_list<indexing::TensorIndex> indices,
                     const Tensor& values) const;
  Tensor& index_put_(std::initializer_list<indexing::TensorIndex> indices,
                     const Scalar& value) const;

 private:
  template <typename T>
  const Tensor& holding() const {
    constexpr ScalarType kWanted = scalar_type_of<std::remove_const_t<T>>();
    TORCH_CHECK(scalar_type() == kWanted, "the tensor holds ", scalar_type(), ", not ", kWanted);
    return *this;
  }
  size_t wrapped(int64_t index) const {
    return static_cast<size_t>(maybe_wrap_dim(index, dim(), false));
  }

  optional<rushlight::Tensor> native_;
};

struct Tensor::Kind : private Tensor {
  explicit Kind(const Tensor& of) : Tensor(of) {}
  using Tensor::is_cuda, Tensor::options, Tensor::toString;
  ScalarType scalarType() const { return scalar_type(); }
};
inline Tensor::Kind Tensor::type() const { return Kind(*this); }

inline Operand::Operand(const Tensor& tensor)
    : value(tensor.defined() ? Value(tensor.native()) : Value()) {}

inline Tensor make_with(const TensorOptions& options, std::string_view name, Operands operands,
                        OperandNames names) {
  Tensor made = call_with(name, operands, names, options).take_tensor();
  if (options.requires_grad()) made.requires_grad_();
  return made;
}

/// A tensor's gradient. To reset it or assign to it, as it is returned, changes the tensor's own.
class GradientSlot : public Tensor {
 public:
  explicit GradientSlot(const Tensor& owner) : Tensor(owner.grad()), owner_(owner) {}

  void reset() && { std::move(*this) = Tensor(); }
  void operator=(const Tensor& gradient) && {
    translated([&] {
      owner_.native().set_grad(gradient.defined() ? optional(gradient.native()) : nullopt);
    });
  }

 private:
  Tensor owner_;
};

inline GradientSlot Tensor::mutable_grad() const { return GradientSlot(*this); }

}  // namespace rushlight::libtorch
