#pragma once

#include <atomic>
#include <mutex>

#include "torch/rushlight/utilities.h"

// What lies behind the handles of containers. ivalue.h defines the functions that need an IValue.
namespace rushlight::libtorch {

class IValue;
class Contents;

namespace ivalue {

struct TupleElements : std::vector<IValue> {
  std::vector<IValue> vec() const;
};

class Tuple {
 public:
  static intrusive_ptr<Tuple> create(std::vector<IValue> elements);
  template <typename... Items>
  static intrusive_ptr<Tuple> create(const Items&... items) {
    return create(std::vector<IValue>{IValue(items)...});
  }

  const TupleElements& elements() const;
  size_t size() const;

 private:
  friend Contents;
  friend IValue;
  explicit Tuple(Contents* contents) : contents_(contents) {}

  Contents* contents_;
};

}  // namespace ivalue

/// The attribute of a module that a container is, or is a part of.
struct Home {
  virtual ~Home() = default;
  /// Brings in what the model has written since.
  virtual void fetch() = 0;
  /// Gives the model what the host has written.
  virtual void store() = 0;
};

using SharedContents = std::shared_ptr<Contents>;

/// The model whose call returned a container.
struct Lender {
  virtual ~Lender() = default;
  /// Those of the attribute that is `original`. Null if there is none.
  virtual SharedContents attribute_contents(const Value& original) = 0;
};

/// What the handles of one list, tuple or dict share. A dict has its keys and values in turn.
class Contents {
 public:
  Contents();
  explicit Contents(std::vector<IValue> items);
  /// It is taken apart when the host first looks into it, so that a call does not reach the heap.
  explicit Contents(Value returned);

  ivalue::TupleElements& items() {
    if (const auto attribute = home.lock()) attribute->fetch();
    return own_items();
  }
  ivalue::TupleElements& own_items();
  /// Null once it has been taken apart.
  const Value* unopened() const { return is_open_ ? nullptr : &returned_; }
  /// Says what it is a copy of, as `Method::call` gave that.
  void set_original(Value original, std::weak_ptr<Lender> lender) {
    original_ = std::move(original);
    lender_ = std::move(lender);
  }
  /// Opens it, if it has an original. Null unless that is an attribute.
  const SharedContents& attribute() {
    if (!original_.is_none()) own_items();
    return attribute_;
  }
  template <typename Change>
  void change(const Change& work) {
    work(items());
    if (const auto attribute = home.lock()) attribute->store();
  }

  std::weak_ptr<Home> home;
  ivalue::Tuple as_tuple{this};
  /// Of a list or a dict, where its items may not tell: "List[int]".
  std::string type_name;

 private:
  ivalue::TupleElements items_;
  Value returned_;
  Value original_;
  std::weak_ptr<Lender> lender_;
  SharedContents attribute_;
  std::once_flag once_;
  std::atomic<bool> is_open_;
};

}  // namespace rushlight::libtorch
