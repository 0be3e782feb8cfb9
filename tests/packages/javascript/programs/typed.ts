// Must pass `tsc --strict`, and each line that is marked must not.

import { keywords, load, Tensor, type Model, type NamedTuple, type Value } from "rushlight";

using model: Model = await load(new URL("model.pt", import.meta.url), { limits: { seconds: 1 } });
const x = new Tensor("float32", [1, 2], [1, 2]);
const scores: Float32Array = model.run<Tensor<"float32">>(x, 16000, keywords({ on: true })).data;
const ids: BigInt64Array = Tensor.zeros("int64", [2]).data;
const chance: number = x.item();
const result: Value = model.call("mixed", [x, scores], { a: 1 }, new Map([[1, null]]), ids, chance);
const [first] = model.run<NamedTuple>(result);
new Blob([model.save()]);
model.setAttribute("kept", first);

// @ts-expect-error
new Tensor("float32", new Float64Array(2));
// @ts-expect-error
new Tensor("float", []);
// @ts-expect-error
model.run(undefined);
// @ts-expect-error
model.run(keywords({ on: true }), x);
// @ts-expect-error
model.run(x).data;
// @ts-expect-error
model.instance;
