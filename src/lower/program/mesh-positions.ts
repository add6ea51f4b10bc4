import { unsupported } from "../../base/diagnostics.js";
import { keepingNames } from "../../ir/emit/names.js";
import { type Instruction, numberOf } from "../../ir/instruction.js";
import type { EntryPoint, Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { indicesOf, rootOf } from "../../ir/pointers.js";
import { F32, vectorOf } from "../../ir/types.js";
import { rewriteModule } from "../../ir/walk.js";
import { BuiltIn, Op } from "../../spirv/grammar/enums.generated.js";
import { findOutput, invertY } from "./conventions.js";

const SIGNS = [1, -1, 1, 1];

/** A mesh has no moment at which a vertex is finished, so each access to a position is mirrored. */
function invertMeshes(module: Module, meshes: readonly EntryPoint[]): void {
  const paths = new Map<Instruction, number[]>();
  for (const { variable, path } of meshes.flatMap(
    (entry) => findOutput(entry, BuiltIn.Position) ?? [],
  ))
    paths.set(variable, path);
  const rewriter = keepingNames(({ op, operands, position }, builder) => {
    const isAccess = op === Op.Load || op === Op.Store || op === Ir.StoreSwizzle;
    const path = isAccess && paths.get(rootOf(operands[0]));
    if (!path) return undefined;
    const [vertex, ...indices] = indicesOf(operands[0]);
    if (!vertex || indices.length < path.length)
      unsupported("a mesh's positions can be mirrored only one at a time", position);
    if (path.length > 0 && numberOf(indices[0]) !== path[0]) return undefined;
    const component = indices.at(path.length);
    const factors =
      op === Ir.StoreSwizzle ? operands.slice(2).map((lane) => SIGNS[numberOf(lane)]) : SIGNS;
    const signs = module.constant(vectorOf(F32, factors.length), factors);
    const sign = component ? builder.emit(Op.VectorExtractDynamic, F32, [signs, component]) : signs;
    const value = op === Op.Load ? builder.load(operands[0]) : operands[1];
    const mirrored = builder.emit(Op.FMul, sign.type, [value, sign]);
    if (op === Op.Load) return mirrored;
    operands[1] = mirrored;
    return undefined;
  });
  rewriteModule(module, rewriter);
}

/** `invertY`, for the targets that have mesh shaders. */
export function invertYWithMeshes(module: Module): void {
  const meshes = module.entryPoints.filter(({ stage }) => stage === "mesh");
  if (meshes.length > 0) invertMeshes(module, meshes);
  invertY(
    module,
    module.entryPoints.filter(({ stage }) => stage !== "mesh"),
  );
}
