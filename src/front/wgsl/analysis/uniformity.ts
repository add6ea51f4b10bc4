// Uniformity analysis: derivatives, barriers and subgroup operations may be called only where every
// invocation that they involve is sure to call them too. ir/uniformity.ts has the facts. Each
// function's graph is searched once, and leaves a summary for its callers.
import type { Note } from "../../../base/diagnostics.js";
import { mapped } from "../../../base/lists.js";
import { loadsUniformly, scopeOf, type Spread, spreadOfInput } from "../../../ir/uniformity.js";
import type { FunctionDefinition, Variable } from "../../shared/tree.js";
import type { Checker } from "../state/index.js";
import type {
  Binding,
  CollectiveCall,
  Severity,
  ShaderStage,
  UserFunction,
} from "../state/model.js";
import { Space, SPACES } from "../types/spaces.js";
import { varyingsOf } from "../values/stage-io.js";
import {
  contentsInput,
  type Demand,
  type Dependence,
  GraphBuilder,
  Node,
  type Program,
  sourceNode,
  type Summary,
  valueInput,
} from "./uniformity-graph.js";

const SEVERITIES: readonly Severity[] = ["error", "warning", "info"];
/** A longer chain keeps its two ends. */
const MAX_NOTES = 12;

/** Searches breadth first, so that the chain shown is a shortest one. It stops at a source. */
function search(start: Node, mark: number): Node | undefined {
  if (start.search === mark) return undefined;
  start.search = mark;
  start.previous = undefined;
  const queue = [start];
  for (const node of queue) {
    if (node.isSource) return node;
    for (let i = 0; i < node.edges.length; i++) {
      const next = node.edges[i];
      if (next.search === mark) continue;
      next.search = mark;
      next.previous = node;
      queue.push(next);
    }
  }
  return undefined;
}

/** From the built-in call back to the value that is not uniform. */
function chainOf(demand: Demand, source: Node): Note[] {
  const calls: Note[] = [];
  for (let { via } = demand; via; via = via.inner.via) {
    calls.push({ message: `through this call of '${via.name}'`, position: via.position });
  }
  const steps: Note[] = [];
  for (let node: Node | undefined = source; node; node = node.previous) {
    if (node.note) steps.push({ message: node.note, position: node.position });
  }
  const notes = [...calls.reverse(), ...steps.reverse()];
  if (notes.length > MAX_NOTES) notes.splice(MAX_NOTES / 2, notes.length - MAX_NOTES);
  return notes;
}

function report({ diagnostics }: Checker, demand: Demand, source: Node): void {
  const { name, position, facts, severity } = demand.collective;
  const { rule } = facts;
  const message = demand.isOfArgument
    ? `the ${rule ? "last argument" : "pointer"} of '${name}' must be uniform`
    : `'${name}' must be called in uniform control flow`;
  const hint = rule && `if that does no harm here, write 'diagnostic(off, ${rule});'`;
  const details = { hint, notes: chainOf(demand, source) };
  if (severity === "error") diagnostics.error("non-uniform", message, position, details);
  else diagnostics.warning("non-uniform", message, position, details);
}

/** An entry point's parameter is uniform only if all of it is built-in values that are. */
function entryInput(cx: Checker, fn: UserFunction, index: number, scope: Spread): Node {
  const parameter = fn.parameters[index];
  const varying = varyingsOf(cx, parameter, fn.parameterIo[index]).find(
    ({ io }) => spreadOfInput(fn.stage as ShaderStage, io.builtin) < scope,
  );
  if (!varying) return new Node([]);
  const name =
    varying.io === fn.parameterIo[index] ? parameter.name : `${parameter.name}.${varying.name}`;
  return sourceNode(`the input '${name}' may differ between invocations`, parameter.position);
}

function summarize(cx: Checker, program: Program, fn: UserFunction): Summary {
  const inputs = [new Node([])];
  fn.definition.parameters.forEach((_, i) => {
    inputs[valueInput(i)] = fn.stage ? entryInput(cx, fn, i, program.scope) : new Node([]);
    inputs[contentsInput(i)] = new Node([]);
  });
  const graph = new GraphBuilder(program, fn.definition, inputs);
  let mark = 0;

  // Demands of one severity share a search: what one of them has reached is settled for all.
  const demands: Summary["demands"] = [];
  for (const severity of SEVERITIES) {
    mark++;
    for (const demand of graph.demands) {
      if (demand.collective.severity !== severity) continue;
      const source = search(demand.node, mark);
      if (source) {
        report(cx, demand, source);
        break;
      }
      inputs.forEach((input, i) => input.search === mark && (demands[i] ??= demand));
    }
  }

  const dependenceOf = (output: Node): Dependence => {
    const source = search(output, ++mark);
    return { source, inputs: inputs.flatMap((input, i) => (input.search === mark ? [i] : [])) };
  };
  const contents = mapped(graph.contents, (node) => node && dependenceOf(node));
  return { demands, result: dependenceOf(graph.result), contents };
}

function mutableVariables(cx: Checker, functions: readonly UserFunction[]): Set<Variable> {
  const isMutable = ({ root, space }: Binding): boolean =>
    !!root &&
    space !== Space.Function &&
    !loadsUniformly(SPACES[space].storage, SPACES[space].isWritable);
  const roots = [...cx.globals.values(), ...functions.flatMap(({ parameters }) => parameters)];
  return new Set(roots.filter(isMutable).map(({ variable }) => variable as Variable));
}

/** The functions from which one of these calls is reached, and all that they call. */
function involvedIn(
  calls: readonly CollectiveCall[],
  functions: readonly UserFunction[],
): Set<UserFunction | undefined> {
  const involved = new Set(calls.map(({ caller }) => caller));
  for (const fn of functions)
    if (fn.calls.some(({ callee }) => involved.has(callee))) involved.add(fn);
  for (const fn of involved) fn?.calls.forEach(({ callee }) => involved.add(callee));
  return involved;
}

/** `functions` has callees before their callers. */
export function checkUniformity(cx: Checker, functions: readonly UserFunction[]): void {
  const { collectives, changingTexels } = cx;
  const hasSubgroupScope = cx.hasFeature("subgroup_uniformity");
  const demandedScope = ({ facts, severity }: CollectiveCall): Spread | undefined =>
    severity === "off" ? undefined : scopeOf(facts, hasSubgroupScope);

  const calls = [...collectives.values()];
  for (const scope of new Set(mapped(calls, demandedScope))) {
    if (scope === undefined) continue;
    const summaries = new Map<FunctionDefinition, Summary>();
    const isDemanding = (call: CollectiveCall): boolean => demandedScope(call) === scope;
    const mutable = mutableVariables(cx, functions);
    const program = { scope, collectives, isDemanding, summaries, mutable, changingTexels };
    const involved = involvedIn(calls.filter(isDemanding), functions);
    for (const fn of functions)
      if (involved.has(fn)) summaries.set(fn.definition, summarize(cx, program, fn));
  }
}
