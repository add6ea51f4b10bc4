// Fits a stage's own inputs and outputs to what GLSL allows there.
import { NOWHERE } from "../../base/sources.js";
import { decorate, decorationValue, hasDecoration } from "../../ir/annotations.js";
import { extractPath } from "../../ir/emit/paths.js";
import type { Instruction } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { indicesOf, rootOf } from "../../ir/pointers.js";
import {
  containsType,
  I32,
  isAggregate,
  type Type,
  TypeKind,
  withoutArrays,
} from "../../ir/types.js";
import { isArrayed, isVarying } from "../../ir/varyings.js";
import { reachedBy, rewriteModule } from "../../ir/walk.js";
import { BuiltIn, Decoration, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { splitVaryingBlocks } from "../text/passes/varying-blocks.js";
import { isInterpolated } from "../text/passes/varying-parts.js";
import { lowerBuiltIns } from "./built-ins.js";
import type { GlslContext } from "./context.js";
import { nameRenderTargets } from "./es100/index.js";
import { flattenVaryings, splitArrayedBlocks } from "./flat-varyings.js";
import { settleLocations } from "./locations.js";
import { canCapture } from "./qualifiers.js";
import { keepCaptureOffsets, settleTransformFeedback } from "./transform-feedback.js";
import { varyingName } from "./vocabulary.js";

const needsFlat = (type: Type): boolean =>
  containsType(type, ({ scalar }) => scalar.kind === TypeKind.Int || scalar.width === 64);

/** In GLSL an array of vertices or primitives is as long as the stage has it, and no other size. */
export const isSizedByStage = ({ entry: { stage } }: GlslContext, variable: Instruction): boolean =>
  stage !== "fragment" && isVarying(variable) && isArrayed(variable, stage);

/** A control shader writes only its own vertex, and GLSL wants to see so in the text. */
function indexByInvocation({ module, entry }: GlslContext): void {
  const invocation = module.addGlobal("", I32, StorageClass.Input, NOWHERE);
  decorate(invocation, Decoration.BuiltIn, BuiltIn.InvocationId);
  rewriteModule(module, ({ op, operands }, builder) => {
    const root = op === Op.Store || op === Ir.StoreSwizzle ? rootOf(operands[0]) : undefined;
    if (root?.type.storage !== StorageClass.Output || !isArrayed(root, entry.stage))
      return undefined;
    const [vertex, ...rest] = indicesOf(operands[0]);
    const own = builder.load(invocation);
    // Of a value for the whole patch, such as an initializer, each invocation writes its part.
    if (!vertex) operands[1] = extractPath(builder, operands[1], [own]);
    operands[0] = builder.access(root, [own, ...rest]);
    return undefined;
  });
}

/** Where a stage sees several vertices, a varying is an array of them or is for their patch. */
function checkPerVertex(context: GlslContext, variable: Instruction): void {
  const { stage } = context.entry;
  const { storage, element } = variable.type;
  const isInput = storage === StorageClass.Input;
  const subject = `${isInput ? "input" : "output"} of a ${stage} shader`;
  const hasPatches = stage === (isInput ? "tess-evaluation" : "tess-control");
  const hasVertices = hasPatches || (isInput && (stage === "tess-control" || stage === "geometry"));
  const holders = [variable, ...withoutArrays(element).members];
  if (holders.some((holder) => hasDecoration(holder, Decoration.Patch))) {
    if (!hasPatches) context.refuse(`${subject} that is for a patch`, variable.position);
  } else if (hasVertices && element.kind !== TypeKind.Array) {
    context.refuse(`${subject} that is no array`, variable.position);
  }
}

function fitVarying(context: GlslContext, variable: Instruction): void {
  const { entry, fixedNames } = context;
  const { storage, element } = variable.type;
  if (!isInterpolated(context.entry.stage, storage)) return;
  checkPerVertex(context, variable);
  if (context.profile.isEs && element.kind === TypeKind.Array && isAggregate(element.element))
    context.refuse(
      `arrays of arrays or of structs among the varyings of a ${entry.stage} shader`,
      variable.position,
    );
  const block = withoutArrays(element);
  const hasOwnQualifiers = block.members.some(({ annotations }) =>
    annotations.some(({ decoration }) => decoration !== Decoration.RelaxedPrecision),
  );
  if (hasOwnQualifiers && !block.isBlock)
    context.refuse("such array of structs among a stage's inputs and outputs", variable.position);
  const canInterpolate =
    (!context.has("descriptor sets") || entry.stage === "fragment") &&
    !hasDecoration(variable, Decoration.PerVertexKHR);
  for (const holder of block.isBlock ? block.members : [variable]) {
    const type = holder === variable ? element : holder.type;
    if (canInterpolate && needsFlat(type) && !hasDecoration(variable, Decoration.Flat))
      decorate(holder, Decoration.Flat);
  }
  // WebGL matches varyings by name, and the stages may have been compiled apart.
  if (!context.locatesVaryings)
    fixedNames.set(variable, varyingName(decorationValue(variable, Decoration.Location) ?? 0));
}

export function lowerVaryings(context: GlslContext): void {
  const { module, entry } = context;
  const hasLocations = context.locatesVaryings;
  if (hasLocations && !context.has("locations of varyings"))
    context.extensions.add("ARB_separate_shader_objects");
  if (entry.stage === "tess-control") indexByInvocation(context);
  lowerBuiltIns(context);
  // Transform feedback gives a struct one offset, which its members cannot share.
  const isKept = (variable: Instruction): boolean =>
    context.has("blocks of varyings") &&
    (variable.type.element.isBlock || hasDecoration(variable, Decoration.Offset)) &&
    isInterpolated(context.entry.stage, variable.type.storage);
  if (!context.has("blocks of varyings")) keepCaptureOffsets(context);
  splitVaryingBlocks(module, isKept);
  if (!context.has("blocks of varyings")) splitArrayedBlocks(context);
  flattenVaryings(context);
  const used = new Set(reachedBy(module).globals);
  // WebGL refuses an input that no output matches, used or not.
  const isIdle = (variable: Instruction): boolean =>
    !hasLocations && variable.type.storage === StorageClass.Input && !used.has(variable);
  entry.varyings = entry.varyings.filter((variable) => !isIdle(variable));
  const own = entry.varyings.filter((variable) => !context.fixedNames.has(variable));
  for (const variable of own) fitVarying(context, variable);
  if (!context.has("locations")) nameRenderTargets(context);
  if (!hasLocations) return;
  settleLocations(context, own);
  settleTransformFeedback(
    context,
    own.filter(({ type }) => canCapture(context, type.storage)),
  );
}
