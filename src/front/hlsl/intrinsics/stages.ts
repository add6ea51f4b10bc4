// The intrinsics that talk to the pipeline.
import type { Stage } from "../../../base/stage.js";
import { F32, VOID } from "../../../ir/types.js";
import {
  ExecutionMode,
  MemorySemantics,
  Op,
  Scope,
  Std,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { Kind } from "../../shared/tree.js";
import { Placeholder, soleInstruction } from "../state/placeholders.js";
import type { Typed } from "../state/typed.js";
import { hasRows, isNumeric } from "../state/types.js";
import { type Call, type Handler, type MethodRow, type Row, unsupported } from "./call.js";
import { Domain, type Formula, generic, Maths } from "./generic.js";
import { barrier } from "./memory.js";

function printf(call: Call): Typed {
  const { c, tree, args } = call;
  const format = args[0]?.ways?.text ?? call.refuse("its first argument must be a string");
  const values = args
    .slice(1)
    .map(({ type, node }) => (isNumeric(type) && !hasRows(type) ? node : call.refuse()));

  const text = tree.verbatim(c.module.text(Op.String, format.split("\0")[0]));
  return c.effect(soleInstruction(call.tree, "NonSemantic.DebugPrintf", VOID, [text, ...values]));
}

function dispatchMesh(call: Call): Typed {
  const { c, tree } = call;
  call.expectCount(4);
  c.stage.require("'DispatchMesh'", ["task"]);
  const counts = [0, 1, 2].map((i) => call.value(i, "uint"));
  const { type, node } = call.args[3];
  let payload = node.variable;
  if (
    node.kind === Kind.Variable &&
    payload &&
    [StorageClass.Workgroup, StorageClass.TaskPayloadWorkgroupEXT].includes(payload.storage)
  ) {
    if (c.isReachable) payload.storage = StorageClass.TaskPayloadWorkgroupEXT;
  } else {
    payload = c.stage.exchange(type, StorageClass.TaskPayloadWorkgroupEXT);
    call.steps.run(tree.assign(tree.variable(payload), node));
  }
  c.stage.agreeOn("payload for 'DispatchMesh'", payload);
  call.steps.run(barrier(c, Scope.Workgroup, MemorySemantics.WorkgroupMemory, true));
  return call.done(
    tree.operation(Op.EmitMeshTasksEXT, VOID, [...counts, tree.address(tree.variable(payload))]),
  );
}

const MESH_LIMITS: readonly ExecutionMode[] = [
  ExecutionMode.OutputVertices,
  ExecutionMode.OutputPrimitivesEXT,
];

const setMeshCounts: Formula = (counts, type, { c, tree }) => {
  for (const { mode, operands } of c.isReachable ? c.stage.modes : []) {
    const count = Number(counts[MESH_LIMITS.indexOf(mode)]?.value);
    if (count > Number(operands[0]?.value))
      c.fail("bad-argument", `a count of ${count} is more than its output array holds`);
  }
  return tree.operation(Op.SetMeshOutputsEXT, type, counts);
};

/** An operation of one stage alone. */
export const only =
  (stages: readonly Stage[], handler: Handler): Handler =>
  (call) => {
    call.c.stage.require(`'${call.name}'`, stages);
    return handler(call);
  };

const nonUniform: Formula = ([index], type, { c, tree }) => {
  c.usesNonUniform ||= c.isReachable;
  return tree.operation(Op.CopyObject, type, [index]);
};

/** `interpolateInputs` later finds the input that the first argument is a copy of. */
const evaluation = (signature: string, op: Std): Handler =>
  only(
    ["fragment"],
    generic(Domain.Single, signature, ([copy, place], type, { c, tree }) => {
      c.needsOptimizer ||= c.isReachable;
      const m = new Maths(tree, type);
      // An offset counts sixteenths of a pixel.
      const where = op === Std.InterpolateAtOffset ? m.times(m.convert(place, F32), 1 / 16) : place;
      return tree.operation(op, type, where ? [copy, where] : [copy]);
    }),
  );

const attributeAtVertex: Formula = (args, type, call) => {
  const { c } = call;
  if (Number(args[1].value) > 2) c.fail("bad-argument", "a triangle has the vertices 0, 1 and 2");
  c.needsOptimizer ||= c.isReachable;
  return soleInstruction(call.tree, Placeholder.AtVertex, type, args);
};

const UNSUPPORTED = `GetRenderTargetSampleCount GetRenderTargetSamplePosition abort errorf noise
  InterlockedCompareStoreFloatBitwise InterlockedCompareExchangeFloatBitwise ProcessIsolineTessFactors
  ProcessTriTessFactorsAvg ProcessTriTessFactorsMax ProcessTriTessFactorsMin
  ProcessQuadTessFactorsAvg ProcessQuadTessFactorsMax ProcessQuadTessFactorsMin
  Process2DQuadTessFactorsAvg Process2DQuadTessFactorsMax Process2DQuadTessFactorsMin`;

export const stageRows = (): Row[] => [
  ["printf", printf],
  [
    "DebugBreak",
    generic(Domain.Any, "void ()", (args, type, call) =>
      soleInstruction(call.tree, "NonSemantic.DebugBreak", type, args),
    ),
  ],
  [
    "GetAttributeAtVertex",
    only(["fragment"], generic(Domain.Number, "T (T, uint)", attributeAtVertex)),
  ],
  ["EvaluateAttributeCentroid", evaluation("T (T)", Std.InterpolateAtCentroid)],
  // The name that glslang takes, from an earlier edition of Microsoft's reference.
  ["EvaluateAttributeAtCentroid", evaluation("T (T)", Std.InterpolateAtCentroid)],
  ["EvaluateAttributeAtSample", evaluation("T (T, int)", Std.InterpolateAtSample)],
  ["EvaluateAttributeSnapped", evaluation("T (T, int2)", Std.InterpolateAtOffset)],
  ["NonUniformResourceIndex", generic(Domain.Number, "T (T)", nonUniform)],
  ["CheckAccessFullyMapped", generic(Domain.Any, "bool (uint)", Op.ImageSparseTexelsResident)],
  [
    "IsHelperLane",
    generic(Domain.Any, "bool ()", (_, type, { c, tree }) =>
      c.stage.stage === "fragment"
        ? tree.operation(Op.IsHelperInvocationEXT, type, [])
        : tree.constant(type, false),
    ),
  ],
  ["SetMeshOutputCounts", only(["mesh"], generic(Domain.Any, "void (uint, uint)", setMeshCounts))],
  ["DispatchMesh", dispatchMesh],
  [
    "vk::ReadClock",
    generic(Domain.Any, "uint64_t (uint)", ([scope], type, { tree }) =>
      tree.operation(Op.ReadClockKHR, type, [tree.folded(scope)]),
    ),
  ],
  [UNSUPPORTED, unsupported],
];

function append(call: Call, stream: Typed): Typed {
  const { c, tree } = call;
  const { streams } = c.stage;
  const emits = call.name === "Append";
  call.expectCount(emits ? 1 : 0);
  const vertex = emits ? call.value(0, stream.type.element) : undefined;
  if (!c.isReachable) return call.done();
  const index =
    (stream.node.value as number[] | undefined)?.[0] ??
    c.fail("unsupported-feature", "a stream cannot be stored or chosen at run time");
  if (vertex) call.steps.run(streams[index].write(vertex));
  if (streams.length === 1)
    return call.done(tree.operation(emits ? Op.EmitVertex : Op.EndPrimitive, VOID, []));
  return call.done(
    tree.operation(emits ? Op.EmitStreamVertex : Op.EndStreamPrimitive, VOID, [tree.uint(index)]),
  );
}

export const streamMethods = (): MethodRow[] => [["Append RestartStrip", append]];
