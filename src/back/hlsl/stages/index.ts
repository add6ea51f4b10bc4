// Gives the entry point the parameters, the result and the attributes of its stage. It takes a
// module whose stage talks through global variables. It leaves those as a few structs and system
// values, still globals, which `context.ports` lists: the printer makes parameters of them.

import { unsupported } from "../../../base/diagnostics.js";
import { NOWHERE } from "../../../base/sources.js";
import type { Stage } from "../../../base/stage.js";
import { decorate, decorationValue } from "../../../ir/annotations.js";
import { Instruction, numberOf } from "../../../ir/instruction.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { isRayStage } from "../../../ir/stages.js";
import { Effect } from "../../../ir/traits.js";
import { VOID } from "../../../ir/types.js";
import { builtInIn, isArrayed, isVarying } from "../../../ir/varyings.js";
import { rewriteModule, walkModule } from "../../../ir/walk.js";
import {
  BuiltIn,
  Decoration,
  ExecutionMode,
  Op,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../../text/intrinsics.js";
import { HlslContext } from "../context.js";
import { depthPromise } from "./built-ins.js";
import { lowerMesh } from "./mesh.js";
import { dispatchMeshes, exchangeRayData } from "./payloads.js";
import { byMode, countOfMode, declareOutput, modeOf, returnAtEnds } from "./results.js";
import { type Field, Signature } from "./signature.js";
import { lowerDomain, lowerHull } from "./tessellation.js";
import { Varyings } from "./varyings.js";

type StageLowering = (context: HlslContext, varyings: Varyings) => void;

function lowerVertexOrPixel(context: HlslContext, varyings: Varyings): void {
  const { entry, ports, program, attributes } = context;
  const isPixel = entry.stage === "fragment";
  const inputs = new Signature(context, StorageClass.Input);
  const outputs = new Signature(context, StorageClass.Output);
  varyings.place({
    signatureOf: ({ variable }) =>
      variable.type.storage === StorageClass.Input ? inputs : outputs,
  });
  const stem = isPixel ? "Pixel" : "Vertex";
  if (!inputs.isEmpty) {
    if (isPixel) {
      const position = inputs.require(BuiltIn.FragCoord);
      if (depthPromise(context, position.isUsed)) decorate(position, Decoration.Centroid);
    }
    const input = inputs.declare(
      `${stem}Input`,
      "input",
      StorageClass.Input,
      isPixel ? program.outputs?.vertex.filter(reachesPixels) : undefined,
    );
    ports.set(input, { keywords: "", direction: "" });
  }
  if (!isPixel) outputs.require(BuiltIn.Position);
  const output = !outputs.isEmpty && declareOutput(context, outputs, `${stem}Output`);
  varyings.redirect();
  if (output) returnAtEnds(context, output);
  if (modeOf(entry.modes, ExecutionMode.EarlyFragmentTests)) attributes.push("earlydepthstencil");
}

const reachesPixels = (field: Field): boolean => builtInIn(field) !== BuiltIn.CullPrimitiveEXT;

const INPUT_PRIMITIVES: Partial<
  Record<ExecutionMode, readonly [keyword: string, vertices: number]>
> = {
  [ExecutionMode.InputPoints]: ["point", 1],
  [ExecutionMode.InputLines]: ["line", 2],
  [ExecutionMode.Triangles]: ["triangle", 3],
  [ExecutionMode.InputLinesAdjacency]: ["lineadj", 4],
  [ExecutionMode.InputTrianglesAdjacency]: ["triangleadj", 6],
};

const STREAMS: Partial<Record<ExecutionMode, string>> = {
  [ExecutionMode.OutputPoints]: "PointStream",
  [ExecutionMode.OutputLineStrip]: "LineStream",
  [ExecutionMode.OutputTriangleStrip]: "TriangleStream",
};

function lowerGeometry(context: HlslContext, varyings: Varyings): void {
  const { module, entry, ports, program, attributes } = context;
  const { modes, fn } = entry;
  const [keyword, count] =
    byMode(modes, INPUT_PRIMITIVES) ??
    context.refuse("geometry shader without a primitive", fn.position);
  const inputs = new Signature(context, StorageClass.Input, count);
  const outputs = [new Signature(context, StorageClass.Output)];
  const outputsOf = (stream: number): Signature => {
    if (stream > 3) context.refuse(`stream ${stream}`, fn.position);
    while (outputs.length <= stream) outputs.push(new Signature(context, StorageClass.Output));
    return outputs[stream];
  };
  varyings.place({
    signatureOf(part) {
      if (part.variable.type.storage === StorageClass.Output)
        return outputsOf(decorationValue(part, Decoration.Stream) ?? 0);
      return isArrayed(part.variable, entry.stage) ? inputs : undefined;
    },
  });
  const streamOf = ({ operands }: Instruction): number =>
    operands.length > 0 ? numberOf(operands[0]) || 0 : 0;
  const isEmission = (op: Opcode): boolean => op === Op.EmitVertex || op === Op.EmitStreamVertex;
  walkModule(module, (each) => isEmission(each.op) && outputsOf(streamOf(each)));
  inputs.require(BuiltIn.Position);
  ports.set(inputs.declare("GeometryInput", "input", StorageClass.Input, program.outputs?.vertex), {
    keywords: `${keyword} `,
    direction: "",
  });

  const template = byMode(modes, STREAMS) ?? "PointStream";
  if (outputs.length > 1 && template !== "PointStream")
    context.refuse("several streams of anything but points", fn.position);
  const streams = outputs.map((signature, i) => {
    if (i === 0 || signature.isEmpty) signature.require(BuiltIn.Position);
    const vertex = declareOutput(context, signature, `GeometryOutput${i || ""}`, i);
    const stream = module.addGlobal(
      `stream${i || ""}`,
      vertex.type.element,
      StorageClass.Output,
      NOWHERE,
    );
    ports.set(stream, { keywords: "inout ", direction: "inout ", template });
    return { stream, vertex };
  });
  varyings.redirect();
  rewriteModule(module, (each, builder) => {
    const isEnd = each.op === Op.EndPrimitive || each.op === Op.EndStreamPrimitive;
    if (!isEnd && !isEmission(each.op)) return undefined;
    const { stream, vertex } = streams[streamOf(each)] ?? streams[0];
    return intrinsic(
      builder,
      isEnd ? ".RestartStrip" : ".Append",
      VOID,
      isEnd ? [stream] : [stream, builder.load(vertex)],
      Effect.Anything,
    );
  });
  attributes.push(`maxvertexcount(${countOfMode(modes, ExecutionMode.OutputVertices) || 1})`);
  const instances = countOfMode(modes, ExecutionMode.Invocations) ?? 1;
  if (instances > 1) attributes.push(`instance(${instances})`);
}

function lowerCompute(_: HlslContext, varyings: Varyings): void {
  varyings.place({ signatureOf: () => undefined });
  varyings.redirect();
}

const LOWERINGS: Partial<Record<Stage, StageLowering>> = {
  vertex: lowerVertexOrPixel,
  fragment: lowerVertexOrPixel,
  geometry: lowerGeometry,
  "tess-control": lowerHull,
  "tess-evaluation": lowerDomain,
  mesh: lowerMesh,
};

export function checkStage(context: HlslContext): false {
  const { stage, fn, model, modes } = context.entry;
  if (model !== undefined)
    unsupported("a vendor's own stage cannot be written as HLSL", fn.position);
  if (isRayStage(stage)) context.need(63, "ray tracing", fn.position);
  if (stage === "mesh" || stage === "task") context.need(65, `${stage} shaders`, fn.position);
  if (modeOf(modes, ExecutionMode.PostDepthCoverage))
    context.refuse("coverage after the depth test", fn.position);
  const lanes = countOfMode(modes, ExecutionMode.SubgroupSize);
  if (lanes) {
    context.need(66, "choice of a wave's size", fn.position);
    context.attributes.push(`WaveSize(${lanes})`);
  }
  return false;
}

export function lowerStage(context: HlslContext): void {
  const { entry, module } = context;
  entry.fn.name = entry.name;
  const varyings = new Varyings(context);
  (LOWERINGS[entry.stage] ?? lowerCompute)(context, varyings);
  if (entry.stage === "task") dispatchMeshes(context);
  if (isRayStage(entry.stage)) exchangeRayData(context);
  // Other entry points' varyings.
  module.globals = module.globals.filter((each) => !isVarying(each) || context.ports.has(each));
  context.kept.push(...context.ports.keys());
}
