// Makes a bundle for browsers as small as it can be once it is gzipped.
import { minifySync } from "oxc-minify";
import { minify_sync as terser } from "terser";
import { renameVariables } from "./rename-variables.js";
import { reorder } from "./reorder.js";

function compressed(path, code) {
  const options = {
    module: true,
    compress: { target: "es2022" },
    mangle: false,
    codegen: { legalComments: "eof" },
  };
  const result = minifySync(path, code, options);
  if (result.errors.length > 0) throw new Error(`${path}: ${result.errors[0].message}`);
  return result.code;
}

/** Only this of what terser can do: it would also move functions to where each call allocates them. */
function withConstantsInlined(code) {
  const compress = { defaults: false, reduce_vars: true, evaluate: true, unused: true, passes: 2 };
  return terser(code, { module: true, mangle: false, compress }).code;
}

/** `code` still has the source's names for its variables. */
export function shrink(path, code) {
  return compressed(path, reorder(renameVariables(compressed(path, withConstantsInlined(code)))));
}
