#include "formats/exported/method.h"

#include "base/large_stack.h"
#include "formats/exported/graph_writer.h"
#include "formats/exported/recompose.h"

namespace rl::exported {
namespace {

/// Writes what lies around the graph: its tensors on the way in, and its writes and nested results
/// on the way out.
class MethodWriter {
 public:
  MethodWriter(const Program& program, Method& method, ir::Writer& writer,
               std::optional<Device> home)
      : program_(program),
        method_(method),
        builder_(writer.builder()),
        graphs_(writer, method.listing, home) {}

  ir::Var* run(Span<ir::Var*> parameters) {
    self_ = parameters[0];
    ir::Vars inputs;
    std::unordered_map<std::string_view, ir::Var*> arguments;
    for (const Role& role : program_.input_roles) {
      if (role.kind != Role::Kind::kUser) {
        inputs.push_back(attribute(role.name));
        continue;
      }
      parameters = parameters.drop_front(1);
      arguments[program_.graph.inputs[inputs.size()].name] = parameters[0];
      inputs.push_back(parameters[0]);
    }
    ir::Vars outputs = graphs_.write(program_.graph, inputs);
    ir::Vars leaves;
    for (size_t i = 0; i < outputs.size(); ++i) {
      const auto& [kind, name, written_by] = program_.output_roles[i];
      if (kind == Role::Kind::kUser) {
        leaves.push_back(outputs[written_by.value_or(i)]);
        continue;
      }
      ir::Var* written = kind == Role::Kind::kWrittenInput ? arguments[name] : attribute(name);
      RL_CHECK(written != nullptr, "the file is damaged: it writes '{}', which is no input", name);
      if (written != outputs[i]) outputs[i] = graphs_.call("aten::copy_", {written, outputs[i]});
    }
    const Tree tree = Tree::read(program_.calling["out_spec"], program_.named_tuples);
    RL_CHECK(tree.end_leaf == leaves.size(),
             "the file is damaged: its results do not fit its graph");
    std::vector<TypePtr> types;
    for (const ir::Var* leaf : leaves) types.push_back(leaf->type);
    return nested(tree, leaves, types);
  }

 private:
  /// The path is known to lead to a tensor, or else to a module.
  ir::Var* at_path(const std::string& path) {
    ir::Var*& value = attributes_[path];
    if (value != nullptr) return value;
    const size_t dot = path.rfind('.');
    ir::Var* owner = dot == path.npos ? self_ : at_path(path.substr(0, dot));
    const std::optional<size_t> slot =
        owner->type->find_field(std::string_view(path).substr(dot + 1));
    return value = builder_.attribute(owner, slot.value());
  }
  ir::Var* attribute(std::string_view name) {
    RL_CHECK(method_.roles.contains(name),
             "the file is damaged: it writes '{}', which it does not read", name);
    return at_path(method_.member.prefix + std::string(name));
  }

  ir::Var* nested(const Tree& tree, Span<ir::Var*> leaves, Span<TypePtr> types) {
    if (tree.kind == Tree::Kind::kLeaf) return leaves[tree.first_leaf];
    const bool is_dict = tree.kind == Tree::Kind::kDict;
    ir::Vars items;
    for (size_t i = 0; i < tree.children.size(); ++i) {
      if (is_dict) items.push_back(builder_.constant(tree.keys[i]));
      items.push_back(nested(tree.children[i], leaves, types));
    }
    for (const Value& field : tree.empty_fields) {
      if (is_dict) items.append({builder_.constant(field), builder_.none()});
    }
    const ir::Kind kind = is_dict                          ? ir::Kind::kDict
                          : tree.kind == Tree::Kind::kList ? ir::Kind::kList
                                                           : ir::Kind::kTuple;
    return builder_.add_value(kind, items, tree.type(types));
  }

  const Program& program_;
  Method& method_;
  ir::Builder& builder_;
  GraphWriter graphs_;
  ir::Var* self_ = nullptr;
  std::map<std::string, ir::Var*> attributes_;
};

/// Notes the roles and the device. Returns whether a tensor has been converted to another dtype.
bool survey_inputs(const Program& program, const Value& module, Method& method) {
  bool is_converted = false;
  for (size_t i = 0; i < program.input_roles.size(); ++i) {
    const std::optional<TensorMeta> meta = program.graph.meta_of(program.graph.inputs[i]);
    method.is_from_cuda |= meta && meta->device.is_cuda();
    const auto& [kind, name, written_by] = program.input_roles[i];
    if (kind == Role::Kind::kUser) continue;
    method.roles.emplace(name, kind);
    const Tensor& tensor =
        attribute_at(module, method.member.prefix + std::string(name)).as_tensor();
    is_converted |= meta && meta->dtype != tensor.dtype();
  }
  return is_converted;
}

}  // namespace

Method::Method(const Package::Member& member, const Value& module, std::optional<Device> target,
               Compiler compile)
    : member(member), listing(member.name + ".graph") {
  run_on_large_stack([&] {
    const JsonDocument document(member.graph.unpack());
    Program program(document);
    schema_version = program.schema_version;
    signature.emplace(program, survey_inputs(program, module, *this));
    recompose(program.graph);
    write_in_place(program);
    function.schema.name = "ExportedProgram." + member.method;
    function.schema.arguments = {{"self", module.as<Object>().type}};
    for (const ops::Argument& leaf : signature->leaves()) function.schema.arguments.push_back(leaf);
    compile(function, [&](ir::Writer& writer, Span<ir::Var*> parameters) {
      return MethodWriter(program, *this, writer, is_from_cuda ? std::nullopt : target)
          .run(parameters);
    });
  });
}

}  // namespace rl::exported
