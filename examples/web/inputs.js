// The text of an input: a literal of Python or JSON, `f32[1,3]`, or `[1, 2] | i64`.

import { NamedTuple, Tensor } from "./rushlight/index.js";

const DTYPES = new Map(
  Object.entries({
    f16: "float16",
    bf16: "bfloat16",
    f32: "float32",
    f64: "float64",
    u8: "uint8",
    i8: "int8",
    i16: "int16",
    i32: "int32",
    i64: "int64",
    u16: "uint16",
    u32: "uint32",
    u64: "uint64",
    bool: "bool",
  }),
);
const CONSTANTS = new Map(
  Object.entries({
    None: null,
    null: null,
    True: true,
    true: true,
    False: false,
    false: false,
    inf: Infinity,
    "-inf": -Infinity,
    nan: NaN,
  }),
);
const ESCAPES = {
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  "\\": "\\",
  "/": "/",
  "'": "'",
  '"': '"',
};
const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[-+.\w]+|\S/gs;
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

export function parseInput(text) {
  const tokens = (text.match(TOKEN) ?? []).reverse();
  const accept = (token) => tokens.at(-1) === token && Boolean(tokens.pop());
  const fail = (wanted) => {
    throw new Error(`expected ${wanted}, but found ${tokens.at(-1) ?? "the end"}`);
  };
  const expect = (token) => accept(token) || fail(token);

  function itemsUntil(end, item = value) {
    const items = [];
    while (!accept(end)) {
      items.push(item());
      if (tokens.at(-1) !== end && !accept(",")) fail(`a comma or ${end}`);
    }
    return items;
  }

  function entry() {
    const key = value();
    expect(":");
    return [key, value()];
  }

  function parenthesized() {
    if (accept(")")) return [];
    const first = value();
    if (accept(")")) return first;
    expect(",");
    return [first, ...itemsUntil(")")];
  }

  function single() {
    if (accept("[")) return itemsUntil("]");
    if (accept("(")) return parenthesized();
    if (accept("{")) return new Map(itemsUntil("}", entry));
    const token = tokens.at(-1) ?? "";
    if (CONSTANTS.has(token)) return CONSTANTS.get(tokens.pop());
    if (NUMBER.test(token)) return numberIn(tokens.pop());
    if (/^["']./s.test(token)) return stringIn(tokens.pop());
    const dtype = dtypeNamed(token) ?? fail("a value");
    tokens.pop();
    expect("[");
    return randomTensor(dtype, itemsUntil("]"));
  }

  function value() {
    const result = single();
    if (!accept("|")) return result;
    const dtype = dtypeNamed(tokens.at(-1)) ?? fail("a dtype");
    tokens.pop();
    return new Tensor(dtype, [result].flat(Infinity), shapeOf(result));
  }

  const result = value();
  if (tokens.length > 0) fail("the end");
  return result;
}

/** The text of an input like this value, with random tensors. */
export function suggestInput(value) {
  if (value instanceof Tensor) return String(value);
  if (value instanceof Map) {
    return `{${[...value].map((entry) => entry.map(suggestInput).join(": ")).join(", ")}}`;
  }
  if (Array.isArray(value) || value instanceof NamedTuple) {
    return `[${[...value].map(suggestInput).join(", ")}]`;
  }
  if (typeof value === "string") return JSON.stringify(value);
  return [...CONSTANTS].find(([, each]) => Object.is(each, value))?.[0] ?? String(value);
}

function dtypeNamed(name) {
  return DTYPES.get(name) ?? [...DTYPES.values()].find((dtype) => dtype === name);
}

function numberIn(token) {
  const number = Number(token);
  return /^[-+]?\d+$/.test(token) && !Number.isSafeInteger(number) ? BigInt(token) : number;
}

function stringIn(token) {
  return token
    .slice(1, -1)
    .replace(/\\(?:[ux]((?<=u)[\da-f]{4}|(?<=x)[\da-f]{2})|(.))/gis, (all, code, letter) =>
      code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPES[letter] ?? all),
    );
}

function shapeOf(nested) {
  if (!Array.isArray(nested)) return [];
  const [first = [], ...others] = nested.map(shapeOf);
  if (others.some((shape) => String(shape) !== String(first))) {
    throw new Error("a tensor's rows must be of one length");
  }
  return [nested.length, ...first];
}

/** As in the command: floats are standard normal, uint8 takes any value, and the rest are 0 or 1. */
function randomTensor(dtype, shape) {
  const { size } = Tensor.zeros(dtype, shape);
  const draw = dtype.includes("float")
    ? () => Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random())
    : () => Math.floor(Math.random() * (dtype === "uint8" ? 256 : 2));
  return new Tensor(dtype, Array.from({ length: size }, draw), shape);
}
