// WGSL refuses a derivative, a subgroup operation or a barrier unless it can prove that control flow
// is uniform there. The rules for the first two are turned off if they would be broken. That for
// barriers cannot be, so what guards one is made provably uniform.
import { fail } from "../../base/diagnostics.js";
import { decorate } from "../../ir/annotations.js";
import type { Builder } from "../../ir/builder.js";
import { keepingNames } from "../../ir/emit/names.js";
import { bodyOf, type Instruction, numberOf } from "../../ir/instruction.js";
import { rootOf } from "../../ir/pointers.js";
import { Effect } from "../../ir/traits.js";
import { childType, TypeKind } from "../../ir/types.js";
import { Spread, spreadOfInput } from "../../ir/uniformity.js";
import { builtInIn } from "../../ir/varyings.js";
import { contains, reachedBy, rewriteModule } from "../../ir/walk.js";
import { type BuiltIn, Decoration, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { FIRST_ARGUMENT, intrinsic } from "../text/intrinsics.js";
import { writtenBuffers } from "../text/passes/access.js";
import { builtInValues } from "./built-in-values.js";
import type { WgslContext } from "./context.js";
import { postponeEarlyReturns } from "./early-returns.js";
import { collectiveOf, type Demand, Graph, type Node } from "./uniformity-graph.js";
import { localizePrivates } from "./uniformity-privates.js";
import { respellCutLoops, returnBeforeLastBranches } from "./uniformity-shapes.js";

/** Reads a value that is the same for the whole workgroup in a way that WGSL knows to be so. */
function loadUniformly(
  { module }: WgslContext,
  builder: Builder,
  { op, type, operands, position }: Instruction,
): Instruction {
  let pointer = operands[op === Op.Load ? 0 : FIRST_ARGUMENT];
  const isComponent = pointer.op === Op.AccessChain && isVectorComponent(pointer);
  if (pointer.type.storage !== StorageClass.Workgroup || isComponent) {
    const value = builder.emit(op, type, operands);
    pointer = module.addGlobal("broadcast", type, StorageClass.Workgroup, position);
    builder.store(pointer, value);
  }
  return intrinsic(builder, "workgroupUniformLoad", type, [pointer], Effect.Anything);
}

/** WGSL has no pointer to one. */
function isVectorComponent({ operands }: Instruction): boolean {
  let type = operands[0].type.element;
  for (const index of operands.slice(1, -1)) type = childType(type, numberOf(index));
  return type.kind === TypeKind.Vector;
}

/** What keeps some demands from being met, each with the first instruction that it fails. */
function causesOf(graph: Graph, demands: readonly Demand[]): Map<Instruction, Instruction> {
  const causes = new Map<Instruction, Instruction>();
  const seen = new Set<Node>();
  for (const { instruction, node: start } of demands) {
    const reached = [start];
    for (const node of reached) {
      if (seen.has(node)) continue;
      seen.add(node);
      for (const input of node.inputs) reached.push(input);
      const { cause } = node;
      if (!cause) continue;
      causes.set(cause, instruction);
      const stored = cause.op === Op.Load && graph.stores.get(rootOf(cause.operands[0]));
      if (stored) reached.push(stored);
    }
  }
  return causes;
}

/** Declares the memory that some loads read so that WGSL trusts it. Tells whether it could for any. */
function redeclare({ module }: WgslContext, causes: readonly Instruction[]): boolean {
  const roots = causes
    .filter(({ op }) => op === Op.Load)
    .map(({ operands }) => rootOf(operands[0]));
  const written = writtenBuffers(module.functions);
  const unwritten = roots.filter(
    (root) => root.type.storage === StorageClass.StorageBuffer && !written.has(root),
  );
  for (const buffer of new Set(unwritten)) decorate(buffer, Decoration.NonWritable);
  const privates = new Set(roots.filter(({ type }) => type.storage === StorageClass.Private));
  return (privates.size > 0 && localizePrivates(module, privates)) || unwritten.length > 0;
}

function postponeReturns(context: WgslContext): boolean {
  if (postponeEarlyReturns(context)) return true;
  returnBeforeLastBranches(context.module);
  return postponeEarlyReturns(context);
}

function refuse(barrier: Instruction, cause: Instruction): never {
  const message =
    "WebGPU needs every invocation of a workgroup to reach a barrier, and here some may not";
  const notes = [{ message: "whether it is reached depends on this", position: cause.position }];
  return fail("unsupported-feature", message, barrier.position, { notes });
}

function buildGraph({ module, carried }: WgslContext): Graph {
  const stages = new Map(module.entryPoints.map(({ fn, stage }) => [fn, stage]));
  const graph = new Graph();
  for (const fn of reachedBy(module).functions) {
    const stage = stages.get(fn);
    graph.add(fn, (parameter) => {
      if (!stage) return false;
      const slot = carried.get(parameter);
      const builtIn = slot && builtInValues().get(builtInIn(slot) as BuiltIn);
      return spreadOfInput(stage, builtIn?.name) !== Spread.Workgroup;
    });
  }
  return graph;
}

/** Gives the graph of the module as it is left. */
function guardBarriers(context: WgslContext): Graph {
  let mayPostpone = true;
  // Each remedy changes the graph. A uniform load, for one, is a barrier too.
  for (;;) {
    const graph = buildGraph(context);
    const barriers = causesOf(
      graph,
      graph.demands.filter(({ rule }) => !rule),
    );
    if (barriers.size === 0) return graph;
    const causes = [...barriers.keys()];
    if (redeclare(context, causes) || context.options.extras?.removeContinues(context)) continue;

    // All invocations find the same at one address, unless each has its own memory there.
    const isShared = (cause: Instruction): boolean =>
      graph.loads.has(cause) && cause.operands[0].type.storage !== StorageClass.Private;
    const stubborn = causes.find((cause) => !isShared(cause));
    if (!stubborn) {
      const rewriter = keepingNames((load, builder) =>
        barriers.has(load) ? loadUniformly(context, builder, load) : undefined,
      );
      rewriteModule(context.module, rewriter);
    } else if (mayPostpone && postponeReturns(context)) {
      mayPostpone = false;
    } else {
      refuse(barriers.get(stubborn) as Instruction, stubborn);
    }
  }
}

export function satisfyUniformity(context: WgslContext): void {
  const isCollective = (instruction: Instruction): boolean => !!collectiveOf(instruction);
  if (!context.module.functions.some((fn) => contains(bodyOf(fn), isCollective))) return;
  const graph = guardBarriers(context);
  respellCutLoops(context.module, graph);
  for (const rule of ["derivative_uniformity", "subgroup_uniformity"] as const) {
    const demands = graph.demands.filter((demand) => demand.rule === rule);
    if (causesOf(graph, demands).size > 0) context.silenced.add(rule);
  }
}
