// The steps of a TileProgram, from its formula.
#include <algorithm>
#include <optional>

#include "backends/cpu/elementwise/activations.h"
#include "backends/cpu/elementwise/map_loops.h"
#include "backends/cpu/elementwise/narrowing.h"
#include "backends/cpu/elementwise/scalar_loops.h"
#include "backends/cpu/elementwise/tile_program.h"
#include "base/checked.h"

namespace rl::cpu {

namespace {

/// `is_first` says which operand the chain carries, and `is_alone` that there is no other.
std::optional<ChainLink::Op> link_op(prims::ScalarOp op, bool is_first, bool is_alone) {
  using enum prims::ScalarOp;
  if (op == kNeg) return ChainLink::kNeg;
  if (op == kAbs) return ChainLink::kAbs;
  if (op == kSqrt) return ChainLink::kSqrt;
  if (op == kMul) return is_alone ? ChainLink::kSquare : ChainLink::kMul;
  if (is_alone) return std::nullopt;
  if (op == kAdd) return ChainLink::kAdd;
  if (op == kSub) return is_first ? ChainLink::kSub : ChainLink::kSubFrom;
  if (op == kDiv) return is_first ? ChainLink::kDiv : ChainLink::kDivInto;
  // Between zeros of either sign, the order of their operands decides.
  if (op == kMin && is_first) return ChainLink::kMin;
  if (op == kMax && is_first) return ChainLink::kMax;
  return std::nullopt;
}

}  // namespace

class TileCompiler {
 public:
  TileCompiler(TileProgram& program, prims::Formula formula, int64_t most, Region& region)
      : operands_(program.operands_),
        nodes_(formula),
        values_(formula.size()),
        integer_type_(integer_type_for(formula)) {
    // The store does a final conversion.
    const bool converts = nodes_.back().op == ScalarOp::kConvert;
    root_ = past_widening(converts ? nodes_.back().operands[0] : nodes_.size() - 1);
    const size_t constants = survey();
    // A step costs as much to begin whatever the size of its elements.
    program.flat_tile_ = std::max(
        TileProgram::kTile, std::min(most, TileProgram::kTile * std::max<int64_t>(1, 4 / widest_)));
    buffer_bytes_ = round_up(std::min(most, program.flat_tile_) * widest_, kAlignment);
    const std::span<std::byte> numbers = region.array<std::byte>(constants * kConstantBytes);
    program.constants_ = numbers.data();
    const MapKernel on_halves = loop_on_halves();
    for (uint32_t i = 0, offset = 0; i <= root_; ++i) {
      if (values_[i].uses == 0) continue;
      if (nodes_[i].op == ScalarOp::kConstant) {
        std::copy_n(nodes_[i].constant, kConstantBytes, numbers.data() + offset);
        values_[i].place = {TileProgram::kConstants, offset};
        values_[i].is_single = true;
        offset += kConstantBytes;
      } else if (on_halves != nullptr) {
        i == root_ ? store_by(on_halves) : locate(i);
      } else if (values_[i].operand_count == 0) {
        load(i);
      } else {
        nodes_[i].op == ScalarOp::kConvert ? convert(i) : map(i);
      }
    }
    store();
    program.prologue_ = region.copy<Step>(prologue_);
    program.body_ = region.copy<Step>(body_);
    program.links_ = region.copy<ChainLink>(links_);
    program.workspace_bytes_ = workspace_bytes_;
  }

 private:
  using ScalarOp = prims::ScalarOp;
  using Place = TileProgram::Place;
  using Step = TileProgram::Step;
  static constexpr size_t kConstantBytes = sizeof(prims::Expression::Node::constant);

  struct Value {
    Place place;
    /// An activation that one step computes whole.
    MapKernel known = nullptr;
    /// The node's operands, or the activation's.
    std::array<uint16_t, 3> operands = {};
    uint8_t operand_count = 0;
    bool is_single = false;
    /// Its place is a buffer that can be used again.
    bool is_passing = false;
    /// An input in rows that lie apart, which no step has needed as a whole tile yet.
    bool is_by_rows = false;
    /// Such a one with one number for each row.
    bool is_of_numbers = false;
    uint32_t uses = 0;
  };

  /// A formula of one step, on packed runs of the result's narrow float type, converts no tiles.
  MapKernel loop_on_halves() const {
    const DType dtype = operands_.back().dtype;
    const Value& root = values_[root_];
    if (!is_floating(dtype) || dtype == compute_dtype(dtype) || is_shell(dtype) ||
        root.operand_count == 0 || root.known != nullptr ||
        operands_.back().access != TileOperand::kPacked)
      return nullptr;
    const auto is_run = [&](size_t node) {
      return nodes_[node].op == ScalarOp::kInput && nodes_[node].dtype == dtype &&
             operands_[nodes_[node].operands[0]].access == TileOperand::kPacked;
    };
    const size_t last = root.operands[root.operand_count - 1];
    if (!is_run(root.operands[0]) || (!is_run(last) && nodes_[last].op != ScalarOp::kConstant))
      return nullptr;
    return vector_loop(nodes_[root_].op, dtype,
                       is_run(last) ? NumberAt::kNeither : NumberAt::kSecond);
  }

  /// Finds the activations, and the nodes that are needed besides them. Returns the constants.
  size_t survey() {
    size_t constants = 0;
    values_[root_].uses = 1;
    for (size_t i = root_ + 1; i-- > 0;) {
      Value& value = values_[i];
      if (value.uses == 0) continue;
      constants += static_cast<size_t>(nodes_[i].op == ScalarOp::kConstant);
      widest_ = std::max(widest_, static_cast<int64_t>(item_size(type_of(i))));
      value.operand_count = is_converted_input(i) ? 0 : operand_count(nodes_[i].op);
      std::copy_n(nodes_[i].operands, 3, value.operands.begin());
      if (const auto known = value.operand_count > 1 ? find_activation(nodes_, i) : std::nullopt) {
        value = {.known = known->kernel,
                 .operands = {known->arguments[0], known->arguments[1]},
                 .operand_count = 2,
                 .uses = value.uses};
      }
      for (int k = 0; k < value.operand_count; ++k) {
        value.operands[k] = past_widening(value.operands[k]);
        ++values_[value.operands[k]].uses;
      }
    }
    return constants;
  }

  DType type_of(size_t node) const {
    return is_integer(nodes_[node].dtype) ? integer_type_ : compute_dtype(nodes_[node].dtype);
  }

  /// A value is held in its compute type, so a conversion to that takes no step.
  uint16_t past_widening(size_t node) const {
    const prims::Expression::Node& at = nodes_[node];
    return at.op == ScalarOp::kConvert && at.dtype == type_of(at.operands[0]) ? at.operands[0]
                                                                              : node;
  }

  /// Whether the node is a conversion that the load can do.
  bool is_converted_input(size_t node) const {
    const prims::Expression::Node& at = nodes_[node];
    return at.op == ScalarOp::kConvert && at.dtype == type_of(node) &&
           nodes_[at.operands[0]].op == ScalarOp::kInput &&
           plane_copy(at.dtype, nodes_[at.operands[0]].dtype) != nullptr;
  }

  /// For an input, or a conversion of one.
  const prims::Expression::Node& input_of(size_t node) const {
    return nodes_[nodes_[node].op == ScalarOp::kInput ? node : nodes_[node].operands[0]];
  }

  /// One that no step has used yet, as the prologue needs.
  Place new_buffer() {
    return {TileProgram::kWorkspace,
            std::exchange(workspace_bytes_, workspace_bytes_ + buffer_bytes_)};
  }

  Place take_buffer() {
    if (free_.empty()) return new_buffer();
    const Place place = free_.back();
    free_.pop_back();
    return place;
  }

  void use_up(size_t node) {
    Value& value = values_[node];
    if (--value.uses == 0 && value.is_passing) free_.push_back(value.place);
  }

  static Step copying(Step::Kind kind, DType to, DType from, Place out, Place in, bool is_single) {
    const auto bytes = static_cast<uint8_t>(item_size(kind == Step::kLoad ? to : from));
    return {{.copy = plane_copy(to, from)}, out, {in}, kind, is_single, bytes};
  }

  void locate(size_t node) {
    values_[node].place = {TileProgram::kFirstOperand + uint32_t{input_of(node).operands[0]}};
  }

  void load(size_t node) {
    const TileOperand& input = operands_[input_of(node).operands[0]];
    Value& value = values_[node];
    locate(node);
    value.is_single = input.access == TileOperand::kNumber;
    const bool has_its_type = input_of(node).dtype == type_of(node);
    value.is_by_rows = has_its_type && input.has_long_rows() && node != root_;
    value.is_of_numbers = value.is_by_rows && input.column_stride == 0;
    if (!value.is_by_rows && !(has_its_type && input.access <= TileOperand::kNumber)) copy_in(node);
  }

  void copy_in(size_t node) {
    const TileOperand& input = operands_[input_of(node).operands[0]];
    Value& value = values_[node];
    value.is_by_rows = value.is_of_numbers = false;
    value.is_passing = input.access != TileOperand::kSteady;
    const Place buffer = value.is_passing ? take_buffer() : new_buffer();
    (value.is_passing ? body_ : prologue_)
        .push_back(copying(input.access <= TileOperand::kNumber ? Step::kConvert : Step::kLoad,
                           type_of(node), input_of(node).dtype, buffer, value.place,
                           value.is_single));
    value.place = buffer;
  }

  void convert(size_t node) {
    Value& value = values_[node];
    const size_t source = value.operands[0];
    const DType dtype = nodes_[node].dtype;
    if (values_[source].is_by_rows) copy_in(source);
    value.is_single = values_[source].is_single;
    value.is_passing = true;
    value.place = take_buffer();
    if (type_of(source) == type_of(node)) {
      const MapKernel rounding = kernels().maps->elements->rounding_to(dtype);
      body_.push_back(
          {{.map = rounding}, value.place, {values_[source].place}, Step::kMap, value.is_single});
      return use_up(source);
    }
    body_.push_back(copying(Step::kConvert, dtype, type_of(source), value.place,
                            values_[source].place, value.is_single));
    use_up(source);
    if (dtype == type_of(node)) return;
    const Place narrow = std::exchange(value.place, take_buffer());
    body_.push_back(
        copying(Step::kConvert, type_of(node), dtype, value.place, narrow, value.is_single));
    free_.push_back(narrow);
  }

  /// A tile full of a number. `borrowed` gets its buffer, if that can be used again.
  Place spread(size_t node, SmallVector<Place, 3>& borrowed) {
    const bool is_constant = nodes_[node].op == ScalarOp::kConstant;
    const Place buffer = is_constant ? new_buffer() : take_buffer();
    (is_constant ? prologue_ : body_)
        .push_back(copying(Step::kSpread, type_of(node), type_of(node), buffer, values_[node].place,
                           false));
    if (!is_constant) borrowed.push_back(buffer);
    return buffer;
  }

  /// It reads rows where they lie, and may write them so.
  std::optional<Step> step_by_rows(size_t node, Span<uint16_t> operands) {
    if (values_[node].known != nullptr || values_[node].is_single || operands.size() != 2)
      return std::nullopt;
    const Value& first = values_[operands[0]];
    const Value& second = values_[operands[1]];
    const TileOperand& result = operands_.back();
    const bool writes_rows = node == root_ && result.has_long_rows() && result.column_stride == 1 &&
                             result.dtype == type_of(node);
    const auto row_map = [&](NumberAt number) {
      return kernels().maps->row_map(nodes_[node].op, type_of(operands[0]), number);
    };
    if (!(first.is_by_rows || second.is_by_rows || writes_rows) ||
        row_map(NumberAt::kNeither) == nullptr)
      return std::nullopt;
    const auto has_numbers = [](const Value& each) { return each.is_single || each.is_of_numbers; };
    if (has_numbers(first) && has_numbers(second)) copy_in(operands[first.is_single ? 1 : 0]);
    const RowMapKernel kernel = row_map(has_numbers(first)    ? NumberAt::kFirst
                                        : has_numbers(second) ? NumberAt::kSecond
                                                              : NumberAt::kNeither);
    is_stored_ |= writes_rows;
    return Step{
        .map_rows = kernel,
        .in = {first.place, second.place},
        .kind = Step::kMapRows,
        .is_single = false,
        .singles = static_cast<uint8_t>((first.is_single ? 1 : 0) | (second.is_single ? 2 : 0))};
  }

  Step step_over_tile(size_t node, Span<uint16_t> operands, SmallVector<Place, 3>& borrowed) {
    const Value& value = values_[node];
    const auto is_single = [&](uint16_t operand) { return values_[operand].is_single; };
    const DType type = type_of(operands.back());
    Step step{{.map = value.known}, {}, {}, Step::kMap, value.is_single};
    bool takes_numbers = value.is_single;
    if (step.map == nullptr && !takes_numbers && operands.size() == 2 &&
        (is_single(operands[0]) || is_single(operands[1]))) {
      step.map = vector_loop(nodes_[node].op, type,
                             is_single(operands[0]) ? NumberAt::kFirst : NumberAt::kSecond);
      takes_numbers = step.map != nullptr;
    }
    if (step.map == nullptr) step.map = scalar_loop(nodes_[node].op, type);
    for (size_t k = 0; k < operands.size(); ++k) {
      if (values_[operands[k]].is_by_rows) copy_in(operands[k]);
      step.in[k] = is_single(operands[k]) && !takes_numbers ? spread(operands[k], borrowed)
                                                            : values_[operands[k]].place;
    }
    return step;
  }

  ChainLink link_to(ChainLink::Op op, size_t operand) const {
    const Value& value = values_[operand];
    return {op, value.is_single, value.place.base, value.place.offset};
  }

  /// The node as a step on the value of its operand `carried`, if it is that cheap.
  std::optional<ChainLink> link_for(size_t node, Span<uint16_t> operands, size_t carried) const {
    const Value& value = values_[node];
    if (value.known != nullptr || value.is_single || !is_floating(type_of(node)))
      return std::nullopt;
    const bool is_first = operands[0] == carried;
    const size_t other = is_first ? operands.back() : operands[0];
    if (values_[other].is_by_rows) return std::nullopt;
    const auto op = link_op(nodes_[node].op, is_first, other == carried);
    return op ? std::optional(link_to(*op, other)) : std::nullopt;
  }

  /// The step keeps its own loop, unless the next one joins it.
  void begin_chain(size_t node, Span<uint16_t> operands, Step& step) {
    const std::optional<ChainLink> link = link_for(node, operands, operands[0]);
    if (!link) return;
    step.first_link = links_.size();
    step.link_count = 2;
    links_.push_back(link_to(ChainLink::kTake, operands[0]));
    links_.push_back(*link);
    chained_ = node;
  }

  bool extend_chain(size_t node, Span<uint16_t> operands) {
    if (body_.empty() || body_.back().link_count == 0) return false;
    const Value& carried = values_[chained_];
    if (std::cmp_not_equal(carried.uses, std::count(operands.begin(), operands.end(), chained_)))
      return false;
    const std::optional<ChainLink> link = link_for(node, operands, chained_);
    if (!link) return false;
    links_.push_back(*link);
    Step& step = body_.back();
    step.kind = Step::kChain;
    step.chain = type_of(node) == DType::kFloat32 ? kernels().maps->float_chain
                                                  : kernels().maps->double_chain;
    ++step.link_count;
    values_[node].place = step.out = is_stored_ ? result_place() : carried.place;
    for (const uint16_t operand : operands) {
      if (operand != chained_) use_up(operand);
    }
    chained_ = node;
    return true;
  }

  void map(size_t node) {
    Value& value = values_[node];
    const Span<uint16_t> operands(value.operands.data(), value.operand_count);
    value.is_single = std::all_of(operands.begin(), operands.end(),
                                  [&](uint16_t operand) { return values_[operand].is_single; });
    is_stored_ = node == root_ && operands_.back().access == TileOperand::kPacked &&
                 operands_.back().dtype == type_of(node) && !value.is_single;
    value.is_passing = !is_stored_;
    if (extend_chain(node, operands)) return;
    SmallVector<Place, 3> borrowed;
    const std::optional<Step> by_rows = step_by_rows(node, operands);
    Step step = by_rows ? *by_rows : step_over_tile(node, operands, borrowed);
    value.place = step.out = is_stored_ ? result_place() : take_buffer();
    if (!by_rows) begin_chain(node, operands, step);
    body_.push_back(step);
    for (const uint16_t operand : operands) use_up(operand);
    free_.append(borrowed);
  }

  Place result_place() const {
    return {TileProgram::kFirstOperand + static_cast<uint32_t>(operands_.size() - 1)};
  }

  void store_by(MapKernel loop) {
    const Value& root = values_[root_];
    Step step{{.map = loop}, result_place(), {}, Step::kMap, false};
    for (int k = 0; k < root.operand_count; ++k) step.in[k] = values_[root.operands[k]].place;
    body_.push_back(step);
    is_stored_ = true;
  }

  void store() {
    if (is_stored_) return;
    const Value& value = values_[root_];
    body_.push_back(copying(value.is_single ? Step::kStoreNumber : Step::kStore,
                            operands_.back().dtype, type_of(root_), result_place(), value.place,
                            false));
  }

  Span<TileOperand> operands_;
  prims::Formula nodes_;
  size_t root_;
  SmallVector<Value, 16> values_;
  DType integer_type_;
  SmallVector<Step, 12> prologue_;
  SmallVector<Step, 12> body_;
  SmallVector<ChainLink, 16> links_;
  /// The last node that has a link.
  size_t chained_ = 0;
  SmallVector<Place, 8> free_;
  int64_t widest_ = 1;
  uint32_t buffer_bytes_ = 0;
  uint32_t workspace_bytes_ = 0;
  bool is_stored_ = false;
};

TileProgram::TileProgram(prims::Formula formula, Span<TileOperand> operands, int64_t most,
                         Region& region)
    : operands_(region.copy(operands)) {
  const TileCompiler compiler(*this, formula, most, region);
}

}  // namespace rl::cpu
