import { decode, decodeFrom } from "./decode.js";
import type { Instance } from "./instance.js";
import { Owner } from "./owner.js";
import type { Pointer } from "./rushlight.js";
import type { Value } from "./values.js";

/**
 * A value that stays in its model: a submodule, an instance of a script class, or a tensor that is
 * sparse, quantized or without data. It can be passed back to that model and its clones.
 */
export class Handle extends Owner {
  /** "Tensor", or the qualified name of a class. */
  readonly typeName: string;

  /** @internal */
  constructor(instance: Instance, value: Pointer) {
    const { native } = instance;
    super(instance, [
      native._rushlight_value_free,
      instance.ask(native._rushlight_value_share, value),
    ]);
    this.typeName = decodeFrom(instance, native._rushlight_value_type_name, value);
  }

  fieldNames(): string[] {
    return this.use((instance) =>
      decodeFrom(instance, instance.native._rushlight_value_field_names, this.pointer),
    );
  }

  field<Result = Value>(name: string): Result {
    return this.use((instance) => {
      const text = instance.cString(name, "the name");
      const field = instance.value(instance.native._rushlight_value_field, this.pointer, text);
      return decode(instance, field) as Result;
    });
  }

  override toString(): string {
    return this.use((instance) =>
      decodeFrom(instance, instance.native._rushlight_value_show, this.pointer),
    );
  }
}
