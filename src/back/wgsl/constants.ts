// WGSL evaluates what it can when a shader or a pipeline is created, and refuses it if that divides
// by zero, overflows or indexes out of range, even in code that never runs. So an operand goes through
// a variable wherever that would happen, or could with some value of an override.
import { float32Bits } from "../../base/floats.js";
import { mapped } from "../../base/lists.js";
import type { Builder } from "../../ir/builder.js";
import { keepingNames, opaque } from "../../ir/emit/names.js";
import { hideBadIndices } from "../../ir/emit/paths.js";
import { evaluate } from "../../ir/evaluate/index.js";
import { Flag, type Instruction, type Value } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { Effect, effectOf } from "../../ir/traits.js";
import { F32, isBasic, isComposite } from "../../ir/types.js";
import { scalarsOf } from "../../ir/values.js";
import { rewrite } from "../../ir/walk.js";
import { Op, Std } from "../../spirv/grammar/enums.generated.js";
import { callHelper, type Helper } from "../text/passes/helpers.js";
import { simplify } from "../text/passes/simplify.js";
import type { WgslContext } from "./context.js";
import { isFiniteValue } from "./initializers.js";
import { guardOverrides } from "./override-guards.js";

const WORD_BITS = 32;

const isLiteral = ({ op, name }: Instruction): boolean =>
  (op === Op.Constant && name === "") || op === Ir.Literal;
const isKnown = ({ op, value }: Instruction): boolean => value !== undefined && op !== Op.Function;

const numbersOf = ({ value }: Instruction): number[] =>
  value === undefined ? [] : mapped(scalarsOf(value), Number);

function somePair(
  a: Instruction,
  b: Instruction,
  test: (x: number, y: number) => boolean,
): boolean {
  const others = numbersOf(b);
  return numbersOf(a).some((x, i) => i < others.length && test(x, others[i]));
}

/** The operand that WGSL would refuse although others are not constant, or -1. */
function badOperand(instruction: Instruction): number {
  const { op, operands } = instruction;
  const last = operands.length - 1;
  const lastIf = (isBad: boolean): number => (isBad ? last : -1);
  switch (op) {
    case Op.SDiv:
    case Op.UDiv:
    case Op.SRem:
    case Op.UMod:
      return lastIf(numbersOf(operands[1]).includes(0));
    case Op.ShiftLeftLogical:
    case Op.ShiftRightLogical:
    case Op.ShiftRightArithmetic:
      return lastIf(numbersOf(operands[1]).some((count) => count >= WORD_BITS));
    case Std.FClamp:
    case Std.NClamp:
    case Std.SClamp:
    case Std.UClamp:
      return lastIf(somePair(operands[1], operands[2], (low, high) => low > high));
    case Std.SmoothStep:
      return somePair(operands[0], operands[1], (low, high) => low === high) ? 0 : -1;
    case Std.Ldexp:
      return lastIf(
        numbersOf(operands[1]).some(
          (exponent) => exponent > (instruction.type.scalar === F32 ? 128 : 16),
        ),
      );
    case Op.BitFieldInsert:
    case Op.BitFieldSExtract:
    case Op.BitFieldUExtract:
      return lastIf(
        somePair(operands[last - 1], operands[last], (offset, count) => offset + count > WORD_BITS),
      );
    case Std.Pow:
      return lastIf(somePair(operands[0], operands[1], (x, y) => x === 0 && y <= 0));
    case Std.Length:
    case Std.Distance:
    case Std.Normalize:
    case Op.Dot: {
      // The squares would overflow on the way.
      const limit = instruction.type.scalar === F32 ? 2 ** 62 : 2 ** 6;
      const isLarge = (each: Instruction): boolean =>
        numbersOf(each).some((x) => Math.abs(x) > limit);
      return operands.every(isKnown) && !operands.every(isLiteral)
        ? operands.findIndex(isLarge)
        : -1;
    }
    default:
      return -1;
  }
}

const FLOAT_FROM_BITS: Helper = {
  name: "float_from",
  parameters: ["bits"],
  body: ([bits]) => bits.as(F32),
};

/** WGSL has no literal for an infinity or a NaN. */
function computeNonFinite(
  context: WgslContext,
  builder: Builder,
  constant: Instruction,
  known = new Map<Instruction, Instruction>(),
): Instruction {
  const { module } = builder;
  const { type, value, operands } = constant;
  if (isFiniteValue(value)) return constant;
  if (isComposite(type)) {
    for (const part of operands)
      if (!known.has(part)) known.set(part, computeNonFinite(context, builder, part, known));
    return builder.construct(
      type,
      operands.map((part) => known.get(part) as Instruction),
    );
  }
  const float = callHelper(context, builder, FLOAT_FROM_BITS, F32, [
    module.uint(float32Bits(value as number)),
  ]);
  return type === F32 ? float : builder.emit(Op.FConvert, type, [float]);
}

/** Gives a literal for an operation on literals, which WGSL would compute in an abstract type. */
function guardConstants(
  context: WgslContext,
  builder: Builder,
  instruction: Instruction,
): Instruction | undefined {
  const { module } = builder;
  const { op, type, operands, flags } = instruction;
  for (let i = 0; i < operands.length; i++) {
    const operand = operands[i];
    if (operand.op === Op.Constant) {
      if (!isFiniteValue(operand.value)) operands[i] = computeNonFinite(context, builder, operand);
    } else if (
      (operand.op === Op.Undef || operand.op === Op.ConstantNull) &&
      isBasic(operand.type) &&
      op !== Op.Variable
    ) {
      operands[i] = module.filled(operand.type, 0);
    }
  }

  hideBadIndices(instruction, builder);
  let bad = badOperand(instruction);
  let value: Value | undefined;
  if (bad < 0 && operands.length > 0 && operands.every(isKnown) && effectOf(op) === Effect.Pure) {
    value = evaluate(op, type, operands, () => (bad = 0));
  }
  if (bad >= 0) operands[bad] = opaque(builder, operands[bad], "operand");
  if (bad >= 0 || value === undefined) return undefined;
  if (op !== Op.CopyObject && operands.every(isLiteral)) return module.constant(type, value);
  if (!(flags & Flag.Opaque)) instruction.value = value;
  return undefined;
}

/** The guards come after the simplification, which can make an operand constant. */
export function simplifyAndGuard(context: WgslContext): void {
  const { module } = context;
  // A WGSL source has the errors that its author gave it.
  const hasOverrides = module.specializations.length > 0 && !context.isFromWgsl;
  const tidy = keepingNames(simplify);
  const guard = keepingNames((instruction, builder) =>
    guardConstants(context, builder, instruction),
  );
  for (const fn of module.functions) {
    rewrite(module, fn, tidy);
    if (hasOverrides) guardOverrides(module, fn);
    rewrite(module, fn, guard);
  }
}
