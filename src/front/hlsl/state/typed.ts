import type { TreeBuilder } from "../../shared/tree-builder.js";
import { type Expression, isConstantOrSpecialized, Kind } from "../../shared/tree.js";
import type { HlslType } from "./types.js";

/** Reads and writes one place, as often as needed, without finding it again. */
export interface Accessor {
  read(): Expression;
  write(value: Expression): Expression;
  /** What is left of a value once it is written, if not all of it. */
  kept?(value: Expression): Expression;
}

/** What only a few kinds of expression can do. */
export interface Ways {
  /** For a place that is not plain memory: a texel, a bit field, a matrix's swizzle. */
  readonly open?: (steps: Steps) => Accessor;
  /** For a place whose parts lie apart, and are places of their own: all of them, and one. */
  readonly parts?: (steps: Steps) => Typed[];
  readonly part?: (index: Expression) => Typed;
  /** For a texel: the pointer that an atomic operation takes. */
  readonly address?: () => Expression;
  /** For what is chosen or computed from literals alone: the same in another scalar type. */
  readonly retyped?: (scalar: HlslType) => Expression;
  /** For what only has a subscript, such as a texture's `mips`. */
  readonly subscript?: (index: Typed) => Typed;
  /** For an index into a heap, which becomes whatever resource is wanted. */
  readonly becomes?: (type: HlslType, index: Expression) => Expression;
  /** For the result of an assignment: the place, without the assignment. */
  readonly target?: Typed;
  /** For a value that stands for a place only as an output argument. */
  readonly asOutput?: Typed;
  /** Of a string. */
  readonly text?: string;
}

/** The `readOnly` of what is declared `const`. */
export const IS_CONST = "it is const";

/** An expression of the shared tree, with what HLSL knows of it. */
export class Typed {
  /** Why it cannot be assigned to, or undefined if it can. */
  readOnly: string | undefined = "it is not a variable";
  /** A number without a suffix takes the type of what it meets, so it stays exact until then. */
  literal: number | bigint | undefined = undefined;
  ways: Ways | undefined = undefined;

  constructor(
    readonly type: HlslType,
    readonly node: Expression,
  ) {}

  with(ways: Ways): this {
    this.ways = ways;
    return this;
  }
}

/** The value itself, unless it is from a heap and must first become a `type`. */
export function settled(value: Typed, type: HlslType): Typed {
  const becomes = value.ways?.becomes;
  return becomes ? new Typed(type, becomes(type, value.node)) : value;
}

export function placeOf(type: HlslType, node: Expression, readOnly?: string): Typed {
  const place = new Typed(type, node);
  place.readOnly = readOnly;
  return place;
}

const itself = (node: Expression): Expression => node;

/** Builds an expression that takes several steps, each of which runs once and in order. */
export class Steps {
  private steps: Expression[] | undefined = undefined;

  constructor(readonly tree: TreeBuilder) {}

  /** Evaluates it now, and gives a name for its value. */
  hold(node: Expression): Expression {
    const isHeld = node.kind === Kind.Variable && node.variable?.name === "";
    const isFixedAddress = node.kind === Kind.Address && node.operands[0].kind === Kind.Variable;
    if (isHeld || isFixedAddress || isConstantOrSpecialized(node)) return node;
    const binding = this.tree.bind(node, itself);
    this.run(binding);
    return binding.operands[1];
  }

  run(node: Expression): void {
    if (this.steps) this.steps.push(node);
    else this.steps = [node];
  }

  finish(result = this.tree.sequence([])): Expression {
    if (!this.steps) return result;
    this.steps.push(result);
    return this.tree.sequence(this.steps);
  }
}

export const listTypes = (args: readonly Typed[]): string =>
  `(${args.map(({ type }) => type.name).join(", ")})`;

/**
 * An argument that cannot be passed in SPIR-V, such as a buffer. The callee is checked anew with
 * the parameter standing for it, and only what varies in it, such as an array index, is passed.
 */
export interface Binding {
  readonly key: string;
  readonly carried: readonly Expression[];
  readonly rebuild: (carried: readonly Expression[]) => Typed;
}
