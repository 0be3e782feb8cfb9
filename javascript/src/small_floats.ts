// The floating-point formats for which JavaScript has no typed array.

export interface SmallFloat {
  exponentBits: number;
  fractionBits: number;
  bias: number;
  /** Which bits are no finite number: as in IEEE 754, all ones, or those of negative zero. */
  special: "ieee" | "ones" | "negative zero";
}

export function numberFromBits(bits: number, format: SmallFloat): number {
  const { exponentBits, fractionBits, bias, special } = format;
  const signBit = 1 << (exponentBits + fractionBits);
  const sign = bits & signBit ? -1 : 1;
  const magnitude = bits & (signBit - 1);
  const exponent = magnitude >> fractionBits;
  const fraction = (bits & ((1 << fractionBits) - 1)) / (1 << fractionBits);
  if (special === "ones" && magnitude === signBit - 1) return NaN;
  if (special === "negative zero" && bits === signBit) return NaN;
  if (special === "ieee" && exponent === (1 << exponentBits) - 1) {
    return fraction === 0 ? sign * Infinity : NaN;
  }
  const isSubnormal = exponent === 0 && fractionBits > 0;
  return sign * (isSubnormal ? 2 * fraction : 1 + fraction) * 2 ** (exponent - bias);
}

/** For an IEEE format. It rounds to float32 first and then to even, as PyTorch does. */
export function bitsFromNumber(number: number, format: SmallFloat): number {
  const { exponentBits, fractionBits, bias } = format;
  const infinity = ((1 << exponentBits) - 1) << fractionBits;
  if (Number.isNaN(number)) return infinity | (1 << (fractionBits - 1));
  const sign = number < 0 || Object.is(number, -0) ? 1 << (exponentBits + fractionBits) : 0;
  const magnitude = Math.abs(Math.fround(number));
  if (magnitude === Infinity) return sign | infinity;
  const exponent = Math.max(Math.floor(Math.log2(magnitude)), 1 - bias);
  const steps = magnitude / 2 ** (exponent - fractionBits);
  const rounded = steps % 1 === 0.5 ? 2 * Math.round(steps / 2) : Math.round(steps);
  return sign | Math.min(((exponent + bias - 1) << fractionBits) + rounded, infinity);
}
