// Turns uniform blocks and push constants into plain uniforms, which the host sets one by one. A block
// with an instance name becomes a struct of that name, and any other a uniform for each member.

import type { Position } from "../../base/sources.js";
import { findAnnotation, Note } from "../../ir/annotations.js";
import { Builder } from "../../ir/builder.js";
import { buildByParts, copyAs } from "../../ir/emit/composites.js";
import { accessPath } from "../../ir/emit/paths.js";
import { composed, type Place, redirectAccesses, typeAt } from "../../ir/emit/places.js";
import { term } from "../../ir/emit/term.js";
import { Instruction, numberOf, type Value } from "../../ir/instruction.js";
import { BOOL, containsType, isAggregate, Type, TypeKind } from "../../ir/types.js";
import { declareUses } from "../../ir/uses.js";
import { scalarsOf } from "../../ir/values.js";
import type { DataType, LooseUniform, StructType } from "../../reflect/reflection.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { isConversionOfBool } from "../text/print/expressions.js";
import { Names } from "../text/print/names.js";
import { GlslContext } from "./context.js";
import { WRAPPED } from "./print-types.js";

export const hasLooseUniforms = (context: GlslContext): boolean =>
  !context.has("descriptor sets") &&
  (context.options.looseUniforms === true || !context.has("uniform blocks"));

const isUniformBlock = ({ type }: Instruction): boolean =>
  type.storage === StorageClass.Uniform || type.storage === StorageClass.PushConstant;

/** WGSL's blocks are only wrappers, around a member without a name. */
const isByMembers = ({ name, type }: Instruction): boolean =>
  name === "" || (type.element.members.length === 1 && type.element.members[0].name === "");

function declare(context: GlslContext, block: Instruction): Instruction[] {
  const { module, changes } = context;
  const { logical, members } = block.type.element;
  const add = (name: string, type: Type, position: Position): Instruction =>
    module.addGlobal(name, type, StorageClass.UniformConstant, position);
  if (!isByMembers(block)) return [add(block.name, logical, block.position)];
  const [suffix] = changes.originOf(block).element.map((index) => `_${index}`);
  return logical.members.map(({ name, type, position }, i) => {
    const uniform = add(
      (name && name + (suffix ?? "")) || block.name || "uniform",
      type,
      position || block.position,
    );
    const initializer = findAnnotation(members[i], Note.Initializer)?.operands[0];
    if (initializer && !context.profile.isEs)
      uniform.operands = [module.constant(type, (initializer as Instruction).value as Value)];
    return uniform;
  });
}

/** A block holds its bools as integers, and a plain uniform does not. */
function read(builder: Builder, pointer: Instruction, type: Type): Instruction {
  if (!containsType(pointer.type.element, ({ scalar }) => scalar === BOOL))
    return copyAs(builder, builder.load(pointer), type);
  if (!isAggregate(type)) return term(builder, builder.load(pointer)).to(type.scalar).value;
  return buildByParts(builder, type, (index, part) =>
    read(builder, builder.access(pointer, [index]), part),
  );
}

/** The test of such an integer is the bool again. */
export function restoreBool({
  op,
  operands: [number, zero],
}: Instruction): Instruction | undefined {
  const isTest = op === Op.INotEqual && number.op === Op.Select && isConversionOfBool(number);
  return isTest && zero.op === Op.Constant && scalarsOf(zero.value as Value).every((x) => x === 0)
    ? number.operands[0]
    : undefined;
}

export function loosenUniforms(context: GlslContext): void {
  const { module, loosened } = context;
  // The blocks stay in the reflection, where the code could no longer tell that they are used.
  declareUses(module);
  for (const block of module.globals.filter(isUniformBlock))
    loosened.set(block, declare(context, block));

  const placeAt = (builder: Builder, block: Instruction, path: Instruction[]): Place => {
    const type = path.reduce(typeAt, block.type.element);
    const whole = composed(builder, type, (index) => placeAt(builder, block, [...path, index]));
    const uniforms = loosened.get(block) as Instruction[];
    if (isByMembers(block) && path.length === 0) return whole;
    const [uniform, rest] = isByMembers(block)
      ? [uniforms[numberOf(path[0])], path.slice(1)]
      : [uniforms[0], path];
    return { ...whole, load: () => read(builder, accessPath(builder, uniform, rest), type) };
  };
  redirectAccesses(module, (variable) => loosened.has(variable), placeAt);
}

/** Each uniform that `getUniformLocation` can find in a block, with the bytes that it stood for. */
export function uniformsOf(
  context: GlslContext,
  names: Names,
  block: Instruction,
  described: DataType,
): LooseUniform[] {
  const found: LooseUniform[] = [];
  function visit(name: string, offset: number, type: Type, data: DataType): void {
    if (data.kind === "struct") {
      const struct = context.structs.canonical(type);
      data.members.forEach((member, i) =>
        visit(
          `${name}.${names.ofMember(struct, i)}`,
          offset + member.offset,
          type.members[i].type,
          member.type,
        ),
      );
    } else if (data.kind === "array" && isAggregate(type.element)) {
      const isWrapped = type.element.kind === TypeKind.Array && !context.has("arrays of arrays");
      for (let i = 0; i < type.count; i++)
        visit(
          `${name}[${i}]${isWrapped ? `.${WRAPPED}` : ""}`,
          offset + i * data.stride,
          type.element,
          data.element,
        );
    } else {
      found.push({ name, offset, type: data });
    }
  }
  const { members } = described as StructType;
  context.loosened.get(block)?.forEach((uniform, i) => {
    const { offset, type } = isByMembers(block) ? members[i] : { offset: 0, type: described };
    visit(names.of(uniform), offset, uniform.type.element, type);
  });
  return found;
}
