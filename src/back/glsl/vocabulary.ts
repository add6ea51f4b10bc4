// GLSL's words: those that it reserves, and its functions that match an opcode.
import { lazy } from "../../base/lazy.js";
import type { Opcode } from "../../ir/opcodes.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import { FIRST_TRIP } from "../text/print/c-statements.js";
import { type FunctionRow, functionTable } from "../text/print/functions.js";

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

const wordsOf = (text: string): string[] => text.trim().split(/\s+/);

const keywords = lazy(() => new Set(wordsOf(KEYWORDS)));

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
  /^(?:not|modf|frexp|barrier|matrixCompMult|(?:not)?[eE]qual|(?:less|greater)Than(?:Equal)?|(?:texture|texelFetch)(?:[A-Z]\w*)?|(?:image|atomic|subgroup|interpolateAt|memoryBarrier)[A-Z]\w*|\w+BitsTo\w+|(?:un)?pack\d+|u(?:addCarry|subBorrow)|[iu]mulExtended|noise\d|Emit\w*Vertex|End\w*Primitive|m(?:in|id|ax)3|[a-z]\w+(?:AMD|ARB))$/;

/** ESSL 3.00's built-in functions. They are in the scope of the user's globals, and not around it. */
const ES_FUNCTIONS = `
abs acos acosh all any asin asinh atan atanh ceil clamp cos cosh cross dFdx dFdy degrees determinant
distance dot equal exp exp2 faceforward floor fract fwidth greaterThan greaterThanEqual inverse
inversesqrt isinf isnan lessThan lessThanEqual log log2 matrixCompMult max min mix mod modf normalize
not notEqual outerProduct packHalf2x16 packSnorm2x16 packUnorm2x16 pow radians reflect refract round
roundEven sign sin sinh smoothstep sqrt step tan tanh texelFetch texelFetchOffset texture textureGrad
textureGradOffset textureLod textureLodOffset textureOffset textureProj textureProjGrad
textureProjGradOffset textureProjLod textureProjLodOffset textureProjOffset textureSize transpose trunc
unpackHalf2x16 unpackSnorm2x16 unpackUnorm2x16`;

/** glslang declares these in every version, whether or not it or an extension has them. */
const GLSLANG_FUNCTIONS = `
absoluteDifference addSaturate average averageRounded beginInvocationInterlockARB controlBarrier
controlBarrierArrive controlBarrierWait countLeadingZeros countTrailingZeros endInvocationInterlockARB
imageLoad imageStore memoryBarrier multiply32x16 subtractSaturate textureGather textureGatherOffset
textureGatherOffsets`;

const esFunctions = lazy(() => wordsOf(ES_FUNCTIONS));
const glslangFunctions = lazy(() => wordsOf(GLSLANG_FUNCTIONS));
const functionNames = lazy(() => new Set([...builtIns().values(), ...glslangFunctions()]));

/** No function of the user's may be called this, even if the built-in one is never used. */
export function isBuiltInFunction(sourceName: string): boolean {
  const name = identifierOf(sourceName.replace(/\(.*/, ""));
  return OTHER_FUNCTIONS.test(name) || functionNames().has(name);
}

/** What no global of ESSL's may be called. A name in `bound` stays if only glslang objects to it. */
export function reservedEsGlobals(bound: ReadonlySet<string>): string[] {
  return [...esFunctions(), ...glslangFunctions().filter((name) => !bound.has(name))];
}

/** Two underscores in a row are reserved, and so are some prefixes. */
export function identifierOf(name: string): string {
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

// glslang takes every `.length` for the method, even after a struct.
export const isKeyword = (name: string): boolean =>
  keywords().has(name) || TYPE_FAMILIES.test(name) || name === "length";

export const isPredeclared = (name: string): boolean =>
  name === FIRST_TRIP ||
  /^varying\d+$|^texture(?:2D|Cube)(?:Proj)?(?:Lod)?$|BitsTo[A-Z][a-z]+\d*$/.test(name);
