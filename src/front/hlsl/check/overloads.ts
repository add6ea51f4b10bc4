// Picks among the user's overloads as DXC does: by the worst kinds of conversion that each needs.
import { IMPOSSIBLE } from "../../shared/overloads.js";
import { Passing } from "../../shared/signatures.js";
import type { Context } from "../state/context.js";
import type { Overloads } from "../state/scope.js";
import type { TypeTable } from "../state/type-table.js";
import { listTypes, type Typed } from "../state/typed.js";
import { type HlslType, isNumeric } from "../state/types.js";
import type { UserFunction } from "../state/user-function.js";
import type { ExpressionSyntax, NameSyntax } from "../syntax/ast.js";
import { type Argument, conversionCost, derivesFrom, penaltyOf } from "../values/costs.js";
import { functionInstance } from "./function-templates.js";

export const defaultOf = (fn: UserFunction, index: number): ExpressionSyntax | undefined =>
  fn.prototype.parameters[index].initializer ?? fn.syntax.parameters[index].initializer;

interface Candidate {
  readonly fn: UserFunction;
  lacksPlace: boolean;
  penalty: number;
  /** Finer than the penalty, so it settles some calls that DXC finds ambiguous. */
  cost: number;
}

/** Undefined if it cannot take the arguments. */
function candidateFor(
  types: TypeTable,
  fn: UserFunction,
  args: readonly Typed[],
): Candidate | undefined {
  const { parameters, passing } = fn;
  if (args.length > parameters.length) return undefined;
  for (let i = args.length; i < parameters.length; i++) if (!defaultOf(fn, i)) return undefined;
  const candidate = { fn, lacksPlace: false, penalty: 0, cost: 0 };
  for (let i = 0; i < args.length; i++) {
    // A derived struct lends its base, so nothing is converted on the way back.
    const how = derivesFrom(args[i].type, parameters[i]) ? Passing.In : passing[i];
    if (how !== Passing.Out && !charge(types, candidate, args[i], parameters[i])) return undefined;
    const copiesOut = how === Passing.Out || how === Passing.InOut;
    // Such a candidate is left only to say what is wrong with the argument.
    if (
      copiesOut &&
      args[i].readOnly !== undefined &&
      !args[i].ways?.asOutput &&
      isNumeric(args[i].type)
    )
      candidate.lacksPlace = true;
    if (copiesOut && !charge(types, candidate, { type: parameters[i] }, args[i].type))
      return undefined;
  }
  // Operators follow C++, where a change of shape is worse than any change of scalar.
  if (fn.isOperator) candidate.penalty = 0;
  return candidate;
}

/** False if there is no such conversion. */
function charge(types: TypeTable, candidate: Candidate, from: Argument, to: HlslType): boolean {
  const cost = conversionCost(types, from, to);
  candidate.cost += cost;
  candidate.penalty += penaltyOf(types, from, to);
  return cost < IMPOSSIBLE;
}

const compare = (a: Candidate, b: Candidate): number =>
  Number(a.lacksPlace) - Number(b.lacksPlace) ||
  a.penalty - b.penalty ||
  a.cost - b.cost ||
  Number(a.fn.specificity < b.fn.specificity) - Number(a.fn.specificity > b.fn.specificity);

/** Undefined if none fits. */
function bestOf(
  c: Context,
  functions: readonly UserFunction[],
  args: readonly Typed[],
): UserFunction | undefined {
  let best: Candidate[] = [];
  for (const fn of functions) {
    const candidate = candidateFor(c.types, fn, args);
    if (!candidate) continue;
    const order = best.length === 0 ? -1 : compare(candidate, best[0]);
    if (order < 0) best = [candidate];
    else if (order === 0) best.push(candidate);
  }
  if (best.length <= 1) return best[0]?.fn;
  const message = `the call of '${best[0].fn.name}' with ${listTypes(args)} is ambiguous`;
  return c.fail("ambiguous-call", message, { notes: best.map(({ fn }) => candidateNote(fn)) });
}

/** The functions of one name in one scope, as far as a call can see them. */
export interface Visible {
  readonly set: Overloads;
  horizon: number;
}

const isVisible = (fn: UserFunction | undefined, horizon: number): fn is UserFunction =>
  fn !== undefined && fn.order <= horizon;

const isHidden = (fn: UserFunction, nearer: readonly Visible[]): boolean =>
  nearer.some(({ set, horizon }) => isVisible(set.signatures.withSignatureOf(fn), horizon));

/** The function that a call means, if any fits. Of two with one signature, the earlier set's is taken. */
export function resolve(
  c: Context,
  sets: readonly Visible[],
  name: NameSyntax,
  args: readonly Typed[],
): UserFunction | undefined {
  const functions: UserFunction[] = [];
  const loose: UserFunction[] = [];
  for (let i = 0; i < sets.length; i++) {
    const { set, horizon } = sets[i];
    const { signatures, templates } = set;

    const exact = name.args ? undefined : signatures.exactMatch(args);
    const plain = isVisible(exact, horizon)
      ? [exact]
      : name.args
        ? []
        : signatures.candidates(args);
    for (const fn of plain) {
      if (isVisible(fn, horizon) && !(i > 0 && isHidden(fn, sets.slice(0, i)))) functions.push(fn);
    }
    for (const template of isVisible(exact, horizon) ? [] : templates) {
      const instance =
        template.order > horizon ? undefined : functionInstance(c, template, name, args);
      const list = instance?.isLoose ? loose : functions;
      if (instance && !list.includes(instance.fn)) list.push(instance.fn);
    }
  }
  c.tree.position = name.position;
  const best = bestOf(c, functions, args) ?? bestOf(c, loose, args);
  if (best) c.diagnostics.observer?.used(name.position, best);
  return best;
}

const candidateNote = (fn: UserFunction): { message: string; position: number } => ({
  message: `candidate: ${fn.describe()}`,
  position: fn.syntax.position,
});

export function noOverload(
  c: Context,
  sets: readonly Visible[],
  name: string,
  args: readonly Typed[],
): never {
  const templates = sets
    .flatMap(({ set }) => set.templates)
    .map(({ syntax }) => ({
      message: "candidate: this template",
      position: syntax.declaration.position,
    }));
  return c.fail("no-matching-overload", `no overload of '${name}' takes ${listTypes(args)}`, {
    notes: [...sets.flatMap(({ set }) => set.overloads).map(candidateNote), ...templates],
  });
}
