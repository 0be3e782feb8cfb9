import type { SmallFloat } from "./small_floats.js";

/** The array that holds each dtype. */
export interface DataOf {
  float32: Float32Array;
  float64: Float64Array;
  int8: Int8Array;
  int16: Int16Array;
  int32: Int32Array;
  int64: BigInt64Array;
  uint8: Uint8Array;
  uint16: Uint16Array;
  uint32: Uint32Array;
  uint64: BigUint64Array;
  /** Zeros and ones. */
  bool: Uint8Array;
  /** Real and imaginary parts in turn. */
  complex64: Float32Array;
  complex128: Float64Array;
  /** This and the rest hold each element's bits. */
  float16: Uint16Array;
  bfloat16: Uint16Array;
  float8_e5m2: Uint8Array;
  float8_e4m3fn: Uint8Array;
  float8_e5m2fnuz: Uint8Array;
  float8_e4m3fnuz: Uint8Array;
  float8_e8m0fnu: Uint8Array;
}

export type DType = keyof DataOf;
export type TypedArray = DataOf[DType] | Uint8ClampedArray;

/** @internal */
export interface Layout<Data = DataOf[DType]> {
  /** Its number in the C API. */
  code: number;
  array: {
    new (length: number): Data;
    new (buffer: ArrayBufferLike, start: number, length: number): Data;
    name: string;
    BYTES_PER_ELEMENT: number;
  };
  isComplex?: true;
  small?: SmallFloat;
}

function small(
  exponentBits: number,
  fractionBits: number,
  bias: number,
  special: SmallFloat["special"],
): SmallFloat {
  return { exponentBits, fractionBits, bias, special };
}

/** An array's own dtype is the first that it holds. */
const LAYOUTS: { [D in DType]: Layout<DataOf[D]> } = {
  float32: { code: 6, array: Float32Array },
  float64: { code: 7, array: Float64Array },
  int8: { code: 1, array: Int8Array },
  int16: { code: 2, array: Int16Array },
  int32: { code: 3, array: Int32Array },
  int64: { code: 4, array: BigInt64Array },
  uint8: { code: 0, array: Uint8Array },
  uint16: { code: 27, array: Uint16Array },
  uint32: { code: 28, array: Uint32Array },
  uint64: { code: 29, array: BigUint64Array },
  bool: { code: 11, array: Uint8Array },
  complex64: { code: 9, array: Float32Array, isComplex: true },
  complex128: { code: 10, array: Float64Array, isComplex: true },
  float16: { code: 5, array: Uint16Array, small: small(5, 10, 15, "ieee") },
  bfloat16: { code: 15, array: Uint16Array, small: small(8, 7, 127, "ieee") },
  float8_e5m2: { code: 23, array: Uint8Array, small: small(5, 2, 15, "ieee") },
  float8_e4m3fn: { code: 24, array: Uint8Array, small: small(4, 3, 7, "ones") },
  float8_e5m2fnuz: { code: 25, array: Uint8Array, small: small(5, 2, 16, "negative zero") },
  float8_e4m3fnuz: { code: 26, array: Uint8Array, small: small(4, 3, 8, "negative zero") },
  float8_e8m0fnu: { code: 44, array: Uint8Array, small: small(8, 0, 127, "ones") },
};

const DTYPES = Object.keys(LAYOUTS) as DType[];
const BY_CODE = new Map(DTYPES.map((dtype) => [LAYOUTS[dtype].code, dtype]));
const BY_ARRAY = new Map<string, DType>([
  ...DTYPES.map((dtype) => [LAYOUTS[dtype].array.name, dtype] as const).reverse(),
  ["Uint8ClampedArray", "uint8"],
  ["Float16Array", "float16"],
]);

/** @internal */
export function layoutOf(dtype: DType): Layout {
  if (!Object.hasOwn(LAYOUTS, dtype)) {
    throw new TypeError(`'${dtype}' is not a dtype; these are: ${DTYPES.join(", ")}`);
  }
  return LAYOUTS[dtype];
}

/** @internal */
export function dtypeNumbered(code: number): DType | undefined {
  return BY_CODE.get(code);
}

/** @internal Unlike `instanceof`, this knows the arrays of other frames. */
export function arrayName(view: ArrayBufferView): string {
  return (view as TypedArray)[Symbol.toStringTag];
}

/** @internal */
export function dtypeOfArray(data: unknown): DType | undefined {
  return ArrayBuffer.isView(data) ? BY_ARRAY.get(arrayName(data)) : undefined;
}
