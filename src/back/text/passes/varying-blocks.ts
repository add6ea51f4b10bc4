// Gives each member of a block of inputs or outputs, `gl_PerVertex` included, its own variable.
import { mapFlat, mapped } from "../../../base/lists.js";
import { decorate, decorationValue, hasDecoration } from "../../../ir/annotations.js";
import { keepingNames } from "../../../ir/emit/names.js";
import { accessPath } from "../../../ir/emit/paths.js";
import { type Instruction, numberOf } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { indicesOf, rootOf } from "../../../ir/pointers.js";
import { pointerTo, TypeKind } from "../../../ir/types.js";
import { isVarying, locationCount } from "../../../ir/varyings.js";
import { rewriteModule } from "../../../ir/walk.js";
import { Decoration, Op } from "../../../spirv/grammar/enums.generated.js";

export function memberVariables(
  module: Module,
  block: Instruction,
  struct = block.type.element,
): Instruction[] {
  const { storage } = block.type;
  let location = decorationValue(block, Decoration.Location) ?? 0;
  return mapped(struct.members, (member, i) => {
    const variable = module.create(
      Op.Variable,
      pointerTo(member.type, storage),
      [],
      member.position || block.position,
    );
    variable.name = member.name || (block.name && `${block.name}_${i}`);
    variable.annotations = member.annotations.concat(block.annotations);
    if (hasDecoration(member, Decoration.BuiltIn)) return variable;
    location = decorationValue(member, Decoration.Location) ?? location;
    decorate(variable, Decoration.Location, location);
    location += locationCount(member.type);
    return variable;
  });
}

export function splitVaryingBlocks(
  module: Module,
  isKept?: (variable: Instruction) => boolean,
): void {
  const blocks = new Map<Instruction, Instruction[]>();
  for (const variable of module.globals) {
    if (!isVarying(variable) || variable.type.element.kind !== TypeKind.Struct) continue;
    if (!isKept?.(variable)) blocks.set(variable, memberVariables(module, variable));
  }
  if (blocks.size === 0) return;
  const split = (variable: Instruction): Instruction[] => blocks.get(variable) ?? [variable];
  module.globals = mapFlat(module.globals, split);
  for (const entry of module.entryPoints) {
    entry.varyings = mapFlat(entry.varyings, split);
    for (const [block, members] of blocks) entry.uses?.split(block, members);
  }

  const rewriter = keepingNames((instruction, builder) => {
    const { op, type, operands } = instruction;
    const members = operands[0]?.type.kind === TypeKind.Pointer && blocks.get(rootOf(operands[0]));
    if (!members) return undefined;
    if (op === Op.Load)
      return builder.construct(
        type,
        members.map((member) => builder.load(member)),
      );
    if (op === Op.Store) {
      members.forEach((member, i) => builder.store(member, builder.extract(operands[1], i)));
      return null;
    }
    const [first, ...rest] = indicesOf(instruction);
    return first ? accessPath(builder, members[numberOf(first) || 0], rest) : operands[0];
  });
  rewriteModule(module, rewriter);
}
