import { Instance, NULL } from "./instance.js";
import { applyLimits, Model, type Limits } from "./model.js";
import type { Pointer } from "./rushlight.js";
import { read, type Source } from "./sources.js";

export interface LoadOptions {
  limits?: Limits;
  /** Takes each line that the model prints, in place of `console.log`. */
  print?: (line: string) => void;
}

/** Loads an archive from `torch.jit.save` or `torch.export.save`. */
export async function load(source: Source, options: LoadOptions = {}): Promise<Model> {
  const [bytes, instance] = await Promise.all([read(source), instanceFor(options)]);
  return makeModel(instance, options, () =>
    instance.ask(
      instance.native._rushlight_model_load_bytes,
      instance.copyOf(bytes),
      bytes.length,
      NULL,
    ),
  );
}

/** Takes Python source, of which only the functions that are called have to be TorchScript. */
export async function compile(source: string, options: LoadOptions = {}): Promise<Model> {
  const instance = await instanceFor(options);
  return makeModel(instance, options, () =>
    instance.ask(
      instance.native._rushlight_model_compile,
      instance.cString(source, "the source"),
      NULL,
    ),
  );
}

function instanceFor({
  print = (line) => console.log("%s", line),
}: LoadOptions): Promise<Instance> {
  return Instance.create(print);
}

function makeModel(instance: Instance, { limits = {} }: LoadOptions, make: () => Pointer): Model {
  return instance.enter(() => {
    applyLimits(instance, limits);
    return new Model(instance, make());
  });
}
