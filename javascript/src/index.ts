export type { DataOf, DType, TypedArray } from "./dtypes.js";
export { CrashError, LimitError, RushlightError } from "./errors.js";
export { Handle } from "./handle.js";
export { compile, load, type LoadOptions } from "./loading.js";
export { Model, type Arguments, type Limits, type MethodReport, type Parameter } from "./model.js";
export { prepare } from "./module.js";
export type { Source } from "./sources.js";
export { Tensor, type Element, type Nested } from "./tensor.js";
export { Complex, keywords, NamedTuple, type Input, type Keywords, type Value } from "./values.js";
