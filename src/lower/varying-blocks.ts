// Gives each member of a block of inputs or outputs, `gl_PerVertex` included, its own variable.
import { type Annotated, decorate, decorationValue, hasDecoration } from "../ir/annotations.js";
import { type Instruction, numberOf } from "../ir/instruction.js";
import { locationCount } from "../ir/layout.js";
import type { Module } from "../ir/module.js";
import { pointerTo, TypeKind, withoutArrays } from "../ir/types.js";
import { rewriteModule, rootOf } from "../ir/walk.js";
import { type BuiltIn, Decoration, Op, StorageClass } from "../spirv/grammar/enums.generated.js";
import { accessPath, indicesOf } from "./paths.js";
import { keepingNames } from "./rewriting.js";

export const isVarying = ({ type: { storage } }: Instruction): boolean =>
  storage === StorageClass.Input || storage === StorageClass.Output;

/** Of a variable or a block's member. */
export const builtInIn = (holder: Annotated): BuiltIn | undefined =>
  decorationValue(holder, Decoration.BuiltIn);

export const holdsBuiltIns = (variable: Instruction): boolean =>
  [variable, ...withoutArrays(variable.type.element).members].some((holder) =>
    hasDecoration(holder, Decoration.BuiltIn),
  );

function memberVariables(module: Module, block: Instruction): Instruction[] {
  const { storage, element: struct } = block.type;
  let location = decorationValue(block, Decoration.Location) ?? 0;
  return struct.members.map((member, i) => {
    const variable = module.create(
      Op.Variable,
      pointerTo(member.type, storage),
      [],
      member.position || block.position,
    );
    variable.name = member.name || (block.name && `${block.name}_${i}`);
    variable.annotations = [...member.annotations, ...block.annotations];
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
  module.globals = module.globals.flatMap(split);
  for (const entry of module.entryPoints) entry.varyings = entry.varyings.flatMap(split);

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
