// What a built-in function is to the checker, and the usual way to make one: from its signatures.
import { fail } from "../../../base/diagnostics.js";
import { lazy } from "../../../base/lazy.js";
import { mapped } from "../../../base/lists.js";
import type { Position } from "../../../base/sources.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { BOOL, F16, F32, I32, isBasic, type Type, TypeKind, U32 } from "../../../ir/types.js";
import { type ByScalar, opcodeFor } from "../../shared/operators.js";
import { bestOverloads } from "../../shared/overloads.js";
import { expandSignature, type Signature, type Vocabulary } from "../../shared/signatures.js";
import { type Expression, Trait } from "../../shared/tree.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import type { Extension, LanguageFeature } from "../features.js";
import type { Checker } from "../state/index.js";
import { type Operand, Phase, type ShaderStage } from "../state/model.js";
import { ABSTRACT_FLOAT, ABSTRACT_INT, conversionRank, isAbstract } from "../types/abstract.js";
import { namedTypes, typeName } from "../types/index.js";
import { argumentList } from "../values/constructors.js";
import { materialize } from "../values/index.js";
import { checkIntermediates } from "../values/intermediates.js";

export interface Template {
  readonly type: Type;
  readonly position: Position;
}

export interface Call {
  readonly cx: Checker;
  readonly name: string;
  /** Of a function that takes one: the type in its template list. */
  readonly template: Template | undefined;
  readonly args: readonly Operand[];
  readonly position: Position;
  /** The latest of the arguments'. */
  readonly phase: Phase;
}

export interface Facts {
  /** Whether a call can be a const-expression. */
  readonly isConst?: boolean;
  readonly mayIgnoreResult?: boolean;
  readonly takesTemplate?: boolean;
  readonly stages?: readonly ShaderStage[];
  readonly extension?: Extension;
  readonly feature?: LanguageFeature;
}

export interface Builtin {
  readonly facts: Facts;
  /** If it was made from signatures. */
  readonly overloads?: Overloads;
  /** An operand is taken as it is. A pointer comes as one, since it says more than its node. */
  readonly check: (call: Call) => Expression | Operand;
}

export type Row = readonly [name: string, builtin: Builtin];

/** Makes the tree for arguments that have their parameters' types. */
export type Build = (tree: TreeBuilder, args: Expression[], result: Type, call: Call) => Expression;

const vocabulary = lazy((): Vocabulary => ({
  families: {
    F: [ABSTRACT_FLOAT, F32, F16],
    I: [I32, U32],
    /** Signed. */
    S: [ABSTRACT_INT, ABSTRACT_FLOAT, I32, F32, F16],
    /** Arithmetic. */
    A: [ABSTRACT_INT, ABSTRACT_FLOAT, I32, U32, F32, F16],
    /** Concrete. */
    C: [I32, U32, F32, F16],
    T: [BOOL, ABSTRACT_INT, ABSTRACT_FLOAT, I32, U32, F32, F16],
    B: [BOOL],
    G: [F32],
    H: [F32, F16],
    X: [ABSTRACT_FLOAT],
  },
  typeNamed: (name) => namedTypes().get(name) ?? ABSTRACT_INT,
}));

export const pointeeOf = (arg: Operand | undefined): Type | undefined =>
  arg?.type.kind === TypeKind.Pointer ? arg.type.element : undefined;

const MAX_CANDIDATE_NOTES = 6;

export function noOverload({ name, args, position }: Call, candidates: readonly string[]): never {
  const notes = candidates
    .slice(0, MAX_CANDIDATE_NOTES)
    .map((each) => ({ message: `candidate: ${name}(${each})` }));
  return fail(
    "no-matching-overload",
    `no overload of '${name}' takes (${argumentList(args)})`,
    position,
    { notes },
  );
}

/** The concrete candidates, those first that take the most arguments as they are. */
function nearestCandidates(signatures: readonly Signature[], args: readonly Operand[]): string[] {
  const closeness = ({ parameters }: Signature): number =>
    parameters.reduce(
      (sum, type, i) =>
        sum + Number(type === args[i]?.type) + Number(type.count === args[i]?.type.count),
      0,
    );
  return signatures
    .filter(({ parameters }) => !parameters.some(isAbstract))
    .sort((a, b) => closeness(b) - closeness(a))
    .map(({ parameters }) => parameters.map(typeName).join(", "));
}

/** A number below 512 for each basic type. */
function codeOf({ kind, scalar, count, element }: Type): number {
  const family =
    scalar.kind === TypeKind.Float
      ? 4 + (scalar.width >> 5)
      : (scalar.width >> 5) + Number(scalar.signed);
  return family * 64 + count * 8 + (kind === TypeKind.Matrix ? element.count : 0);
}

/** Overloads, and the choices among them that have been made so far. */
class Overloads {
  private expanded: Signature[] | undefined = undefined;
  private readonly chosen = new Map<number, Signature>();

  constructor(private readonly texts: string) {}

  get signatures(): readonly Signature[] {
    return (this.expanded ??= this.texts
      .split(" | ")
      .flatMap((text) => expandSignature(text, vocabulary())));
  }

  choose(call: Call): Signature {
    const { args } = call;
    const isConst = call.phase === Phase.Const;
    let key = Number(isConst);
    for (const { type } of args) key = isBasic(type) ? key * 512 + codeOf(type) : NaN;
    const known = this.chosen.get(key);
    if (known) return known;

    // Only a const-expression can be abstract.
    const allowed = this.signatures.filter(
      ({ parameters }) => isConst || !parameters.some(isAbstract),
    );
    const best = bestOverloads(allowed, args, conversionRank);
    if (best.length === 0) noOverload(call, nearestCandidates(this.signatures, args));
    this.chosen.set(key, best[0]);
    return best[0];
  }
}

export const opcodeOf = (choice: Opcode | ByScalar, { scalar }: Type): Opcode =>
  typeof choice === "number" ? choice : opcodeFor(choice, scalar);

export const operation =
  (opcodes: Opcode | ByScalar): Build =>
  (tree, args, result) =>
    tree.operation(opcodeOf(opcodes, args[0].type), result, args);

/** `signatures` is in the notation of `expandSignature`, with " | " between several. */
export function overloaded(
  signatures: string,
  build: Opcode | ByScalar | Build,
  facts: Facts,
): Builtin {
  const overloads = new Overloads(signatures);
  const make = typeof build === "function" ? build : operation(build);
  return {
    facts,
    overloads,
    check: (call) => {
      const { cx, args, position } = call;
      const { parameters, result } = overloads.choose(call);
      const nodes = mapped(args, (arg, i) => materialize(cx, arg, parameters[i]));
      return checkIntermediates(cx, make(cx.at(position), nodes, result, call));
    },
  };
}

/** Lets `use` take values in another order than they must be computed in. */
export function inOrder(
  tree: TreeBuilder,
  values: Expression[],
  use: (values: Expression[]) => Expression,
): Expression {
  return values.some(({ traits }) => traits & Trait.HasEffects)
    ? tree.bindAll(values, use)
    : use(values);
}

/** Checks that an argument is a const-expression whose integers lie in a range. */
export function checkRange(
  call: Call,
  index: number,
  what: string,
  low: number,
  high: number,
): void {
  const { node, phase, position } = call.args[index];
  if (phase !== Phase.Const) {
    fail("not-constant", `the ${what} of '${call.name}' must be a constant expression`, position);
  }
  for (const value of [node.value].flat()) {
    if (Number(value) >= low && Number(value) <= high) continue;
    fail(
      "invalid-constant",
      `the ${what} of '${call.name}' must be from ${low} to ${high}, not ${value}`,
      position,
    );
  }
}
