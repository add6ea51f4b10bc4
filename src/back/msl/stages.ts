// Fits a stage's kind, modes, inputs and outputs to Metal.

import { unsupported } from "../../base/diagnostics.js";
import type { Stage } from "../../base/stage.js";
import { decorationValue } from "../../ir/annotations.js";
import { buildByParts, forEachPart } from "../../ir/emit/composites.js";
import { keepingNames } from "../../ir/emit/names.js";
import { extractPath } from "../../ir/emit/paths.js";
import { bodyOf, Instruction } from "../../ir/instruction.js";
import type { EntryPoint } from "../../ir/module.js";
import { rootOf } from "../../ir/pointers.js";
import { isResource } from "../../ir/resources.js";
import { has, OpTrait } from "../../ir/traits.js";
import { containsType, isRuntimeArray, TypeKind, withoutArrays } from "../../ir/types.js";
import { builtInIn, locationOf } from "../../ir/varyings.js";
import { rewrite, walkModule } from "../../ir/walk.js";
import {
  BuiltIn,
  Decoration,
  ExecutionMode,
  Op,
  StorageClass,
} from "../../spirv/grammar/enums.generated.js";
import { lowerEntryPoints } from "../text/passes/entry-points.js";
import { splitVaryingBlocks } from "../text/passes/varying-blocks.js";
import { isInterpolated } from "../text/passes/varying-parts.js";
import { flatIndexOf } from "../text/slots-of-arrays.js";
import { mslBuiltInSlot } from "./built-ins.js";
import { MslContext } from "./context.js";
import { declareInterpolants, lowerInterpolation } from "./interpolants.js";

export const STAGE_WORDS: Partial<Record<Stage, string>> = {
  vertex: "vertex",
  fragment: "fragment",
  compute: "kernel",
};

const MAX_ATTRIBUTES = 31;
const MAX_COLOURS = 8;

export const hasMode = ({ modes }: EntryPoint, wanted: ExecutionMode): boolean =>
  modes.some(({ mode }) => mode === wanted);

/** Metal has these, in forms that no pass here writes. */
function checkWritten({ op, type, position }: Instruction): void {
  if (has(op, OpTrait.RayQuery)) unsupported("Metal output has no ray queries", position);
  if (has(op, OpTrait.Sparse)) unsupported("Metal output has no sparse textures", position);
  if (type.storage === StorageClass.PhysicalStorageBuffer)
    unsupported("Metal output has no buffer addresses", position);
}

export function checkMslStage(context: MslContext): false {
  const { module, entry, scan } = context;
  const { stage, fn } = entry;
  if (!STAGE_WORDS[stage]) unsupported(`Metal output has no ${stage} stage`, fn.position);
  walkModule(module, checkWritten);
  const takesDerivatives = scan.traits & (OpTrait.Derivative | OpTrait.Samples);
  if (takesDerivatives && scan.finds(Op.DemoteToHelperInvocation))
    context.need(2.3, "derivatives after a discard", fn.position);
  for (const variable of scan.usedGlobals) {
    const { storage, element } = variable.type;
    if (
      storage === StorageClass.Workgroup &&
      containsType(element, ({ kind }) => kind === TypeKind.Matrix)
    )
      context.need(3, "matrices in threadgroup memory", variable.position);
    if (isResource(variable) && isRuntimeArray(element))
      unsupported(
        `in Metal output the array '${variable.name}' needs a size`,
        variable.position,
        "use the option arraySizes",
      );
    if (withoutArrays(element).kind === TypeKind.AccelerationStructure)
      unsupported("Metal output has no ray queries", variable.position);
  }
  return false;
}

function checkSlot(context: MslContext, slot: Instruction): void {
  const { entry } = context;
  const { storage, element } = slot.type;
  const location = locationOf(slot) ?? 0;
  if (builtInIn(slot) === BuiltIn.FragDepth && hasMode(entry, ExecutionMode.EarlyFragmentTests))
    context.refuse("depth output after early tests", slot.position);
  if (builtInIn(slot) !== undefined) return;
  if (element.scalar.width === 64) context.refuse("inputs or outputs of 64 bits", slot.position);
  if (isInterpolated(entry.stage, storage)) return;
  const [what, limit] =
    storage === StorageClass.Input ? ["attribute", MAX_ATTRIBUTES] : ["render target", MAX_COLOURS];
  if (location >= limit) context.refuse(`${what} ${location}`, slot.position);
}

/** Clip distances are an array of C's, which cannot be copied. */
function finishResult({ module, entry: { fn }, carried }: MslContext): void {
  const result = bodyOf(fn).find(({ op, type }) => op === Op.Variable && type.element === fn.type);
  if (!result) return;
  result.operands = [module.null(fn.type)];
  if (
    !fn.type.members.some(
      (member) => builtInIn(carried.get(member) ?? member) === BuiltIn.ClipDistance,
    )
  )
    return;
  const rewriter = keepingNames(({ op, operands: [pointer, value] }, builder) => {
    if ((op !== Op.Load && op !== Op.Store) || rootOf(pointer) !== result) return undefined;
    const type = pointer.type.element;
    if (type.kind !== TypeKind.Array) return undefined;
    if (op === Op.Load)
      return buildByParts(builder, type, (index) => builder.load(builder.access(pointer, [index])));
    forEachPart(builder, type, (index) =>
      builder.store(builder.access(pointer, [index]), extractPath(builder, value, [index])),
    );
    return null;
  });
  rewrite(module, fn, rewriter);
}

export function lowerMslInterface(context: MslContext): void {
  const { module, entry, interpolants, fixedNames } = context;
  splitVaryingBlocks(module);
  if (context.scan.traits & OpTrait.Interpolation) lowerInterpolation(context);
  const isPlain = (variable: Instruction): boolean => !interpolants.has(variable);
  module.globals = module.globals.filter(isPlain);
  entry.varyings = entry.varyings.filter(isPlain);
  lowerEntryPoints(context, (...builtIn) => mslBuiltInSlot(context, ...builtIn), {
    isMember: (slot) => builtInIn(slot) === undefined,
  });
  if (interpolants.size > 0) declareInterpolants(context);
  for (const slot of entry.varyings) checkSlot(context, slot);
  finishResult(context);
  // C++ keeps `main` for itself.
  if (entry.name === "main") fixedNames.set(entry.fn, "main0");
}

/** Which colour of the render pass an input attachment reads. */
export function attachmentIndexOf({ changes }: MslContext, attachment: Instruction): number {
  const first = decorationValue(attachment, Decoration.InputAttachmentIndex) ?? 0;
  return first + flatIndexOf(changes.originOf(attachment));
}
