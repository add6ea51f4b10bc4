// Sets of execution models, and the record of what a function's callers may be.
import { ExecutionModel, OperandKind } from "../grammar/enums.generated.js";
import type { Instruction } from "./module.js";
import { eitherOf } from "./violation.js";

export const enum Models {
  None = 0,
  Vertex = 1 << 0,
  TessControl = 1 << 1,
  TessEvaluation = 1 << 2,
  Geometry = 1 << 3,
  Fragment = 1 << 4,
  Compute = 1 << 5,
  Kernel = 1 << 6,
  TaskNV = 1 << 7,
  MeshNV = 1 << 8,
  RayGeneration = 1 << 9,
  Intersection = 1 << 10,
  AnyHit = 1 << 11,
  ClosestHit = 1 << 12,
  Miss = 1 << 13,
  Callable = 1 << 14,
  TaskEXT = 1 << 15,
  MeshEXT = 1 << 16,
  All = (1 << 17) - 1,

  Tessellation = TessControl | TessEvaluation,
  Task = TaskNV | TaskEXT,
  Mesh = MeshNV | MeshEXT,
  Workgroups = Compute | Task | Mesh,
  /** Those that read the vertices of an earlier stage. */
  Primitive = Tessellation | Geometry,
  PreRaster = Vertex | Primitive | Mesh,
  Hit = AnyHit | ClosestHit,
  HitGroup = Intersection | Hit,
  Traced = HitGroup | Miss,
  Tracing = RayGeneration | ClosestHit | Miss,
  Ray = RayGeneration | Traced | Callable,

  // An entry point that lacks an execution mode carries one of these beside its model.
  WithoutDerivatives = 1 << 17,
  WithoutInterlock = 1 << 18,
  WithoutDepthReplacing = 1 << 19,
}

/** In the order of their bits. */
const MODELS: readonly ExecutionModel[] = [
  ExecutionModel.Vertex,
  ExecutionModel.TessellationControl,
  ExecutionModel.TessellationEvaluation,
  ExecutionModel.Geometry,
  ExecutionModel.Fragment,
  ExecutionModel.GLCompute,
  ExecutionModel.Kernel,
  ExecutionModel.TaskNV,
  ExecutionModel.MeshNV,
  ExecutionModel.RayGenerationKHR,
  ExecutionModel.IntersectionKHR,
  ExecutionModel.AnyHitKHR,
  ExecutionModel.ClosestHitKHR,
  ExecutionModel.MissKHR,
  ExecutionModel.CallableKHR,
  ExecutionModel.TaskEXT,
  ExecutionModel.MeshEXT,
];

export const modelBit = (model: ExecutionModel): Models => 1 << MODELS.indexOf(model);

export const modelNames = (models: Models): string =>
  eitherOf(
    OperandKind.ExecutionModel,
    MODELS.filter((model) => models & modelBit(model)),
  );

/** Notes that no such entry point may reach the instruction. The call graph settles it later. */
export function forbidIn(instruction: Instruction, forbidden: Models, subject: string): void {
  const restrictions = instruction.routine?.restrictions;
  if (!restrictions || restrictions.some((known) => known.forbidden === forbidden)) return;
  restrictions.push({ instruction, forbidden, subject });
}

export function allowOnlyIn(instruction: Instruction, models: Models, subject: string): void {
  forbidIn(instruction, Models.All & ~models, subject);
}

export function needsDerivatives(instruction: Instruction): void {
  const allowed = Models.Fragment | Models.Compute | Models.TaskEXT | Models.MeshEXT;
  forbidIn(instruction, (Models.All & ~allowed) | Models.WithoutDerivatives, "a derivative");
}
