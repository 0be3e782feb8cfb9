import { formatValue } from "./format.js";
import { parseInput, suggestInput } from "./inputs.js";
import { compile, CrashError, keywords, load } from "./rushlight/index.js";

const MOST_PRINTED_LINES = 1000;

let model;
let isSource;
let printed = [];

function print(line) {
  if (printed.length < MOST_PRINTED_LINES) printed.push(line);
  else printed[MOST_PRINTED_LINES] = "...";
}

function samplesOf(method) {
  try {
    return model.sampleArguments(method);
  } catch {
    // They are only suggestions, and the method may run without them.
    return null;
  }
}

function describe(report) {
  if (report.error) return { ...report, signature: report.name, parameters: [] };
  const samples = samplesOf(report.name);
  const parameters = model.parametersOf(report.name).map((parameter) => ({
    ...parameter,
    suggestion: samples?.has(parameter.name) ? suggestInput(samples.get(parameter.name)) : "",
  }));
  return { ...report, signature: model.signature(report.name), parameters };
}

function parseNamed([name, text]) {
  try {
    return [name, parseInput(text)];
  } catch (error) {
    throw new Error(`${name}: ${error.message}`);
  }
}

const commands = {
  async open(file) {
    isSource = file.name.endsWith(".py");
    model = await (isSource ? compile(await file.text(), { print }) : load(file, { print }));
    return model.checkMethods().map(describe);
  },

  read: (rows) => model.run(rows),

  /** `inputs` pairs the names of parameters with what was typed for them. */
  call(method, inputs) {
    const named = keywords(new Map(inputs.map(parseNamed)));
    printed = [];
    try {
      const start = performance.now();
      const hasHooks = method === "forward" && !isSource;
      const result = hasHooks ? model.run(named) : model.call(method, named);
      const milliseconds = performance.now() - start;
      return { result: formatValue(result), milliseconds, printed };
    } catch (error) {
      return { error: error.message, printed, hasCrashed: error instanceof CrashError };
    }
  },
};

let queue = Promise.resolve();

onmessage = ({ data: { command, args } }) => {
  queue = queue
    .then(() => commands[command](...args))
    .then((answer) => postMessage({ answer }))
    .catch((error) => postMessage({ error: error.message }));
};
