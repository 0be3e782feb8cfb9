#include "formats/torchscript/code_writer.h"

#include "base/large_stack.h"
#include "formats/torchscript/code_names.h"
#include "values/compare.h"

namespace rl::formats {
namespace {

/// The first in which every operator has today's meaning.
constexpr int64_t kWrittenVersion = 10;

/// Writes a graph with a statement for each node and a variable for each value.
class FunctionWriter {
 public:
  FunctionWriter(CodeNames& names, std::string& text) : names_(names), text_(text) {}

  void write(const ir::Function& function) {
    const ir::Block& body = function.graph.body();
    std::vector<std::string> parameters;
    for (const ir::Var* each : body.parameters) {
      parameters.push_back(variable(each) + ": " + names_.annotation(*each->type));
    }
    const Type& result = *function.schema.results[0].type;
    const std::string& name = names_.name_of(function);
    line(fmt::format("def {}({}) -> {}:", name.substr(name.find('.') + 1),
                     comma_separated(parameters), names_.annotation(result)));
    indented([&] {
      write_nodes(body);
      line("return " + use_as(body.results[0], result));
    });
  }

 private:
  using Vars = Span<ir::Var*>;

  static std::string variable(const ir::Var* var) { return fmt::format("_{}", var->id); }

  void line(const std::string& statement) {
    text_.append(indent_, ' ').append(statement) += '\n';
    check_memory(text_.size());
  }

  void indented(FunctionRef<void()> write_body) {
    const size_t before = text_.size();
    indent_ += 2;
    write_body();
    if (text_.size() == before) line("pass");
    indent_ -= 2;
  }

  /// Constants are written in place, since a tuple's index has to be.
  std::string use(const ir::Var* var) {
    const Value* constant = ir::constant_of(var);
    return constant != nullptr ? names_.literal(*constant) : variable(var);
  }

  /// Saved code infers a variable's type from what it is given, so that must be exact.
  std::string use_as(const ir::Var* var, const Type& type) {
    const Value* constant = ir::constant_of(var);
    const TypePtr given = constant != nullptr ? type_of(*constant) : var->type;
    if (given->equals(type) && given->name() == type.name()) return use(var);
    return fmt::format("unchecked_cast({}, {})", names_.annotation(type), use(var));
  }

  std::string uses(Vars vars) {
    std::vector<std::string> parts;
    for (const ir::Var* var : vars) parts.push_back(use(var));
    return comma_separated(parts);
  }

  void assign(Vars targets, Vars values) {
    for (size_t i = 0; i < targets.size(); ++i) {
      line(variable(targets[i]) + " = " + use_as(values[i], *targets[i]->type));
    }
  }

  void write_nodes(const ir::Block& block) {
    for (const ir::Node* node : block.nodes) write_node(*node);
  }

  void write_node(const ir::Node& node) {
    switch (node.kind) {
      case ir::Kind::kEnter: return open_guard(node);
      case ir::Kind::kExit: return close_guard();
      case ir::Kind::kConstant: return;
      case ir::Kind::kIf: return write_if(node);
      case ir::Kind::kLoop: return write_loop(node);
      case ir::Kind::kCast: return assign(node.outputs, node.inputs);
      case ir::Kind::kSetAttr: return line(attribute(node) + " = " + use(node.inputs[1]));
      case ir::Kind::kUnpack:
        if (node.outputs.empty()) return;
        return line(uses(node.outputs) + ", = " + use(node.inputs[0]));
      default: line((node.outputs.empty() ? "" : uses(node.outputs) + " = ") + expression(node));
    }
  }

  /// The usual calls of `__enter__` and `__exit__` are nodes of their own. A guard makes the call
  /// that an error would pass over.
  void open_guard(const ir::Node& node) {
    const std::string& guard = guards_.emplace_back(fmt::format("_guard{}", guard_count_++));
    line(fmt::format("{0} = {1}.__new__({1})", guard, names_.guard_class(*node.function)));
    line(guard + ".manager = " + use(node.inputs[0]));
    line(guard + ".is_open = True");
    line("with " + guard + ":");
    indent_ += 2;
  }

  void close_guard() {
    line(guards_.back() + ".is_open = False");
    guards_.pop_back();
    indent_ -= 2;
  }

  void write_if(const ir::Node& node) {
    for (const ir::Block* block : node.blocks) {
      line(block == node.blocks[0] ? "if " + use(node.inputs[0]) + ":" : "else:");
      indented([&] {
        write_nodes(*block);
        assign(node.outputs, block->results);
      });
    }
  }

  /// The node's results hold the carried values between trips.
  void write_loop(const ir::Node& node) {
    const ir::Block& body = *node.blocks[0];
    const std::string trip = variable(body.parameters[0]);
    const std::string goes_on = trip + "_goes_on";
    const auto is_true = [](const ir::Var* var) {
      return ir::constant_of(var) != nullptr && ir::constant_of(var)->as_bool();
    };
    const bool is_counted = is_true(node.inputs[1]) && is_true(body.results[0]);
    assign(node.outputs, Vars(node.inputs).drop_front(2));
    if (is_counted) {
      line(fmt::format("for {} in range({}):", trip, use(node.inputs[0])));
    } else {
      line(trip + " = 0");
      line(goes_on + " = " + use(node.inputs[1]));
      line(fmt::format("while torch.__and__({}, torch.lt({}, {})):", goes_on, trip,
                       use(node.inputs[0])));
    }
    indented([&] {
      assign(Vars(body.parameters).drop_front(1), node.outputs);
      write_nodes(body);
      assign(node.outputs, Vars(body.results).drop_front(1));
      if (is_counted) return;
      line(goes_on + " = " + use(body.results[0]));
      line(fmt::format("{0} = torch.add({0}, 1)", trip));
    });
  }

  std::string attribute(const ir::Node& node) {
    return use(node.inputs[0]) + "." + node.inputs[0]->type->fields()[node.index];
  }

  std::string expression(const ir::Node& node) {
    const auto result_type = [&] { return names_.annotation(*node.output()->type); };
    switch (node.kind) {
      case ir::Kind::kOperator: return operator_call(node);
      case ir::Kind::kCall: return names_.name_of(*node.function) + "(" + uses(node.inputs) + ")";
      case ir::Kind::kFork:
        return fmt::format("fork({}{}{})", names_.name_of(*node.function),
                           node.inputs.empty() ? "" : ", ", uses(node.inputs));
      case ir::Kind::kUninitialized: return "uninitialized(" + result_type() + ")";
      case ir::Kind::kRaise:
        return fmt::format("ops.prim.RaiseException({}, {})", use(node.inputs[0]),
                           node.name.empty() ? "None" : names_.literal("builtins." + node.name));
      case ir::Kind::kCreateObject: return fmt::format("{0}.__new__({0})", result_type());
      case ir::Kind::kGetAttr: return attribute(node);
      case ir::Kind::kList:
      case ir::Kind::kTuple:
      case ir::Kind::kDict: return container(node);
      case ir::Kind::kTupleIndex:
        return fmt::format("({})[{}]", use(node.inputs[0]), use(node.inputs[1]));
      case ir::Kind::kIsInstance:
        return fmt::format("isinstance({}, {})", use(node.inputs[0]), tested(*node.tested_type));
      default: fail("the call of {} cannot be saved", node.name);
    }
  }

  std::string container(const ir::Node& node) {
    const Type& type = *node.output()->type;
    std::vector<std::string> items;
    for (const ir::Var* item : node.inputs) {
      items.push_back(use_as(item, *type.parts()[items.size() % type.parts().size()]));
    }
    return container_text(type, items, names_);
  }

  std::string tested(const Type& type) {
    if (type.is(TypeKind::kUnion)) {
      std::vector<std::string> alternatives;
      for (const TypePtr& part : type.parts()) alternatives.push_back(tested(*part));
      return "(" + comma_separated(alternatives) + ")";
    }
    if (!type.has_variables()) return names_.annotation(type);
    return type.is(TypeKind::kList) ? "list" : type.is(TypeKind::kDict) ? "dict" : "tuple";
  }

  std::string operator_call(const ir::Node& node) {
    const std::string& name = node.op->schema.name;
    if (name == "prim::Print") return "print(" + uses(node.inputs) + ")";
    if (name == "prim::EnumName") return "(" + use(node.inputs[0]) + ").name";
    if (name == "prim::EnumValue") return "(" + use(node.inputs[0]) + ").value";
    if (name == "prim::tolist") {
      return fmt::format("annotate({}, ({}).tolist())", names_.annotation(*node.output()->type),
                         use(node.inputs[0]));
    }
    const size_t colons = name.find("::");
    const std::string space =
        name.starts_with("aten::") ? "torch" : "ops." + name.substr(0, colons);
    return fmt::format("{}.{}({})", space, name.substr(colons + 2), operator_arguments(node));
  }

  /// Defaults are left out, as the source left them.
  std::string operator_arguments(const ir::Node& node) {
    const std::vector<ops::Argument>& formals = node.op->schema.arguments;
    std::vector<std::string> arguments;
    size_t needed = 0;
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      const ops::Argument* formal = i < formals.size() ? &formals[i] : nullptr;
      const Value* constant = ir::constant_of(node.inputs[i]);
      const bool is_default = formal != nullptr && formal->default_value && constant != nullptr &&
                              constant->is_identical(*formal->default_value);
      if (formal == nullptr || !formal->keyword_only) {
        arguments.push_back(use(node.inputs[i]));
        if (!is_default) needed = arguments.size();
      } else if (!is_default) {
        arguments.resize(needed++);
        arguments.push_back(formal->name + "=" + use(node.inputs[i]));
      }
    }
    arguments.resize(needed);
    return comma_separated(arguments);
  }

  CodeNames& names_;
  std::string& text_;
  size_t indent_ = 0;
  std::vector<std::string> guards_;
  size_t guard_count_ = 0;
};

/// A method that has the function's own names and defaults, and calls it.
std::string method_text(const NamedFunction& method, std::string_view module, CodeNames& names) {
  const ops::Schema& schema = method.function->schema;
  std::vector<std::string> parameters = {
      fmt::format("{}: {}", schema.find_argument("self") ? "_module" : "self", module)};
  std::vector<std::string> arguments;
  bool has_star = false;
  for (const ops::Argument& each : schema.arguments) {
    RL_CHECK(each.name != "__torch__", "saved code cannot have a parameter named '__torch__'");
    if (each.keyword_only && !std::exchange(has_star, true)) parameters.emplace_back("*");
    parameters.push_back(each.name + ": " + names.annotation(*each.type) +
                         (each.default_value ? "=" + names.literal(*each.default_value) : ""));
    arguments.push_back(each.name);
  }
  return fmt::format("  def {}({}) -> {}:\n    return {}({})\n", method.name,
                     comma_separated(parameters), names.annotation(*schema.results[0].type),
                     names.name_of(*method.function), comma_separated(arguments));
}

}  // namespace

ArchiveContents archive_of_functions(Span<NamedFunction> methods) {
  CodeNames names;
  const std::string name = names.new_name("Functions");
  const Ref<Type> type = Type::nominal(TypeKind::kClass, "__torch__." + name, true);
  type->add_field("training", bool_type());
  const Ref<Object> module = make_ref<Object>(type);
  module->slots[0] = false;

  std::string text = fmt::format(
      "class {}(Module):\n  __parameters__ = []\n  __buffers__ = []\n  training : bool\n", name);
  run_on_large_stack([&] {
    for (const NamedFunction& method : methods) text += method_text(method, type->name(), names);
    // The list grows as each function names those that it calls.
    for (size_t i = 0; i < names.functions().size(); ++i) {
      FunctionWriter(names, text).write(*names.functions()[i]);
    }
  });
  return {.version = kWrittenVersion,
          .code = {{"code/__torch__.py", text + names.classes()}},
          .constants = names.constants(),
          .module = module};
}

}  // namespace rl::formats
