#pragma once

#include <complex>
#include <cstring>

#include "numbers.h"

// Real or complex matrices in device memory, for cuFFT and cuSOLVER.
namespace stand_in {

using Number = std::complex<double>;

/// Dense and column-major.
struct Array {
  bool is_complex() const { return type == blas::kComplex64 || type == blas::kComplex128; }
  size_t part_bytes() const { return type == blas::kFloat32 || type == blas::kComplex64 ? 4 : 8; }
  size_t item_bytes() const { return part_bytes() * (is_complex() ? 2 : 1); }
  Numbers parts() const {
    return {data, part_bytes() == 4 ? rl::DType::kFloat32 : rl::DType::kFloat64};
  }

  Number read(int64_t row, int64_t column) const {
    const int64_t i = row + column * rows;
    return is_complex() ? Number(parts().read(2 * i), parts().read(2 * i + 1)) : parts().read(i);
  }

  void write(int64_t row, int64_t column, Number value) const {
    const int64_t i = row + column * rows;
    parts().write(is_complex() ? 2 * i : i, value.real());
    if (is_complex()) parts().write(2 * i + 1, value.imag());
  }

  /// For what a library says that it overwrites.
  void spoil() const { std::memset(const_cast<void*>(data), 0xFF, rows * columns * item_bytes()); }

  void require_valid(int64_t leading) const {
    require(is_complex() || type == blas::kFloat32 || type == blas::kFloat64, "an unknown type");
    require(rows > 0 && columns > 0 && leading == rows,
            "only dense matrices with elements are modelled");
    require(reinterpret_cast<Address>(data) % item_bytes() == 0, "an operand is misaligned");
    parts().require_on_gpu(rows * columns * (is_complex() ? 2 : 1));
  }

  const void* data;
  int type;
  int64_t rows;
  int64_t columns = 1;
};

class Workspace {
 public:
  Workspace(void* data, size_t bytes) : data_(data), bytes_(bytes) {
    require(holds(current_gpu(), data, bytes) && reinterpret_cast<Address>(data) % 256 == 0,
            "a workspace is aligned device memory of the size that was asked for");
  }

  void spoil() const { std::memset(data_, 0xFF, bytes_); }

 private:
  void* data_;
  size_t bytes_;
};

}  // namespace stand_in
