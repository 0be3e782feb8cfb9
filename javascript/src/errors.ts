/** A failure in a model, a file or an argument. The first line of its message is the cause. */
export class RushlightError extends Error {
  override name = "RushlightError";
}

/** Time or memory ran out. The model can still be used. */
export class LimitError extends RushlightError {
  override name = "LimitError";
}

/** WebAssembly trapped or ran out of stack. The model and its clones refuse all further use. */
export class CrashError extends RushlightError {
  override name = "CrashError";
}
