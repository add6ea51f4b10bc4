import {
  BuiltIn,
  Decoration,
  ExecutionMode,
  Op,
  OperandKind,
} from "../../grammar/enums.generated.js";
import { enumerantTable } from "../../grammar/grammar.js";
import { modelBit, modelNames, Models } from "../models.js";
import type { EntryPoint, Instruction, Modes, Module, Routine } from "../module.js";
import { hasTrait, Trait } from "../opcodes.js";
import { Kind } from "../type.js";
import { eitherOf, nameOf, reject, rejectInVulkan } from "../violation.js";

/** Modes that exclude one another. A mode may be in several groups, for different models. */
interface ModeGroup {
  readonly modes: readonly ExecutionMode[];
  readonly models: Models;
  /** The models that must have one of them. */
  readonly requiredIn?: Models;
}

const INTERLOCKS = [
  ExecutionMode.PixelInterlockOrderedEXT,
  ExecutionMode.PixelInterlockUnorderedEXT,
  ExecutionMode.SampleInterlockOrderedEXT,
  ExecutionMode.SampleInterlockUnorderedEXT,
  ExecutionMode.ShadingRateInterlockOrderedEXT,
  ExecutionMode.ShadingRateInterlockUnorderedEXT,
];
const DERIVATIVE_GROUPS = [
  ExecutionMode.DerivativeGroupQuadsKHR,
  ExecutionMode.DerivativeGroupLinearKHR,
];
const SIZES = [
  ExecutionMode.LocalSize,
  ExecutionMode.LocalSizeId,
  ExecutionMode.TileShadingRateQCOM,
];

const GROUPS: readonly ModeGroup[] = [
  {
    modes: [ExecutionMode.OriginUpperLeft, ExecutionMode.OriginLowerLeft],
    models: Models.Fragment,
    requiredIn: Models.Fragment,
  },
  {
    modes: [ExecutionMode.DepthGreater, ExecutionMode.DepthLess, ExecutionMode.DepthUnchanged],
    models: Models.Fragment,
  },
  {
    modes: [
      ExecutionMode.StencilRefUnchangedFrontAMD,
      ExecutionMode.StencilRefGreaterFrontAMD,
      ExecutionMode.StencilRefLessFrontAMD,
    ],
    models: Models.Fragment,
  },
  {
    modes: [
      ExecutionMode.StencilRefUnchangedBackAMD,
      ExecutionMode.StencilRefGreaterBackAMD,
      ExecutionMode.StencilRefLessBackAMD,
    ],
    models: Models.Fragment,
  },
  { modes: INTERLOCKS, models: Models.Fragment },
  {
    modes: [
      ExecutionMode.SpacingEqual,
      ExecutionMode.SpacingFractionalEven,
      ExecutionMode.SpacingFractionalOdd,
    ],
    models: Models.Tessellation,
  },
  {
    modes: [ExecutionMode.VertexOrderCw, ExecutionMode.VertexOrderCcw],
    models: Models.Tessellation,
  },
  {
    modes: [ExecutionMode.Triangles, ExecutionMode.Quads, ExecutionMode.Isolines],
    models: Models.Tessellation,
  },
  {
    modes: [
      ExecutionMode.InputPoints,
      ExecutionMode.InputLines,
      ExecutionMode.InputLinesAdjacency,
      ExecutionMode.Triangles,
      ExecutionMode.InputTrianglesAdjacency,
    ],
    models: Models.Geometry,
    requiredIn: Models.Geometry,
  },
  {
    modes: [
      ExecutionMode.OutputPoints,
      ExecutionMode.OutputLineStrip,
      ExecutionMode.OutputTriangleStrip,
    ],
    models: Models.Geometry,
    requiredIn: Models.Geometry,
  },
  {
    modes: [
      ExecutionMode.OutputPoints,
      ExecutionMode.OutputLinesEXT,
      ExecutionMode.OutputTrianglesEXT,
    ],
    models: Models.Mesh,
    requiredIn: Models.MeshEXT,
  },
  {
    modes: [ExecutionMode.OutputVertices],
    models: Models.Primitive | Models.Mesh,
    requiredIn: Models.MeshEXT,
  },
  { modes: [ExecutionMode.OutputPrimitivesEXT], models: Models.Mesh, requiredIn: Models.MeshEXT },
  { modes: SIZES, models: Models.Workgroups | Models.Kernel },
  { modes: DERIVATIVE_GROUPS, models: Models.Workgroups },
];

/** The models of the modes that are in no group. A mode in neither table suits any model. */
const LONE_MODES: Readonly<Partial<Record<ExecutionMode, Models>>> = {
  [ExecutionMode.Invocations]: Models.Geometry,
  [ExecutionMode.PointMode]: Models.Tessellation,
  [ExecutionMode.PixelCenterInteger]: Models.Fragment,
  [ExecutionMode.EarlyFragmentTests]: Models.Fragment,
  [ExecutionMode.EarlyAndLateFragmentTestsAMD]: Models.Fragment,
  [ExecutionMode.DepthReplacing]: Models.Fragment,
  [ExecutionMode.PostDepthCoverage]: Models.Fragment,
  [ExecutionMode.StencilRefReplacingEXT]: Models.Fragment,
  [ExecutionMode.RequireFullQuadsKHR]: Models.Fragment,
  [ExecutionMode.NonCoherentColorAttachmentReadEXT]: Models.Fragment,
  [ExecutionMode.NonCoherentDepthAttachmentReadEXT]: Models.Fragment,
  [ExecutionMode.NonCoherentStencilAttachmentReadEXT]: Models.Fragment,
  [ExecutionMode.NonCoherentTileAttachmentReadQCOM]: Models.Fragment,
  [ExecutionMode.QuadDerivativesKHR]: Models.Fragment | Models.Compute,
  [ExecutionMode.LocalSizeHint]: Models.Kernel,
  [ExecutionMode.LocalSizeHintId]: Models.Kernel,
  [ExecutionMode.VecTypeHint]: Models.Kernel,
  [ExecutionMode.ContractionOff]: Models.Kernel,
};

/** Completes "needs", for the bits that stand for a lacking mode. */
export const MODE_NEEDS: Readonly<Partial<Record<Models, string>>> = {
  [Models.WithoutDerivatives]: "a DerivativeGroup execution mode outside a fragment shader",
  [Models.WithoutInterlock]: "an interlock execution mode",
  [Models.WithoutDepthReplacing]: "the DepthReplacing execution mode",
};

const modeName = (mode: ExecutionMode): string => nameOf(OperandKind.ExecutionMode, mode);

/** What each of these decides. That may be decided once for each float width or type. */
const PER_WIDTH: Readonly<Partial<Record<ExecutionMode, string>>> = {
  [ExecutionMode.DenormPreserve]: "denormals",
  [ExecutionMode.DenormFlushToZero]: "denormals",
  [ExecutionMode.RoundingModeRTE]: "rounding",
  [ExecutionMode.RoundingModeRTZ]: "rounding",
  [ExecutionMode.SignedZeroInfNanPreserve]: "special values",
  [ExecutionMode.FPFastMathDefault]: "fast math",
};

function checkIdOperands(instruction: Instruction, mode: ExecutionMode): void {
  const parameter = enumerantTable(OperandKind.ExecutionMode).get(mode)?.operands[0]?.kind;
  const takesIds = parameter === OperandKind.IdRef;
  if (takesIds !== (instruction.op === Op.ExecutionModeId)) {
    reject(instruction, `${modeName(mode)} is set by OpExecutionMode${takesIds ? "Id" : ""}`);
  }
  if (!takesIds) return;
  for (let i = mode === ExecutionMode.FPFastMathDefault ? 3 : 2; i < instruction.length; i++) {
    const operand = instruction.operand(i);
    if (!hasTrait(operand, Trait.Constant) || !operand.type.isScalar(Kind.Int | Kind.Bool)) {
      reject(instruction, `${operand} must be an integer constant`);
    }
  }
}

export function declareMode(instruction: Instruction, modes: Modes): void {
  const mode: ExecutionMode = instruction.word(1);
  const { models } = instruction.operand(0).routine as Routine;
  const allowed = GROUPS.reduce(
    (all, group) => (group.modes.includes(mode) ? all | group.models : all),
    LONE_MODES[mode] ?? Models.None,
  );
  if (allowed !== Models.None && models & ~allowed) {
    reject(instruction, `${modeName(mode)} is for a ${modelNames(allowed)} entry point`);
  }
  checkIdOperands(instruction, mode);
  const subject = PER_WIDTH[mode];
  const key = subject ? `${subject} ${instruction.word(2)}` : mode;
  const earlier = modes.get(key);
  if (earlier)
    reject(instruction, `the entry point already has the mode ${modeName(earlier.word(1))}`);
  modes.set(key, instruction);
  if (instruction.module.isVulkan) checkVulkanMode(instruction, mode, models);
}

function checkVulkanMode(instruction: Instruction, mode: ExecutionMode, models: Models): void {
  if (mode === ExecutionMode.OriginLowerLeft) {
    rejectInVulkan(instruction, "OriginLowerLeft-04653", "the origin is OriginUpperLeft");
  }
  if (mode === ExecutionMode.PixelCenterInteger) {
    rejectInVulkan(instruction, "PixelCenterInteger-04654", "pixel centres are at half-integers");
  }
  const isEarly = (instruction.module.settings.vulkan ?? 0) < 3;
  if (
    mode === ExecutionMode.LocalSizeId &&
    isEarly &&
    !instruction.module.allows("allow-localsizeid")
  ) {
    reject(instruction, "LocalSizeId needs Vulkan 1.3");
  }
  const isCount =
    mode === ExecutionMode.OutputVertices || mode === ExecutionMode.OutputPrimitivesEXT;
  if (isCount && models & Models.MeshEXT && instruction.word(2) === 0) {
    rejectInVulkan(instruction, "MeshEXT-07330", `${modeName(mode)} must be at least 1`);
  }
}

/** For an OpSetMeshOutputsEXT that the entry point reaches. */
export function checkMeshCounts({ modes }: EntryPoint, instruction: Instruction): void {
  [ExecutionMode.OutputVertices, ExecutionMode.OutputPrimitivesEXT].forEach((mode, index) => {
    const count = instruction.operand(index).integer ?? 0;
    const most = modes.get(mode)?.word(2) ?? Infinity;
    if (count > most) reject(instruction, `${count} is more than the ${most} of ${modeName(mode)}`);
  });
}

export function lackedModes({ model, modes }: EntryPoint): Models {
  const lacks = (any: readonly ExecutionMode[]): boolean => !any.some((mode) => modes.has(mode));
  let lacked = Models.None;
  if (modelBit(model) & Models.Workgroups && lacks(DERIVATIVE_GROUPS)) {
    lacked |= Models.WithoutDerivatives;
  }
  if (lacks(INTERLOCKS)) lacked |= Models.WithoutInterlock;
  if (!modes.has(ExecutionMode.DepthReplacing)) lacked |= Models.WithoutDepthReplacing;
  return lacked;
}

/** `sizeConstant` has the WorkgroupSize built-in, which overrides any mode. */
function checkWorkgroupSize(entry: EntryPoint, sizeConstant: Instruction | undefined): void {
  const { modes, instruction } = entry;
  const mode = SIZES.map((size) => modes.get(size)).find(Boolean);
  const source = sizeConstant ?? mode;
  if (!source) {
    if (!instruction.module.isVulkan || modelBit(entry.model) & (Models.TaskNV | Models.MeshNV))
      return;
    const message = "this entry point needs LocalSize, LocalSizeId or a WorkgroupSize constant";
    rejectInVulkan(instruction, "None-10685", message);
  }
  const first = source === mode ? 2 : 0;
  const [x, y, z] = [first, first + 1, first + 2].map((i) =>
    source.op === Op.ExecutionMode ? source.word(i) : (source.operand(i).integer ?? NaN),
  );
  if (x * y * z === 0) reject(source, "no dimension of a workgroup can be 0");
  if (modes.has(ExecutionMode.DerivativeGroupQuadsKHR) && (x % 2 === 1 || y % 2 === 1)) {
    reject(source, "with DerivativeGroupQuadsKHR, the workgroup's width and height must be even");
  }
  if (modes.has(ExecutionMode.DerivativeGroupLinearKHR) && (x * y * z) % 4 > 0) {
    reject(source, "with DerivativeGroupLinearKHR, the workgroup's size must be a multiple of 4");
  }
}

export function checkExecutionModes({ entryPoints, decorated }: Module): void {
  const sizeConstant = decorated.find(
    (target) => target.decoration(Decoration.BuiltIn) === BuiltIn.WorkgroupSize,
  );
  for (const entry of entryPoints) {
    const model = modelBit(entry.model);
    for (const { modes, models, requiredIn = Models.None } of GROUPS) {
      if (!(models & model)) continue;
      const { length } = modes.filter((mode) => entry.modes.has(mode));
      if (length === 1 || (length === 0 && !(requiredIn & model))) continue;
      const names = eitherOf(OperandKind.ExecutionMode, modes);
      const demand = length === 0 ? "needs the execution mode" : "can have only one of";
      reject(entry.instruction, `a ${modelNames(model)} entry point ${demand} ${names}`);
    }
    if (model & Models.Workgroups) checkWorkgroupSize(entry, sizeConstant);
  }
}
