// Turns a call of a built-in function into the typed tree, and the pieces that many rows share.
import { mapped } from "../../../base/lists.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { isBasic, Member, structOf, type Type, VOID } from "../../../ir/types.js";
import { type ByScalar, convert, opcodeFor } from "../../shared/operators.js";
import { Passing } from "../../shared/signatures.js";
import { type Expression, Precision } from "../../shared/tree.js";
import type { Availability } from "../language/language.js";
import type { Unit } from "../state/unit.js";
import type { Build, CallSite, Implementation, Overload } from "./row.js";

export const opcodeOf = (choice: Opcode | ByScalar, { scalar }: Type): Opcode =>
  typeof choice === "number" ? choice : opcodeFor(choice, scalar);

export function build(implementation: Implementation, site: CallSite): Expression {
  if (typeof implementation === "function") return implementation(site);
  const { tree, args, result } = site;
  return tree.operation(opcodeOf(implementation, args[0]?.type ?? VOID), result, args);
}

export function callBuiltIn(
  unit: Unit,
  overload: Overload,
  name: string,
  args: Expression[],
): Expression {
  const { implementation, result } = overload;
  if (typeof implementation === "number") return unit.tree.operation(implementation, result, args);
  return build(implementation, { unit, tree: unit.tree, name, args, result });
}

/** An overload whose parameters are all inputs. */
export function byValue(
  result: Type,
  parameters: Type[],
  implementation: Build,
  availability: Availability = "",
): Overload {
  const passing = parameters.map(() => Passing.In);
  return { result, parameters, passing, implementation, availability };
}

/** Scalar arguments stand for every component. */
export function widening(implementation: Implementation): Build {
  return (site) => {
    const { unit, tree, name, result } = site;
    const args = mapped(site.args, (x) => (x.type.count === 1 ? tree.splat(x, result.count) : x));
    return build(implementation, { unit, tree, name, args, result });
  };
}

/** The result is highp, whatever the arguments are. */
export function highp(implementation: Implementation): Build {
  return (site) => withPrecision(build(implementation, site), Precision.High);
}

export function withPrecision(value: Expression, precision: Precision): Expression {
  value.precision = precision;
  return value;
}

const pairs = new WeakMap<Type, Map<Type, Type>>();

/** The struct in which an instruction gives two results. */
export function pairOf(first: Type, second: Type): Type {
  let seconds = pairs.get(first);
  if (!seconds) pairs.set(first, (seconds = new Map()));
  let pair = seconds.get(second);
  if (!pair) {
    pair = structOf("", [new Member("", first, 0), new Member("", second, 0)]);
    seconds.set(second, pair);
  }
  return pair;
}

/** Writes an output argument. */
export function storeOutput({ tree }: CallSite, place: Expression, value: Expression): Expression {
  return tree.assign(place, isBasic(value.type) ? convert(tree, value, place.type.scalar) : value);
}

/** Of a pair, the first is the call's result, and the second goes to an output argument. */
export function splitPair(site: CallSite, pair: Expression, place: Expression): Expression {
  const { tree } = site;
  return tree.bind(pair, (both) =>
    tree.sequence([storeOutput(site, place, tree.member(both, 1)), tree.member(both, 0)]),
  );
}
