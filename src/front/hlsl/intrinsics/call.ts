// One call of an intrinsic or of a method: its arguments, converted and evaluated in order.
import { IMPOSSIBLE } from "../../shared/overloads.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import type { Expression } from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import type { TemplateValue } from "../state/template.js";
import { listTypes, settled, type Steps, Typed } from "../state/typed.js";
import { HlslType } from "../state/types.js";
import { type Family, OBJECT_KINDS, type ObjectKind } from "../syntax/objects.js";
import { coerce } from "../values/conversions.js";
import { conversionCost } from "../values/costs.js";
import { requireWritable, store } from "../values/places.js";
import { redeem } from "../values/tickets.js";

export class Call {
  readonly tree: TreeBuilder;
  readonly steps: Steps;
  /** A function of the user's has the same name, and takes these arguments. */
  hasRival = false;

  constructor(
    readonly c: Context,
    readonly name: string,
    readonly args: readonly Typed[],
    readonly templateArguments: readonly TemplateValue[],
  ) {
    this.tree = c.tree;
    this.steps = c.steps();
  }

  /** The `T` of `Load<T>`, if there is one. */
  get typeArgument(): HlslType | undefined {
    const [type] = this.templateArguments;
    if (type !== undefined && !(type instanceof HlslType))
      this.refuse("its template argument must be a type");
    return type?.isConst ? type.element : type;
  }

  refuse(hint?: string): never {
    return this.c.fail(
      "no-matching-overload",
      `no overload of '${this.name}' takes ${listTypes(this.args)}`,
      { hint },
    );
  }

  /** For arguments that the intrinsic takes here, but not in DXC. */
  yieldToRival(): void {
    if (this.hasRival) this.refuse();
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
    if (!arg || conversionCost(this.c.types, arg, type) >= IMPOSSIBLE) {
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
    const { c } = this;
    const place = this.args[index];
    requireWritable(c, place, "pass as an output");
    this.steps.run(store(c, place, coerce(c, new Typed(type, value), place.type)));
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

export function noSuchMethod({ c, name }: Call, { type }: Typed, hint?: string): never {
  return c.fail("unknown-member", `no method '${name}' in ${type.name}`, { hint });
}
