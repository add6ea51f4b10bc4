import type { TreeBuilder } from "../../shared/tree-builder.js";
import { type Expression, isConstantOrSpecialized, Kind } from "../../shared/tree.js";
import type { HlslType } from "../types.js";

/** Reads and writes one place, as often as needed, without finding it again. */
export interface Accessor {
  read(): Expression;
  write(value: Expression): Expression;
}

/** An expression of the shared tree, with what HLSL knows of it. */
export class Typed {
  /** Why it cannot be assigned to, or undefined if it can. */
  readOnly: string | undefined = "it is not a variable";
  /** For a place that is not plain memory: a texel, a bit field, a matrix's swizzle. */
  open: ((steps: Steps) => Accessor) | undefined = undefined;
  /** For a texel: the pointer that an atomic operation takes. */
  address: (() => Expression) | undefined = undefined;
  /** A number without a suffix takes the type of what it meets, so it stays exact until then. */
  literal: number | bigint | undefined = undefined;
  /** For a choice between two such numbers: the same choice in another scalar type. */
  retyped: ((scalar: HlslType) => Expression) | undefined = undefined;
  /** For what only has a subscript, such as a texture's `mips`. */
  subscript: ((index: Typed) => Typed) | undefined = undefined;
  /** For a descriptor from a heap, which becomes whatever resource is wanted. */
  becomes: ((type: HlslType) => Expression) | undefined = undefined;
  text: string | undefined = undefined;

  constructor(
    readonly type: HlslType,
    readonly node: Expression,
  ) {}

  with(ways: Partial<Pick<Typed, "open" | "address" | "retyped" | "subscript" | "becomes">>): this {
    return Object.assign(this, ways);
  }
}

export function placeOf(type: HlslType, node: Expression, readOnly?: string): Typed {
  const place = new Typed(type, node);
  place.readOnly = readOnly;
  return place;
}

/** Builds an expression that takes several steps, each of which runs once and in order. */
export class Steps {
  private readonly steps: Expression[] = [];

  constructor(readonly tree: TreeBuilder) {}

  /** Evaluates it now, and gives a name for its value. */
  hold(node: Expression): Expression {
    const isHeld = node.kind === Kind.Variable && node.variable?.name === "";
    const isFixedAddress = node.kind === Kind.Address && node.operands[0].kind === Kind.Variable;
    if (isHeld || isFixedAddress || isConstantOrSpecialized(node)) return node;
    let held = node;
    this.steps.push(this.tree.bind(node, (value) => (held = value)));
    return held;
  }

  run(node: Expression): void {
    this.steps.push(node);
  }

  finish(result?: Expression): Expression {
    if (result && this.steps.length === 0) return result;
    return this.tree.sequence([...this.steps, result ?? this.tree.sequence([])]);
  }
}
