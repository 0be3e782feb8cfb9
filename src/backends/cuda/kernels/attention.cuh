// Attention with a running softmax, so that no score reaches global memory. A block takes some rows
// of one head and some features of its values, and meets the keys 32 at a time. In a warp, a lane
// stands for a key while it scores, and for a feature while it sums.

using T = Compute<Element>;

constexpr unsigned kBlockRows = kBlock / kWarp * kRows;
/// Features of the queries and keys that are in shared memory at once.
constexpr unsigned kChunk = 32;

/// [batch, head, row, column]
struct Heads {
  Element* head(Index batch, Index number) const {
    return data + batch * Index(batch_step) + number * Index(head_step);
  }
  Index offset(Index row, Index column) const {
    return row * Index(row_step) + column * Index(column_step);
  }

  Element* data;
  Word batch_step;
  Word head_step;
  Word row_step;
  Word column_step;
};

struct Arguments {
  Heads result;
  Heads query;
  Heads key;
  Heads value;
  /// Its data may be null.
  Heads mask;
  Word heads;
  Word heads_per_key;
  Word rows;
  Word keys;
  Word depth;
  Word width;
  Word causal;
  Word spoils_empty_rows;
  Word mask_replaces;
  double scale;
};

/// Fills a tile with a corner of a matrix, and with zeros past its edges.
template <unsigned kTileRows>
void load_tile(T (&tile)[kTileRows][kChunk + 1], const Heads& layout, const Element* matrix,
               Index first_row, Index rows, Index first_column, Index columns) {
  for (unsigned i = threadIdx.x; i < kTileRows * kChunk; i += kBlock) {
    const Index row = first_row + i / kChunk;
    const Index column = first_column + i % kChunk;
    const bool is_inside = row < rows && column < columns;
    tile[i / kChunk][i % kChunk] = is_inside ? widen(matrix[layout.offset(row, column)]) : T(0);
  }
}

extern "C" __global__ void __launch_bounds__(kBlock) rushlight_attention(const Arguments a) {
  // The odd width keeps a column out of any one memory bank.
  __shared__ T queries[kBlockRows][kChunk + 1];
  __shared__ T keys[kWarp][kChunk + 1];

  const Index row_tiles = (Index(a.rows) + kBlockRows - 1) / kBlockRows;
  const Index feature_tiles = (Index(a.width) + kSlices * kWarp - 1) / (kSlices * kWarp);
  const Index top = blockIdx.x % row_tiles * kBlockRows;
  const Index first_feature = blockIdx.x / row_tiles % feature_tiles * kSlices * kWarp;
  const Index head = blockIdx.x / row_tiles / feature_tiles % Index(a.heads);
  const Index batch = blockIdx.x / row_tiles / feature_tiles / Index(a.heads);
  const Element* query = a.query.head(batch, head);
  const Element* key = a.key.head(batch, head / Index(a.heads_per_key));
  const Element* value = a.value.head(batch, head / Index(a.heads_per_key));
  const unsigned lane = threadIdx.x % kWarp;
  const unsigned own = threadIdx.x / kWarp * kRows;

  T most[kRows];
  T total[kRows] = {};
  T sums[kRows][kSlices] = {};
#pragma unroll
  for (int r = 0; r < kRows; ++r) most[r] = -infinity<T>();

  const Index seen = a.causal ? op::min<Index>(a.keys, top + kBlockRows) : Index(a.keys);
  for (Index first_key = 0; first_key < seen; first_key += kWarp) {
    T weights[kRows] = {};
    for (Index chunk = 0; chunk < a.depth; chunk += kChunk) {
      __syncthreads();
      load_tile(queries, a.query, query, top, a.rows, chunk, a.depth);
      load_tile(keys, a.key, key, first_key, seen, chunk, a.depth);
      __syncthreads();
#pragma unroll 8
      for (unsigned i = 0; i < kChunk; ++i) {
#pragma unroll
        for (int r = 0; r < kRows; ++r) {
          weights[r] = op::multiply_add(queries[own + r][i], keys[lane][i], weights[r]);
        }
      }
    }

#pragma unroll
    for (int r = 0; r < kRows; ++r) {
      const Index row = top + own + r;
      const Index column = first_key + lane;
      T score = weights[r] * T(a.scale);
      if (row >= a.rows || column >= seen || (a.causal && column > row)) {
        score = -infinity<T>();
      } else if (a.mask.data != nullptr) {
        const T mask = widen(a.mask.head(batch, head)[a.mask.offset(row, column)]);
        score = a.mask_replaces && mask != 0 ? mask : score + mask;
      }
      const T new_most = op::max(most[r], across_team<kMax, kWarp>(score));
      // A row that has seen nothing yet must not take infinity from infinity.
      const T shift = new_most == -infinity<T>() ? T(0) : new_most;
      const T fade = op::exp(most[r] - shift);
      most[r] = new_most;
      weights[r] = op::exp(score - shift);
      total[r] = op::multiply_add(total[r], fade, weights[r]);
#pragma unroll
      for (int s = 0; s < kSlices; ++s) sums[r][s] *= fade;
    }

    const unsigned count = op::min<Index>(kWarp, seen - first_key);
    for (unsigned k = 0; k < count; ++k) {
      T features[kSlices];
#pragma unroll
      for (int s = 0; s < kSlices; ++s) {
        const Index feature = first_feature + s * kWarp + lane;
        features[s] = feature < a.width ? widen(value[a.value.offset(first_key + k, feature)]) : 0;
      }
#pragma unroll
      for (int r = 0; r < kRows; ++r) {
        const T weight = __shfl_sync(kAllLanes, weights[r], k);
#pragma unroll
        for (int s = 0; s < kSlices; ++s) {
          sums[r][s] = op::multiply_add(weight, features[s], sums[r][s]);
        }
      }
    }
  }

#pragma unroll
  for (int r = 0; r < kRows; ++r) {
    const T divisor = across_team<kSum, kWarp>(total[r]);
#pragma unroll
    for (int s = 0; s < kSlices; ++s) {
      const Index feature = first_feature + s * kWarp + lane;
      if (top + own + r >= a.rows || feature >= a.width) continue;
      a.result.head(batch, head)[a.result.offset(top + own + r, feature)] =
          narrow<Element>(divisor == 0 && !a.spoils_empty_rows ? T(0) : sums[r][s] / divisor);
    }
  }
}
