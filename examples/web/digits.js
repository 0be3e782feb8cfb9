// The drawing pad, which examples/digits.pt reads after each stroke.

import { rowsOf } from "./dots.js";
import { fetchFile } from "./files.js";
import { Runner } from "./runner.js";

const [pad, seen, reading, clear, error] = ["pad", "seen", "reading", "clear", "reader-error"].map(
  (id) => document.getElementById(id),
);
const runner = new Runner();
const opened = fetchFile("digits.pt").then((file) => runner.ask("open", file));
opened.catch(showError);

let strokes = [];
let isDrawing = false;

function showError({ message }) {
  error.textContent = message;
}

function extendStroke({ offsetX, offsetY }) {
  const scale = pad.width / pad.clientWidth;
  const point = { x: offsetX * scale, y: offsetY * scale };
  const last = strokes.at(-1).at(-1) ?? point;
  strokes.at(-1).push(point);
  const pen = pad.getContext("2d");
  Object.assign(pen, { lineWidth: 16, lineCap: "round", strokeStyle: getComputedStyle(pad).color });
  pen.beginPath();
  pen.moveTo(last.x, last.y);
  pen.lineTo(point.x, point.y);
  pen.stroke();
}

function showDots(rows) {
  Object.assign(seen, { width: rows[0].length, height: rows.length });
  const pen = seen.getContext("2d");
  pen.fillStyle = getComputedStyle(seen).color;
  rows.forEach((row, y) => [...row].forEach((dot, x) => dot === "#" && pen.fillRect(x, y, 1, 1)));
}

async function read() {
  const drawn = strokes;
  const rows = rowsOf(drawn);
  showDots(rows);
  await opened;
  const digits = await runner.ask("read", rows);
  if (strokes === drawn) reading.value = digits;
}

pad.onpointerdown = (event) => {
  if (!event.isPrimary || event.button !== 0) return;
  pad.setPointerCapture(event.pointerId);
  isDrawing = true;
  strokes.push([]);
  extendStroke(event);
};

pad.onpointermove = (event) => {
  if (isDrawing && event.isPrimary) extendStroke(event);
};

pad.onpointerup = pad.onpointercancel = (event) => {
  if (!isDrawing || !event.isPrimary) return;
  isDrawing = false;
  read().catch(showError);
};

clear.onclick = () => {
  strokes = [];
  isDrawing = false;
  reading.value = "";
  for (const canvas of [pad, seen]) canvas.getContext("2d").reset();
};
