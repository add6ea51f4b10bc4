// The built-in inputs and outputs that Metal has, and those that are computed from others.

import { lazy } from "../../base/lazy.js";
import type { Stage } from "../../base/stage.js";
import { hasDecoration } from "../../ir/annotations.js";
import { Builder } from "../../ir/builder.js";
import { castTo, withSign } from "../../ir/emit/casts.js";
import { composite, term } from "../../ir/emit/term.js";
import { Instruction } from "../../ir/instruction.js";
import { Effect } from "../../ir/traits.js";
import { BOOL, F32, Type, U32, vectorOf } from "../../ir/types.js";
import { builtInIn, builtInInput } from "../../ir/varyings.js";
import { DRAW, readHostValue } from "../../lower/program/host-blocks.js";
import { deriveInput, replaceInput } from "../../lower/shared/derived-inputs.js";
import { BuiltIn, Decoration, Std, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { builtInName } from "../../spirv/grammar/grammar.js";
import { intrinsic } from "../text/intrinsics.js";
import type { BuiltInSlot } from "../text/passes/slots.js";
import { MslContext } from "./context.js";

interface BuiltInAttribute {
  readonly attribute: string;
  /** None if it is the declared one. */
  readonly type: Type | undefined;
  /** A letter for each stage that has it, in capitals where it is an output. */
  readonly places: string;
  readonly version: number;
}

type Row = readonly [
  BuiltIn,
  attribute: string,
  Type | undefined,
  places: string,
  version?: number,
];

const rows = (uint3: Type, float4: Type): Row[] => [
  [BuiltIn.VertexIndex, "vertex_id", U32, "v"],
  [BuiltIn.VertexId, "vertex_id", U32, "v"],
  [BuiltIn.InstanceIndex, "instance_id", U32, "v"],
  [BuiltIn.BaseVertex, "base_vertex", U32, "v"],
  [BuiltIn.BaseInstance, "base_instance", U32, "v"],
  [BuiltIn.Position, "position", float4, "V"],
  [BuiltIn.PointSize, "point_size", F32, "V"],
  [BuiltIn.ClipDistance, "clip_distance", undefined, "V"],
  [BuiltIn.Layer, "render_target_array_index", U32, "Vf"],
  [BuiltIn.ViewportIndex, "viewport_array_index", U32, "Vf"],
  [BuiltIn.FragCoord, "position", float4, "f"],
  [BuiltIn.FrontFacing, "front_facing", BOOL, "f"],
  [BuiltIn.PointCoord, "point_coord", undefined, "f"],
  [BuiltIn.SampleId, "sample_id", U32, "f"],
  [BuiltIn.SampleMask, "sample_mask", U32, "fF"],
  [BuiltIn.PrimitiveId, "primitive_id", U32, "f", 2.3],
  [BuiltIn.BaryCoordKHR, "barycentric_coord", undefined, "f", 2.3],
  [BuiltIn.BaryCoordNoPerspKHR, "barycentric_coord, center_no_perspective", undefined, "f", 2.3],
  [BuiltIn.FragDepth, "depth", F32, "F"],
  [BuiltIn.FragStencilRefEXT, "stencil", U32, "F"],
  [BuiltIn.GlobalInvocationId, "thread_position_in_grid", uint3, "c"],
  [BuiltIn.LocalInvocationId, "thread_position_in_threadgroup", uint3, "c"],
  [BuiltIn.LocalInvocationIndex, "thread_index_in_threadgroup", U32, "c"],
  [BuiltIn.WorkgroupId, "threadgroup_position_in_grid", uint3, "c"],
  [BuiltIn.NumWorkgroups, "threadgroups_per_grid", uint3, "c"],
  [BuiltIn.SubgroupSize, "threads_per_simdgroup", U32, "cf", 2.3],
  [BuiltIn.SubgroupLocalInvocationId, "thread_index_in_simdgroup", U32, "cf", 2.3],
  [BuiltIn.SubgroupId, "simdgroup_index_in_threadgroup", U32, "c", 2.3],
  [BuiltIn.NumSubgroups, "simdgroups_per_threadgroup", U32, "c", 2.3],
];

export const builtInAttributes = lazy(
  () =>
    new Map<BuiltIn | undefined, BuiltInAttribute>(
      rows(vectorOf(U32, 3), vectorOf(F32, 4)).map(
        ([builtIn, attribute, type, places, version = 0]) => [
          builtIn,
          { attribute, type, places, version },
        ],
      ),
    ),
);

export function mslBuiltInSlot(
  context: MslContext,
  variable: Instruction,
  stage: Stage,
  isNeeded: boolean,
): BuiltInSlot | number {
  const { name, type, position } = variable;
  const builtIn = builtInIn(variable) as BuiltIn;
  const isInput = type.storage === StorageClass.Input;
  const found = builtInAttributes().get(builtIn);
  const what = `built-in ${isInput ? "input" : "output"} like '${name || builtInName(builtIn)}'`;
  if (!found?.places.includes(isInput ? stage[0] : stage[0].toUpperCase())) {
    if (!isNeeded || builtIn === BuiltIn.DeviceIndex) return 0;
    context.refuse(`${what} in a ${stage} shader`, position);
  }
  context.need(found.version, what, position);
  return { name: found.attribute.replace(/,.*/, ""), type: found.type };
}

export function isHelperThread(context: MslContext, builder: Builder): Instruction {
  context.need(2.3, "test for helper invocations", builder.position);
  return intrinsic(builder, "simd_is_helper_thread", BOOL, [], Effect.Anything);
}

function samplePosition({ module, entry }: MslContext, builder: Builder): Instruction {
  const sample = builder.load(builtInInput(module, entry, BuiltIn.SampleId, U32));
  return intrinsic(builder, "get_sample_position", vectorOf(F32, 2), [
    withSign(builder, sample, false),
  ]);
}

const COMPUTED: Partial<Record<BuiltIn, (context: MslContext, builder: Builder) => Instruction>> = {
  [BuiltIn.HelperInvocation]: isHelperThread,
  [BuiltIn.SamplePosition]: samplePosition,
  [BuiltIn.DrawIndex]: (_, builder) => readHostValue(builder, DRAW, "drawId"),
};

const isPerSample = (input: Instruction): boolean =>
  builtInIn(input) === BuiltIn.SampleId ||
  builtInIn(input) === BuiltIn.SamplePosition ||
  hasDecoration(input, Decoration.Sample);

export function computeBuiltIns(context: MslContext): boolean {
  const { module, entry, isFromWgsl } = context;
  const inputs = context.scan.usedGlobals.filter(({ type }) => type.storage === StorageClass.Input);
  const computed = inputs.filter((input) => COMPUTED[builtInIn(input) as BuiltIn]);
  for (const input of computed) {
    const compute = COMPUTED[builtInIn(input) as BuiltIn] as typeof samplePosition;
    replaceInput(module, input, (builder) =>
      castTo(builder, compute(context, builder), input.type.element),
    );
  }
  // Metal's position is the pixel's centre, even where the shader runs for each sample.
  const place = inputs.find((input) => builtInIn(input) === BuiltIn.FragCoord);
  if (!place || isFromWgsl || entry.stage !== "fragment" || !inputs.some(isPerSample))
    return computed.length > 0;
  deriveInput(module, place, (builder) => {
    const centre = term(builder, builder.load(place));
    const moved = centre.slice(0, 2).call(Std.Floor).plus(samplePosition(context, builder));
    return composite(builder, centre.type, [moved, centre.slice(2, 2)]).value;
  });
  return true;
}
