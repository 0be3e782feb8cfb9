import { decode, decodeBytes, decodeFrom } from "./decode.js";
import { layoutOf } from "./dtypes.js";
import { Encoder } from "./encode.js";
import { LARGEST_SIZE, NULL, type Instance } from "./instance.js";
import { Owner } from "./owner.js";
import type { Getter, Pointer } from "./rushlight.js";
import { Keywords, type Input, type Value } from "./values.js";

/** By position, and then perhaps `keywords(...)`. */
export type Arguments = readonly Input[] | readonly [...Input[], Keywords];

export interface Parameter {
  name: string;
  /** "Optional[List[int]]" */
  type: string;
}

export interface MethodReport {
  name: string;
  /** Why it does not compile, or null. */
  error: string | null;
  /** Those that it names and rushlight lacks. A call fails if it reaches one. */
  missingOperators: string[];
  /** For an exported program: each input's dtype and sizes, and then the conditions on them. */
  allowedInputs: string[];
}

/** One that is left out stays as it is, and `Infinity` lifts one. */
export interface Limits {
  /** For loading, and for each call. */
  seconds?: number;
  /** For the model and its clones together. */
  bytes?: number;
}

interface Method {
  pointer: Pointer;
  parameters: (Parameter & { takesOnlyInts: boolean })[];
}

/** A loaded archive or source file. Names with dots reach into submodules. */
export class Model extends Owner {
  readonly #methods = new Map<string, Method>();

  /** @internal */
  constructor(instance: Instance, pointer: Pointer) {
    super(instance, [instance.native._rushlight_model_free, pointer]);
  }

  /** Calls `forward` inside the module's own hooks, as `model(x)` does in PyTorch. */
  run<Result = Value>(...args: Arguments): Result {
    return this.call("__call__", ...args);
  }

  /** Calls a method, or a function of source. `Result` is taken on trust. */
  call<Result = Value>(name: string, ...args: Arguments): Result {
    return this.use((instance) => {
      const method = this.#method(name);
      const encoder = new Encoder(instance, { lends: true });
      const values: Pointer[] = [];
      const names: Pointer[] = [];
      const add = (input: unknown, keyword?: string) => {
        const parameter =
          keyword === undefined
            ? method.parameters[values.length]
            : method.parameters.find((each) => each.name === keyword);
        encoder.negativeZeroIsInt = parameter?.takesOnlyInts ?? false;
        values.push(encoder.encode(input));
        names.push(keyword === undefined ? NULL : instance.cString(keyword, "a keyword"));
      };
      args.forEach((input, position) => {
        if (!(input instanceof Keywords)) return add(input);
        if (position !== args.length - 1) throw new TypeError("keywords must come last");
        for (const [keyword, each] of input.entries) add(each, keyword);
      });
      const result = instance.value(
        instance.native._rushlight_method_call,
        method.pointer,
        instance.arrayOf(values),
        names.some(Boolean) ? instance.arrayOf(names) : NULL,
        values.length,
      );
      encoder.writeBack();
      return decode(instance, result) as Result;
    });
  }

  /** In the order of their definitions. */
  methodNames(): string[] {
    return this.#get(this.instance.native._rushlight_model_method_names);
  }

  /** "forward(x: Tensor, rate: int = 8000) -> Tensor" */
  signature(method = "forward"): string {
    return this.#get(this.instance.native._rushlight_method_signature, method);
  }

  /** What a method takes, without `self`. */
  parametersOf(method = "forward"): Parameter[] {
    return this.use(() =>
      this.#method(method).parameters.map(({ name, type }) => ({ name, type })),
    );
  }

  /** The example that an exported program was made from, for `keywords`, if its file holds one. */
  sampleArguments(method = "forward"): Map<string, Value> | null {
    return this.#get(this.instance.native._rushlight_method_sample_arguments, method);
  }

  /** Compiles every method, and says what would stop each. */
  checkMethods(): MethodReport[] {
    const reports = this.#get<Map<string, Value>[]>(
      this.instance.native._rushlight_model_check_methods,
    );
    return reports.map((report) => ({
      name: report.get("name") as string,
      error: (report.get("error") as string) || null,
      missingOperators: report.get("missing_operators") as string[],
      allowedInputs: report.get("allowed_inputs") as string[],
    }));
  }

  attributeNames(): string[] {
    return this.#get(this.instance.native._rushlight_model_attribute_names);
  }

  /** A copy, unless it is a `Handle`. */
  attribute<Result = Value>(name: string): Result {
    return this.use((instance) => {
      const text = instance.cString(name, "the name");
      const value = instance.value(instance.native._rushlight_model_attribute, this.pointer, text);
      return decode(instance, value) as Result;
    });
  }

  setAttribute(name: string, input: Input): void {
    this.use((instance) => {
      const set = instance.native._rushlight_model_set_attribute;
      const value = new Encoder(instance, { lends: false }).encode(input);
      instance.check(instance.invoke(set, this.pointer, instance.cString(name, "the name"), value));
    });
  }

  extraFileNames(): string[] {
    return this.#get(this.instance.native._rushlight_model_extra_file_names);
  }

  /** Null if the archive has no such file. */
  extraFile(name: string): Uint8Array<ArrayBuffer> | null {
    return this.use((instance) => {
      const text = instance.cString(name, "the name");
      const file = instance.value(instance.native._rushlight_model_extra_file, this.pointer, text);
      return decodeBytes(instance, file);
    });
  }

  train(training = true): this {
    this.use((instance) => {
      const set = instance.native._rushlight_model_set_training;
      instance.check(instance.invoke(set, this.pointer, training ? 1 : 0));
    });
    return this;
  }

  eval(): this {
    return this.train(false);
  }

  /** A model with its own state, which shares this one's code, weights, limits and `print`. */
  clone(): Model {
    return this.use(
      (instance) =>
        new Model(instance, instance.ask(instance.native._rushlight_model_clone, this.pointer)),
    );
  }

  /** A clone with its floating-point tensors converted. */
  withDType(dtype: "float16" | "bfloat16" | "float32" | "float64"): Model {
    return this.use((instance) => {
      const convert = instance.native._rushlight_model_to;
      return new Model(instance, instance.ask(convert, this.pointer, NULL, layoutOf(dtype).code));
    });
  }

  /** An archive that PyTorch loads too, with the state that the model has now. */
  save(): Uint8Array<ArrayBuffer> {
    return this.use((instance) => {
      const archive = instance.value(instance.native._rushlight_model_save_bytes, this.pointer);
      return decodeBytes(instance, archive)!;
    });
  }

  setLimits(limits: Limits): void {
    this.use((instance) => applyLimits(instance, limits));
  }

  /** The size of the memory that the model and its clones live in. It never shrinks. */
  get memoryBytes(): number {
    return this.instance.bytes.length;
  }

  /** Asks the model, or one of its methods. */
  #get<Result>(getter: Getter, method?: string): Result {
    return this.use((instance) =>
      decodeFrom(instance, getter, (method === undefined ? this : this.#method(method)).pointer),
    );
  }

  #method(name: string): Method {
    const known = this.#methods.get(name);
    if (known) return known;
    const { instance } = this;
    const { native } = instance;
    const text = instance.cString(name, "the method's name");
    const pointer = this.hold(
      native._rushlight_method_free,
      instance.ask(native._rushlight_model_method, this.pointer, text),
    );
    const pairs = decodeFrom<string[][]>(instance, native._rushlight_method_parameters, pointer);
    const parameters = pairs.map(([name, type]) => ({
      name,
      type,
      takesOnlyInts: /\bint\b/.test(type) && !/\bfloat\b/.test(type),
    }));
    this.#methods.set(name, { pointer, parameters });
    return { pointer, parameters };
  }
}

/** @internal */
export function applyLimits(instance: Instance, limits: Limits): void {
  for (const [name, limit] of Object.entries(limits)) {
    if (name !== "seconds" && name !== "bytes") {
      throw new TypeError(`there is no limit named '${name}', only 'seconds' and 'bytes'`);
    }
    if (limit !== undefined && !(typeof limit === "number" && limit > 0)) {
      throw new RangeError(`the limit of ${name} must be a number above zero`);
    }
  }
  const { native } = instance;
  const { seconds, bytes } = limits;
  // For the C API, zero is no limit.
  if (seconds)
    instance.invoke(native._rushlight_set_time_limit, seconds === Infinity ? 0 : seconds);
  if (bytes) {
    instance.invoke(
      native._rushlight_set_memory_limit,
      bytes > LARGEST_SIZE ? 0 : Math.ceil(bytes),
    );
  }
}
