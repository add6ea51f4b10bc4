// GLSL's words: those that it reserves, and its functions that match an opcode.
import { lazy } from "../../base/lazy.js";
import type { Opcode } from "../../ir/opcodes.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import type { TextTarget } from "../shared/analysis.js";
import { type FunctionRow, functionTable } from "../shared/functions.js";

const KEYWORDS = `
VULKAN accelerationStructureEXT active asm atomic_uint attribute bool break buffer case cast centroid
class coherent common const continue default defined demote devicecoherent discard do double else enum
extern external false filter fixed flat float for goto half highp if in inline inout input int
interface invariant layout long lowp main mediump namespace noinline nonprivate nontemporal
noperspective out output packed partition patch precise precision public queuefamilycoherent readonly
resource restrict return sample sampler samplerExternalOES samplerShadow shadercallcoherent shared short sizeof
smooth static struct subgroupcoherent subroutine superp switch template terminateInvocation this true
typedef uint uniform union unsigned using varying void volatile while workgroupcoherent writeonly yuvCscStandardEXT`;

const TYPE_FAMILIES =
  /^(?:(?:[bdfhiu]|[fiu](?:8|16|32|64))?(?:vec[234]|mat[234](?:x[234])?)|(?:u?int|float)(?:8|16|32|64)_t|(?:[iu]|[fiu](?:16|64))?(?:(?:sampler|texture|image)(?:[123]D|Cube|Buffer)(?:Rect|MS)?(?:Array)?(?:Shadow)?|subpassInput(?:MS)?)|[a-z]\w+(?:EXT|NV))$/;

const keywords = lazy(() => new Set(KEYWORDS.trim().split(/\s+/)));

/** These take an opcode's operands as they are, once their signs fit. */
const rows = (): FunctionRow[] => [
  ["atan", Std.Atan, Std.Atan2],
  ["bitCount", Op.BitCount],
  ["bitfieldExtract", Op.BitFieldSExtract, Op.BitFieldUExtract],
  ["bitfieldInsert", Op.BitFieldInsert],
  ["bitfieldReverse", Op.BitReverse],
  ["dFdx", Op.DPdx],
  ["dFdxCoarse", Op.DPdxCoarse],
  ["dFdxFine", Op.DPdxFine],
  ["dFdy", Op.DPdy],
  ["dFdyCoarse", Op.DPdyCoarse],
  ["dFdyFine", Op.DPdyFine],
  ["faceforward", Std.FaceForward],
  ["findLSB", Std.FindILsb],
  ["findMSB", Std.FindSMsb, Std.FindUMsb],
  ["inverse", Std.MatrixInverse],
  ["inversesqrt", Std.InverseSqrt],
  ["isinf", Op.IsInf],
  ["isnan", Op.IsNan],
  ["mod", Op.FMod],
  ["outerProduct", Op.OuterProduct],
  ["packDouble2x32", Std.PackDouble2x32],
  ["packHalf2x16", Std.PackHalf2x16],
  ["packSnorm2x16", Std.PackSnorm2x16],
  ["packSnorm4x8", Std.PackSnorm4x8],
  ["packUnorm2x16", Std.PackUnorm2x16],
  ["packUnorm4x8", Std.PackUnorm4x8],
  ["round", Std.Round],
  ["roundEven", Std.RoundEven],
  ["unpackDouble2x32", Std.UnpackDouble2x32],
  ["unpackHalf2x16", Std.UnpackHalf2x16],
  ["unpackSnorm2x16", Std.UnpackSnorm2x16],
  ["unpackSnorm4x8", Std.UnpackSnorm4x8],
  ["unpackUnorm2x16", Std.UnpackUnorm2x16],
  ["unpackUnorm4x8", Std.UnpackUnorm4x8],
];

const builtIns = lazy(() => functionTable(rows()));

export const glslFunctionOf = (op: Opcode): string | undefined => builtIns().get(op);

const OTHER_FUNCTIONS =
  /^(?:not|modf|frexp|barrier|matrixCompMult|(?:not)?[eE]qual|(?:less|greater)Than(?:Equal)?|(?:texture|texelFetch)(?:[A-Z]\w*)?|(?:image|atomic|subgroup|interpolateAt|memoryBarrier)[A-Z]\w*|\w+BitsTo\w+|(?:un)?pack\d+|u(?:addCarry|subBorrow)|[iu]mulExtended|noise\d|Emit\w*Vertex|End\w*Primitive)$/;

/** No function of the user's may be called this, even if the built-in one is never used. */
export function isBuiltInFunction(sourceName: string): boolean {
  const name = identifierOf(sourceName.replace(/\(.*/, ""));
  return OTHER_FUNCTIONS.test(name) || [...builtIns().values()].includes(name);
}

/** Two underscores in a row are reserved, and so are some prefixes. */
function identifierOf(name: string): string {
  const word = name
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/[\W_]+/g, "_")
    .replace(/^(?:_?(?:gl|GL|webgl)_)+|_$/g, "")
    .slice(0, 200);
  return /^\d/.test(word) ? `_${word}` : word;
}

/** What ESSL calls the varying at a location. */
export const varyingName = (location: number): string => `varying${location}`;

/** The printer may need it in any function: see `loop` in print-statements.ts. */
export const FIRST_TRIP = "isFirstTrip";

export const textTargetOf = (isEs: boolean): TextTarget => ({
  hasConditionalOperator: true,
  lastTestSeesBody: false,
  // glslang takes every `.length` for the method, even after a struct.
  isKeyword: (name) =>
    keywords().has(name) || TYPE_FAMILIES.test(name) || (!isEs && name === "length"),
  isPredeclared: (name) => name === FIRST_TRIP || /^varying\d+$|BitsTo[A-Z][a-z]+\d*$/.test(name),
  identifierOf,
  builtInOf: glslFunctionOf,
});
