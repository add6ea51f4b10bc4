import type { Stage } from "../base/stage.js";
import { Decoration, ExecutionModel, StorageClass } from "../spirv/grammar/enums.generated.js";
import { hasDecoration } from "./annotations.js";
import { Instruction } from "./instruction.js";
import { TypeKind, withoutArrays } from "./types.js";

export const EXECUTION_MODELS: Record<Stage, ExecutionModel> = {
  vertex: ExecutionModel.Vertex,
  "tess-control": ExecutionModel.TessellationControl,
  "tess-evaluation": ExecutionModel.TessellationEvaluation,
  geometry: ExecutionModel.Geometry,
  fragment: ExecutionModel.Fragment,
  compute: ExecutionModel.GLCompute,
  task: ExecutionModel.TaskEXT,
  mesh: ExecutionModel.MeshEXT,
  "ray-generation": ExecutionModel.RayGenerationKHR,
  intersection: ExecutionModel.IntersectionKHR,
  "any-hit": ExecutionModel.AnyHitKHR,
  "closest-hit": ExecutionModel.ClosestHitKHR,
  miss: ExecutionModel.MissKHR,
  callable: ExecutionModel.CallableKHR,
};

export function isRayStage(stage: Stage): boolean {
  const model = EXECUTION_MODELS[stage];
  return model >= ExecutionModel.RayGenerationKHR && model <= ExecutionModel.CallableKHR;
}

const ARRAYED_INPUTS: readonly Stage[] = ["tess-control", "tess-evaluation", "geometry"];
const ARRAYED_OUTPUTS: readonly Stage[] = ["tess-control", "mesh"];

/** Whether a varying is an array with an element for each vertex or primitive. */
export function isArrayed(variable: Instruction, stage: Stage): boolean {
  const { element, storage } = variable.type;
  const holders = [variable, ...withoutArrays(element).members];
  if (element.kind !== TypeKind.Array) return false;
  if (holders.some((holder) => hasDecoration(holder, Decoration.Patch))) return false;
  if (hasDecoration(variable, Decoration.PerVertexKHR)) return true;
  return (storage === StorageClass.Input ? ARRAYED_INPUTS : ARRAYED_OUTPUTS).includes(stage);
}
