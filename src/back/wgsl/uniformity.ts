// WGSL refuses a derivative or a barrier unless it can prove that control flow is uniform there.
// The rule for derivatives is turned off if it would be broken.
// That for barriers cannot be, so what guards one is made provably uniform.
import { fail } from "../../base/diagnostics.js";
import { decorate } from "../../ir/annotations.js";
import type { Builder } from "../../ir/builder.js";
import { keepingNames } from "../../ir/emit/names.js";
import { bodyOf, type Instruction, numberOf } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { rootOf } from "../../ir/pointers.js";
import { Effect } from "../../ir/traits.js";
import { childType, TypeKind } from "../../ir/types.js";
import { builtInIn } from "../../ir/varyings.js";
import { contains, reachedBy, rewriteModule } from "../../ir/walk.js";
import { BuiltIn, Decoration, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { FIRST_ARGUMENT, intrinsic, intrinsicName } from "../text/intrinsics.js";
import type { WgslContext } from "./context.js";
import { isBarrier, postponeEarlyReturns } from "./early-returns.js";
import { writtenBuffers } from "./memory.js";
import { closure, Graph, isDemanding, type Node } from "./uniformity-graph.js";

const UNIFORM_INPUTS: readonly (BuiltIn | undefined)[] = [
  BuiltIn.WorkgroupId,
  BuiltIn.NumWorkgroups,
  BuiltIn.NumSubgroups,
];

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

function guardBarriers(context: WgslContext, graph: Graph, mayPostpone: boolean): void {
  const { module } = context;
  const loads = new Set<Instruction>();
  const seen = new Set<Node>();
  for (const { instruction, control } of graph.demands.filter((each) =>
    isBarrier(each.instruction),
  )) {
    const reached = new Set([control]);
    for (const node of reached) {
      if (seen.has(node)) continue;
      seen.add(node);
      for (const input of node.inputs) reached.add(input);
      const { cause } = node;
      if (!cause) continue;
      if (!graph.loads.has(cause)) {
        if (mayPostpone && postponeEarlyReturns(context)) return satisfyUniformity(context, false);
        fail(
          "unsupported-feature",
          "WebGPU needs every invocation of a workgroup to reach a barrier, and here some may not",
          instruction.position,
          {
            notes: [{ message: "whether it is reached depends on this", position: cause.position }],
          },
        );
      }
      loads.add(cause);
      const stored = graph.stores.get(rootOf(cause.operands[0]));
      if (stored) reached.add(stored);
    }
  }
  if (loads.size === 0) return;

  const written = writtenBuffers(module.functions);
  const rewriter = keepingNames((load, builder) => {
    if (!loads.has(load)) return undefined;
    const root = rootOf(load.operands[0]);
    if (root.type.storage !== StorageClass.StorageBuffer || written.has(root))
      return loadUniformly(context, builder, load);
    decorate(root, Decoration.NonWritable);
    return undefined;
  });
  rewriteModule(module, rewriter);
  // A uniform load is a barrier too, and its function may have other callers.
  satisfyUniformity(context, mayPostpone);
}

export function satisfyUniformity(context: WgslContext, mayPostpone = true): void {
  const { module, carriers, silenced } = context;
  if (!module.functions.some((fn) => contains(bodyOf(fn), isDemanding))) return;

  const varying = new Set<unknown>();
  for (const [slot, carrier] of carriers) {
    if (!UNIFORM_INPUTS.includes(builtInIn(slot))) varying.add(carrier);
  }
  const graph = new Graph();
  for (const fn of reachedBy(module).functions)
    graph.add(fn, (parameter) => varying.has(parameter));

  const isSubgroup = (instruction: Instruction): boolean =>
    instruction.op === Ir.Intrinsic && /^(?:subgroup|quad)/.test(intrinsicName(instruction));
  const subgroups = graph.demands.filter(({ instruction }) => isSubgroup(instruction));
  const derivatives = graph.demands.filter(
    ({ instruction }) => !isSubgroup(instruction) && !isBarrier(instruction),
  );
  const varies = (demands: Graph["demands"]): boolean =>
    [...closure(demands.map(({ control }) => control))].some(({ cause }) => cause);
  if (varies(derivatives)) silenced.add("derivative_uniformity");
  // The distance of a shuffle must be uniform too.
  const hasDistance = ({ instruction }: (typeof subgroups)[0]): boolean =>
    /Shuffle./.test(intrinsicName(instruction)) &&
    instruction.operands[FIRST_ARGUMENT + 1].value === undefined;
  if (varies(subgroups) || subgroups.some(hasDistance)) silenced.add("subgroup_uniformity");
  guardBarriers(context, graph, mayPostpone);
}
