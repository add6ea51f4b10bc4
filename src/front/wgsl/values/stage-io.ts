// The inputs and outputs of stages: their attributes, and the rules that an entry point obeys.
import { fail } from "../../../base/diagnostics.js";
import { lazy } from "../../../base/lazy.js";
import { mapped } from "../../../base/lists.js";
import type { Position } from "../../../base/sources.js";
import {
  BOOL,
  F32,
  isScalarOrVector,
  type Member,
  type Type,
  TypeKind,
  U32,
  vectorOf,
  VOID,
} from "../../../ir/types.js";
import { BuiltIn } from "../../../spirv/grammar/enums.generated.js";
import type { Extension, LanguageFeature } from "../features.js";
import type { Checker } from "../state/index.js";
import type { Io, ShaderStage, UserFunction } from "../state/model.js";
import type { Attribute } from "../syntax/ast.js";
import { oneOf } from "../syntax/words.js";
import { typeName } from "../types/index.js";

export type Direction = "input" | "output";

interface BuiltInValue {
  /** None for an array of up to `MAX_CLIP_DISTANCES`. */
  readonly type: Type | undefined;
  /** By "stage direction". One that is computed from others has no decoration of its own. */
  readonly uses: Partial<Record<`${ShaderStage} ${Direction}`, BuiltIn | "computed">>;
  readonly extension?: Extension;
  readonly feature?: LanguageFeature;
}

const MAX_CLIP_DISTANCES = 8;

export const builtInValues = lazy((): Record<string, BuiltInValue> => {
  const vec3u = vectorOf(U32, 3);
  const extension = "subgroups";
  const inBoth = (builtIn: BuiltIn): BuiltInValue["uses"] => ({
    "compute input": builtIn,
    "fragment input": builtIn,
  });
  return {
    vertex_index: { type: U32, uses: { "vertex input": BuiltIn.VertexIndex } },
    instance_index: { type: U32, uses: { "vertex input": BuiltIn.InstanceIndex } },
    clip_distances: {
      type: undefined,
      uses: { "vertex output": BuiltIn.ClipDistance },
      extension: "clip_distances",
    },
    position: {
      type: vectorOf(F32, 4),
      uses: { "vertex output": BuiltIn.Position, "fragment input": BuiltIn.FragCoord },
    },
    front_facing: { type: BOOL, uses: { "fragment input": BuiltIn.FrontFacing } },
    frag_depth: { type: F32, uses: { "fragment output": BuiltIn.FragDepth } },
    primitive_index: {
      type: U32,
      uses: { "fragment input": BuiltIn.PrimitiveId },
      extension: "primitive_index",
    },
    sample_index: { type: U32, uses: { "fragment input": BuiltIn.SampleId } },
    sample_mask: {
      type: U32,
      uses: { "fragment input": BuiltIn.SampleMask, "fragment output": BuiltIn.SampleMask },
    },
    local_invocation_id: { type: vec3u, uses: { "compute input": BuiltIn.LocalInvocationId } },
    local_invocation_index: { type: U32, uses: { "compute input": BuiltIn.LocalInvocationIndex } },
    global_invocation_id: { type: vec3u, uses: { "compute input": BuiltIn.GlobalInvocationId } },
    global_invocation_index: {
      type: U32,
      uses: { "compute input": "computed" },
      feature: "linear_indexing",
    },
    workgroup_id: { type: vec3u, uses: { "compute input": BuiltIn.WorkgroupId } },
    workgroup_index: {
      type: U32,
      uses: { "compute input": "computed" },
      feature: "linear_indexing",
    },
    num_workgroups: { type: vec3u, uses: { "compute input": BuiltIn.NumWorkgroups } },
    subgroup_invocation_id: {
      type: U32,
      uses: inBoth(BuiltIn.SubgroupLocalInvocationId),
      extension,
    },
    subgroup_size: { type: U32, uses: inBoth(BuiltIn.SubgroupSize), extension },
    subgroup_id: {
      type: U32,
      uses: { "compute input": BuiltIn.SubgroupId },
      extension,
      feature: "subgroup_id",
    },
    num_subgroups: {
      type: U32,
      uses: { "compute input": BuiltIn.NumSubgroups },
      extension,
      feature: "subgroup_id",
    },
  };
});

const builtInNames = lazy(() => Object.keys(builtInValues()));

function refuse(message: string, position: Position, hint?: string): never {
  return fail("invalid-interface", message, position, { hint });
}

export function checkBuiltIn(cx: Checker, io: Io, { args, position }: Attribute, type: Type): void {
  const name = (io.builtin = oneOf(args[0], builtInNames(), "a built-in value"));
  const { type: expected, extension, feature } = builtInValues()[name];
  if (extension) cx.needExtension(extension, `'${name}'`, position);
  if (feature) cx.needFeature(feature, `'${name}'`, position);
  const isDistances =
    type.kind === TypeKind.Array &&
    type.element === F32 &&
    type.count > 0 &&
    type.count <= MAX_CLIP_DISTANCES;
  if (expected ? type !== expected : !isDistances) {
    const wanted = expected ? typeName(expected) : `an array of up to ${MAX_CLIP_DISTANCES} f32`;
    refuse(`'${name}' must be ${wanted}, not ${typeName(type)}`, position);
  }
  if (args.length === 1) return;
  if (name !== "frag_depth") refuse("only 'frag_depth' takes a depth mode", args[1].position);
  cx.needFeature("fragment_depth", "a depth mode", args[1].position);
  io.depthMode = oneOf(args[1], ["less", "greater"], "a depth mode");
}

export function checkInterpolation(io: Io, { args }: Attribute, type: Type): void {
  io.interpolation = oneOf(args[0], ["perspective", "linear", "flat"], "an interpolation type");
  const isFlat = io.interpolation === "flat";
  if (!isFlat && type.scalar.kind === TypeKind.Int) {
    refuse("an integer can only be interpolated 'flat'", args[0].position);
  }
  if (args.length === 1) return;
  const samplings = isFlat ? ["first", "either"] : ["center", "centroid", "sample"];
  io.sampling = oneOf(args[1], samplings, `a sampling of '${io.interpolation}'`);
}

export function checkLocated(type: Type, position: Position): void {
  if (isScalarOrVector(type) && type.scalar !== BOOL) return;
  refuse(`'@location' takes a numeric scalar or vector, not ${typeName(type)}`, position);
}

/** Which attributes of one input or output go together. */
export function checkCombination(io: Io): void {
  const { location, builtin, position } = io;
  if (builtin && location !== undefined)
    refuse("'@builtin' and '@location' exclude each other", position);
  if (io.isInvariant && builtin !== "position")
    refuse("'@invariant' needs '@builtin(position)'", position);
  if (io.interpolation && location === undefined)
    refuse("'@interpolate' needs '@location'", position);
  if (io.blendSource !== undefined && location !== 0)
    refuse("'@blend_src' needs '@location(0)'", position);
}

/** One input or output. */
export interface Varying {
  readonly name: string;
  readonly type: Type;
  readonly io: Io;
  readonly position: Position;
}

function checkDistinct(varyings: readonly Varying[]): void {
  const seen = new Map<number | string | undefined, Position>();
  for (const { io } of varyings) {
    const key = io.builtin ?? (io.blendSource ? "blend_src(1)" : io.location);
    const first = seen.get(key);
    if (first) {
      const what = io.builtin ? `builtin(${key})` : io.blendSource ? key : `location(${key})`;
      const notes = [{ message: "it is first used here", position: first }];
      fail("invalid-interface", `'@${what}' is used twice`, io.position, { notes });
    }
    seen.set(key, io.position);
  }
}

/** The rules that hold for every struct, whether or not an entry point uses it. */
export function checkStructIo(cx: Checker, members: readonly Member[]): void {
  const located: Varying[] = [];
  for (const member of members) {
    const io = cx.memberIo.get(member);
    if (io?.location !== undefined)
      located.push({ name: member.name, type: member.type, io, position: member.position });
  }
  if (located.length === 0) return;
  checkDistinct(located);
  const blended = located.find(({ io }) => io.blendSource !== undefined);
  if (!blended) return;
  if (located.length !== 2 || located.some(({ io }) => io.blendSource === undefined)) {
    refuse(
      "'@blend_src' needs exactly two members with a location: sources 0 and 1",
      blended.position,
    );
  }
  if (located[0].type !== located[1].type) {
    refuse("both sources of '@blend_src' must have the same type", located[1].position);
  }
}

/** The inputs or outputs that one parameter or a result stands for. */
export function varyingsOf(
  cx: Checker,
  { name, type, position }: Pick<Varying, "name" | "type" | "position">,
  io: Io | undefined,
): Varying[] {
  if (type.kind !== TypeKind.Struct) {
    if (!io)
      refuse(`${name ? `'${name}'` : "the result"} needs '@location' or '@builtin'`, position);
    return [{ name, type, io, position }];
  }
  return mapped(type.members, (member) => {
    const own = cx.memberIo.get(member);
    if (own) return { name: member.name, type: member.type, io: own, position: member.position };
    const message =
      member.type.kind === TypeKind.Struct
        ? `'${member.name}' is a struct inside a stage's input or output`
        : `'${member.name}' needs '@location' or '@builtin'`;
    const notes = [{ message: `an entry point uses '${type.name}' here`, position }];
    return fail("invalid-interface", message, member.position, { notes });
  });
}

function checkSide(stage: ShaderStage, direction: Direction, varyings: readonly Varying[]): void {
  const side = `${stage} ${direction}` as const;
  for (const { name, type, io, position } of varyings) {
    if (io.builtin) {
      if (side in builtInValues()[io.builtin].uses) continue;
      refuse(`'${io.builtin}' is not an ${direction} of a ${stage} shader`, io.position);
    }
    if (stage === "compute")
      refuse(`a compute shader has no ${direction}s with a location`, io.position);
    if (io.blendSource !== undefined && side !== "fragment output") {
      refuse("'@blend_src' is only for the outputs of a fragment shader", io.position);
    }
    const isInterpolated = side === "vertex output" || side === "fragment input";
    if (isInterpolated && type.scalar.kind === TypeKind.Int && !io.interpolation) {
      refuse(`the integer '${name}' cannot be interpolated`, position, "add @interpolate(flat)");
    }
  }
  checkDistinct(varyings);
}

export function checkInterface(cx: Checker, fn: UserFunction, stage: ShaderStage): void {
  const { name, position, result } = fn.syntax;
  const inputs: Varying[] = [];
  fn.parameters.forEach((parameter, i) =>
    inputs.push(...varyingsOf(cx, parameter, fn.parameterIo[i])),
  );
  checkSide(stage, "input", inputs);

  const type = fn.definition.result;
  const at = result?.position ?? position;
  const outputs =
    type === VOID ? [] : varyingsOf(cx, { name: "", type, position: at }, fn.resultIo);
  checkSide(stage, "output", outputs);
  if (stage === "vertex" && !outputs.some(({ io }) => io.builtin === "position")) {
    refuse(`the vertex shader '${name}' must return '@builtin(position)'`, position);
  }
}
