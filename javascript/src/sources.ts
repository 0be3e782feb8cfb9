import { RushlightError } from "./errors.js";

/** A string is a path in Node, unless it starts as a URL does, and is a URL anywhere else. */
export type Source = ArrayBufferLike | ArrayBufferView | Blob | Response | URL | string;

interface Files {
  readFile(path: string | URL): Promise<Uint8Array>;
}

/** Undefined in a browser. An import of the module would trouble bundlers. */
function nodeFiles(): Files | undefined {
  const { process } = globalThis as { process?: { getBuiltinModule?(name: string): Files } };
  return process?.getBuiltinModule?.("node:fs/promises");
}

async function locate(place: URL | string): Promise<Uint8Array | Response> {
  const files = nodeFiles();
  const text = String(place);
  try {
    if (!files || /^(https?|data|blob):/i.test(text)) return await fetch(place);
    return await files.readFile(/^file:/i.test(text) ? new URL(text) : text);
  } catch (cause) {
    throw new RushlightError(`cannot read ${text}: ${(cause as Error).message}`, { cause });
  }
}

/** Leaves a response unread, so that it can be streamed. */
export async function open(source: Source): Promise<Uint8Array | Response> {
  if (typeof source === "string" || source instanceof URL) return open(await locate(source));
  if (ArrayBuffer.isView(source)) return bytesIn(source);
  if (/ArrayBuffer]$/.test(String(source))) return new Uint8Array(source as ArrayBufferLike);
  if (source instanceof Blob) return new Uint8Array(await source.arrayBuffer());
  if (!(source instanceof Response)) {
    throw new TypeError("the source must be bytes, a Blob, a Response, a URL or a path");
  }
  if (!source.ok) throw new RushlightError(`cannot read ${source.url}: HTTP ${source.status}`);
  return source;
}

export async function read(source: Source): Promise<Uint8Array> {
  const opened = await open(source);
  return opened instanceof Uint8Array ? opened : new Uint8Array(await opened.arrayBuffer());
}

export function bytesIn(view: ArrayBufferView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}
