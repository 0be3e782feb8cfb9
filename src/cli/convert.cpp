#include "cli/commands.h"

namespace rushlight::cli {

void convert_command(const Invocation& invocation) {
  // The device is only a name in the file, so the work is done on the CPU.
  Invocation on_host = invocation;
  if (invocation.load.device) on_host.load.device = Device();
  const Model& model = load_model(on_host);
  (invocation.dtype ? model.to(*invocation.dtype) : model)
      .save(*invocation.output,
            {.device = invocation.load.device, .functions = {invocation.method}});
}

}  // namespace rushlight::cli
