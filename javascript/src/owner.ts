/// <reference lib="esnext.disposable" preserve="true" />
import { RushlightError } from "./errors.js";
import type { Instance, Resource } from "./instance.js";
import type { Pointer } from "./rushlight.js";

/** Holds something in a model's memory, until it is disposed of or collected. */
export abstract class Owner {
  #instance: Instance | undefined;
  readonly #held: Resource[];

  /** @internal */
  constructor(instance: Instance, resource: Resource) {
    this.#instance = instance;
    this.#held = [resource];
    instance.freeAfter(this, this.#held);
  }

  /** Lets go of the memory now. Any later use is an error. */
  dispose(): void {
    this.#instance?.freeNow(this.#held);
    this.#instance = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal */
  get instance(): Instance {
    if (!this.#instance) throw new RushlightError("it has been disposed of");
    return this.#instance;
  }

  /** @internal */
  get pointer(): Pointer {
    return this.#held[0][1];
  }

  /** @internal */
  protected hold(...resource: Resource): Pointer {
    this.#held.push(resource);
    return resource[1];
  }

  /** @internal */
  protected use<Result>(work: (instance: Instance) => Result): Result {
    const { instance } = this;
    return instance.enter(() => work(instance));
  }
}
