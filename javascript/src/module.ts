import { open, read, type Source } from "./sources.js";

let compiled: Promise<WebAssembly.Module> | undefined;

async function compileFrom(source: Source | WebAssembly.Module): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  const opened = await open(source);
  // A browser caches the machine code of a stream, but takes one only under this type.
  if (
    !(opened instanceof Uint8Array) &&
    opened.headers.get("Content-Type") === "application/wasm"
  ) {
    return WebAssembly.compileStreaming(opened);
  }
  return WebAssembly.compile((await read(opened)) as BufferSource);
}

/**
 * Fetches and compiles `rushlight.wasm`, as the first `load` or `compile` otherwise does. `source`
 * says where it is, if it is not beside this file. The result can be posted to a worker.
 */
export function prepare(source?: Source | WebAssembly.Module): Promise<WebAssembly.Module> {
  if (compiled && source === undefined) return compiled;
  const attempt = compileFrom(source ?? new URL("./rushlight.wasm", import.meta.url));
  attempt.catch(() => {
    if (compiled === attempt) compiled = undefined;
  });
  return (compiled = attempt);
}
