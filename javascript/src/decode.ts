// Copies values out of a model's memory.

import { dtypeNumbered, layoutOf } from "./dtypes.js";
import { RushlightError } from "./errors.js";
import { Handle } from "./handle.js";
import { NULL, STATUS_ERROR, textOf, type Instance } from "./instance.js";
import type { Getter, Pointer } from "./rushlight.js";
import { Tensor } from "./tensor.js";
import { Complex, DEEPEST_NESTING, NamedTuple, plainInteger, type Value } from "./values.js";

/** `rushlight_kind` */
const enum Kind {
  None,
  Bool,
  Int,
  Float,
  Complex,
  String,
  Device,
  Tensor,
  List,
  Tuple,
  Dict,
  Object,
  Module,
  Enum,
  Future,
}

/** The offsets in `rushlight_tensor_info`. */
const enum Info {
  Data = 0,
  Sizes = 4,
  Strides = 8,
  Rank = 12,
  DType = 24,
}

export function decode(instance: Instance, value: Pointer, depth = 0): Value {
  if (depth > DEEPEST_NESTING) throw new RushlightError("the result is nested too deeply");
  const { native, out } = instance;
  switch (instance.ask(native._rushlight_value_kind, value) as Kind) {
    case Kind.None:
      return null;
    case Kind.Bool:
      return instance.ask(native._rushlight_value_bool, value) !== 0;
    case Kind.Int:
      instance.ask(native._rushlight_value_int, value);
      return plainInteger(instance.view.getBigInt64(out, true));
    case Kind.Float:
      instance.ask(native._rushlight_value_float, value);
      return instance.view.getFloat64(out, true);
    case Kind.Complex:
      instance.ask(native._rushlight_value_complex, value);
      return new Complex(
        instance.view.getFloat64(out, true),
        instance.view.getFloat64(out + 8, true),
      );
    case Kind.String:
      return textOf(stringBytes(instance, value));
    case Kind.Device:
      return decodeFrom(instance, native._rushlight_value_device, value);
    case Kind.Tensor:
      return decodeTensor(instance, value) ?? new Handle(instance, value);
    case Kind.List:
      return decodeItems(instance, value, depth);
    case Kind.Tuple: {
      const names = decodeFrom<string[]>(instance, native._rushlight_value_field_names, value);
      const items = decodeItems(instance, value, depth);
      return names.length > 0 ? new NamedTuple(names, items) : items;
    }
    case Kind.Dict: {
      const entries = instance.value(native._rushlight_value_entries, value);
      return new Map(decodeItems(instance, entries, depth) as [Value, Value][]);
    }
    case Kind.Object:
    case Kind.Module:
      return new Handle(instance, value);
    case Kind.Enum:
    case Kind.Future:
      return decode(instance, instance.value(native._rushlight_value_contents, value), depth + 1);
  }
}

/** What a C function gives for a handle, where the header says what type that is. */
export function decodeFrom<Result>(instance: Instance, getter: Getter, handle: Pointer): Result {
  return decode(instance, instance.value(getter, handle)) as Result;
}

/** A string of any bytes, or None. */
export function decodeBytes(instance: Instance, value: Pointer): Uint8Array<ArrayBuffer> | null {
  const isNone = instance.ask(instance.native._rushlight_value_kind, value) === Kind.None;
  return isNone ? null : stringBytes(instance, value).slice();
}

function stringBytes(instance: Instance, value: Pointer): Uint8Array {
  const size = instance.ask(instance.native._rushlight_value_string, value, instance.out + 4);
  const start = instance.wordAt(instance.out + 4);
  return instance.bytes.subarray(start, start + size);
}

function decodeItems(instance: Instance, value: Pointer, depth: number): Value[] {
  const { native } = instance;
  const count = instance.ask(native._rushlight_value_size, value);
  const items = [];
  for (let i = 0; i < count; i++) {
    const item = instance.value(native._rushlight_value_item, value, BigInt(i));
    items.push(decode(instance, item, depth + 1));
  }
  return items;
}

/** Undefined if no typed array can stand for it. */
function decodeTensor(instance: Instance, value: Pointer): Tensor | undefined {
  const { native, out } = instance;
  const status = instance.invoke(native._rushlight_tensor_describe, value, out);
  // A sparse tensor has no elements to point to.
  if (status === STATUS_ERROR) return undefined;
  instance.check(status);
  const dtype = dtypeNumbered(instance.wordAt(out + Info.DType));
  if (!dtype) return undefined;
  const shape = dimsAt(instance, out + Info.Sizes);
  const strides = dimsAt(instance, out + Info.Strides);
  let count = 1;
  let isRowMajor = true;
  for (let dim = shape.length - 1; dim >= 0; dim--) {
    isRowMajor &&= shape[dim] === 1 || strides[dim] === count;
    count *= shape[dim];
  }
  if (count === 0) return Tensor.zeros(dtype, shape);
  let start = instance.wordAt(out + Info.Data);
  if (start === NULL) return undefined;

  const { array, code, isComplex } = layoutOf(dtype);
  const size = count * array.BYTES_PER_ELEMENT * (isComplex ? 2 : 1);
  if (!isRowMajor) {
    start = instance.allocate(size);
    instance.check(instance.invoke(native._rushlight_tensor_read, value, code, start, size));
  }
  const inPlace = new array(instance.bytes.buffer, start, size / array.BYTES_PER_ELEMENT);
  return new Tensor(dtype, inPlace.slice(), shape);
}

function dimsAt(instance: Instance, field: Pointer): number[] {
  const start = instance.wordAt(field);
  const rank = instance.wordAt(instance.out + Info.Rank);
  const dims = [];
  for (let dim = 0; dim < rank; dim++) {
    dims.push(Number(instance.view.getBigInt64(start + 8 * dim, true)));
  }
  return dims;
}
