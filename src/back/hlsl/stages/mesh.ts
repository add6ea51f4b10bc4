// A mesh shader writes its vertices, indices and primitives straight to its parameters. Direct3D
// lets it do that only after the one call that gives their counts, and never lets it read them. A
// shader that does otherwise collects them in shared memory, from where they are copied at its end.

import { NOWHERE } from "../../../base/sources.js";
import { hasDecoration } from "../../../ir/annotations.js";
import { Builder } from "../../../ir/builder.js";
import { castTo } from "../../../ir/emit/casts.js";
import { forEachPart } from "../../../ir/emit/composites.js";
import { wrapEntry } from "../../../ir/emit/control.js";
import { term, Term, terms } from "../../../ir/emit/term.js";
import { bodyOf, Instruction } from "../../../ir/instruction.js";
import { Ir } from "../../../ir/opcodes.js";
import { rootOf } from "../../../ir/pointers.js";
import {
  containsType,
  isAggregate,
  isBasic,
  isComposite,
  isScalar,
  Type,
  TypeKind,
  U32,
  vectorOf,
  VOID,
} from "../../../ir/types.js";
import { builtInIn } from "../../../ir/varyings.js";
import { contains, reachableFrom, rewriteModule } from "../../../ir/walk.js";
import {
  BuiltIn,
  Decoration,
  ExecutionMode,
  MemorySemantics,
  Op,
  Scope,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { HlslContext } from "../context.js";
import { payloadOf } from "./payloads.js";
import { storedAt } from "./places.js";
import { byMode, countOfMode } from "./results.js";
import { Signature, systemField } from "./signature.js";
import { Varyings } from "./varyings.js";

const TOPOLOGIES: Partial<Record<ExecutionMode, readonly [name: string, corners: number]>> = {
  [ExecutionMode.OutputLinesEXT]: ["line", 2],
  [ExecutionMode.OutputTrianglesEXT]: ["triangle", 3],
};

const INDICES = [BuiltIn.PrimitiveLineIndicesEXT, BuiltIn.PrimitiveTriangleIndicesEXT];

/** Whether the counts are given once, outside any branch or loop. */
function countsPlainly({ module, entry }: HlslContext): boolean {
  const giving = new Set<Instruction>();
  const gives = ({ op, operands }: Instruction): boolean =>
    op === Op.SetMeshOutputsEXT || (op === Op.FunctionCall && giving.has(operands[0]));
  return reachableFrom(module, [entry.fn]).functions.every((fn) => {
    const [first, second] = bodyOf(fn).filter((each) => contains([each], gives));
    if (first) giving.add(fn);
    return first ? !second && gives(first) : fn !== entry.fn;
  });
}

function needsCollecting(context: HlslContext): boolean {
  const isForbidden = ({ op, operands: [pointer] }: Instruction): boolean => {
    if (pointer?.type.storage !== StorageClass.Output || op === Op.AccessChain) return false;
    const isOfIndices = INDICES.includes(builtInIn(rootOf(pointer)) as BuiltIn);
    return (
      op === Op.Load || (isOfIndices && (op === Ir.StoreSwizzle || isScalar(pointer.type.element)))
    );
  };
  return (
    !countsPlainly(context) ||
    context.module.functions.some((fn) => contains(bodyOf(fn), isForbidden))
  );
}

/** `outputs` has the vertices first. Each is a parameter and the shared array that stands for it. */
function copyCollected(
  { module, entry }: HlslContext,
  outputs: readonly Instruction[][],
  ownIndex: (builder: Builder) => Instruction,
): void {
  const counts = module.addGlobal("meshCounts", vectorOf(U32, 2), StorageClass.Workgroup, NOWHERE);
  rewriteModule(module, ({ op, operands }, builder) =>
    op === Op.SetMeshOutputsEXT
      ? builder.store(
          counts,
          builder.construct(
            counts.type.element,
            operands.map((count) => castTo(builder, count, U32)),
          ),
        )
      : undefined,
  );
  const barrier = [Scope.Workgroup, Scope.Workgroup, MemorySemantics.WorkgroupMemory].map((word) =>
    module.uint(word),
  );
  const start = new Builder(module);
  start.store(counts, module.filled(counts.type.element, 0));
  start.emit(Op.ControlBarrier, VOID, [...barrier]);
  const builder = wrapEntry(module, entry, start.block);
  builder.emit(Op.ControlBarrier, VOID, barrier);
  const count = (axis: number): Instruction => builder.extract(builder.load(counts), axis);
  builder.emit(Op.SetMeshOutputsEXT, VOID, [count(0), count(1)]);
  outputs.forEach(([parameter, collected], i) => {
    const counter = builder.variable("i", U32, ownIndex(builder));
    const index = (): Term => term(builder, builder.load(counter));
    const loop = builder.loop();
    builder.within(loop.blocks[0], () => {
      builder.breakUnless(index().lt(count(Math.min(i, 1))).value, loop);
      builder.store(
        builder.access(parameter, [index().value]),
        builder.load(builder.access(collected, [index().value])),
      );
    });
    builder.within(loop.blocks[1], () => {
      const invocations = terms(builder, entry.workgroupSize ?? []).reduce(
        (all, size) => all.times(size.as(U32)),
        index().filled(1),
      );
      builder.store(counter, index().plus(invocations).value);
    });
  });
}

/** DXC crashes if it has to pass on a payload that has vectors in an array. So that gets a copy. */
function receivePayload({ module, entry, ports }: HlslContext, payload: Instruction): void {
  const { element, storage } = payload.type;
  const isRisky = (part: Type): boolean =>
    part.kind === TypeKind.Array &&
    containsType(part, (inner) => isComposite(inner) && isBasic(inner));
  const others = module.functions.filter((fn) => fn !== entry.fn);
  let parameter = payload;
  if (containsType(element, isRisky) && reachableFrom(module, others).globals.includes(payload)) {
    parameter = module.addGlobal(`${payload.name || "payload"}_in`, element, storage, NOWHERE);
    const builder = new Builder(module);
    const copy = (type: Type, path: Instruction[]): void => {
      if (isAggregate(type))
        forEachPart(builder, type, (index, part) => copy(part, [...path, index]));
      else
        builder.store(builder.access(payload, path), builder.load(builder.access(parameter, path)));
    };
    copy(element, []);
    bodyOf(entry.fn).unshift(...builder.block);
  }
  ports.set(parameter, { keywords: "in payload ", direction: "" });
}

export function lowerMesh(context: HlslContext, varyings: Varyings): void {
  const { module, entry, ports, attributes, program } = context;
  const { modes, fn } = entry;
  const [topology, corners] =
    byMode(modes, TOPOLOGIES) ?? context.refuse("mesh shaders that give points", fn.position);
  const primitiveCount = countOfMode(modes, ExecutionMode.OutputPrimitivesEXT) || 1;
  const vertices = new Signature(
    context,
    StorageClass.Output,
    countOfMode(modes, ExecutionMode.OutputVertices) || 1,
  );
  const primitives = new Signature(context, StorageClass.Output, primitiveCount);
  const storage = needsCollecting(context) ? StorageClass.Workgroup : StorageClass.Output;
  const indices = module.addGlobal(
    "indices",
    module.arrayOf(vectorOf(U32, corners), primitiveCount),
    storage,
    NOWHERE,
  );
  varyings.place({
    signatureOf: (part) =>
      hasDecoration(part, Decoration.PerPrimitiveEXT) ? primitives : vertices,
    route: ({ type }, builtIn) =>
      INDICES.includes(builtIn)
        ? (builder, primitive) => storedAt(builder, type, indices, primitive)
        : undefined,
  });
  vertices.require(BuiltIn.Position);

  const written = [vertices.declare("MeshVertex", "vertices", storage), indices];
  if (!primitives.isEmpty) written.push(primitives.declare("MeshPrimitive", "primitives", storage));
  const outputs = written.map((variable) => {
    const { name, type } = variable;
    const parameter =
      storage === StorageClass.Output
        ? variable
        : module.addGlobal(name, type.element, StorageClass.Output, NOWHERE);
    if (parameter !== variable) variable.name += "_collected";
    ports.set(parameter, { keywords: `out ${name} `, direction: "out " });
    return [parameter, variable];
  });
  const ownIndex =
    storage === StorageClass.Workgroup &&
    varyings.parameter(systemField(BuiltIn.LocalInvocationIndex));
  program.outputs = { vertex: [...vertices.fields, ...primitives.fields], patch: [] };
  varyings.redirect();
  if (ownIndex) copyCollected(context, outputs, (builder) => ownIndex(builder, U32).load());
  const payload = payloadOf(context, StorageClass.TaskPayloadWorkgroupEXT, "payload");
  if (payload) receivePayload(context, payload);
  attributes.push(`outputtopology("${topology}")`);
}
