// Fits a stage's kind, modes, inputs and outputs to WebGPU.
import { unsupported } from "../../base/diagnostics.js";
import { decorationValue, hasDecoration } from "../../ir/annotations.js";
import { bodyOf, type Instruction, numberOf } from "../../ir/instruction.js";
import type { EntryPoint } from "../../ir/module.js";
import { TypeKind } from "../../ir/types.js";
import { builtInIn, locationOf } from "../../ir/varyings.js";
import { rewriteModule, walk } from "../../ir/walk.js";
import { INTERPOLATION } from "../../lower/program/varying-slots.js";
import { defaultLimit } from "../../reflect/requirements.js";
import {
  BuiltIn,
  Decoration,
  ExecutionMode,
  Op,
  SourceLanguage,
  StorageClass,
} from "../../spirv/grammar/enums.generated.js";
import { checkEarlyTests } from "../text/passes/early-tests.js";
import { lowerEntryPoints } from "../text/passes/entry-points.js";
import { splitVaryingBlocks } from "../text/passes/varying-blocks.js";
import { builtInSlot } from "./built-in-values.js";
import type { WgslContext } from "./context.js";
import { checkScalar, MAX_INDEX } from "./types.js";

export function checkStages(context: WgslContext): void {
  for (const entry of context.module.entryPoints) {
    const { stage, fn, modes, workgroupSize = [] } = entry;
    if (workgroupSize.reduce((count, size) => count * numberOf(size), 1) > MAX_INDEX)
      unsupported("WebGPU has no workgroups this large", fn.position);
    if (stage !== "vertex" && stage !== "fragment" && stage !== "compute") {
      unsupported(`WebGPU has no ${stage} stage`, fn.position);
    }
    if (modes.some(({ mode }) => mode === ExecutionMode.SubgroupSize))
      context.enables.add("subgroups").add("subgroup_size_control");
    if (depthModeOf(context, entry)) context.requires.add("fragment_depth");
    if (modes.some(({ mode }) => mode === ExecutionMode.EarlyFragmentTests))
      checkEarlyTests(context, entry);
  }
}

/** WebGPU's points are one pixel wide, so the size has nowhere to go. */
function dropPointSize({ module, diagnostics }: WgslContext, variable: Instruction): void {
  let isRead = false;
  let warned = module.entryPoints.some(({ verticesPerPoint }) => verticesPerPoint);
  for (const fn of module.functions) {
    walk(bodyOf(fn), ({ op, operands, position }) => {
      if (operands[0] !== variable) return;
      isRead ||= op !== Op.Store;
      if (op !== Op.Store || (operands[1].op === Op.Constant && operands[1].value === 1) || warned)
        return;
      warned = true;
      diagnostics.inexact(
        "point-size",
        "WebGPU draws every point one pixel wide, whatever its size",
        position,
        "use the option points",
      );
    });
  }
  if (!isRead)
    rewriteModule(module, ({ operands }) => (operands[0] === variable ? null : undefined));
}

export const isSecondSource = (slot: Instruction): boolean =>
  decorationValue(slot, Decoration.Index) === 1;

/** Vulkan and Direct3D ask only the fragment shader how to interpolate, and WebGPU asks both stages. */
function warnOfInterpolation(context: WgslContext, input: Instruction): void {
  const { module, options, diagnostics, isFromWgsl } = context;
  const isAlone =
    !options.programBindings && module.entryPoints.every(({ stage }) => stage !== "vertex");
  const mustMatch = isFromWgsl || options.language === SourceLanguage.ESSL;
  if (!isAlone || mustMatch || input.type.element.scalar.kind !== TypeKind.Float) return;
  if (
    builtInIn(input) !== undefined ||
    !INTERPOLATION.some((each) => each >= 0 && hasDecoration(input, each))
  )
    return;
  const message = `WebGPU needs the vertex shader to interpolate '${input.name}' in the same way`;
  diagnostics.warning("unlinked-interpolation", message, input.position, {
    hint: "link sees to that",
  });
}

function checkSlots(context: WgslContext, { stage, varyings }: EntryPoint): void {
  for (const slot of varyings) {
    if (slot.type.storage === StorageClass.Input && !context.carriers.has(slot)) continue;
    checkScalar(slot.type.element.scalar, slot.position);
    const isTarget = stage === "fragment" && slot.type.storage === StorageClass.Output;
    if (stage === "fragment" && !isTarget) warnOfInterpolation(context, slot);
    const limit =
      isTarget && !context.isFromWgsl ? defaultLimit("maxColorAttachments") : MAX_INDEX + 1;
    if ((locationOf(slot) ?? 0) >= limit)
      context.refuse(
        `${isTarget ? "render target" : "location"} ${locationOf(slot)}`,
        slot.position,
      );
  }
  const outputs = varyings.filter(({ type }) => type.storage === StorageClass.Output);
  const second = outputs.find(isSecondSource);
  if (!second) return;
  checkDualSource(outputs, second);
  context.enables.add("dual_source_blending");
}

function checkDualSource(slots: readonly Instruction[], second: Instruction): void {
  const targets = slots.filter((slot) => builtInIn(slot) === undefined);
  const fits = (slot: Instruction): boolean => slot.type === second.type && !locationOf(slot);
  if (targets.length !== 2 || !targets.every(fits))
    unsupported(
      "WebGPU's dual-source blending needs just two outputs, of one type and at location 0",
      second.position,
    );
}

export function lowerStageInterface(context: WgslContext): void {
  const { module } = context;
  splitVaryingBlocks(module);
  for (const variable of module.globals)
    if (builtInIn(variable) === BuiltIn.PointSize) dropPointSize(context, variable);
  lowerEntryPoints(context, (...builtIn) => builtInSlot(context, ...builtIn));
  for (const entry of module.entryPoints) checkSlots(context, entry);
}

export function checkQuads({ module, diagnostics }: WgslContext): void {
  for (const { modes, fn, workgroupSize } of module.entryPoints) {
    // In a workgroup that is two wide, a row of four is a square too.
    if (workgroupSize?.[0].op === Op.Constant && workgroupSize[0].value === 2) continue;
    if (!modes.some(({ mode }) => mode === ExecutionMode.DerivativeGroupQuadsKHR)) continue;
    const message =
      "in WebGPU the quads of a compute shader need not be squares of 2 by 2 invocations";
    diagnostics.inexact("compute-derivatives", message, fn.position);
  }
}

const DEPTH_MODES: Partial<Record<ExecutionMode, string>> = {
  [ExecutionMode.DepthLess]: "less",
  [ExecutionMode.DepthGreater]: "greater",
};

/** It is only a promise, and not every browser takes it, so only a source in WGSL keeps it. */
export const depthModeOf = (
  { isFromWgsl }: WgslContext,
  { modes }: EntryPoint,
): string | undefined =>
  isFromWgsl ? modes.map(({ mode }) => DEPTH_MODES[mode]).find(Boolean) : undefined;
