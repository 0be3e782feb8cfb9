#include "ir/printer.h"

#include <unordered_map>

#include "ir/fusion.h"
#include "values/format.h"

namespace rl::ir {
namespace {

/// Numbers values in order of appearance, so that the text does not depend on the graph's history.
class Names {
 public:
  explicit Names(const Graph& graph) : names_(graph.var_count()) {}

  const std::string& of(const Var* var) {
    std::string& name = names_[var->id];
    if (!name.empty()) return name;
    if (const Value* constant = constant_of(var)) return name = repr(*constant);
    const int earlier = counts_[var->name]++;
    if (var->name.empty()) return name = fmt::format("%{}", earlier);
    return name = earlier == 0 ? "%" + var->name : fmt::format("%{}.{}", var->name, earlier);
  }

  std::string uses(Span<Var*> vars) {
    std::string text;
    for (const Var* var : vars) text += (text.empty() ? "" : ", ") + of(var);
    return text;
  }

  std::string definitions(Span<Var*> vars) {
    std::string text;
    for (const Var* var : vars) {
      text += (text.empty() ? "" : ", ") + of(var) + ": " + to_string(*var->type);
    }
    return text;
  }

  std::string statement(const Node& node) {
    const std::string results = node.outputs.empty() ? "" : definitions(node.outputs) + " = ";
    return fmt::format("{}{}({})", results, label(node), uses(node.inputs));
  }

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, int> counts_;
};

std::string_view block_title(const Node& node, size_t index) {
  if (node.is(Kind::kIf)) return index == 0 ? "then" : "else";
  return node.is(Kind::kLoop) ? "body" : "unfused";
}

void print_nodes(const Block& block, size_t indent, Names& names, std::string& text) {
  const std::string margin(indent, ' ');
  for (const Node* node : block.nodes) {
    if (node->is(Kind::kConstant)) continue;
    text += margin + names.statement(*node) + "\n";
    for (size_t i = 0; i < node->blocks.size(); ++i) {
      const Block& inner = *node->blocks[i];
      if (inner.nodes.empty() && inner.results.empty()) continue;
      text += fmt::format("{}  {}", margin, block_title(*node, i));
      if (!inner.parameters.empty()) text += "(" + names.definitions(inner.parameters) + ")";
      text += ":\n";
      print_nodes(inner, indent + 4, names, text);
      if (!inner.results.empty()) text += margin + "    yield " + names.uses(inner.results) + "\n";
    }
  }
}

class DotWriter {
 public:
  explicit DotWriter(const Graph& graph) : names_(graph), makers_(graph.var_count()) {
    text_ = "digraph {\n  node [shape=box, fontname=\"monospace\"];\n";
    write_block(graph.body(), "graph", "return");
    text_ += edges_ + "}\n";
  }

  std::string take() { return std::move(text_); }

 private:
  static std::string escaped(std::string_view label) {
    std::string text;
    for (const char c : label) {
      if (c == '"' || c == '\\') text += '\\';
      // Graphviz reads HTML entities even in a quoted label.
      text += c == '&' ? "&amp;" : std::string(1, static_cast<unsigned char>(c) < 0x20 ? ' ' : c);
    }
    return text;
  }

  int add_box(std::string_view label, Span<Var*> inputs, Span<Var*> outputs) {
    const int box = ++boxes_;
    text_ += fmt::format("  n{} [label=\"{}\"];\n", box, escaped(label));
    for (const Var* input : inputs) {
      if (const int maker = makers_[input->id])
        edges_ += fmt::format("  n{} -> n{};\n", maker, box);
    }
    for (const Var* output : outputs) makers_[output->id] = box;
    return box;
  }

  int write_block(const Block& block, std::string_view title, std::string_view exit) {
    if (!block.parameters.empty()) {
      add_box(fmt::format("{}({})", title, names_.definitions(block.parameters)), {},
              block.parameters);
    }
    for (const Node* node : block.nodes) {
      if (node->is(Kind::kConstant)) continue;
      const int box = add_box(names_.statement(*node), node->inputs, node->outputs);
      if (node->is(Kind::kFused)) continue;
      for (size_t i = 0; i < node->blocks.size(); ++i) {
        text_ += fmt::format("  subgraph cluster_{}_{} {{ label=\"{}\";\n", box, i,
                             block_title(*node, i));
        const int end = write_block(*node->blocks[i], block_title(*node, i), "yield");
        text_ += "  }\n";
        edges_ += fmt::format("  n{} -> n{} [style=dashed];\n", end, box);
      }
    }
    return add_box(fmt::format("{} {}", exit, names_.uses(block.results)), block.results, {});
  }

  Names names_;
  std::vector<int> makers_;
  int boxes_ = 0;
  std::string text_;
  std::string edges_;
};

}  // namespace

std::string label(const Node& node) {
  const auto attribute = [&] { return node.inputs[0]->type->fields()[node.index]; };
  switch (node.kind) {
    case Kind::kConstant: return "constant";
    case Kind::kUninitialized: return "uninitialized";
    case Kind::kOperator: return node.op->schema.full_name();
    case Kind::kCall: return "call[" + node.function->schema.name + "]";
    case Kind::kFork: return "fork[" + node.function->schema.name + "]";
    case Kind::kCallMethod: return "call_method[" + node.name + "]";
    case Kind::kIf: return "if";
    case Kind::kLoop: return "loop";
    case Kind::kRaise: return "raise[" + node.name + "]";
    case Kind::kUnsupported: return "unsupported[" + node.name + "]";
    case Kind::kEnter: return "enter";
    case Kind::kExit: return "exit";
    case Kind::kCreateObject: return "create_object";
    case Kind::kGetAttr: return "get_attr[" + attribute() + "]";
    case Kind::kSetAttr: return "set_attr[" + attribute() + "]";
    case Kind::kList: return "list";
    case Kind::kTuple: return "tuple";
    case Kind::kDict: return "dict";
    case Kind::kUnpack: return "unpack";
    case Kind::kTupleIndex: return "tuple_index";
    case Kind::kIsInstance: return "isinstance[" + to_string(*node.tested_type) + "]";
    case Kind::kCast: return "cast";
    case Kind::kFused: break;
  }
  return "fused[" + node.fusion->name + "]";
}

std::string to_string(const Graph& graph) {
  Names names(graph);
  std::string text = "graph(" + names.definitions(graph.body().parameters) + "):\n";
  print_nodes(graph.body(), 2, names, text);
  return text + "  return " + names.uses(graph.body().results) + "\n";
}

std::string to_dot(const Graph& graph) { return DotWriter(graph).take(); }

}  // namespace rl::ir
