// A mesh shader writes its vertices, indices and primitives straight to its parameters.

import { NOWHERE } from "../../../base/sources.js";
import { hasDecoration } from "../../../ir/annotations.js";
import { Instruction } from "../../../ir/instruction.js";
import { U32, vectorOf } from "../../../ir/types.js";
import {
  BuiltIn,
  Decoration,
  ExecutionMode,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { HlslContext } from "../context.js";
import { payloadOf } from "./payloads.js";
import { storedAt } from "./places.js";
import { byMode, countOfMode } from "./results.js";
import { Signature } from "./signature.js";
import { Varyings } from "./varyings.js";

const TOPOLOGIES: Partial<Record<ExecutionMode, readonly [name: string, corners: number]>> = {
  [ExecutionMode.OutputLinesEXT]: ["line", 2],
  [ExecutionMode.OutputTrianglesEXT]: ["triangle", 3],
};

const INDICES = [BuiltIn.PrimitiveLineIndicesEXT, BuiltIn.PrimitiveTriangleIndicesEXT];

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
  const indices = module.addGlobal(
    "indices",
    module.arrayOf(vectorOf(U32, corners), primitiveCount),
    StorageClass.Output,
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

  const payload = payloadOf(context, StorageClass.TaskPayloadWorkgroupEXT, "payload");
  if (payload) ports.set(payload, { keywords: "in payload ", direction: "" });
  const give = (kind: string, variable: Instruction): unknown =>
    ports.set(variable, { keywords: `out ${kind} `, direction: "out " });
  give("vertices", vertices.declare("MeshVertex", "vertices", StorageClass.Output));
  give("indices", indices);
  if (!primitives.isEmpty)
    give("primitives", primitives.declare("MeshPrimitive", "primitives", StorageClass.Output));
  program.outputs = { vertex: [...vertices.fields, ...primitives.fields], patch: [] };
  varyings.redirect();
  attributes.push(`outputtopology("${topology}")`);
}
