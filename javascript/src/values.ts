import type { TypedArray } from "./dtypes.js";
import type { Handle } from "./handle.js";
import type { Tensor } from "./tensor.js";

type Single = null | boolean | number | bigint | string | Complex | Tensor | NamedTuple | Handle;

/** What a model gives. */
export type Value = Single | Value[] | Map<Value, Value>;

/** What a model takes. A typed array is a tensor of one dimension, and an object is a dict. */
export type Input =
  | Single
  | TypedArray
  | readonly Input[]
  | ReadonlyMap<Input, Input>
  | { readonly [key: string]: Input };

export class Complex {
  constructor(
    readonly real: number,
    readonly imag: number,
  ) {}
}

/** Its fields are its properties, and it unpacks in their order: `const [a, b] = pair`. */
export class NamedTuple {
  readonly [field: string]: unknown;
  readonly #items: readonly Value[];

  /** @internal */
  constructor(names: readonly string[], items: readonly Value[]) {
    this.#items = items;
    // Unlike an assignment, this is safe for a field that is named `__proto__`.
    names.forEach((name, i) => {
      Object.defineProperty(this, name, { value: items[i], enumerable: true, configurable: true });
    });
    Object.freeze(this);
  }

  [Symbol.iterator](): Iterator<Value> {
    return this.#items.values();
  }
}

/** Arguments that are passed by name. */
export class Keywords {
  /** @internal */
  constructor(readonly entries: readonly (readonly [string, Input])[]) {}
}

/** For the last argument of a call: `model.run(x, keywords({ rate: 8000 }))`. */
export function keywords(
  named: { readonly [name: string]: Input | undefined } | ReadonlyMap<string, Input>,
): Keywords {
  const entries = named instanceof Map ? [...named] : Object.entries(named);
  return new Keywords(entries.filter(([, value]) => value !== undefined));
}

/** @internal */
export function plainInteger(integer: bigint): number | bigint {
  const number = Number(integer);
  return Number.isSafeInteger(number) ? number : integer;
}

/** @internal It stops a container that holds itself. */
export const DEEPEST_NESTING = 200;
