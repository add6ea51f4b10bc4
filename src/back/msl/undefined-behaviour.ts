// C++ lets a compiler assume that no signed integer overflows, that nothing is divided by zero, and
// that every loop ends. The source languages give the first a result, and let none of the three harm
// the rest of a shader. Code that is known to be safe stays as it is.

import { lazy } from "../../base/lazy.js";
import { Builder } from "../../ir/builder.js";
import { keepingNames } from "../../ir/emit/names.js";
import { term, Term, terms } from "../../ir/emit/term.js";
import { breakingArm } from "../../ir/flow.js";
import { Instruction } from "../../ir/instruction.js";
import { Ir, type Opcode } from "../../ir/opcodes.js";
import { Effect, has, isTerminator, OpTrait } from "../../ir/traits.js";
import { BOOL, intType, TypeKind, U16, U32, vectorOf } from "../../ir/types.js";
import { contains, rewrite, type Rewriter } from "../../ir/walk.js";
import { Op, SourceLanguage, Std } from "../../spirv/grammar/enums.generated.js";
import { intrinsic } from "../text/intrinsics.js";
import { callHelper, type Helper } from "../text/passes/helpers.js";
import { INTEGER_MOD } from "../text/passes/integer-helpers.js";
import { MslContext } from "./context.js";
import { rangeOfType, Ranges } from "./ranges.js";

const WRAPPING: readonly Opcode[] = [Op.IAdd, Op.ISub, Op.IMul, Op.SNegate, Op.ShiftLeftLogical];

/** The divisor, or 1 where it is zero or where the quotient would overflow. */
function safeDivisor(a: Term, b: Term): Term {
  const overflows = a.eq(rangeOfType(a.type)[0]).and(b.eq(-1));
  return b.filled(1).where(b.eq(0).or(overflows), b).named("divisor");
}

const helperOf = (name: string, body: (a: Term, b: Term) => Term): Helper => ({
  name,
  parameters: ["a", "b"],
  body: ([a, b]) => body(a, b),
});

/** Metal's `%` is undefined for negative numbers. */
const remainder = (a: Term, b: Term): Term => a.minus(a.over(b).times(b));

const helpers = lazy(() => ({
  divide: helperOf("divide", (a, b) => a.over(safeDivisor(a, b))),
  remainder: helperOf("remainder", (a, b) => remainder(a, safeDivisor(a, b))),
  // Direct3D gives all ones for a divisor of zero.
  directDivide: helperOf("divide", (a, b) => a.over(b.max(1)).where(b.ne(0), -1)),
  directRemainder: helperOf("remainder", (a, b) => a.rem(b.max(1)).where(b.ne(0), -1)),
}));

const KEEPS_GOING = `static bool keeps_going(thread uint2& trips) {
  trips += uint2(1u, uint(trips.x == 0xffffffffu));
  return trips.y != 0xffffffffu;
}`;

function wrapped(builder: Builder, { op, type, operands }: Instruction): Instruction {
  const { width } = type.scalar;
  // A narrow scalar would be promoted to a signed `int`.
  const unsigned = intType(type.count === 1 ? Math.max(width, 32) : width, false);
  const [a, b] = terms(builder, operands);
  const x = a.to(unsigned);
  if (op === Op.SNegate) return x.filled(0).minus(x).to(type.scalar).value;
  return x.emit(op, x.type, op === Op.ShiftLeftLogical ? b : b.to(unsigned)).to(type.scalar).value;
}

class Guard {
  private readonly ranges: Ranges;

  constructor(
    private readonly context: MslContext,
    fn: Instruction,
  ) {
    this.ranges = new Ranges(fn);
  }

  lower(instruction: Instruction, builder: Builder): Instruction | undefined {
    const { op, type } = instruction;
    if (op === Ir.Loop) return this.boundLoop(instruction, builder);
    if (type.scalar.kind !== TypeKind.Int) return undefined;
    const isExact = this.ranges.note(instruction);
    const mayOverflow = type.scalar.signed || (type === U16 && op === Op.IMul);
    if (WRAPPING.includes(op))
      return mayOverflow && !isExact ? wrapped(builder, instruction) : undefined;
    const result =
      op === Std.UMin ? this.withoutClamp(instruction) : this.division(instruction, builder);
    if (result) this.ranges.pass(instruction, result);
    return result;
  }

  /** The clamp of an index that is in range anyway. */
  private withoutClamp({ type, operands: [index, last] }: Instruction): Instruction | undefined {
    if (type.scalar.width > 32) return undefined;
    return this.ranges.of(index)[1] <= this.ranges.of(last)[0] ? index : undefined;
  }

  private division({ op, type, operands }: Instruction, builder: Builder): Instruction | undefined {
    if (!has(op, OpTrait.IntegerArithmetic)) return undefined;
    const { context, ranges } = this;
    const [dividend, divisor] = operands.map((operand) => ranges.of(operand));
    const isSafe = divisor[0] > 0 || divisor[1] < -1 || context.options.hasSafeDivisors;
    const call = (helper: Helper, lowering?: Rewriter): Instruction =>
      callHelper(context, builder, helper, type, operands, lowering);
    if (op === Op.SDiv) return isSafe ? undefined : call(helpers().divide);
    if (op === Op.SRem || op === Op.SMod) {
      if (dividend[0] >= 0 && divisor[0] > 0) return undefined;
      return op === Op.SRem
        ? call(helpers().remainder)
        : call(INTEGER_MOD, (each, inner) => this.lower(each, inner));
    }
    if (isSafe) return undefined;
    if (context.options.language === SourceLanguage.HLSL)
      return call(op === Op.UDiv ? helpers().directDivide : helpers().directRemainder);
    return builder.emit(op, type, [operands[0], term(builder, operands[1]).max(1).value]);
  }

  /** A loop that may not end gets a counter that ends it, after more trips than any device makes. */
  private boundLoop(loop: Instruction, builder: Builder): undefined {
    const { module, options, prelude } = this.context;
    if (this.ranges.isFinite(loop)) return undefined;
    const [body] = loop.blocks;
    const leaves = ({ op, operands }: Instruction): boolean =>
      op === Op.Return || op === Op.ReturnValue || (op === Ir.Break && operands[0] === loop);
    if (!options.boundsLoops && contains([loop], leaves)) return undefined;

    prelude.add(KEEPS_GOING);
    const pair = vectorOf(U32, 2);
    const trips = builder.variable("trips", pair, module.filled(pair, 0));
    const check = new Builder(module);
    check.position = loop.position;
    check.breakUnless(intrinsic(check, "keeps_going", BOOL, [trips], Effect.Writes), loop);
    // The loop's own test stays first, where the printer looks for it.
    const first = body.findIndex(({ op, blocks }) => blocks.length > 0 || isTerminator(op));
    body.splice(first >= 0 && breakingArm(body[first]) >= 0 ? first + 1 : 0, 0, ...check.block);
    return undefined;
  }
}

export function defineBehaviour(context: MslContext): void {
  const { module } = context;
  // The helpers that this adds are safe as they are.
  for (const fn of [...module.functions]) {
    const guard = new Guard(context, fn);
    rewrite(
      module,
      fn,
      keepingNames((instruction, builder) => guard.lower(instruction, builder)),
    );
  }
}
