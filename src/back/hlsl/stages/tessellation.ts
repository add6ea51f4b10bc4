// Hull and domain shaders. Direct3D wants to know more than a GLSL stage says by itself: the hull
// shader names the domain, and both name the exact size of the patch that they take.

import { NOWHERE } from "../../../base/sources.js";
import { numberOf } from "../../../ir/instruction.js";
import type { Mode } from "../../../ir/module.js";
import { indicesOf, rootOf } from "../../../ir/pointers.js";
import { F32, pointerTo, U32, vectorOf } from "../../../ir/types.js";
import { builtInIn, isArrayed } from "../../../ir/varyings.js";
import { walkModule } from "../../../ir/walk.js";
import {
  BuiltIn,
  ExecutionMode,
  Op,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { HlslContext } from "../context.js";
import { sharesControlPoints, splitHull } from "./hull-phases.js";
import { computed, storedAt } from "./places.js";
import { byMode, countOfMode, declareOutput, modeOf, returnAtEnds } from "./results.js";
import { fieldRoute, type Part, partsRoute, type Route } from "./routes.js";
import { declareParameter, type Field, Signature, systemField } from "./signature.js";
import { type SystemValue, systemValues } from "./system-values.js";
import { Varyings } from "./varyings.js";

interface Domain {
  readonly name: string;
  /** How many factors it has for its edges, and for its inside. */
  readonly edges: number;
  readonly inside: number;
}

const TRIANGLE: Domain = { name: "tri", edges: 3, inside: 1 };
const QUAD: Domain = { name: "quad", edges: 4, inside: 2 };
const ISOLINE: Domain = { name: "isoline", edges: 2, inside: 0 };

const DOMAINS: Partial<Record<ExecutionMode, Domain>> = {
  [ExecutionMode.Triangles]: TRIANGLE,
  [ExecutionMode.Quads]: QUAD,
  [ExecutionMode.Isolines]: ISOLINE,
};

const PARTITIONINGS: Partial<Record<ExecutionMode, string>> = {
  [ExecutionMode.SpacingFractionalEven]: "fractional_even",
  [ExecutionMode.SpacingFractionalOdd]: "fractional_odd",
};

/** `gl_MaxPatchVertices`, which is the size of GLSL's arrays whatever the patch's is. */
const ANY_SIZE = 32;

/** The domain that the factors which a hull shader writes suggest. */
function guessDomain({ module }: HlslContext): Domain {
  let edges = 0;
  walkModule(module, ({ op, operands: [pointer] }) => {
    if (op !== Op.Store || builtInIn(rootOf(pointer)) !== BuiltIn.TessLevelOuter) return;
    const [index] = indicesOf(pointer);
    edges = Math.max(edges, index?.op === Op.Constant ? numberOf(index) + 1 : 4);
  });
  return edges > 3 ? QUAD : edges === 2 ? ISOLINE : TRIANGLE;
}

/** The size of the patch that the stage takes. `known` comes from the stage before. */
function inputSize(
  context: HlslContext,
  varyings: Varyings,
  guess: number,
  known?: number,
): number {
  const { entry, options, diagnostics, isFromHlsl } = context;
  const array = varyings.all.find(
    (each) => each.type.storage === StorageClass.Input && isArrayed(each, entry.stage),
  );
  const declared = array?.type.element.count;
  const size =
    known ??
    options.patchSize ??
    (declared && (declared < ANY_SIZE || isFromHlsl) ? declared : undefined);
  if (size !== undefined) return size;
  const difference = `Direct3D must know the size of the patch that this shader takes, which is taken to be ${guess}`;
  diagnostics.inexact(
    "tessellation-modes",
    difference,
    entry.fn.position,
    "give it with the option patchSize",
  );
  return guess;
}

/** The parts that both stages have. */
class Patch {
  readonly constants: Signature;
  private readonly factors = new Map<BuiltIn, Field>();

  constructor(
    context: HlslContext,
    storage: StorageClass,
    { edges, inside }: Domain,
    private readonly size: number,
  ) {
    const { module } = context;
    this.constants = new Signature(context, storage);
    const add = (builtIn: BuiltIn, count: number): unknown =>
      this.factors.set(
        builtIn,
        this.constants.require(builtIn, count > 1 ? module.arrayOf(F32, count) : F32),
      );
    add(BuiltIn.TessLevelOuter, edges);
    if (inside > 0) add(BuiltIn.TessLevelInner, inside);
  }

  /** The factors that the domain lacks have no place. */
  route({ type }: Part, builtIn: BuiltIn): Route | undefined {
    if (builtIn === BuiltIn.PatchVertices)
      return (builder) => computed(builder, type, () => builder.module.filled(type, this.size));
    if (builtIn !== BuiltIn.TessLevelOuter && builtIn !== BuiltIn.TessLevelInner) return undefined;
    const field = this.factors.get(builtIn);
    if (!field) return partsRoute(type, []);
    const whole = fieldRoute(this.constants, field, field.type);
    if (field.type === F32) return partsRoute(type, [whole]);
    return partsRoute(
      type,
      Array.from(
        { length: field.type.count },
        (_, i): Route =>
          (builder) =>
            whole(builder, []).child(builder.module.int(i)),
      ),
    );
  }
}

function topologyOf({ isFromOpenGl }: HlslContext, modes: readonly Mode[], domain: Domain): string {
  if (modeOf(modes, ExecutionMode.PointMode)) return "point";
  if (domain === ISOLINE) return "line";
  const isClockwise = modeOf(modes, ExecutionMode.VertexOrderCw) !== undefined;
  return isClockwise !== isFromOpenGl ? "triangle_cw" : "triangle_ccw";
}

export function lowerHull(context: HlslContext, varyings: Varyings): void {
  const { module, entry, ports, program, attributes, diagnostics } = context;
  const modes = program.tessellationModes;
  const count =
    countOfMode(modes, ExecutionMode.OutputVertices) ??
    context.refuse("hull shader without a count of control points", entry.fn.position);
  let domain = byMode(modes, DOMAINS);
  if (!domain) {
    domain = guessDomain(context);
    const difference = `Direct3D's hull shader says how to tessellate, which is taken to be as a ${domain.name} with equal spacing`;
    diagnostics.inexact(
      "tessellation-modes",
      difference,
      entry.fn.position,
      "link it with its evaluation shader",
    );
  }
  const size = inputSize(context, varyings, count);
  const patch = new Patch(context, StorageClass.Output, domain, size);
  const inputs = new Signature(context, StorageClass.Input, size);
  const outputs = new Signature(context, StorageClass.Output, count);
  const invocation = module.addGlobal("invocation", U32, StorageClass.Private, NOWHERE);
  const sharesPoints = sharesControlPoints(context);
  varyings.place({
    signatureOf({ variable }) {
      const isOutput = variable.type.storage === StorageClass.Output;
      if (isArrayed(variable, entry.stage)) return isOutput ? outputs : inputs;
      return isOutput ? patch.constants : undefined;
    },
    route: (part, builtIn) =>
      builtIn === BuiltIn.InvocationId
        ? (builder) => storedAt(builder, part.type, invocation, [])
        : patch.route(part, builtIn),
  });
  inputs.require(BuiltIn.Position);
  outputs.require(BuiltIn.Position);
  ports.set(inputs.declare("HullInput", "input", StorageClass.Input, program.outputs?.vertex), {
    keywords: "",
    direction: "",
    template: "InputPatch",
  });
  const points = outputs.declare(
    "ControlPoint",
    sharesPoints ? "points" : "output",
    StorageClass.Private,
  );
  if (sharesPoints)
    points.type = pointerTo(module.arrayOf(points.type.element, count), StorageClass.Private);
  const constants = patch.constants.declare("PatchConstants", "patch", StorageClass.Private);
  program.outputs = { vertex: outputs.fields, patch: patch.constants.fields };
  const ownId = declareParameter(context, {
    ...systemField(BuiltIn.InvocationId),
    semantic: "SV_OutputControlPointID",
    name: "pointId",
  });
  varyings.redirect();
  splitHull(context, { count, invocation, ownId, points, constants });
  attributes.push(
    `domain("${domain.name}")`,
    `partitioning("${byMode(modes, PARTITIONINGS) ?? "integer"}")`,
    `outputtopology("${topologyOf(context, modes, domain)}")`,
    `outputcontrolpoints(${count})`,
  );
}

export function lowerDomain(context: HlslContext, varyings: Varyings): void {
  const { entry, ports, program, attributes } = context;
  const modes = program.tessellationModes;
  const domain =
    byMode(modes, DOMAINS) ?? context.refuse("domain shader without a domain", entry.fn.position);
  const size = inputSize(
    context,
    varyings,
    domain.edges,
    countOfMode(modes, ExecutionMode.OutputVertices),
  );
  const patch = new Patch(context, StorageClass.Input, domain, size);
  const inputs = new Signature(context, StorageClass.Input, size);
  const outputs = new Signature(context, StorageClass.Output);
  varyings.place({
    signatureOf(part) {
      if (part.variable.type.storage === StorageClass.Output) return outputs;
      if (isArrayed(part.variable, entry.stage)) return inputs;
      return builtInIn(part) === undefined ? patch.constants : undefined;
    },
    route(part, builtIn) {
      if (builtIn !== BuiltIn.TessCoord || domain === TRIANGLE) return patch.route(part, builtIn);
      const { semantic, name } = systemValues().get(builtIn) as SystemValue;
      const { variable: source, isUsed, annotations } = part;
      const placeIn = varyings.parameter({
        semantic,
        name,
        type: vectorOf(F32, 2),
        rank: 0,
        source,
        isUsed,
        annotations,
      });
      return partsRoute(
        part.type,
        [0, 1].map((i) => (builder) => placeIn(builder, F32, i)),
      );
    },
  });
  inputs.require(BuiltIn.Position);
  outputs.require(BuiltIn.Position);
  const given = program.outputs;
  ports.set(patch.constants.declare("PatchConstants", "patch", StorageClass.Input, given?.patch), {
    keywords: "",
    direction: "",
  });
  ports.set(inputs.declare("ControlPoint", "input", StorageClass.Input, given?.vertex), {
    keywords: "const ",
    direction: "",
    template: "OutputPatch",
  });
  const output = declareOutput(context, outputs, "DomainOutput");
  varyings.redirect();
  returnAtEnds(context, output);
  attributes.push(`domain("${domain.name}")`);
}
