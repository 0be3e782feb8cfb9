/** One model in a worker of its own, so that the page stays alive and can stop it. */
export class Runner {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** The worker answers in order. */
  #waiting = [];
  #failure;

  constructor() {
    this.#worker.onmessage = ({ data }) => {
      const { resolve, reject } = this.#waiting.shift();
      if ("error" in data) reject(new Error(data.error));
      else resolve(data.answer);
    };
    this.#worker.onerror = (event) => this.stop(new Error(event.message ?? "the worker failed"));
  }

  /** Calls one of the commands in worker.js. */
  ask(command, ...args) {
    if (this.#failure) return Promise.reject(this.#failure);
    this.#worker.postMessage({ command, args });
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  stop(reason = new DOMException("stopped", "AbortError")) {
    this.#worker.onmessage = null;
    this.#worker.terminate();
    this.#failure = reason;
    for (const { reject } of this.#waiting.splice(0)) reject(reason);
  }
}
