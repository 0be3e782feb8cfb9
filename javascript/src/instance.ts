import { CrashError, LimitError, RushlightError } from "./errors.js";
import { prepare } from "./module.js";
import instantiate, { type Native, type Pointer } from "./rushlight.js";

export const NULL = 0;
export const STATUS_ERROR = 1;
const STATUS_LIMIT = 2;
export const LARGEST_SIZE = 2 ** 32 - 1;
/** Room for any result of the C API, of which `rushlight_tensor_info` is the largest. */
const RESULT_BYTES = 64;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** One for all instances, since V8 may stop calling every registry once one has been collected. */
const abandoned = new FinalizationRegistry<WeakRef<() => void>>((release) => release.deref()?.());

function crashError(cause: unknown): CrashError {
  return new CrashError(`the model crashed, and must be loaded again: ${cause}`, { cause });
}

/** A pointer, and the function that frees it. */
export type Resource = readonly [free: (pointer: Pointer) => void, pointer: Pointer];

/** The arguments of a C function but the last, through which it gives its result. */
type Inputs<All extends unknown[]> = All extends [...infer First, Pointer] ? First : never;

/**
 * One instance of the WebAssembly module, with a memory of its own. Each loaded model has one, so
 * that a crash ends no other model, and the memory, which cannot shrink, goes when the model does.
 */
export class Instance {
  readonly native: Native;
  /** Where a C function writes its result. */
  readonly out: Pointer;
  readonly #print: (line: string) => void;
  #bytes = new Uint8Array();
  #view = new DataView(this.#bytes.buffer);
  #temporaries: Resource[] = [];
  #isBusy = false;
  #crash: { cause: unknown } | undefined;
  #printFailure: { thrown: unknown } | undefined;
  readonly #releases = new Set<() => void>();

  static async create(print: (line: string) => void): Promise<Instance> {
    const module = await prepare();
    let instance: Instance | undefined;
    const native = await new Promise<Native>((resolve, reject) => {
      instantiate({
        instantiateWasm(imports, receive) {
          WebAssembly.instantiate(module, imports).then(receive).catch(reject);
        },
        print: (line) => instance!.#deliver(line),
      }).then(resolve, reject);
    });
    return (instance = new Instance(native, print));
  }

  private constructor(native: Native, print: (line: string) => void) {
    this.native = native;
    this.#print = print;
    this.out = native._rushlight_buffer_new(RESULT_BYTES) >>> 0;
  }

  /** Any C function may grow the memory, which empties the older views, so never keep this. */
  get bytes(): Uint8Array {
    if (this.#bytes.length === 0) this.#renewViews();
    return this.#bytes;
  }

  /** Nor this. */
  get view(): DataView {
    if (this.#bytes.length === 0) this.#renewViews();
    return this.#view;
  }

  /** All use of the C API is inside this, which then frees the temporaries. */
  enter<Result>(work: () => Result): Result {
    if (this.#crash) throw crashError(this.#crash.cause);
    this.#checkIdle();
    this.#isBusy = true;
    try {
      const result = work();
      if (this.#printFailure) throw this.#printFailure.thrown;
      return result;
    } finally {
      this.#isBusy = false;
      this.#printFailure = undefined;
      this.#free(this.#temporaries);
    }
  }

  /** No C++ exception leaves the C API, so whatever is thrown has cut its work short. */
  invoke<All extends unknown[], Result>(fn: (...all: All) => Result, ...all: All): Result {
    try {
      return fn(...all);
    } catch (cause) {
      // Before any call, for which the stack may have no room.
      this.#crash = { cause };
      throw crashError(cause);
    }
  }

  /** Throws unless the status is that of success. */
  check(status: number): void {
    if (status === 0) return;
    const start = this.invoke(this.native._rushlight_last_error) >>> 0;
    const message = textOf(this.bytes.subarray(start, this.bytes.indexOf(0, start)));
    throw status === STATUS_LIMIT ? new LimitError(message) : new RushlightError(message);
  }

  /** Leaves the result at `out`, and returns its first 32 bits: a pointer, a size or a flag. */
  ask<All extends unknown[]>(fn: (...all: All) => number, ...inputs: Inputs<All>): number {
    this.check(this.invoke(fn as (...all: unknown[]) => number, ...inputs, this.out));
    return this.wordAt(this.out);
  }

  /** The same for a function that gives a value, which is then a temporary. */
  value<All extends unknown[]>(fn: (...all: All) => number, ...inputs: Inputs<All>): Pointer {
    return this.temporary(this.native._rushlight_value_free, this.ask(fn, ...inputs));
  }

  temporary(...resource: Resource): Pointer {
    this.#temporaries.push(resource);
    return resource[1];
  }

  wordAt(address: Pointer): number {
    return this.view.getUint32(address, true);
  }

  /** A temporary, as the next three give too. */
  allocate(size: number): Pointer {
    const { native } = this;
    const data = size > LARGEST_SIZE ? NULL : this.invoke(native._rushlight_buffer_new, size) >>> 0;
    if (data === NULL) throw new LimitError(`out of memory: there is no room for ${size} bytes`);
    return this.temporary(native._rushlight_buffer_release, data);
  }

  copyOf(bytes: Uint8Array): Pointer {
    const data = this.allocate(bytes.length);
    this.bytes.set(bytes, data);
    return data;
  }

  arrayOf(pointers: readonly Pointer[]): Pointer {
    const data = this.allocate(4 * pointers.length);
    pointers.forEach((pointer, i) => this.view.setUint32(data + 4 * i, pointer, true));
    return data;
  }

  cString(text: string, what: string): Pointer {
    if (typeof text !== "string") throw new TypeError(`${what} must be a string`);
    if (text.includes("\0")) throw new RushlightError(`${what} holds a null character`);
    return this.copyOf(utf8Of(`${text}\0`));
  }

  /** Frees what `held` then lists once `owner` has been collected. */
  freeAfter(owner: object, held: Resource[]): void {
    const release = () => {
      this.#releases.delete(release);
      this.#free(held);
    };
    this.#releases.add(release);
    abandoned.register(owner, new WeakRef(release));
  }

  freeNow(held: Resource[]): void {
    this.#checkIdle();
    this.#free(held);
  }

  #free(held: Resource[]): void {
    for (let last; (last = held.pop()); ) {
      if (!this.#crash) this.invoke(last[0], last[1]);
    }
  }

  #checkIdle(): void {
    if (this.#isBusy) throw new RushlightError("the model or a clone is in the middle of a call");
  }

  /** An exception must not unwind the C++ frames below this, so it waits for the call to end. */
  #deliver(line: string): void {
    try {
      this.#print.call(undefined, line);
    } catch (thrown) {
      this.#printFailure ??= { thrown };
    }
  }

  #renewViews(): void {
    const { buffer } = this.native.wasmMemory;
    this.#bytes = new Uint8Array(buffer);
    this.#view = new DataView(buffer);
  }
}

export function utf8Of(text: string): Uint8Array {
  return encoder.encode(text);
}

export function textOf(utf8: Uint8Array): string {
  return decoder.decode(utf8);
}
