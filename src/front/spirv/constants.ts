// Reads constants and specialization constants.
import { float32FromBits } from "../../base/floats.js";
import { evaluate } from "../../ir/evaluate/index.js";
import { type Instruction, numberOf, type Scalar, type Value } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { isSpecialization } from "../../ir/traits.js";
import { childCount, isBasic, isComposite, isScalar, type Type, TypeKind } from "../../ir/types.js";
import { scalarFromBits, uniformValue } from "../../ir/values.js";
import { BuiltIn, Decoration, Op } from "../../spirv/grammar/enums.generated.js";
import { MAX_EXPANDED_SCALARS } from "../shared/limits.js";
import type { Decorations } from "./decorations.js";
import type { Symbols } from "./symbols.js";

const UNDEFINED_COMPONENT = 0xffffffff;

/** What a composite must be if one of its parts can be specialized. */
const SPECIALIZED_FORMS: Partial<Record<Op, Op>> = {
  [Op.ConstantComposite]: Op.SpecConstantComposite,
  [Op.ConstantCompositeReplicateEXT]: Op.SpecConstantCompositeReplicateEXT,
};

function canSpecialize({ op, operands }: Instruction): boolean {
  const written = op === Ir.ForeignConstant ? numberOf(operands[0]) : op;
  return isSpecialization(written) || written === Op.SpecConstantCompositeReplicateEXT;
}

export class ConstantReader {
  /** The constant decorated WorkgroupSize, which overrides every entry point's own size. */
  workgroupSize: Instruction | undefined = undefined;
  private readonly scalarCounts = new Map<Type, number>();

  constructor(
    private readonly symbols: Symbols,
    private readonly decorations: Decorations,
    private readonly keepsConstants: boolean,
  ) {}

  read(): void {
    const { symbols, decorations } = this;
    const { typeId, resultId } = symbols.decoder;
    let constant = this.declared(symbols.type(typeId));
    if (decorations.valueOf(resultId, Decoration.BuiltIn) === BuiltIn.WorkgroupSize) {
      this.workgroupSize = constant;
    } else if (decorations.nameOf(resultId)) {
      constant = this.named(constant, decorations.nameOf(resultId));
    }
    symbols.values[resultId] = constant;
  }

  private declared(type: Type): Instruction {
    const { symbols } = this;
    const { decoder, module } = symbols;
    if (decoder.op === Op.Undef) return module.undefined(type);
    if (decoder.op === Op.ConstantNull) {
      return isBasic(type) ? module.filled(type, 0) : module.null(type);
    }
    if (type.kind === TypeKind.Foreign) return this.foreign(type);
    switch (decoder.op) {
      case Op.ConstantTrue:
      case Op.ConstantFalse:
        return module.constant(type, this.truth());
      case Op.Constant:
        return module.constant(type, this.number(type));
      case Op.SpecConstantTrue:
      case Op.SpecConstantFalse:
        return this.specialization(type, this.truth());
      case Op.SpecConstant:
        return this.specialization(type, this.number(type));
      case Op.ConstantComposite:
      case Op.SpecConstantComposite:
        return this.composite(type, this.symbols.operands(2));
      case Op.ConstantCompositeReplicateEXT:
      case Op.SpecConstantCompositeReplicateEXT: {
        if (childCount(type) > MAX_EXPANDED_SCALARS) return this.foreign(type);
        const [part] = this.symbols.operands(2);
        return this.composite(type, new Array<Instruction>(childCount(type)).fill(part));
      }
      case Op.SpecConstantOp:
        return this.operation(type);
      default:
        return this.foreign(type);
    }
  }

  private truth(): boolean {
    const { op } = this.symbols.decoder;
    return op === Op.ConstantTrue || op === Op.SpecConstantTrue;
  }

  private number(type: Type): Scalar {
    const { words, offset } = this.symbols.decoder;
    const low = words[offset + 3];
    if (type.width === 32 && type.kind === TypeKind.Float) return float32FromBits(low);
    if (type.width === 32) return type.signed ? low | 0 : low;
    const high = type.width === 64 ? BigInt(words[offset + 4]) << 32n : 0n;
    return scalarFromBits(high | BigInt(low), type);
  }

  private specialization(type: Type, value: Scalar): Instruction {
    const { decoder, module } = this.symbols;
    const id = decoder.resultId;
    // Nothing can set one that has no id.
    if (!this.decorations.find(id, Decoration.SpecId)) return module.constant(type, value);
    const constant = module.create(Op.SpecConstant, type, [], decoder.position);
    constant.value = value;
    this.decorations.describe(id, constant);
    module.specializations.push(constant);
    return constant;
  }

  private composite(type: Type, parts: Instruction[]): Instruction {
    const { symbols } = this;
    const values = parts.map((part) => this.valueOf(part));
    const value = values.includes(undefined) ? undefined : (values as Value[]);
    if (value && !type.countValue && !parts.some(({ op }) => isSpecialization(op))) {
      return symbols.module.composite(
        type,
        parts.map((part, i) =>
          part.op === Op.Constant && !part.name
            ? part
            : symbols.module.constant(part.type, value[i]),
        ),
      );
    }
    return symbols.module.specialized(Op.SpecConstantComposite, type, parts, value);
  }

  private operation(type: Type): Instruction {
    const { decoder, module } = this.symbols;
    // A shuffle's undefined component may be any, and text has to name one.
    const operands = this.symbols
      .operands(2)
      .map((x) => (x.op === Ir.Literal && x.value === UNDEFINED_COMPONENT ? module.literal(0) : x));
    const inputs = operands.slice(1).map((x) => ({ type: x.type, value: this.valueOf(x) }));
    const isKnown = inputs.every(({ value }) => value !== undefined);
    const byDefault = isKnown ? evaluate(decoder.word(2), type, inputs) : undefined;
    return module.specialized(Op.SpecConstantOp, type, operands, byDefault);
  }

  private foreign(type: Type): Instruction {
    const { decoder, module } = this.symbols;
    const parts = this.symbols.operands(2);
    const op = (parts.some(canSpecialize) && SPECIALIZED_FORMS[decoder.op]) || decoder.op;
    const operands = [module.literal(op), ...parts];
    const constant = module.create(Ir.ForeignConstant, type, operands, decoder.position);
    this.decorations.describe(decoder.resultId, constant);
    return constant;
  }

  private named(constant: Instruction, name: string): Instruction {
    const { decoder, module } = this.symbols;
    const { op, type, operands, value } = constant;
    if (op === Op.Constant ? !this.keepsConstants : !isSpecialization(op)) return constant;
    if (op === Op.SpecConstant) return constant;
    // Equal constants are one instruction, so the name goes on a copy.
    const copy = module.create(op, type, operands, decoder.position);
    copy.value = value;
    copy.name = name;
    if (op !== Op.Constant) module.specializations.push(copy);
    return copy;
  }

  /** Zeros stand in for a null or undefined part, unless there would be too many of them. */
  private valueOf({ op, type, value }: Instruction): Value | undefined {
    if (op !== Op.ConstantNull && op !== Op.Undef) return value;
    return this.scalarCount(type) <= MAX_EXPANDED_SCALARS ? uniformValue(type, 0) : undefined;
  }

  /** Infinite for a type whose values cannot be listed. */
  private scalarCount(type: Type): number {
    if (isScalar(type)) return 1;
    if (!isComposite(type) || type.countValue || type.count === 0) return Infinity;
    if (type.kind !== TypeKind.Struct) return type.count * this.scalarCount(type.element);
    let count = this.scalarCounts.get(type);
    count ??= type.members.reduce((sum, member) => sum + this.scalarCount(member.type), 1);
    this.scalarCounts.set(type, count);
    return count;
  }
}
