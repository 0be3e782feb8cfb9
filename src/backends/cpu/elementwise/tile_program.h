#pragma once

#include "backends/cpu/backend.h"
#include "backends/cpu/copy.h"
#include "backends/cpu/elementwise/map_loops.h"
#include "backends/cpu/kernels.h"

namespace rl::cpu {

/// How the elements of one operand of a formula lie in a tile.
struct TileOperand {
  enum Access : uint8_t {
    /// End to end.
    kPacked,
    /// One element serves the whole tile.
    kNumber,
    /// As the strides say, and the same in every tile.
    kSteady,
    kStrided,
  };

  /// Whether each is dense, or one number.
  bool has_long_rows() const {
    return access == kStrided && (column_stride == 0 || column_stride == 1) && !has_short_rows;
  }

  DType dtype;
  Access access;
  int64_t row_stride = 0;
  int64_t column_stride = 0;
  /// From one plane to the next, in a tile of several.
  int64_t layer_stride = 0;
  /// They are then better gathered into a tile than given a loop each.
  bool has_short_rows = false;
};

/// A formula as one loop for each node, or for each chain of cheap ones, over a tile that stays in
/// L1. An operand that is packed and of its compute type is used where it lies.
class TileProgram {
  enum Base : uint32_t { kWorkspace, kConstants, kFirstOperand };
  struct Place {
    uint32_t base = kWorkspace;
    uint32_t offset = 0;
  };
  struct Step {
    enum Kind : uint8_t { kMap, kChain, kConvert, kSpread, kMapRows, kLoad, kStore, kStoreNumber };

    union {
      MapKernel map;
      ChainKernel chain;
      RowMapKernel map_rows;
      PlaneCopy copy;
    };
    Place out;
    std::array<Place, 3> in;
    Kind kind;
    /// It computes one number for the whole tile.
    bool is_single;
    /// Of an element of the tile, for the steps that follow strides.
    uint8_t item_bytes = 0;
    /// For a step by rows: a bit for each operand that is one number.
    uint8_t singles = 0;
    /// For a chain: its part of `links_`.
    uint32_t first_link = 0;
    uint32_t link_count = 0;
  };

 public:
  static constexpr int64_t kTile = 512;

  /// `operands` are the inputs, and then the result. No tile has more than `most` elements.
  TileProgram(prims::Formula formula, Span<TileOperand> operands, int64_t most, Region& region);

  /// One thread's work on some tiles.
  class Run {
   public:
    explicit Run(const TileProgram& program);
    /// Where an operand's part of the next tile begins.
    std::byte*& operand(size_t index) { return bases_[kFirstOperand + index]; }
    /// Before the first tile, with the shape of the largest.
    void start(int64_t rows, int64_t columns, int64_t layers = 1) {
      execute(program_.prologue_, rows, columns, layers);
    }
    void tile(int64_t rows, int64_t columns, int64_t layers = 1) {
      execute(program_.body_, rows, columns, layers);
    }

   private:
    static constexpr size_t kLocalBytes = 16 << 10;

    void execute(Span<Step> steps, int64_t rows, int64_t columns, int64_t layers) const;
    void execute_by_rows(const Step& step, int64_t rows, int64_t columns, int64_t layers) const;
    /// For the copies that follow an operand's strides.
    void execute_by_planes(const Step& step, int64_t rows, int64_t columns, int64_t layers) const;
    std::byte* at(Place place) const { return bases_[place.base] + place.offset; }

    const TileProgram& program_;
    Scratch<std::byte> large_;
    SmallVector<std::byte*, 20> bases_;
    alignas(kAlignment) std::byte local_[kLocalBytes];
  };

  bool needs_workspace() const { return workspace_bytes_ != 0; }

  /// Elements `begin` to `end` of operands that are all packed or numbers.
  void run_flat(Addresses operands, int64_t begin, int64_t end) const;
  /// For a formula of one packed float32 input: replaces the elements by their results.
  void apply_in_place(float* data, int64_t count) const;

 private:
  friend class TileCompiler;

  Span<TileOperand> operands_;
  Span<Step> prologue_;
  Span<Step> body_;
  Span<ChainLink> links_;
  std::byte* constants_ = nullptr;
  size_t workspace_bytes_ = 0;
  int64_t flat_tile_ = kTile;
};

}  // namespace rl::cpu
