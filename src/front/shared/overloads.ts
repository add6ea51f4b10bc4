// Picks the overload that a call means. The language supplies only the cost of each conversion.
import type { Type } from "../../ir/types.js";
import { Passing, type Signature } from "./signatures.js";

export const IMPOSSIBLE = 1000;

/** 0 for the same type, more for a worse conversion, and `IMPOSSIBLE` if there is none. */
export type ConversionCost<T = Type> = (from: T, to: T) => number;

interface Typed<T = Type> {
  readonly type: T;
}

export function matchesExactly({ parameters }: Signature, args: readonly Typed[]): boolean {
  if (parameters.length !== args.length) return false;
  for (let i = 0; i < args.length; i++) if (parameters[i] !== args[i].type) return false;
  return true;
}

function argumentCost<T>(
  argument: T,
  parameter: T,
  passing: Passing,
  cost: ConversionCost<T>,
): number {
  switch (passing) {
    case Passing.Out:
      return cost(parameter, argument);
    case Passing.InOut:
      return Math.max(cost(argument, parameter), cost(parameter, argument));
    case Passing.Reference:
      return argument === parameter ? 0 : IMPOSSIBLE;
    default:
      return cost(argument, parameter);
  }
}

function costsOf<T>(
  signature: Signature<T>,
  args: readonly Typed<T>[],
  cost: ConversionCost<T>,
): number[] | undefined {
  const { parameters, passing } = signature;
  if (parameters.length !== args.length) return undefined;
  const costs: number[] = [];
  for (let i = 0; i < args.length; i++) {
    const own = argumentCost(args[i].type, parameters[i], passing[i], cost);
    if (own >= IMPOSSIBLE) return undefined;
    costs.push(own);
  }
  return costs;
}

const beats = (a: readonly number[], b: readonly number[]): boolean =>
  a.every((cost, i) => cost <= b[i]) && a.some((cost, i) => cost < b[i]);

/**
 * The candidates that no other beats, which takes being no worse for any argument and better for
 * one. None means that nothing fits, and several that the call is ambiguous.
 */
export function bestOverloads<S extends Signature<T>, T = Type>(
  candidates: readonly S[],
  args: readonly Typed<T>[],
  cost: ConversionCost<T>,
): S[] {
  const viable: { candidate: S; costs: number[] }[] = [];
  for (const candidate of candidates) {
    const costs = costsOf(candidate, args, cost);
    if (costs) viable.push({ candidate, costs });
  }
  return viable
    .filter(({ costs }) => !viable.some((other) => beats(other.costs, costs)))
    .map(({ candidate }) => candidate);
}
