import {
  arrayName,
  dtypeOfArray,
  layoutOf,
  type DataOf,
  type DType,
  type TypedArray,
} from "./dtypes.js";
import { bitsFromNumber, numberFromBits } from "./small_floats.js";
import { Complex, plainInteger } from "./values.js";

/** What an element of a dtype is read as. An integer is a bigint only if no number can hold it. */
export type Element<D extends DType = DType> = D extends "bool"
  ? boolean
  : D extends "complex64" | "complex128"
    ? Complex
    : D extends "int64" | "uint64"
      ? number | bigint
      : number;

export type Nested<Item> = Item | Nested<Item>[];
type Numbers = readonly (number | bigint | boolean)[];

/** A dtype, a shape, and elements in row-major order. It is plain memory, and needs no freeing. */
export class Tensor<D extends DType = DType> {
  readonly dtype: D;
  readonly shape: readonly number[];
  readonly data: DataOf[D];

  /**
   * A typed array is shared, and must be the dtype's own. A plain array is converted. Without a
   * shape, the tensor has one dimension.
   */
  constructor(dtype: D, data: DataOf[D] | Uint8ClampedArray | Numbers, shape?: readonly number[]) {
    this.dtype = dtype;
    this.data = (Array.isArray(data) ? converted(dtype, data) : shared(dtype, data)) as DataOf[D];
    this.shape = shape ? [...shape] : [Math.floor(this.data.length / partsOf(dtype))];
    this.checkSize();
  }

  static zeros<D extends DType>(dtype: D, shape: readonly number[]): Tensor<D> {
    const data = new (layoutOf(dtype).array)(countOf(shape) * partsOf(dtype));
    return new Tensor(dtype, data as DataOf[D], shape);
  }

  /** The number of elements. */
  get size(): number {
    return countOf(this.shape);
  }

  /** The element at a position in row-major order, counted from the end if it is negative. */
  at(position: number): Element<D> {
    const { size } = this;
    if (!Number.isInteger(position) || position < -size || position >= size) {
      throw new RangeError(`${position} is not a position among ${size} elements`);
    }
    return elementAt(this, position < 0 ? position + size : position) as Element<D>;
  }

  /** The only element. */
  item(): Element<D> {
    if (this.size !== 1)
      throw new RangeError(`item needs one element, but ${this} has ${this.size}`);
    return this.at(0);
  }

  /** The elements in nested arrays, as PyTorch's `tolist` gives them. */
  toArray(): Nested<Element<D>> {
    let position = 0;
    const nest = (dim: number): Nested<Element> =>
      dim === this.shape.length
        ? elementAt(this, position++)
        : Array.from({ length: this.shape[dim] }, () => nest(dim + 1));
    return nest(0) as Nested<Element<D>>;
  }

  /** "float32[1, 3]" */
  toString(): string {
    return `${this.dtype}[${this.shape.join(", ")}]`;
  }

  /** @internal A buffer may have been transferred or resized since the tensor was made. */
  checkSize(): void {
    const needed = this.size * partsOf(this.dtype);
    if (this.data.length !== needed) {
      throw new RangeError(`${this} needs ${needed} numbers, but its data has ${this.data.length}`);
    }
  }
}

function partsOf(dtype: DType): number {
  return layoutOf(dtype).isComplex ? 2 : 1;
}

function countOf(shape: readonly number[]): number {
  let count = 1;
  for (const size of shape) {
    if (!Number.isSafeInteger(size) || size < 0) throw new RangeError(`[${shape}] is not a shape`);
    count *= size;
  }
  return count;
}

function elementAt({ dtype, data }: Tensor, position: number): Element {
  const { isComplex, small } = layoutOf(dtype);
  if (isComplex) return new Complex(Number(data[2 * position]), Number(data[2 * position + 1]));
  const stored = data[position];
  if (typeof stored === "bigint") return plainInteger(stored);
  if (small) return numberFromBits(stored, small);
  return dtype === "bool" ? stored !== 0 : stored;
}

function shared(dtype: DType, data: unknown): TypedArray {
  const { array } = layoutOf(dtype);
  if (ArrayBuffer.isView(data)) {
    if (arrayName(data) === array.name) return data as TypedArray;
    if (dtypeOfArray(data) === dtype) {
      const { buffer, byteOffset, length } = data as TypedArray;
      return new array(buffer, byteOffset, length);
    }
  }
  throw new TypeError(`the data of a ${dtype} tensor must be a plain array or a ${array.name}`);
}

/** Floats are rounded. Any other change of a value is an error. */
function converted(dtype: DType, numbers: Numbers): TypedArray {
  const { array, small } = layoutOf(dtype);
  if (small && array.BYTES_PER_ELEMENT === 1) {
    throw new TypeError(`the data of a ${dtype} tensor must be its bits, in a Uint8Array`);
  }
  const data = new array(numbers.length);
  const isWide = array.name.startsWith("Big");
  const isExact = !small && !array.name.startsWith("Float");
  for (const [i, number] of numbers.entries()) {
    if (typeof number !== "number" && typeof number !== "bigint" && typeof number !== "boolean") {
      throw new TypeError(`a tensor's data must be a flat array of numbers, but item ${i} is none`);
    }
    if (isWide) data[i] = BigInt(number);
    else data[i] = small ? bitsFromNumber(Number(number), small) : Number(number);
    if (isExact && (data[i] != number || (dtype === "bool" && data[i] > 1))) {
      throw new RangeError(`${dtype} cannot hold ${number}`);
    }
  }
  return data;
}
