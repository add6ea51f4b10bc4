import type { Stage } from "../base/stage.js";
import { ExecutionModel } from "../spirv/grammar/enums.generated.js";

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

const RAY_STAGES: readonly Stage[] = [
  "ray-generation",
  "intersection",
  "any-hit",
  "closest-hit",
  "miss",
  "callable",
];

export const isRayStage = (stage: Stage): boolean => RAY_STAGES.includes(stage);
