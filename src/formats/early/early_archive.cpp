#include "formats/early/early_archive.h"

#include <algorithm>
#include <set>

#include "base/deadline.h"
#include "base/limits.h"
#include "base/numerals.h"
#include "formats/conform.h"
#include "formats/early/saved_calls.h"
#include "prims/memory.h"
#include "tensor/quantizer.h"
#include "values/compare.h"

namespace rl::formats {
namespace {

using exported::Json;

constexpr std::string_view kTraining = "training";
constexpr int64_t kNewestOperatorSet = 1;

/// By Caffe2's names.
constexpr std::pair<std::string_view, DType> kEarlyDTypes[] = {
    {"FLOAT", DType::kFloat32}, {"DOUBLE", DType::kFloat64}, {"FLOAT16", DType::kFloat16},
    {"INT64", DType::kInt64},   {"INT32", DType::kInt32},    {"INT16", DType::kInt16},
    {"INT8", DType::kInt8},     {"UINT8", DType::kUInt8},    {"BOOL", DType::kBool}};

/// The JSON form of protocol buffers has large integers as strings.
int64_t integer_in(const Json& value) {
  if (!value.is(Json::Kind::kString)) return value.as_int();
  const std::string_view text = value.as_string();
  int64_t number = 0;
  RL_CHECK(is_number(text, number),
           "the file is damaged: its model.json has '{:.30}' where an integer belongs", text);
  return number;
}

/// That form also leaves out a list that is empty.
std::vector<const Json*> listed_in(const Json& owner, std::string_view name) {
  std::vector<const Json*> items;
  if (const Json* list = owner.find(name)) {
    for (const Json& item : *list) items.push_back(&item);
  }
  return items;
}

Dims dims_in(const Json& tensor, std::string_view name) {
  Dims dims;
  for (const Json* dim : listed_in(tensor, name)) dims.push_back(integer_in(*dim));
  return dims;
}

bool is_set(const Json& owner, std::string_view flag) {
  return owner.find(flag) != nullptr && owner[flag].as_bool();
}

/// It is to be written into code.
std::string_view text_for_code(const Json& value) {
  const std::string_view text = value.as_string();
  const auto is_plain = [](unsigned char c) { return c >= ' ' && c != '"' && c != '\\'; };
  RL_CHECK(!text.empty() && std::ranges::all_of(text, is_plain),
           "the file is damaged: its model.json has a {} that cannot be one", value.key());
  return text;
}

std::string_view name_of(const Json& member) { return text_for_code(member["name"]); }

/// The head of a module's class.
class Declarations {
 public:
  /// `list` is where a tensor is named too.
  void add(std::string_view name, std::string_view type, std::string* list = nullptr) {
    // It was a tensor, if the code read it at all.
    if (name == kTraining || name == "__constants__") return;
    RL_CHECK(names_.insert(name).second,
             "the file is damaged: a module has two members named '{:.60}'", name);
    if (list != nullptr) *list += fmt::format("\"{}\", ", name);
    lines_ += is_identifier(name) ? fmt::format("  {} : {}\n", name, type)
                                  : fmt::format("  __annotations__[\"{}\"] = {}\n", name, type);
  }

  std::string text() const {
    return fmt::format(
        "  __parameters__ = [{}]\n  __buffers__ = [{}]\n  __annotations__ = []\n  training : "
        "bool\n{}",
        parameters, buffers, lines_);
  }

  std::string parameters;
  std::string buffers;

 private:
  std::set<std::string_view> names_;
  std::string lines_;
};

/// A function, as a method of a class.
std::string as_method(std::string_view function) {
  constexpr std::string_view kOldSetState = "def __setstate__";
  if (function.starts_with("def __getstate__(")) return {};
  std::string method = "  ";
  if (function.starts_with(kOldSetState)) {
    method += fmt::format("def {}", EarlyArchive::kSetState);
    function.remove_prefix(kOldSetState.size());
  }
  for (const char c : function.substr(0, function.find_last_not_of('\n') + 1)) {
    method += c;
    if (c == '\n') method += "  ";
  }
  return method + '\n';
}

bool truth_of_flag(const Value& flag) {
  return flag.is_tensor() && flag.as_tensor().numel() == 1
             ? prims::item(flag.as_tensor()).to_bool()
             : Conformer().conform(flag, bool_type(), "the attribute", kTraining).as_bool();
}

}  // namespace

EarlyArchive::EarlyArchive(const ZipReader& zip)
    : TorchFolder(zip, folders_with(zip, "model.json").front()), document_(record("model.json")) {}

std::string EarlyArchive::record(std::string_view name) const {
  std::optional<std::string> contents = read(name);
  RL_CHECK(contents, "the file is damaged: it has no record '{:.100}'", name);
  return std::move(*contents);
}

Tensor EarlyArchive::read_tensor(const Json& description) {
  const std::string_view type = description["dataType"].as_string();
  const auto* found =
      std::ranges::find(kEarlyDTypes, type, &std::pair<std::string_view, DType>::first);
  RL_CHECK(found != std::end(kEarlyDTypes), "tensors of the type {:.30} are not supported", type);
  const std::string_view key = description["data"]["key"].as_string();
  const ZipEntry* entry = find(key);
  RL_CHECK(entry != nullptr, "the file is damaged: it has no record '{:.100}' for a tensor", key);
  const Json* device = description.find("device");
  const Json* offset = description.find("offset");
  Tensor tensor(storage_of(*entry, found->second,
                           device != nullptr ? Device::parse(device->as_string()) : kCpu),
                found->second, dims_in(description, "dims"), dims_in(description, "strides"),
                offset != nullptr ? integer_in(*offset) : 0);
  if (!is_set(description, "isQuantized")) return tensor;
  return with_quantizer(tensor, *make_ref<Quantizer>(description["scale"].as_float(),
                                                     integer_in(description["zeroPoint"])));
}

const Value& EarlyArchive::tensor_at(int64_t number) const {
  RL_CHECK(static_cast<uint64_t>(number) < tensors_.size(),
           "the file is damaged: its model.json lists no tensor {}", number);
  return tensors_[number];
}

void EarlyArchive::read_attribute_table() {
  const std::optional<std::string> bytes = read("attributes.pkl");
  if (!bytes) return;
  const auto no_storages = [](const SavedStorage&) -> Ref<Storage> {
    fail("the file is damaged: its attributes.pkl refers to a storage");
  };
  pickle::Document document = pickle::parse(*bytes, pickle::Dialect::kEarly);
  // Its items have unrelated types, which a list would have to unite.
  if (document.root.is(pickle::Kind::kList)) document.root.kind = pickle::Kind::kTuple;
  document.root.checked(pickle::Kind::kTuple);
  attributes_ = decode(document, no_storages, nullptr, &tensors_).as<Tuple>().items;
}

const Value& EarlyArchive::attribute_at(int64_t number) const {
  RL_CHECK(static_cast<uint64_t>(number) < attributes_.size(),
           "the file is damaged: its attributes.pkl has no value {}", number);
  return attributes_[number];
}

std::vector<std::string> EarlyArchive::definitions_in(std::string_view record_name) {
  constexpr std::string_view kVersion = "op_version_set = ";
  const std::string saved = record(record_name);
  // Many modules could name one record.
  code_bytes_ += saved.size();
  RL_CHECK(code_bytes_ <= kMaxRecordBytes, "its code is past the limit of {} MiB",
           kMaxRecordBytes >> 20);
  RL_CHECK(
      saved.starts_with(kVersion) &&
          scan_number(std::string_view(saved).substr(kVersion.size()), operator_set_).is_valid(),
      "the file is damaged: '{:.100}' does not start with its op_version_set", record_name);
  RL_CHECK(operator_set_ >= 0 && operator_set_ <= kNewestOperatorSet,
           "its code needs operator set {}, and model.json archives have only 0 and 1",
           operator_set_);
  const bool is_of_first_release = integer_in(document_.root()["protoVersion"]) == 1;
  // The table holds the weights too, which must not become constants.
  const std::string code = with_constants_renumbered(
      with_old_calls_respelled(saved, is_of_first_release), [&](size_t old) {
        const auto [known, is_new] = constant_numbers_.try_emplace(old, constants_.size());
        if (is_new) constants_.push_back(tensor_at(static_cast<int64_t>(old)));
        return known->second;
      });
  std::vector<std::string> definitions;
  for (const std::string_view statement : outer_statements(code)) {
    if (!statement.starts_with(kVersion) && !statement.starts_with("import "))
      definitions.emplace_back(statement);
  }
  return definitions;
}

void EarlyArchive::add_library(std::string_view path, CodeTexts& files) {
  std::string prefix(path.substr(0, path.rfind('.')));
  std::ranges::replace(prefix, '/', '.');
  std::set<std::string> names;
  std::string& text = files[fmt::format("code/{}", path)];
  for (const std::string& definition : definitions_in(fmt::format("libs/{}", path))) {
    // A class was written once for each use.
    const std::string head = definition.substr(0, definition.find_first_of("(:"));
    if (!names.insert(head).second) continue;
    text += definition;
    if (head.starts_with("class ") && OldTensorRules::concern(definition)) {
      classes_to_check_.push_back(prefix + "." + head.substr(head.find(' ') + 1));
    }
  }
}

std::string EarlyArchive::add_class(const Json& module, CodeTexts& files) {
  Deadline::check();
  // A module's name is all that is left of its class's.
  const std::string_view own_name =
      module.find("name") != nullptr ? module["name"].as_string() : "";
  const std::string_view name = is_identifier(own_name) ? own_name : "Module";
  const size_t number = class_names_.size();
  const std::string& qualified = class_names_[&module] =
      fmt::format("__torch__.early_modules.m{}.{}", number, name);
  Declarations head;
  for (const Json* each : listed_in(module, "parameters")) {
    head.add(name_of(*each), "Tensor",
             is_set(*each, "isBuffer") ? &head.buffers : &head.parameters);
  }
  for (const Json* each : listed_in(module, "attributes")) {
    const std::string_view type = text_for_code((*each)["type"]);
    head.add(name_of(*each), type, type == "Tensor" ? &head.buffers : nullptr);
  }
  for (const Json* each : listed_in(module, "submodules"))
    head.add(name_of(*each), add_class(*each, files));
  std::string text = fmt::format("class {}(Module):\n{}", name, head.text());
  if (const Json* code = module.find("torchscriptArena")) {
    for (const std::string& function : definitions_in((*code)["key"].as_string()))
      text += as_method(function);
  }
  if (OldTensorRules::concern(text)) classes_to_check_.push_back(qualified);
  files[fmt::format("code/__torch__/early_modules/m{}.py", number)] = std::move(text);
  return qualified;
}

CodeTexts EarlyArchive::read_code() {
  RL_CHECK(document_.root().find("mainModule") != nullptr,
           "its model.json describes no module of PyTorch's");
  for (const Json* tensor : listed_in(document_.root(), "tensors"))
    tensors_.push_back(read_tensor(*tensor));
  CodeTexts files;
  for_each_in("libs/", [&](std::string_view path, const ZipEntry&) {
    if (path.ends_with(".py") && path.find("/._") == path.npos && !path.starts_with("._"))
      add_library(path, files);
  });
  add_class(document_.root()["mainModule"], files);
  add_stand_ins(files);
  return files;
}

Value EarlyArchive::read_module(ClassResolver& classes) {
  read_attribute_table();
  return build(document_.root()["mainModule"], classes);
}

Value EarlyArchive::build(const Json& module, ClassResolver& classes) {
  const TypePtr type = classes.find_type(class_names_.at(&module));
  RL_CHECK(type && type->is_module() && type->find_field(kTraining),
           "the file is damaged: the code of a module is not its methods");
  const Ref<Object> object = make_ref<Object>(type);
  const auto set = [&](std::string_view name, const Value& value) {
    if (const std::optional<size_t> slot = type->find_field(name)) {
      object->slots[*slot] = Conformer().conform(name == kTraining ? truth_of_flag(value) : value,
                                                 type->parts()[*slot], "the attribute", name);
    }
  };
  set(kTraining, false);
  for (const Json* each : listed_in(module, "submodules"))
    set(name_of(*each), build(*each, classes));
  if (const Json* state = module.find("getStateAttributeId")) {
    const TypePtr state_type = classes.state_type(*type);
    RL_CHECK(state_type, "the file is damaged: a module has a state, but no __setstate__");
    classes.set_state(object, Conformer().conform(attribute_at(integer_in(*state)), state_type,
                                                  "the argument of __setstate__"));
  } else {
    for (const Json* each : listed_in(module, "parameters"))
      set(name_of(*each), tensor_at(integer_in((*each)["tensorId"])));
    for (const Json* each : listed_in(module, "attributes"))
      set(name_of(*each), attribute_at(integer_in((*each)["id"])));
  }
  check_attributes_are_set(*object);
  return object;
}

}  // namespace rl::formats
