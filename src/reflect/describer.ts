// What the parts of one reflection share.
import type { BuiltIn } from "../spirv/grammar/enums.generated.js";
import type { Changes } from "./changes.js";
import type { TypeDescriber } from "./data-types.js";

export interface Describer {
  readonly types: TypeDescriber;
  readonly builtInName: (builtIn: BuiltIn) => string | undefined;
  /** Those of the text back end that has lowered the module, if one has. */
  readonly changes: Changes | undefined;
}
