#include "passes/fuser.h"
#include "passes/layer.h"
#include "passes/passes.h"

namespace rl::passes {

void fold_batch_norms(ir::Graph& graph, const Assumptions& assumptions) {
  Fuser fuser(graph);
  fuser.for_each_call([&](ir::Node& call) {
    SmallVector<ir::Node*, 2> members{&call};
    if (!call.calls("aten::batch_norm")) {
      const Span<ir::Node*> users =
          call.outputs.size() == 1 ? fuser.users(call.output()) : Span<ir::Node*>();
      if (users.size() != 1 || !fuser.is_available(users[0], call) ||
          !users[0]->calls("aten::batch_norm") || users[0]->inputs[0] != call.output()) {
        return;
      }
      members.push_back(users[0]);
      if (!fuser.can_sink(call, *users[0], members)) return;
    }
    std::optional<Layer> layer = read_layer(call, assumptions);
    if (!layer || (members.size() > 1 && !fold_batch_norm(*members[1], assumptions, *layer)))
      return;
    ir::Var* const input = call.inputs[layer->input_position];
    fuser.fuse(members, {input}, {operator_list(members), std::move(*layer)});
  });
}

}  // namespace rl::passes
