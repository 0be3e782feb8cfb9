// Copies values into a model's memory.

import { dtypeOfArray, layoutOf, type DataOf, type DType } from "./dtypes.js";
import { RushlightError } from "./errors.js";
import { Handle } from "./handle.js";
import { utf8Of, type Instance } from "./instance.js";
import type { Pointer } from "./rushlight.js";
import { bytesIn } from "./sources.js";
import { Tensor } from "./tensor.js";
import { Complex, DEEPEST_NESTING, NamedTuple } from "./values.js";

interface Loan {
  original: Uint8Array;
  copy: Pointer;
}

/** For the arguments of one call. All that it makes is temporary. */
export class Encoder {
  /** JavaScript makes -0 of integers too, as in `-count`. */
  negativeZeroIsInt = false;
  readonly #instance: Instance;
  readonly #lends: boolean;
  readonly #loans: Loan[] = [];
  /** What is passed twice is one value in the model too. */
  readonly #encoded = new Map<object, Pointer>();

  /** Only tensors that are lent can be written back, and only the others are packed as weights. */
  constructor(instance: Instance, { lends }: { lends: boolean }) {
    this.#instance = instance;
    this.#lends = lends;
  }

  encode(input: unknown, depth = 0): Pointer {
    const instance = this.#instance;
    const { native } = instance;
    switch (typeof input) {
      case "boolean":
        return instance.value(native._rushlight_new_bool, Number(input));
      case "number":
        return Number.isSafeInteger(input) && (this.negativeZeroIsInt || !Object.is(input, -0))
          ? instance.value(native._rushlight_new_int, BigInt(input))
          : instance.value(native._rushlight_new_float, input);
      case "bigint":
        if (BigInt.asIntN(64, input) !== input) throw new RangeError(`an int cannot hold ${input}`);
        return instance.value(native._rushlight_new_int, input);
      case "string": {
        const utf8 = utf8Of(input);
        return instance.value(native._rushlight_new_string, instance.copyOf(utf8), utf8.length);
      }
      case "object": {
        if (input === null) return instance.value(native._rushlight_new_none);
        const value = this.#encoded.get(input) ?? this.#encodeObject(input, depth);
        this.#encoded.set(input, value);
        return value;
      }
      default:
        throw new TypeError(`TorchScript has no type for ${typeof input}`);
    }
  }

  /** Gives the caller's tensors what the model wrote to their copies. */
  writeBack(): void {
    const { bytes } = this.#instance;
    // All are compared first, or a tensor that overlaps a written one would undo the write.
    const written = this.#loans.filter((loan) => hasChanged(loan, bytes));
    for (const { original, copy } of written) {
      original.set(bytes.subarray(copy, copy + original.length));
    }
  }

  #encodeObject(input: object, depth: number): Pointer {
    if (input instanceof Tensor) return this.#encodeTensor(input);
    if (depth > DEEPEST_NESTING) throw new RangeError("an argument is nested too deeply");
    const instance = this.#instance;
    const { native } = instance;
    const all = (items: readonly unknown[]) =>
      instance.arrayOf(Array.from(items, (item) => this.encode(item, depth + 1)));

    if (Array.isArray(input) || input instanceof NamedTuple) {
      const items = [...input];
      const make = Array.isArray(input) ? native._rushlight_new_list : native._rushlight_new_tuple;
      return instance.value(make, all(items), items.length);
    }
    const dtype = dtypeOfArray(input);
    if (dtype) return this.#encodeTensor(new Tensor(dtype, input as DataOf[DType]));
    if (input instanceof Complex) {
      return instance.value(native._rushlight_new_complex, Number(input.real), Number(input.imag));
    }
    if (input instanceof Handle) {
      if (input.instance !== instance) throw new RushlightError("the handle is another model's");
      return input.pointer;
    }
    const entries = entriesOf(input);
    const keys = all(entries.map(([key]) => key));
    const items = all(entries.map(([, item]) => item));
    return instance.value(native._rushlight_new_dict, keys, items, entries.length);
  }

  #encodeTensor(tensor: Tensor): Pointer {
    const instance = this.#instance;
    const { dtype, shape, data } = tensor;
    tensor.checkSize();
    const original = bytesIn(data);
    if (dtype === "bool" && original.some((byte) => byte > 1)) {
      throw new RangeError("the data of a bool tensor must be zeros and ones");
    }
    const copy = instance.copyOf(original);
    const sizes = instance.allocate(8 * shape.length);
    shape.forEach((size, dim) => instance.view.setBigInt64(sizes + 8 * dim, BigInt(size), true));
    if (this.#lends) this.#loans.push({ original, copy });
    const { _rushlight_buffer_wrap: wrap, _rushlight_tensor_copy: own } = instance.native;
    return instance.value(
      this.#lends ? wrap : own,
      copy,
      layoutOf(dtype).code,
      sizes,
      shape.length,
    );
  }
}

function entriesOf(input: object): [unknown, unknown][] {
  if (input instanceof Map) return [...input];
  const prototype = Object.getPrototypeOf(input);
  if (prototype === null || Object.getPrototypeOf(prototype) === null) return Object.entries(input);
  throw new TypeError(`TorchScript has no type for ${input.constructor?.name}`);
}

function hasChanged({ original, copy }: Loan, memory: Uint8Array): boolean {
  const words = original.byteOffset % 4 === 0 ? Math.floor(original.length / 4) : 0;
  if (words > 0) {
    const before = new Int32Array(original.buffer, original.byteOffset, words);
    const after = new Int32Array(memory.buffer, copy, words);
    for (let i = 0; i < words; i++) if (before[i] !== after[i]) return true;
  }
  for (let i = 4 * words; i < original.length; i++)
    if (original[i] !== memory[copy + i]) return true;
  return false;
}
