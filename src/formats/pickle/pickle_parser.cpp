#include "formats/pickle/pickle_parser.h"

#include "base/limits.h"
#include "formats/bytes.h"
#include "formats/pickle/pickle_opcodes.h"

namespace rl::formats::pickle {
namespace {

constexpr size_t kLongestName = 4096;

std::string_view to_string(Kind kind) {
  constexpr std::string_view kNames[] = {"None",     "a bool",   "an int",    "a float",
                                         "a string", "a global", "a tuple",   "a list",
                                         "a dict",   "a call",   "an object", "a storage"};
  return kNames[static_cast<size_t>(kind)];
}

class Parser {
 public:
  Parser(std::string_view bytes, Dialect dialect)
      : dialect_(dialect), size_(bytes.size()), input_(bytes, "the pickle") {}

  Document run() {
    for (auto opcode = input_.read<Opcode>(); opcode != Opcode::kStop;
         opcode = input_.read<Opcode>()) {
      step(opcode);
    }
    RL_CHECK(stack_.size() == 1 && marks_.empty(), "malformed pickle: it does not hold one value");
    document_.root = stack_[0];
    document_.bytes = position();
    return std::move(document_);
  }

 private:
  void step(Opcode opcode) {
    using enum Opcode;
    switch (opcode) {
      case kProtocol: input_.take(1); return;
      case kFrame: input_.take(8); return;
      case kMark: return marks_.push_back(stack_.size());
      case kNone: return stack_.push_back({});
      case kTrue: return push_integer(1, Kind::kBool);
      case kFalse: return push_integer(0, Kind::kBool);
      case kInt1:
        return push_integer(dialect_ == Dialect::kEarly ? input_.read<int8_t>()
                                                        : input_.read<uint8_t>());
      case kInt2: return push_integer(input_.read<uint16_t>());
      case kInt4: return push_integer(input_.read<int32_t>());
      case kLong: return push_long(input_.take(input_.read<uint8_t>()));
      case kFloat: return push_float(__builtin_bswap64(input_.read<uint64_t>()));
      case kString1:
      case kUnicode1: return push_text(input_.take(input_.read<uint8_t>()));
      case kString4:
      case kUnicode4: return push_text(input_.take(input_.read<uint32_t>()));
      case kGlobal:
        push_line();
        push_line();
        [[fallthrough]];
      case kStackGlobal: return gather(Kind::kGlobal, top(2));
      case kEmptyTuple: return gather(Kind::kTuple, top(0));
      case kTuple1: return gather(Kind::kTuple, top(1));
      case kTuple2: return gather(Kind::kTuple, top(2));
      case kTuple3: return gather(Kind::kTuple, top(3));
      case kTuple: return gather(Kind::kTuple, pop_mark());
      case kEmptyList: return gather(Kind::kList, top(0));
      case kEmptyDict: return gather(Kind::kDict, top(0));
      case kAppend: return extend(Kind::kList, top(1));
      case kAppends: return extend(Kind::kList, pop_mark());
      case kSetItem: return extend(Kind::kDict, top(2));
      case kSetItems: return extend(Kind::kDict, pop_mark());
      case kReduce: return apply(Kind::kCall);
      case kNewObject: return apply(Kind::kInstance);
      case kPersistentId: return apply(Kind::kPersistent);
      case kBuild: return build();
      case kPut1: return remember(input_.read<uint8_t>());
      case kPut4: return remember(input_.read<uint32_t>());
      case kMemoize: return remember(memo_.size());
      case kGet1: return recall(input_.read<uint8_t>());
      case kGet4: return recall(input_.read<uint32_t>());
      default:
        fail("its pickle has the opcode {:#04x} at byte {}, which is not supported",
             static_cast<int>(opcode), position() - 1);
    }
  }

  size_t position() const { return size_ - input_.rest().size(); }

  /// Where the top `count` items start. They must lie above the last mark.
  size_t top(size_t count) const {
    RL_CHECK(stack_.size() - (marks_.empty() ? 0 : marks_.back()) >= count,
             "malformed pickle: an opcode lacks its operands at byte {}", position() - 1);
    return stack_.size() - count;
  }

  size_t pop_mark() {
    RL_CHECK(!marks_.empty(), "malformed pickle: no mark is open at byte {}", position() - 1);
    const size_t first = marks_.back();
    marks_.pop_back();
    return first;
  }

  Item pop() {
    const Item item = stack_[top(1)];
    stack_.pop_back();
    return item;
  }

  Item& push(Kind kind) {
    stack_.push_back({.kind = kind});
    return stack_.back();
  }

  void push_integer(int64_t value, Kind kind = Kind::kInt) { push(kind).integer = value; }

  void push_float(uint64_t bits) { push(Kind::kFloat).real = std::bit_cast<double>(bits); }

  void push_long(std::string_view bytes) {
    RL_CHECK(bytes.size() <= sizeof(int64_t), "its pickle holds an int of more than 64 bits");
    int64_t value = !bytes.empty() && static_cast<int8_t>(bytes.back()) < 0 ? -1 : 0;
    std::memcpy(&value, bytes.data(), bytes.size());
    push_integer(value);
  }

  void push_text(std::string_view text) {
    Item& item = push(Kind::kText);
    item.text = text.data();
    item.length = static_cast<uint32_t>(text.size());
  }

  void push_line() {
    push_text(input_.take(input_.rest().find('\n')));
    input_.take(1);
  }

  Node& push_node(Kind kind) {
    const size_t id = document_.nodes.size();
    check_memory(id * sizeof(Node));
    push(kind).node = &document_.nodes.emplace_back(Node{id, kind});
    return document_.nodes.back();
  }

  Span<Item> items_from(size_t first) const { return Span<Item>(stack_).drop_front(first); }

  void gather(Kind kind, size_t first) {
    SmallVector<Item, 2> items(items_from(first));
    stack_.resize(first);
    push_node(kind).items = std::move(items);
  }

  void extend(Kind kind, size_t first) {
    const Span<Item> items = items_from(first);
    const Item& target = stack_[top(items.size() + 1)];
    const bool is_dict = kind == Kind::kDict;
    RL_CHECK(!is_dict || items.size() % 2 == 0, "malformed pickle: a key has no value");
    // An OrderedDict is a call that is then filled.
    target.as(is_dict && target.is(Kind::kCall) ? Kind::kCall : kind).items.append(items);
    stack_.resize(first);
  }

  void apply(Kind kind) {
    const Item arguments = pop();
    const Item callee = kind == Kind::kPersistent ? Item{} : pop();
    Node& node = push_node(kind);
    node.callee = callee;
    node.arguments = arguments;
  }

  void build() {
    const Item state = pop();
    const Item& target = stack_[top(1)];
    target.as(target.is(Kind::kCall) ? Kind::kCall : Kind::kInstance).state = state;
  }

  void remember(size_t slot) {
    // Slots are numbered in order, which keeps the memo no larger than the pickle.
    RL_CHECK(slot <= UINT8_MAX + position(), "malformed pickle: memo slot {} is out of order",
             slot);
    if (slot >= memo_.size()) memo_.resize(slot + 1);
    memo_[slot] = stack_[top(1)];
  }

  void recall(size_t slot) {
    RL_CHECK(slot < memo_.size() && memo_[slot], "malformed pickle: memo slot {} is empty", slot);
    stack_.push_back(*memo_[slot]);
  }

  Dialect dialect_;
  size_t size_;
  ByteReader input_;
  Document document_;
  // These count against the memory limit.
  SmallVector<Item, 32> stack_;
  SmallVector<size_t, 16> marks_;
  SmallVector<std::optional<Item>, 16> memo_;
};

}  // namespace

const Item& Item::checked(Kind wanted) const {
  RL_CHECK(is(wanted), "malformed pickle: it has {} where {} belongs", to_string(kind),
           to_string(wanted));
  return *this;
}

std::string Item::as_global() const {
  const std::string_view module = as(Kind::kGlobal).items[0].as_text();
  const std::string_view name = node->items[1].as_text();
  RL_CHECK(module.size() + name.size() <= kLongestName,
           "its pickle names a global that is past the limit of {} bytes", kLongestName);
  return fmt::format("{}.{}", module, name);
}

Span<Item> Item::as_tuple(size_t least) const {
  const Span<Item> items = as(Kind::kTuple).items;
  RL_CHECK(items.size() >= least, "malformed pickle: it has {} values where {} belong",
           items.size(), least);
  return items;
}

Document parse(std::string_view bytes, Dialect dialect) {
  return Parser(bytes.substr(0, kMaxRecordBytes), dialect).run();
}

}  // namespace rl::formats::pickle
