// Refuses what SPIR-V and its extensions allow, and no text can say.

import { unsupported } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import type { Label } from "../../../ir/annotations.js";
import { Instruction, numberOf } from "../../../ir/instruction.js";
import { isImported } from "../../../ir/linkage.js";
import { Module } from "../../../ir/module.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { OpTrait } from "../../../ir/traits.js";
import { containsType, Kinds, Type, TypeKind, withoutArrays } from "../../../ir/types.js";
import { holdsBuiltIns } from "../../../ir/varyings.js";
import { walkModule } from "../../../ir/walk.js";
import { Decoration, Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { TextContext } from "../context.js";

const PLACES: readonly Opcode[] = [
  Op.Variable,
  Op.AccessChain,
  Op.CopyObject,
  Op.ImageTexelPointer,
];
const GATHERS: readonly Opcode[] = [Op.ImageGather, Op.ImageSparseGather];

/** Vendors' decorations that change what a variable means, under the words that GLSL has for them. */
const UNWRITTEN: Partial<Record<Label, string>> = {
  [Decoration.ExplicitInterpAMD]: "__explicitInterpAMD",
  [Decoration.OverrideCoverageNV]: "override_coverage",
  [Decoration.PassthroughNV]: "passthrough",
  [Decoration.ViewportRelativeNV]: "viewport_relative",
  [Decoration.SecondaryViewportRelativeNV]: "secondary_view_offset",
  [Decoration.MemberOffsetNV]: "member_offset",
  [Decoration.BankNV]: "bank",
};

const isLogicalPointer = ({ kind, storage }: Type): boolean =>
  kind === TypeKind.Pointer && storage !== StorageClass.PhysicalStorageBuffer;

function checkNumbers({ kind, name, count, element, scalar }: Type, position: Position): false {
  if (kind === TypeKind.Foreign) unsupported(`only SPIR-V has the type ${name}`, position);
  if (scalar.encoding) unsupported(`only SPIR-V has ${scalar.encoding} floats`, position);
  if (kind & Kinds.Basic && Math.max(count, element.count) > 4)
    unsupported("only SPIR-V has vectors of more than four components", position);
  return false;
}

/** Before any pass can take such a float for an ordinary one of its width. */
function checkTypes(module: Module): void {
  const checked = new Set<Type>();
  walkModule(module, (instruction) => {
    for (const { type } of [instruction, ...instruction.operands]) {
      if (checked.has(type)) continue;
      checked.add(type);
      const held = type.kind === TypeKind.Pointer ? type.element : type;
      containsType(held, (part) => checkNumbers(part, instruction.position));
    }
  });
}

function checkDecorations(global: Instruction): void {
  for (const { annotations } of [global, ...withoutArrays(global.type.element).members]) {
    for (const { decoration } of annotations) {
      const word = UNWRITTEN[decoration];
      if (word) unsupported(`only SPIR-V output keeps the qualifier '${word}'`, global.position);
    }
  }
}

function checkInstruction({ op, type, operands, position }: Instruction): void {
  if (isLogicalPointer(type) && (!PLACES.includes(op) || isLogicalPointer(type.element)))
    unsupported("text has no variable pointers, which are chosen, stored or returned", position);
  if (GATHERS.includes(op) && numberOf(operands[2]) >>> 0 > 3)
    unsupported(`a texel has no component ${numberOf(operands[2])} to gather`, position);
}

function checkGlobals(module: Module, used: readonly Instruction[]): void {
  for (const { type, position } of used) {
    const contents = withoutArrays(type.element);
    if (contents.kind === TypeKind.Struct && type.storage === StorageClass.UniformConstant)
      unsupported("text has no struct among its textures and samplers", position);
  }
  for (const { stage, varyings } of module.entryPoints) {
    const own =
      stage === "compute" && varyings.find((each) => used.includes(each) && !holdsBuiltIns(each));
    if (own)
      unsupported("a compute shader has no inputs or outputs but built-in ones", own.position);
  }
}

export function refuseForeign({ module, scan }: TextContext): false {
  checkGlobals(module, scan.usedGlobals);
  const imported = module.functions.find(isImported);
  if (imported) unsupported("text cannot call a function of another module", imported.position);
  if (module.usesExtensions) {
    checkTypes(module);
    module.globals.forEach(checkDecorations);
  }
  // A pointer can be a value only under a capability.
  if (module.capabilities.size > 0 || scan.traits & OpTrait.Gathers)
    walkModule(module, checkInstruction);
  return false;
}
