// The types of 32 bits that carry the numbers of other widths.
//
// An integer of 8 or 16 bits is carried in one of 32 with the same sign and the same value. A number
// of 64 bits is carried in two words, the low one first, and a vector of them in an array.
import { type Term, term } from "../../../ir/emit/term.js";
import type { Instruction, Scalar, Value } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { hasLayout } from "../../../ir/resources.js";
import { isFloating } from "../../../ir/traits.js";
import {
  childType,
  intType,
  isComposite,
  isOdd,
  isScalar,
  pointerTo,
  structOf,
  type Type,
  TypeKind,
  U32,
  vectorOf,
  withScalar,
} from "../../../ir/types.js";
import { scalarBits } from "../../../ir/values.js";
import { rewriteModule } from "../../../ir/walk.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";

export const isWide = ({ scalar }: Type): boolean => scalar.width === 64;

/** For a scalar of 64 bits, and for narrow integers. */
const carrierOf = (type: Type): Type =>
  isWide(type) ? vectorOf(U32, 2) : withScalar(type, intType(32, type.scalar.signed));

// A copy to or from a carrier marks the step, and `retype` removes it.

export function unwrap({ builder, value, type }: Term): Term {
  const carrier = carrierOf(type);
  const isLiteral = value.op === Op.Constant && value.name === "";
  return term(
    builder,
    isLiteral
      ? builder.module.constant(carrier, carried(value.value as Value, type))
      : builder.emit(Op.CopyObject, carrier, [value]),
  );
}

/** A narrow type must be able to hold the carrier's value. */
export function wrap(carrier: Term, type: Type): Term {
  const { builder, value } = carrier.as(carrierOf(type).scalar);
  return term(builder, builder.emit(Op.CopyObject, type, [value]));
}

function carried(value: Value, type: Type): Value {
  if (isComposite(type))
    return (value as Value[]).map((part, i) => carried(part, childType(type, i)));
  if (!isWide(type)) return value;
  const bits = scalarBits(value as Scalar, type);
  return [Number(BigInt.asUintN(32, bits)), Number(bits >> 32n)];
}

class Retyper {
  private readonly types = new Map<Type, Type>();

  constructor(private readonly module: Module) {}

  type(type: Type): Type {
    let known = this.types.get(type);
    if (!known) this.types.set(type, (known = this.build(type)));
    return known;
  }

  instruction(instruction: Instruction): void {
    instruction.type = this.type(instruction.type);
    instruction.operands = instruction.operands.map((operand) => this.operand(operand));
  }

  private operand(operand: Instruction): Instruction {
    const { module } = this;
    const { op, name, value } = operand;
    const type = isFloating(op) ? this.type(operand.type) : operand.type;
    if (type === operand.type) return operand;
    if (op === Op.Undef) return module.undefined(type);
    if (op === Op.ConstantNull) return module.null(type);
    // WebGPU's overrides are scalars, so one of 64 bits is left for the printer to refuse.
    if (op === Op.SpecConstant) return Object.assign(operand, isScalar(type) ? { type } : {});
    const constant = module.constant(type, carried(value as Value, operand.type));
    if (name === "") return constant;
    return Object.assign(operand, { type, value: constant.value, operands: constant.operands });
  }

  private build(type: Type): Type {
    const { kind, element, count, members, storage } = type;
    if (isOdd(type.scalar)) {
      const isArray = isWide(type) && isComposite(type);
      return isArray ? this.module.arrayOf(this.type(element), count) : carrierOf(type);
    }
    // What is left in a buffer is never accessed, and becomes padding.
    if (kind === TypeKind.Pointer)
      return hasLayout(storage) ? type : pointerTo(this.type(element), storage);
    if (kind === TypeKind.Array)
      return this.type(element) === element
        ? type
        : this.module.arrayLike(type, this.type(element), 0);
    if (members.every((member) => this.type(member.type) === member.type)) return type;
    const struct = structOf(
      type.name,
      members.map((member) => member.withType(this.type(member.type))),
    );
    return Object.assign(struct, { isBlock: type.isBlock, annotations: type.annotations });
  }
}

/** For a module in which the numbers of other widths are only moved, wrapped and unwrapped. */
export function retype(module: Module): void {
  const retyper = new Retyper(module);
  for (const variable of module.globals) retyper.instruction(variable);
  for (const constant of module.specializations)
    if (!isWide(constant.type)) retyper.instruction(constant);
  for (const fn of module.functions)
    for (const each of [fn, ...fn.operands]) each.type = retyper.type(each.type);
  rewriteModule(module, (instruction) => {
    retyper.instruction(instruction);
    const { op, name, operands } = instruction;
    return op === Op.CopyObject && name === "" ? operands[0] : undefined;
  });
}
