#include "api/values/display.h"

#include <vector>

#include "base/deadline.h"
#include "base/large_stack.h"
#include "base/limits.h"
#include "ops/sparse/conversions.h"
#include "prims/memory.h"
#include "values/dict.h"
#include "values/format.h"
#include "values/format_tensor.h"

namespace rl::api {
namespace {

using Tag = Value::Tag;

struct Text {
  std::string text;
  bool has_tensor = false;
};

std::string indented(std::string_view text) {
  std::string result = "  ";
  for (const char c : text) c == '\n' ? result += "\n  " : result += c;
  return result;
}

Text enclose(std::string open, const std::vector<Text>& items, std::string_view close) {
  Text result{std::move(open)};
  for (const Text& item : items) result.has_tensor |= item.has_tensor;
  for (const Text& item : items) {
    check_memory(result.text.size() + item.text.size());
    if (result.has_tensor) {
      result.text += "\n" + indented(item.text) + ",";
    } else {
      result.text += &item == items.data() ? item.text : ", " + item.text;
    }
  }
  if (result.has_tensor) result.text += '\n';
  result.text += close;
  return result;
}

class Printer {
 public:
  explicit Printer(Elements elements) : elements_(elements) {}

  Text print(const Value& value, int depth) const {
    RL_CHECK(depth <= kMaxNesting,
             "the value contains itself, or is nested past the limit of {} levels", kMaxNesting);
    Deadline::check();
    switch (value.tag()) {
      case Tag::kTensor: return {print_tensor(value.as_tensor()), true};
      case Tag::kList: return enclose("[", print_all(value.as<List>().items, {}, depth), "]");
      case Tag::kTuple: return print_tuple(value.as<Tuple>(), depth);
      case Tag::kDict: return print_dict(value.as<Dict>(), depth);
      case Tag::kObject:
        return print_record(*value.as<Object>().type, value.as<Object>().slots, depth);
      default: return {repr(value)};
    }
  }

 private:
  std::string print_tensor(const Tensor& tensor) const {
    if (elements_ == Elements::kHidden || !tensor.has_data()) return describe(tensor);
    if (is_sparse(tensor)) return ops::sparse::printed(tensor);
    if (tensor.device().is_cpu()) return format_tensor(tensor);
    return format_tensor(prims::read_on_host(tensor, "print a tensor"), tensor.device());
  }

  std::vector<Text> print_all(Span<Value> items, Span<std::string> names, int depth) const {
    std::vector<Text> texts;
    for (size_t i = 0; i < items.size(); ++i) {
      texts.push_back(print(items[i], depth + 1));
      if (!names.empty()) texts.back().text.insert(0, names[i] + "=");
    }
    return texts;
  }

  Text print_record(const Type& type, Span<Value> items, int depth) const {
    return enclose(type.name().substr(type.name().rfind('.') + 1) + "(",
                   print_all(items, type.fields(), depth), ")");
  }

  Text print_tuple(const Tuple& tuple, int depth) const {
    if (tuple.named_type) return print_record(*tuple.named_type, tuple.items, depth);
    const std::vector<Text> items = print_all(tuple.items, {}, depth);
    return enclose("(", items, items.size() == 1 && !items[0].has_tensor ? ",)" : ")");
  }

  Text print_dict(const Dict& dict, int depth) const {
    std::vector<Text> items;
    for (const Dict::Entry& entry : dict.entries()) {
      items.push_back(print(entry.value, depth + 1));
      items.back().text.insert(0, print(entry.key, depth + 1).text + ": ");
    }
    return enclose("{", items, "}");
  }

  Elements elements_;
};

}  // namespace

std::string display(const Value& value, Elements elements) {
  std::string text;
  run_on_large_stack([&] { text = Printer(elements).print(value, 0).text; });
  return text;
}

}  // namespace rl::api
