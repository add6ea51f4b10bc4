// One call of an intrinsic or of a method: its arguments, converted and evaluated in order.
import { IMPOSSIBLE } from "../../shared/overloads.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import type { Expression } from "../../shared/tree.js";
import { listTypes } from "../check/overloads.js";
import type { Context } from "../check/context.js";
import { coerce, conversionCost } from "../check/conversions.js";
import { storeOutput } from "../check/places.js";
import { settled, type Steps, Typed } from "../check/typed.js";
import { type Family, OBJECT_KINDS, type ObjectKind } from "../objects.js";
import { redeem } from "../resources/tickets.js";
import type { NameSyntax } from "../syntax/ast.js";
import type { HlslType } from "../types.js";

export class Call {
  readonly tree: TreeBuilder;
  readonly steps: Steps;

  constructor(
    readonly c: Context,
    readonly name: string,
    readonly args: readonly Typed[],
    readonly syntax?: NameSyntax,
  ) {
    this.tree = c.tree;
    this.steps = c.steps();
  }

  refuse(hint?: string): never {
    return this.c.fail(
      "no-matching-overload",
      `no overload of '${this.name}' takes ${listTypes(this.args)}`,
      { hint },
    );
  }

  expectCount(least: number, most = least): void {
    const { length } = this.args;
    if (length >= least && length <= most) return;
    this.refuse(
      `it takes ${least === most ? least : `${least} to ${most}`} argument${most === 1 ? "" : "s"}`,
    );
  }

  /** An argument for one use, which must come in the order of evaluation. */
  converted(index: number, type: HlslType): Expression {
    const arg = this.args[index];
    if (arg?.type === type) return arg.node;
    if (!arg || conversionCost(arg, type) >= IMPOSSIBLE) {
      this.refuse(`argument ${index + 1} must be ${type.name}`);
    }
    return coerce(this.c, arg, type);
  }

  /** Evaluates an argument, as a value that may be mentioned any number of times. */
  value(index: number, wanted: HlslType | string): Expression {
    const type = typeof wanted === "string" ? this.c.types.named(wanted) : wanted;
    return this.steps.hold(this.converted(index, type));
  }

  /** The handle of an argument that must be a resource of this family. */
  handle(index: number, family: Family, name: string): Expression {
    const { c } = this;
    const arg = this.args[index];
    const resource = arg?.ways
      ? settled(arg, c.types.object(OBJECT_KINDS().get(name) as ObjectKind, c.types.void))
      : arg;
    if (resource?.type.object?.family !== family)
      this.refuse(`argument ${index + 1} must be a ${name}`);
    return this.steps.hold(redeem(c, resource));
  }

  output(index: number, type: HlslType, value: Expression): void {
    this.steps.run(storeOutput(this.c, this.args[index], type, value));
  }

  finish(type: HlslType, value?: Expression): Typed {
    return new Typed(type, this.steps.finish(value));
  }

  /** Ends a call that gives nothing. */
  done(last?: Expression): Typed {
    if (last) this.steps.run(last);
    return this.finish(this.c.types.void);
  }
}

export type Handler = (call: Call) => Typed;

export const unsupported: Handler = ({ c, name }) =>
  c.fail("unsupported-feature", `'${name}' is not supported`);

/** Names between spaces, and what a call of any of them does. */
export type Row = readonly [names: string, handler: Handler];

export const tableOfRows = <T>(rows: readonly (readonly [string, T])[]): Map<string, T> =>
  new Map(
    rows.flatMap(([names, handler]) => names.split(/\s+/).map((name) => [name, handler] as const)),
  );

export type Method = (call: Call, object: Typed) => Typed;
export type MethodRow = readonly [names: string, method: Method];
