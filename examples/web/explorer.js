// Opens any archive, lists its methods and calls them. What comes from a model is only ever text.

import { fetchFile } from "./files.js";
import { Runner } from "./runner.js";

const page = Object.fromEntries(
  [...document.querySelectorAll("[id]")].map((each) => [each.id, each]),
);

let file;
let runner;
let methods = [];

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function show({ status = "", error = "", printed = [], result = "" }) {
  page.status.textContent = status;
  page.error.textContent = error;
  page.printed.textContent = printed.join("\n");
  page.result.textContent = result;
}

/** Shows what `work` returns, unless it is stopped. */
async function attend(status, work) {
  show({ status });
  page.run.disabled = true;
  page.stop.disabled = false;
  try {
    show(await work());
  } catch (error) {
    if (error.name === "AbortError") return;
    show({ error: error.message });
  }
  rest();
}

function rest() {
  page.run.disabled = methods.length === 0;
  page.stop.disabled = true;
}

/** The next call loads the model again. */
function endRunner() {
  runner?.stop();
  runner = undefined;
}

function restart() {
  endRunner();
  runner = new Runner();
  return runner.ask("open", file);
}

function chosenMethod() {
  return methods[page.methods.querySelector(":checked").value];
}

function methodChoice(method, index) {
  const { signature, error, missingOperators, allowedInputs } = method;
  const missing = missingOperators.length > 0 && `rushlight lacks ${missingOperators.join(", ")}`;
  return element(
    "label",
    {},
    element("input", { type: "radio", name: "method", value: index }),
    element("code", {}, signature),
    element("p", { className: "note" }, allowedInputs.join("\n")),
    element("p", { className: "error" }, error || missing || ""),
  );
}

function inputFor({ name, type, suggestion }) {
  const rows = suggestion.split("\n").length;
  const placeholder = type === "Tensor" ? "f32[1,3,224,224]" : "";
  const field = element("textarea", { value: suggestion, rows, placeholder, spellcheck: false });
  field.setAttribute("aria-describedby", "syntax");
  return element("label", {}, `${name}: ${type}`, field);
}

function showInputs() {
  page.inputs.replaceChildren(...chosenMethod().parameters.map(inputFor));
}

function open(chosen, firstInput) {
  file = chosen;
  methods = [];
  page["model-name"].textContent = file.name;
  page.methods.replaceChildren();
  page.inputs.replaceChildren();
  return attend("Loading...", async () => {
    methods = await restart();
    if (methods.length === 0) return { status: "It has no methods." };
    const first = Math.max(
      methods.findIndex(({ name }) => name === "forward"),
      0,
    );
    if (firstInput) methods[first].parameters[0].suggestion = firstInput;
    page.methods.append(
      element("legend", { className: "note" }, "Methods"),
      ...methods.map(methodChoice),
    );
    page.methods.elements[first].checked = true;
    showInputs();
    return { status: "Ready." };
  });
}

page.methods.onchange = showInputs;

page.call.onsubmit = (event) => {
  event.preventDefault();
  const { name, parameters } = chosenMethod();
  const inputs = [...page.inputs.querySelectorAll("textarea")]
    .map((field, i) => [parameters[i].name, field.value])
    .filter(([, text]) => text.trim());
  attend("Running...", async () => {
    if (!runner) await restart();
    const { milliseconds, ...answer } = await runner.ask("call", name, inputs);
    if (answer.hasCrashed) endRunner();
    return answer.error ? answer : { ...answer, status: `Ran in ${milliseconds.toFixed(1)} ms.` };
  });
};

page.stop.onclick = () => {
  endRunner();
  show({ status: "Stopped. The model's state is reset." });
  rest();
};

page.file.onchange = () => {
  if (page.file.files.length > 0) open(page.file.files[0]);
  // So that the same file can be chosen again.
  page.file.value = "";
};

document.ondragover = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  page.drop.classList.add("over");
};

document.ondragleave = () => page.drop.classList.remove("over");

document.ondrop = (event) => {
  if (event.dataTransfer.files.length === 0) return;
  event.preventDefault();
  page.drop.classList.remove("over");
  open(event.dataTransfer.files[0]);
};

try {
  const [archive, rows] = await Promise.all(["digits.pt", "digits.txt"].map(fetchFile));
  const firstInput = (await rows.text()).trim();
  if (!file) open(archive, firstInput);
} catch (error) {
  show({ error: error.message });
}
