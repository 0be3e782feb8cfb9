// Streams each recording through a clone of Silero VAD, a frame from each in turn.

import { readFileSync } from "node:fs";
import { load, Tensor } from "rushlight";

const [archive, ...paths] = process.argv.slice(2);
const model = await load(archive);
const streams = paths.map((path) => ({
  path,
  model: model.clone(),
  samples: new Float32Array(new Uint8Array(readFileSync(path)).buffer),
}));
model.dispose();
for (let start = 0; start < streams[0].samples.length; start += 512) {
  for (const { path, model, samples } of streams) {
    const frame = new Tensor("float32", samples.subarray(start, start + 512), [1, 512]);
    console.log(path, start / 16000, model.run(frame, 16000).item());
  }
}
