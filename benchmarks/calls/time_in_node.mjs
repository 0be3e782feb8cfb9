// For wasm.py: times one model, and prints the figures and its first result as JSON.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [entry, archive, argumentFile, seconds] = process.argv.slice(2);
const { load, Tensor } = await import(pathToFileURL(entry));
const args = JSON.parse(readFileSync(argumentFile)).map((each) =>
  each?.dtype ? new Tensor(each.dtype, each.numbers, each.shape) : each,
);

const start = performance.now();
const model = await load(archive);
const result = model.run(...args);
const first_ms = performance.now() - start;

function timeCalls() {
  const times = [];
  for (const end = performance.now() + 1000 * seconds; performance.now() < end; ) {
    const before = performance.now();
    model.run(...args);
    times.push(performance.now() - before);
  }
  return times.sort((a, b) => a - b);
}

// The engine optimizes the code that it finds hot during the first round.
timeCalls();
const times = timeCalls();
const median_ms = times[times.length >> 1];
console.log(JSON.stringify({ first_ms, median_ms, result: Array.from(result.data, Number) }));
