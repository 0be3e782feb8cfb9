// Makes the calls that a JSON file lists on one model, and prints their results as JSON.

import { readFileSync } from "node:fs";
import { keywords, load, NamedTuple, Tensor } from "rushlight";

function fromJson(_key, value) {
  if (value?.bytes === undefined) return value;
  const { buffer } = new Uint8Array(Buffer.from(value.bytes, "hex"));
  const { constructor } = Tensor.zeros(value.dtype, []).data;
  return new Tensor(value.dtype, new constructor(buffer), value.shape);
}

function toJson(_key, value) {
  if (value instanceof Tensor) {
    const { dtype, shape, data } = value;
    const numbers = [value.toArray()]
      .flat(Infinity)
      .map((x) => (x.imag === undefined ? String(x) : `${x.real} ${x.imag}`));
    return { dtype, shape, bytes: Buffer.from(data.buffer).toString("hex"), numbers };
  }
  if (value instanceof NamedTuple) return [...value];
  return value instanceof Map ? Object.fromEntries(value) : value;
}

const [archive, calls] = process.argv.slice(2);
const model = await load(archive);
const results = JSON.parse(readFileSync(calls), fromJson).map(([method, args, named]) =>
  model.call(method, ...args, keywords(named)),
);
console.log(JSON.stringify(results, toJson));
