// The types of inline SPIR-V: `vk::SpirvType` and `vk::SpirvOpaqueType`, and their operands.
import { nativeType, newForeignType } from "../../../ir/declared-types.js";
import { type Instruction, numberOf, type Value } from "../../../ir/instruction.js";
import { pointerTo, type Type, TypeKind, VOID } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import { checkOperands, typeEntry } from "../../shared/inline-spirv.js";
import type { Expression } from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import type { TemplateValue } from "../state/template.js";
import { Typed } from "../state/typed.js";
import { Form, HlslType } from "../state/types.js";
import { toNumeric } from "../values/conversions.js";

function constantOf(c: Context, value: TemplateValue | undefined, what: string): Expression {
  if (value instanceof Typed) return value.node;
  return c.fail("invalid-template-argument", `expected a constant for ${what}`);
}

function operandType(c: Context, name: string, operand: Instruction): HlslType {
  return c.types.interned(`operand ${operand.index}`, () => {
    const type = new HlslType(Form.Other, name, VOID);
    type.operand = operand;
    return type;
  });
}

/** `vk::integral_constant<T, value>` */
export function constantOperand(c: Context, [type, value]: readonly TemplateValue[]): HlslType {
  if (!(type instanceof HlslType) || type.form !== Form.Scalar || !(value instanceof Typed))
    c.fail("invalid-template-argument", "vk::integral_constant takes a scalar type and a constant");
  const constant = c.module.constant(type.ir, toNumeric(c, value, type).value as Value);
  return operandType(c, `vk::integral_constant<${type.name}, ${constant.value}>`, constant);
}

/** `vk::Literal<vk::integral_constant<T, value>>` */
export function literalOperand(c: Context, [constant]: readonly TemplateValue[]): HlslType {
  if (!(constant instanceof HlslType) || !constant.operand)
    c.fail("invalid-template-argument", "vk::Literal takes a vk::integral_constant");
  const literal = c.module.literal(numberOf(constant.operand) >>> 0);
  return operandType(c, `vk::Literal<${constant.name}>`, literal);
}

/** What a variable of this type is in SPIR-V, where a resource is its handle. */
const declaredAs = (c: Context, type: HlslType): Type =>
  type.form === Form.Resource ? c.resources.pointersOf(type).contents.element : type.ir;

function knownType(c: Context, op: Op, operands: readonly Instruction[]): Type | undefined {
  if (op !== Op.TypePointer) return nativeType(c.module, op, operands);
  const storage = numberOf(operands[0]);
  return pointerTo(c.layouts.pointee(operands[1].type, storage), storage);
}

/** Without `operands`, they come later, by `completeInlineType`. */
export function inlineType(c: Context, op: Op, operands?: Instruction[]): HlslType {
  const entry = typeEntry(c.tree, op);
  const name = `Op${entry?.name ?? op}`;
  if (operands) checkOperands(c.tree, entry, operands);
  let ir = operands && knownType(c, op, operands);
  if (!ir) {
    ir = newForeignType(c.module.create(op, VOID, operands ?? [], c.tree.position));
    ir.name = name;
    c.module.usesExtensions = true;
  }
  return new HlslType(Form.Inline, name, ir);
}

export function completeInlineType(c: Context, { ir }: HlslType, operands: Instruction[]): void {
  if (!ir.definition) return;
  checkOperands(c.tree, typeEntry(c.tree, ir.definition.op as Op), operands);
  ir.definition.operands = operands;
}

/** `vk::SpirvType<opcode, size, alignment, operands...>`, or without those two, `vk::SpirvOpaqueType`. */
export function spirvType(c: Context, args: readonly TemplateValue[], isSized: boolean): HlslType {
  const numberAt = (i: number, what: string): number => Number(constantOf(c, args[i], what).value);
  const op = numberAt(0, "the opcode");
  const given = args.slice(isSized ? 3 : 1).map((each) => {
    if (each instanceof HlslType) return each.isConst ? each.element : each;
    return c.fail(
      "invalid-template-argument",
      "an operand is a type, such as a vk::integral_constant",
    );
  });
  const type = c.types.interned(
    `inline ${op} ${given.map((each) => c.types.idOf(each.operand ?? declaredAs(c, each)))}`,
    () => {
      const operands = given.map(
        (each) => each.operand ?? c.module.typeOperand(declaredAs(c, each)),
      );
      return inlineType(c, op, operands);
    },
  );
  if (isSized && type.ir.kind === TypeKind.Foreign) {
    type.ir.size = numberAt(1, "the size");
    type.ir.alignment = numberAt(2, "the alignment");
  }
  return type;
}
