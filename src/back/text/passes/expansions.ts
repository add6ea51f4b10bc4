// What an operation becomes in a target that lacks it. An expansion may use any other operation, as
// it is lowered in turn. The signs of its operands fit its opcode.
import { unsupported } from "../../../base/diagnostics.js";
import { lazy } from "../../../base/lazy.js";
import type { Builder } from "../../../ir/builder.js";
import { withSign } from "../../../ir/emit/casts.js";
import { composite, type Term, term, terms } from "../../../ir/emit/term.js";
import type { Instruction } from "../../../ir/instruction.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { type Type, U32, vectorOf } from "../../../ir/types.js";
import { Op, Std } from "../../../spirv/grammar/enums.generated.js";
import {
  FACE_FORWARD,
  FLOAT_MOD,
  INVERSE,
  IS_INFINITE,
  IS_NAN,
  REFLECT,
  REFRACT,
} from "./float-helpers.js";
import type { Helper } from "./helpers.js";
import { INTEGER_MOD, MULTIPLY_HIGH } from "./integer-helpers.js";

export interface Expander {
  call(builder: Builder, helper: Helper, type: Type, args: readonly Instruction[]): Instruction;
}

export type Expansion = (
  builder: Builder,
  instruction: Instruction,
  expander: Expander,
) => Instruction;

export const inline =
  (formula: Helper["body"]): Expansion =>
  (builder, { type, operands }) =>
    formula(terms(builder, operands), builder, type).value;

export const called =
  (helper: Helper): Expansion =>
  (builder, { type, operands }, expander) =>
    expander.call(builder, helper, type, operands);

export const asOpcode = (op: Opcode): Expansion => inline(([x]) => x.call(op));

function integerDot(builder: Builder, { op, type, operands }: Instruction): Instruction {
  const [a, b] = operands.slice(0, 2).map((operand, i) => {
    const x = term(
      builder,
      withSign(builder, operand, op === Op.SDot || (op === Op.SUDot && i === 0)),
    );
    if (x.type.count > 1) return x.to(type);
    // Each byte goes to the top, from where a shift brings its sign down with it.
    return x
      .shl(builder.module.constant(vectorOf(U32, 4), [24, 16, 8, 0]))
      .shr(24)
      .to(type);
  });
  const products = a.times(b);
  return Array.from({ length: a.type.count }, (_, i) => products.at(i)).reduce((sum, each) =>
    sum.plus(each),
  ).value;
}

/** For the operations that give a low and a high word. */
function extended(
  builder: Builder,
  { op, type, operands, position }: Instruction,
  expander: Expander,
): Instruction {
  if (operands[0].type.scalar.width !== 32)
    unsupported("text has extended arithmetic only on 32 bits", position);
  const [a, b] = terms(builder, operands).map((each) => each.as(U32));
  const low = op === Op.IAddCarry ? a.plus(b) : op === Op.ISubBorrow ? a.minus(b) : a.times(b);
  let high: Term;
  if (op === Op.IAddCarry) high = low.lt(a).to(U32);
  else if (op === Op.ISubBorrow) high = a.lt(b).to(U32);
  else high = term(builder, expander.call(builder, MULTIPLY_HIGH, a.type, [a.value, b.value]));
  // A negative factor was taken for 2^32 more than it is.
  if (op === Op.SMulExtended)
    high = high.minus(b.where(a.ge(2 ** 31), 0)).minus(a.where(b.ge(2 ** 31), 0));
  const { scalar } = type.members[0].type;
  return composite(builder, type, [low.as(scalar), high.as(scalar)]).value;
}

const expansions = lazy((): Partial<Record<Opcode, Expansion>> => ({
  [Op.SDot]: integerDot,
  [Op.UDot]: integerDot,
  [Op.SUDot]: integerDot,
  [Op.IAddCarry]: extended,
  [Op.ISubBorrow]: extended,
  [Op.UMulExtended]: extended,
  [Op.SMulExtended]: extended,
  [Op.SRem]: inline(([a, b]) => a.minus(b.times(a.over(b)))),
  [Op.FRem]: inline(([a, b]) => a.minus(b.times(a.over(b).call(Std.Trunc)))),
  [Op.SMod]: called(INTEGER_MOD),
  [Op.FMod]: called(FLOAT_MOD),
  [Op.OuterProduct]: inline(([column, row], builder, type) =>
    composite(
      builder,
      type,
      Array.from({ length: type.count }, (_, i) =>
        column.emit(Op.VectorTimesScalar, column.type, row.at(i)),
      ),
    ),
  ),
  [Std.MatrixInverse]: called(INVERSE),
  [Op.IsNan]: called(IS_NAN),
  [Op.IsInf]: called(IS_INFINITE),
  // These only ever miss their form for scalars.
  [Std.Normalize]: asOpcode(Std.FSign),
  [Std.Reflect]: called(REFLECT),
  [Std.FaceForward]: called(FACE_FORWARD),
  [Std.Refract]: called(REFRACT),
}));

export const expansionOf = (op: Opcode): Expansion | undefined => expansions()[op];
