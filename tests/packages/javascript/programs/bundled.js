// The entry of a page that a bundler builds.

import { compile } from "rushlight";

compile("def twice(x): return x * 2").then((model) => {
  document.title = model.call("twice", Float32Array.of(21)).item();
});
