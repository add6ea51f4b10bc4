// Finds a place for a built-in input or output: a system value, a call, or none.

import { castTo, typeWithSign } from "../../../ir/emit/casts.js";
import { Instruction } from "../../../ir/instruction.js";
import { isRayStage } from "../../../ir/stages.js";
import { Effect } from "../../../ir/traits.js";
import { F32, Type, TypeKind, vectorOf } from "../../../ir/types.js";
import {
  BuiltIn,
  ExecutionMode,
  Op,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { builtInName } from "../../../spirv/grammar/grammar.js";
import { intrinsic } from "../../text/intrinsics.js";
import { HlslContext } from "../context.js";
import { computed, nowhere } from "./places.js";
import { modeOf } from "./results.js";
import {
  fieldRoute,
  type ParameterPlace,
  type Part,
  partsRoute,
  type Route,
  type StageRules,
} from "./routes.js";
import { type Field, Signature } from "./signature.js";
import { INPUT_FUNCTIONS, RAY_FUNCTIONS, type SystemValue, systemValues } from "./system-values.js";

const DEPTH_PROMISES: Partial<Record<ExecutionMode, string>> = {
  [ExecutionMode.DepthGreater]: "GreaterEqual",
  [ExecutionMode.DepthLess]: "LessEqual",
};

/** Direct3D takes the promise only with a position at the centroid, which is not the one that a shader reads. */
export function depthPromise({ entry }: HlslContext, readsPosition: boolean): string {
  return (
    (!readsPosition && entry.modes.map(({ mode }) => DEPTH_PROMISES[mode]).find(Boolean)) || ""
  );
}

/** Clip and cull distances go four to a field. */
function distances(signature: Signature, field: Field, array: Type): Route {
  const routes: Route[] = [];
  for (let first = 0; first < array.count; first += 4) {
    const row = first / 4;
    const type = vectorOf(F32, Math.min(array.count - first, 4));
    const added = signature.add({
      ...field,
      type,
      semantic: field.semantic + row,
      name: field.name + (row || ""),
      rank: field.rank + row / 4,
    });
    for (let i = 0; i < type.count; i++) routes.push(fieldRoute(signature, added, F32, i));
  }
  return partsRoute(array, routes);
}

export class BuiltIns {
  private hasWidePoints = false;

  constructor(
    private readonly context: HlslContext,
    private readonly rules: StageRules,
    private readonly parameter: (field: Field) => ParameterPlace,
    private readonly readsPosition: boolean,
  ) {}

  route(part: Part, builtIn: BuiltIn): Route {
    const { context } = this;
    const { stage, modes } = context.entry;
    const { variable, type, name, isUsed } = part;
    // After early tests a depth has no effect, and Direct3D refuses one.
    const isMoot = builtIn === BuiltIn.FragDepth && modeOf(modes, ExecutionMode.EarlyFragmentTests);
    if (!isUsed || isMoot) return (builder) => nowhere(builder, type);
    if (builtIn === BuiltIn.PointSize) return this.pointSize(part);

    const what = `built-in like '${name || builtInName(builtIn)}' in a ${stage} shader`;
    const call = (isRayStage(stage) && RAY_FUNCTIONS[builtIn]) || INPUT_FUNCTIONS[builtIn];
    const model = call ? 60 : isRayStage(stage) ? undefined : systemValues().get(builtIn)?.model;
    context.need(model ?? context.refuse(what, variable.position), what, variable.position);
    if (!call) return this.systemValue(part, builtIn);
    // The distance of a ray changes with each hit, and a discard makes a helper.
    const effect =
      builtIn === BuiltIn.RayTmaxKHR || builtIn === BuiltIn.HelperInvocation
        ? Effect.Reads
        : Effect.Pure;
    return (builder) =>
      computed(builder, type, () =>
        castTo(builder, intrinsic(builder, call, typeWithSign(type, false), [], effect), type),
      );
  }

  private systemValue(part: Part, builtIn: BuiltIn): Route {
    const { variable, type, name, isUsed, annotations } = part;
    const value = systemValues().get(builtIn) as SystemValue;
    const isOwnName = name !== "" && !name.startsWith("gl_") && name !== variable.type.element.name;
    const field = {
      ...value,
      rank: value.rank ?? 0,
      name: isOwnName ? name : value.name,
      source: variable,
      isUsed,
      annotations,
    };
    if (builtIn === BuiltIn.FragDepth)
      field.semantic += depthPromise(this.context, this.readsPosition);
    const isGenerated =
      builtIn === BuiltIn.SampleMask && variable.type.storage === StorageClass.Input;
    const signature =
      value.rank === undefined || isGenerated ? undefined : this.rules.signatureOf(part);
    if (signature && value.type === F32 && type.kind === TypeKind.Array)
      return distances(signature, field, type);

    // A sample mask is an array, of which 32 samples need one element.
    const own = type.kind === TypeKind.Array ? type.element : type;
    const whole = (route: Route): Route => (own === type ? route : partsRoute(type, [route]));
    if (signature) return whole(fieldRoute(signature, signature.add(field), own));
    const placeIn = this.parameter(field);
    return whole((builder) => placeIn(builder, own));
  }

  /** Only Vulkan has a use for it. */
  private pointSize(part: Part): Route {
    const { diagnostics, isFromHlsl, hasVulkanAttributes } = this.context;
    const kept = hasVulkanAttributes ? this.systemValue(part, BuiltIn.PointSize) : undefined;
    return (builder, vertex) => {
      const place = kept?.(builder, vertex);
      const store = (size: Instruction): void => {
        place?.store(size);
        if ((size.op === Op.Constant && size.value === 1) || isFromHlsl || this.hasWidePoints)
          return;
        this.hasWidePoints = true;
        diagnostics.inexact(
          "point-size",
          "Direct3D draws every point one pixel wide, whatever its size",
          builder.position,
        );
      };
      return computed(
        builder,
        part.type,
        () => place?.load() ?? builder.module.filled(part.type, 1),
        store,
      );
    };
  }
}
