// What the catalog of extensions can add to the front end: rows for its tables, and hooks for the
// grammar and the type rules that rows cannot say. The catalog itself is in ../extensions.
import type { Member, Type } from "../../../ir/types.js";
import type { Token } from "../../preprocess/tokens.js";
import type { Expression, FunctionDefinition, Variable } from "../../shared/tree.js";
import type {
  BlockRow,
  ConstantGroup,
  Group,
  Special,
  VariableGroup,
  VariableRow,
} from "../builtins/row.js";
import type { ExtensionNames, WordGroup } from "../language/extensions.js";
import type { Call, UserFunction } from "../syntax/binding.js";
import type { ExtensionWords } from "../syntax/keywords.js";
import { LayoutList, type Qualifiers } from "../syntax/qualifiers.js";
import type { ExtensionModes } from "./stage-layout.js";
import type { Unit } from "./unit.js";

/** A hook that gives a result has dealt with the matter. The others leave it to the usual rules. */
export interface Hooks {
  /** Before the first token. `#extension` lines have not been applied yet. */
  start(unit: Unit): void;
  /** After the last token, and before locations and bindings are given out. */
  finish(unit: Unit, entry: FunctionDefinition | undefined): void;
  /** When the module has its functions. */
  lowered(unit: Unit): void;

  /** After a keyword whose type is `PARAMETERIZED`. */
  type(unit: Unit, keyword: string): Type | undefined;
  /** After a qualifier's word, which may have arguments. */
  qualifier(unit: Unit, word: string, qualifiers: Qualifiers): void;
  /** After the qualifiers that start a declaration. */
  declaration(unit: Unit, qualifiers: Qualifiers): true | undefined;
  /** For each variable, parameter and member, before its qualifiers are checked. */
  qualify(unit: Unit, target: Variable | Member, qualifiers: Qualifiers): void;
  prototype(unit: Unit, fn: UserFunction, qualifiers: Qualifiers): void;
  /** For a new input or output, and for all globals after `layout(...) in;` or `layout(...) out;`. */
  sizeArrays(unit: Unit, variables: readonly Variable[]): void;
  /** For each selection on the way to what is assigned. */
  written(unit: Unit, place: Expression): void;

  /** At a `(`, or at a token that starts no expression. */
  primary(unit: Unit): Expression | undefined;
  construct(unit: Unit, type: Type, args: readonly Expression[]): Expression | undefined;
  element(unit: Unit, base: Expression, index: Expression): Expression | undefined;
  field(unit: Unit, base: Expression, name: string): Expression | undefined;
  method(unit: Unit, base: Expression, name: string): Expression | undefined;

  // These are asked only when the usual rules have refused.
  convert(unit: Unit, value: Expression, to: Type): Expression | undefined;
  unary(unit: Unit, token: Token, operand: Expression): Expression | undefined;
  binary(unit: Unit, token: Token, a: Expression, b: Expression): Expression | undefined;
  call(unit: Unit, call: Call, declared: readonly UserFunction[]): Expression | undefined;
}

export interface ExtensionRows extends ExtensionNames, ExtensionWords, ExtensionModes {
  /** As in declarations/layout-qualifiers.ts. */
  readonly layouts: readonly WordGroup[];
  readonly functions: readonly Group[];
  readonly specials: readonly Special[];
  readonly inputs: readonly VariableGroup[];
  readonly outputs: readonly VariableGroup[];
  readonly blocks: readonly BlockRow[];
  /** Further members of `gl_PerVertex`. */
  readonly perVertex: readonly VariableRow[];
  readonly constants: readonly ConstantGroup[];
}

/** Takes the qualifiers of transform feedback and of streams. */
export interface Feedback {
  /** For `layout(...) out;` */
  setDefaults(layout: LayoutList): void;
  /** For a block, `memberLayouts` has the qualifiers of each member. */
  capture(variable: Variable, layout: LayoutList, memberLayouts?: readonly LayoutList[]): void;
}

export interface Extensions extends ExtensionRows {
  readonly hooks: Hooks;
  readonly feedback: (unit: Unit) => Feedback;
}
