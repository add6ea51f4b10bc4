// A specialization constant of SPIR-V can be computed only by integer arithmetic, logic and Select.
// This spells the other integer operations with those, where an override expression has to become
// one: in a size, or in the initializer of another override.
import type { Instruction } from "../../../ir/instruction.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { isScalarOrVector, type Type, U32 } from "../../../ir/types.js";
import { Op, Std } from "../../../spirv/grammar/enums.generated.js";
import { lowerConstant } from "../../shared/lower/expressions.js";
import {
  ADD,
  AND,
  type ByScalar,
  compare,
  componentWise,
  convert,
  EQUAL,
  LESS,
  OR,
  SHIFT_LEFT,
  SHIFT_RIGHT,
  SUBTRACT,
  XOR,
} from "../../shared/operators.js";
import {
  type Expression,
  isConstantOrSpecialized,
  Kind,
  type Variable,
} from "../../shared/tree.js";
import type { TreeBuilder } from "../../shared/tree-builder.js";
import type { Checker } from "../state/index.js";

const WORD_BITS = 32;
/** The lower half of every field of 2, 4, 8, 16 and 32 bits. */
const LOWER_HALVES = [0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff];

/** A number stands for a constant of the type that its place needs. */
type Part = Expression | number;

/** Each result is an instruction already, so to use it twice does not double the tree. */
class Specializer {
  /** What stands for each value that the tree has bound to a name. */
  private readonly bound = new Map<Variable | undefined, Expression | undefined>();

  constructor(readonly tree: TreeBuilder) {}

  pin(node: Expression): Expression {
    const { tree } = this;
    return node.value === undefined ? tree.specialized(lowerConstant(tree.module, node)) : node;
  }

  apply(operator: ByScalar, a: Expression, b: Part): Expression {
    const right = typeof b === "number" ? this.tree.filled(a.type, b) : b;
    return this.pin(componentWise(this.tree, operator, a, right));
  }

  shift(operator: ByScalar, a: Expression, count: Part): Expression {
    // A shift by the whole width has no result, even where nothing selects it.
    const by =
      typeof count === "number" ? this.tree.uint(count) : this.apply(AND, count, WORD_BITS - 1);
    return this.apply(operator, a, by);
  }

  not(a: Expression): Expression {
    return this.pin(this.tree.operation(Op.Not, a.type, [a]));
  }

  as(a: Expression, scalar: Type): Expression {
    return this.pin(convert(this.tree, a, scalar));
  }

  /** `a operator b ? yes : no` */
  choose(operator: ByScalar, a: Expression, b: Part, yes: Expression, no: Expression): Expression {
    const { tree } = this;
    let test = compare(tree, operator, a, typeof b === "number" ? tree.filled(a.type, b) : b);
    if (test.type.count < yes.type.count) test = tree.splat(test, yes.type.count);
    return this.pin(tree.operation(Op.Select, yes.type, [test, yes, no]));
  }

  /** Gives undefined if it needs float arithmetic. */
  rebuild(node: Expression): Expression | undefined {
    if (isConstantOrSpecialized(node)) return this.pin(node);
    if (node.kind === Kind.Variable) return this.bound.get(node.variable);
    const operands: Expression[] = [];
    for (const operand of node.operands) {
      const rebuilt = this.rebuild(operand);
      if (!rebuilt) return undefined;
      if (node.kind === Kind.Bind && operands.length === 0) this.bound.set(node.variable, rebuilt);
      operands.push(rebuilt);
    }
    this.tree.position = node.position;
    const result = this.assemble(node, operands);
    return result && isConstantOrSpecialized(result) ? this.pin(result) : undefined;
  }

  private assemble(
    { kind, op, type, member, components }: Expression,
    operands: Expression[],
  ): Expression | undefined {
    const { tree } = this;
    switch (kind) {
      case Kind.Bind:
        return operands[1];
      case Kind.Member:
        return tree.member(operands[0], member);
      case Kind.Swizzle:
        return tree.swizzle(operands[0], components);
      case Kind.Index:
        return this.element(operands[0], operands[1]);
      case Kind.Operation:
        return EXPANSIONS[op]?.(this, operands) ?? tree.operation(op, type, operands);
      default:
        return undefined;
    }
  }

  private element(whole: Expression, index: Expression): Expression | undefined {
    const { tree } = this;
    if (index.value !== undefined) return tree.index(whole, index);
    if (!isScalarOrVector(whole.type.element)) return undefined;
    // By halves, so that a long table makes a short chain.
    const among = (start: number, end: number): Expression => {
      if (end - start === 1) return tree.part(whole, start);
      const middle = (start + end) >> 1;
      return this.choose(LESS, index, middle, among(start, middle), among(middle, end));
    };
    return among(0, whole.type.count);
  }
}

type Expansion = (s: Specializer, operands: Expression[]) => Expression;

const min: Expansion = (s, [a, b]) => s.choose(LESS, b, a, b, a);
const max: Expansion = (s, [a, b]) => s.choose(LESS, a, b, b, a);
const clamp: Expansion = (s, [x, low, high]) => min(s, [max(s, [x, low]), high]);
const negated: Expansion = (s, [x]) => s.apply(SUBTRACT, s.tree.filled(x.type, 0), x);

/** Puts the two halves of every field together, for ever wider fields. */
const byHalves =
  (
    join: (s: Specializer, lower: Expression, upper: Expression, width: number) => Expression,
  ): Expansion =>
  (s, [x]) => {
    const joined = LOWER_HALVES.reduce(
      (bits, mask, i) => {
        const upper = s.apply(AND, s.shift(SHIFT_RIGHT, bits, 1 << i), mask);
        return join(s, s.apply(AND, bits, mask), upper, 1 << i);
      },
      s.as(x, U32),
    );
    return s.as(joined, x.type.scalar);
  };

const countBits = /* @__PURE__ */ byHalves((s, lower, upper) => s.apply(ADD, lower, upper));
const reverseBits = /* @__PURE__ */ byHalves((s, lower, upper, width) =>
  s.apply(OR, s.shift(SHIFT_LEFT, lower, width), upper),
);

/** With every lower bit set too, their count gives it, or -1 for zero. */
const highestBit: Expansion = (s, [x]) => {
  const filled = LOWER_HALVES.reduce(
    (bits, _, i) => s.apply(OR, bits, s.shift(SHIFT_RIGHT, bits, 1 << i)),
    x,
  );
  return s.apply(SUBTRACT, countBits(s, [filled]), 1);
};

/** The field goes to the top and comes down again, with its sign if it has one. */
const extractBits: Expansion = (s, [x, offset, count]) => {
  const spare = s.apply(SUBTRACT, s.tree.uint(WORD_BITS), count);
  const raised = s.shift(SHIFT_LEFT, x, s.apply(SUBTRACT, spare, offset));
  return s.choose(EQUAL, count, 0, s.tree.filled(x.type, 0), s.shift(SHIFT_RIGHT, raised, spare));
};

const insertBits: Expansion = (s, [base, field, offset, count]) => {
  const ones = extractBits(s, [s.tree.uint(2 ** WORD_BITS - 1), s.tree.uint(0), count]);
  const mask = s.as(s.shift(SHIFT_LEFT, ones, offset), base.type.scalar);
  const changes = s.apply(XOR, base, s.shift(SHIFT_LEFT, field, offset));
  return s.apply(XOR, base, s.apply(AND, changes, mask));
};

function vote(s: Specializer, operator: ByScalar, bools: Expression): Expression {
  const lanes = Array.from({ length: bools.type.count }, (_, i) => s.tree.part(bools, i));
  return lanes.reduce((result, lane) => s.apply(operator, result, lane));
}

const EXPANSIONS: Partial<Record<Opcode, Expansion>> = {
  [Std.SMin]: min,
  [Std.UMin]: min,
  [Std.SMax]: max,
  [Std.UMax]: max,
  [Std.SClamp]: clamp,
  [Std.UClamp]: clamp,
  [Std.SAbs]: (s, [x]) => max(s, [x, negated(s, [x])]),
  [Std.SSign]: (s, [x]) => clamp(s, [x, s.tree.filled(x.type, -1), s.tree.filled(x.type, 1)]),
  [Op.All]: (s, [bools]) => vote(s, AND, bools),
  [Op.Any]: (s, [bools]) => vote(s, OR, bools),
  [Op.BitCount]: countBits,
  [Op.BitReverse]: reverseBits,
  [Std.FindUMsb]: highestBit,
  [Std.FindSMsb]: (s, [x]) => highestBit(s, [s.choose(LESS, x, 0, s.not(x), x)]),
  [Std.FindILsb]: (s, [x]) => {
    const bits = s.as(x, U32);
    return s.as(highestBit(s, [s.apply(AND, bits, negated(s, [bits]))]), x.type.scalar);
  },
  [Op.BitFieldSExtract]: extractBits,
  [Op.BitFieldUExtract]: extractBits,
  [Op.BitFieldInsert]: insertBits,
};

/** An override expression as a specialization constant, unless the output cannot compute it as one. */
export function specialize(cx: Checker, node: Expression): Instruction | undefined {
  const rebuilt = cx.settings.staysWgsl ? node : new Specializer(cx.tree).rebuild(node);
  return rebuilt && lowerConstant(cx.module, rebuilt);
}
