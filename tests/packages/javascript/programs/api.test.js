// The package as JavaScript sees it. test_javascript.py puts the models beside this file.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";
import { Worker } from "node:worker_threads";
import {
  compile,
  Complex,
  CrashError,
  Handle,
  keywords,
  LimitError,
  load,
  prepare,
  RushlightError,
  Tensor,
} from "rushlight";

const MEBIBYTE = 2 ** 20;
const source = readFileSync("functions.py", "utf8");
const rows = JSON.parse(readFileSync("digits.txt", "utf8"));
const functions = await compile(source);
const call = functions.call.bind(functions);
const floats = (numbers, shape) => new Tensor("float32", numbers, shape);

test("loads from each kind of source", async (t) => {
  const bytes = readFileSync("digits.pt");
  const server = createServer((request, response) => {
    response.writeHead(request.url === "/digits.pt" ? 200 : 404).end(bytes);
  }).listen(0, "127.0.0.1");
  t.after(() => server.close().closeAllConnections());
  await once(server, "listening");
  const site = `http://127.0.0.1:${server.address().port}`;
  const file = pathToFileURL("digits.pt");
  const sources = [
    "digits.pt",
    file,
    file.href,
    `${site}/digits.pt`,
    new URL("/digits.pt", site),
    new Uint8Array(bytes).buffer,
    Buffer.concat([Buffer.of(1), bytes]).subarray(1),
    new Blob([bytes]),
    new Response(bytes),
  ];
  for (const each of sources) assert.equal((await load(each)).run(rows), "31415926");
  await assert.rejects(load(`${site}/absent.pt`), { name: "RushlightError", message: /HTTP 404/ });
  await assert.rejects(load("absent.pt"), { name: "RushlightError", message: /absent\.pt/ });
  await assert.rejects(load(7), TypeError);
  await assert.rejects(load(), TypeError);
});

test("a damaged archive is an error, and never a crash", async () => {
  const bytes = readFileSync("digits.pt");
  for (const end of [0, 3, 100, bytes.length - 30]) {
    await assert.rejects(load(bytes.subarray(0, end)), { name: "RushlightError" });
  }
  let refused = 0;
  for (let at = bytes.length - 1; at > 0; at -= at > bytes.length - 1500 ? 23 : 997) {
    const damaged = Buffer.from(bytes);
    damaged[at] ^= 0xff;
    try {
      (await load(damaged)).run(rows);
    } catch (error) {
      assert.ok(error instanceof RushlightError && !(error instanceof CrashError), error);
      refused++;
    }
  }
  assert.ok(refused > 10);
});

test("numbers take the declared type, and lose nothing", () => {
  assert.deepEqual(call("numbers", 1, 2, [3, 4.5], 6), ["1", "2.", "[3., 4.5]", 6]);
  assert.deepEqual(call("numbers", -0, 0, [], -0), ["0", "0.", "[]", -0]);
  assert.equal(call("numbers", 0, 0, [], 1e300)[3], 1e300);
  for (const x of [
    null,
    true,
    2 ** 53 - 1,
    2n ** 53n,
    -(2n ** 63n),
    0.1,
    -0,
    NaN,
    -Infinity,
    1e20,
  ]) {
    assert.equal(call("same", x), x);
  }
  assert.equal(call("same", 5n), 5);
  assert.throws(() => call("same", 2n ** 63n), RangeError);
  assert.throws(() => call("numbers", 1.5, 0, []), /'i' must be int, but is float \(1\.5\)/);
});

test("strings keep every character", () => {
  for (const text of ["", "\ufeffa\0b", "é漢😀"]) assert.equal(call("same", text), text);
  assert.throws(() => call("same\0x", 1), /null character/);
});

test("keywords", () => {
  assert.deepEqual(call("named", 1, keywords({ c: 5, b: undefined })), [1, 2, 5]);
  assert.deepEqual(call("named", keywords(new Map([["a", 0]]))), [0, 2, 3]);
  assert.throws(() => call("named", 1, keywords({ d: 5 })), /no argument named 'd'/);
  assert.throws(() => call("named", keywords({ c: 5 }), 1), /keywords must come last/);
});

test("containers", () => {
  const table = JSON.parse('{"__proto__": [1], "empty": []}');
  const ranks = new Map([
    [2, 1],
    [1, 0.5],
  ]);
  const result = call("containers", [1, "a"], table, ranks);
  assert.deepEqual(result, [[1, "a"], new Map(Object.entries(table)), ranks]);
  assert.deepEqual([...result[2].keys()], [2, 1]);
  assert.deepEqual(call("others", new Complex(1, 2), "RIGHT", "cpu"), [
    new Complex(-2, 1),
    "right",
    "cpu",
  ]);
});

test("a named tuple may have any field, and can be passed back", () => {
  const odd = call("odd", call("odd"));
  assert.deepEqual(Object.entries(odd), [
    ["length", 2],
    ["__proto__", [2]],
  ]);
  assert.deepEqual([...odd], [2, [2]]);
});

test("what TorchScript has no type for is refused", () => {
  for (const x of [
    undefined,
    () => 1,
    Symbol(),
    new Date(),
    new Set(),
    Array(2),
    new ArrayBuffer(4),
  ]) {
    assert.throws(() => call("same", x), TypeError);
  }
  const loop = [];
  loop.push(loop);
  assert.throws(() => call("same", loop), /nested too deeply/);
  assert.equal(call("same", 1), 1);
});

test("objects and unusual tensors stay in their model", async () => {
  const tally = call("tally");
  assert.match(tally.typeName, /Tally$/);
  call("tally", tally);
  assert.deepEqual([tally.fieldNames(), tally.field("total")], [["total"], 2]);
  const other = await compile(source);
  assert.throws(() => other.call("tally", tally), /another model's/);
  tally.dispose();
  assert.throws(() => call("tally", tally), /disposed/);
  for (const kind of ["sparse", "quantized"]) {
    const handle = call(kind, floats([0, 1.5]));
    assert.ok(handle instanceof Handle);
    assert.deepEqual(call("dense", handle), floats([0, 1.5]));
  }
});

test("tensors check their data", () => {
  assert.throws(() => floats([1, 2, 3], [2, 2]), /needs 4 numbers/);
  assert.throws(() => floats([], [-1, 0]), /not a shape/);
  assert.throws(() => floats([[1], [2]]), /flat array/);
  assert.throws(() => floats(new Float64Array(2)), /Float32Array/);
  assert.throws(() => new Tensor("toString", []), /not a dtype/);
  for (const [dtype, x] of [
    ["uint8", 256],
    ["int32", 0.5],
    ["bool", 2],
    ["uint64", -1],
    ["int64", 2n ** 63n],
  ]) {
    assert.throws(() => new Tensor(dtype, [x]), RangeError);
  }
  assert.throws(() => call("same", new Tensor("bool", Uint8Array.of(2))), /zeros and ones/);
  const moved = floats([1]);
  structuredClone(moved, { transfer: [moved.data.buffer] });
  assert.throws(() => call("same", moved), /its data has 0/);
  assert.throws(() => floats([1, 2]).item(), /one element/);
  assert.equal(floats([1, 2]).at(-1), 2);
});

test("a typed array is a tensor", () => {
  assert.deepEqual(call("same", Uint8ClampedArray.of(1, 2)), new Tensor("uint8", [1, 2]));
  assert.equal(call("total", runInNewContext("Float64Array.of(1, 2)")).item(), 3);
});

test("views come in row-major order", () => {
  const views = call("views", floats([1, 2, 3, 4, 5, 6], [2, 3]));
  assert.deepEqual(
    views.map((view) => view.toArray()),
    [
      [
        [1, 4],
        [2, 5],
        [3, 6],
      ],
      [2, 5],
      [4, 5, 6],
      [],
      [
        [1, 2, 3],
        [1, 2, 3],
      ],
      5,
    ],
  );
  assert.deepEqual(views[3].shape, [0, 3]);
});

test("a write to an argument shows in its array", () => {
  const x = floats([1, 2]);
  for (let i = 1; i <= 5; i++) {
    assert.deepEqual(call("increment", x, x).toArray(), [1 + i, 2 + i]);
    assert.deepEqual(x.toArray(), [1 + i, 2 + i]);
  }
  const bytes = new Uint8Array(8);
  call("increment", bytes.subarray(1, 4), bytes);
  assert.deepEqual([...bytes], [0, 1, 1, 1, 0, 0, 0, 0]);
  call("rebind", x);
  assert.deepEqual(x.toArray(), [12, 14]);
});

test("state, attributes, clones and saving", async () => {
  const model = await load("twin.pt");
  const x = floats([1, 2, 3, 4], [1, 4]);
  assert.deepEqual(model.methodNames(), ["forward", "mixed"]);
  assert.equal(model.signature(), "forward(x: Tensor, scale: float = 1.0) -> Tensor");
  assert.deepEqual(model.parametersOf()[1], { name: "scale", type: "float" });
  assert.ok(model.attributeNames().includes("labels"));
  assert.equal(model.attribute("training"), true);
  assert.equal(model.eval().attribute("dropout.training"), false);
  assert.deepEqual(model.extraFileNames(), ["note"]);
  assert.equal(new TextDecoder().decode(model.extraFile("note")), "made for two");
  assert.equal(model.extraFile("absent"), null);

  const first = model.run(x);
  const clone = model.clone();
  model.setAttribute("layer.weight", Tensor.zeros("float32", [3, 4]));
  model.setAttribute("layer.bias", Tensor.zeros("float32", [3]));
  assert.deepEqual(model.run(x).toArray(), [[0, 0, 0]]);
  assert.deepEqual([model.attribute("calls"), clone.attribute("calls")], [2, 1]);
  assert.throws(() => model.setAttribute("calls", "many"), /must be int/);
  assert.equal(clone.withDType("float64").attribute("layer").field("bias").dtype, "float64");

  const restored = await load(clone.save());
  assert.deepEqual([restored.run(x), restored.attribute("calls")], [first, 2]);
  model[Symbol.dispose]();
  model.dispose();
  assert.throws(() => model.run(x), /disposed/);
  assert.deepEqual(clone.run(x), first);
});

test("an exported program says what it takes", async () => {
  const model = await load("program.pt2");
  assert.match(model.checkMethods()[0].allowedInputs[0], /float32/);
  const samples = model.sampleArguments();
  assert.deepEqual([...samples.keys()], ["x", "gain"]);
  assert.deepEqual(model.run(keywords(samples)).get("scores").shape, [2, 3]);
  samples.set("x", Tensor.zeros("float32", [2, 5]));
  assert.throws(() => model.run(keywords(samples)), RushlightError);
});

test("missing operators are listed", async () => {
  const [report] = (await load("lacking.pt")).checkMethods();
  assert.deepEqual(report, {
    name: "forward",
    error: null,
    missingOperators: ["absent::operator"],
    allowedInputs: [],
  });
});

test("a model's error has its message and line", () => {
  assert.throws(() => call("refuse", "no é"), {
    name: "RushlightError",
    message: /no é.*raise ValueError/s,
  });
  assert.throws(() => call("absent"), RushlightError);
});

test("limits end a call, and leave the model usable", async () => {
  const model = await compile(source, { limits: { bytes: 20 * MEBIBYTE } });
  assert.throws(() => model.call("filled", 10 * MEBIBYTE), LimitError);
  model.setLimits({ seconds: 0.2, bytes: Infinity });
  assert.throws(() => model.call("spin"), LimitError);
  model.setLimits({ seconds: Infinity });
  assert.equal(model.call("filled", 10 * MEBIBYTE).at(-1), 1);
  for (const count of [2 ** 30 - 1000, 2 ** 30 + 1, 2 ** 32 + 1]) {
    assert.throws(() => model.call("filled", count), LimitError);
  }
  assert.throws(() => model.setLimits({ seconds: 0 }), RangeError);
  assert.throws(() => model.setLimits({ milliseconds: 5 }), TypeError);
});

test("print gets whole lines, and cannot harm the call", async () => {
  let print;
  const lines = [];
  const model = await compile(source, { print: (line) => print(line) });
  print = (line) => lines.push(line);
  model.call("say", "%s é\nb");
  assert.deepEqual(lines, ["%s é", "b 1", "done"]);
  for (print of [() => model.call("same", 1), () => model.dispose()]) {
    assert.throws(() => model.call("say", ""), /in the middle of a call/);
  }
  assert.equal(model.call("same", 1), 1);
});

test("a stack overflow ends that model alone", async () => {
  const model = await load("digits.pt");
  const clone = model.clone();
  // Compiles a method with a little more of the stack each time, until it runs out inside.
  const descend = () => {
    try {
      return descend();
    } catch {
      try {
        return model.checkMethods();
      } catch (error) {
        if (error instanceof CrashError) return error;
        throw error;
      }
    }
  };
  assert.ok(descend() instanceof CrashError);
  assert.throws(() => clone.methodNames(), CrashError);
  model.dispose();
  assert.equal(call("same", 1), 1);
});

test("memory may grow past 2 GiB", async () => {
  const model = await compile(
    `${source}\ndef ballast(n: int):\n  return Holder(torch.empty(n))\n` +
      "class Holder:\n  def __init__(self, x: Tensor):\n    self.x = x\n",
  );
  const ballast = Array.from({ length: 9 }, () => model.call("ballast", 60 * MEBIBYTE));
  assert.ok(model.memoryBytes > 2 ** 31);
  const x = new Float32Array(4 * MEBIBYTE).fill(2);
  assert.equal(model.call("increment", x, x).at(-1), 3);
  assert.equal(x.at(-1), 3);
  const text = "é".repeat(4 * MEBIBYTE);
  assert.ok(model.call("same", text) === text);
  assert.throws(() => model.call("refuse", text), /éé/);
  ballast.forEach((each) => each.dispose());
});

test("calls leak nothing, even those that fail", async () => {
  const model = await compile(source);
  const x = floats(new Float32Array(600), [200, 3]);
  const work = (count) => {
    for (let i = 0; i < count; i++) {
      model.call("same", keywords({ x: [{ x }, "text", Array(20).fill(1)] }));
      model.call("views", floats([1, 2, 3, 4, 5, 6], [2, 3]));
      model.call("tally").dispose();
      model.clone().dispose();
      assert.throws(() => model.call("total", x, x));
      assert.throws(() => model.call("same", [x, undefined]));
    }
  };
  // The C heap's lowest free address creeps up with any leak, long before the memory grows.
  const probe = () => model.instance.enter(() => model.instance.allocate(MEBIBYTE));
  work(1000);
  const before = probe();
  work(5000);
  assert.ok(probe() - before < 5000 * 8, `${probe() - before} bytes more`);
});

test("models that are dropped are collected", async () => {
  const collect = async () => {
    await setTimeout(1);
    globalThis.gc();
    await setTimeout(1);
  };
  const model = await load("twin.pt");
  const ballast = Tensor.zeros("float32", [MEBIBYTE]);
  for (let i = 0; i < 50; i++) {
    model.clone().setAttribute("total", ballast);
    await collect();
  }
  assert.ok(model.memoryBytes < 100 * MEBIBYTE, `${model.memoryBytes} bytes`);
  const memory = new WeakRef(model.instance.native.wasmMemory);
  model.dispose();
  await collect();
  assert.equal(memory.deref(), undefined);
});

test("a worker takes the compiled module", async () => {
  const script = `
    const { parentPort, workerData: { module, rows } } = require("node:worker_threads");
    import("rushlight").then(async ({ load, prepare }) => {
      await prepare(module);
      parentPort.postMessage((await load("digits.pt")).run(rows));
    });`;
  const worker = new Worker(script, { eval: true, workerData: { module: await prepare(), rows } });
  assert.deepEqual(await once(worker, "message"), ["31415926"]);
});

test("a failure to fetch the module is not kept", async () => {
  await assert.rejects(prepare("absent.wasm"), /absent\.wasm/);
  assert.equal((await load("digits.pt")).run(rows), "31415926");
});
