// Results as text, cut short where they are long.

import { Complex, Handle, NamedTuple, Tensor } from "./rushlight/index.js";

const MOST_ITEMS = 100;
const MOST_CHARACTERS = 100_000;
/** Of a large tensor, at each end of each dimension. */
const EDGE = 3;
const WIDTH = 90;

export function formatValue(value) {
  const text = format(value);
  return text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}...` : text;
}

function format(value) {
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "string") return JSON.stringify(value);
  if (value instanceof Complex) return `complex(${value.real}, ${value.imag})`;
  if (value instanceof Tensor) return `${value} ${formatElements(value)}`;
  if (value instanceof Handle) return `<${value.typeName}>`;
  if (value instanceof NamedTuple) {
    return enclose(
      "()",
      firstOf(Object.entries(value), ([name, item]) => `${name}=${format(item)}`),
    );
  }
  if (value instanceof Map) {
    return enclose(
      "{}",
      firstOf([...value], (entry) => entry.map(format).join(": ")),
    );
  }
  return Array.isArray(value) ? enclose("[]", firstOf(value, format)) : String(value);
}

function firstOf(items, formatItem) {
  const texts = items.slice(0, MOST_ITEMS).map(formatItem);
  return items.length > MOST_ITEMS ? [...texts, `... ${items.length - MOST_ITEMS} more`] : texts;
}

function enclose([open, close], texts) {
  const line = texts.join(", ");
  if (line.length <= WIDTH && !line.includes("\n")) return open + line + close;
  return `${open}\n  ${texts.join(",\n").replaceAll("\n", "\n  ")}\n${close}`;
}

function formatElements(tensor) {
  const { shape, size, dtype } = tensor;
  if (size === 0) return "[]";
  const isRounded = dtype.includes("float");
  const part = (dim, start) => {
    if (dim === shape.length) {
      const element = tensor.at(start);
      return format(isRounded ? Number(element.toPrecision(6)) : element);
    }
    const length = shape[dim];
    const parts = (first, count) =>
      Array.from({ length: count }, (_, i) => part(dim + 1, start * length + first + i));
    const texts =
      size > MOST_ITEMS && length > 2 * EDGE
        ? [...parts(0, EDGE), "...", ...parts(length - EDGE, EDGE)]
        : parts(0, length);
    return dim === shape.length - 1 ? `[${texts.join(", ")}]` : enclose("[]", texts);
  };
  return part(0, 0);
}
