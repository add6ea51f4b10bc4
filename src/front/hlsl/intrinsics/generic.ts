// Intrinsics that take any shape. In a signature such as "boolT (T, out T, t)", `T` is the type in
// which the arguments meet, `t` its scalar, `T3` a vector of three, and `boolT` its shape in bools.
import type { Opcode } from "../../../ir/opcodes.js";
import { F64, Type } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import {
  ADD,
  type ByScalar,
  compare,
  componentWise,
  convert,
  multiply,
  opcodeFor,
  SUBTRACT,
} from "../../shared/operators.js";
import { TreeBuilder } from "../../shared/tree-builder.js";
import { Expression } from "../../shared/tree.js";
import { Context } from "../check/context.js";
import { type Argument, byRows, commonScalar, commonShape } from "../check/conversions.js";
import { Typed } from "../check/typed.js";
import { hasRows, HlslType, isBool, isFloat, isNumeric } from "../types.js";
import { Call, type Handler } from "./call.js";

/** The scalars that an intrinsic takes. Others are converted. */
export const enum Domain {
  Float,
  /** Vulkan has no such function of doubles. */
  Single,
  Number,
  Integer,
  Any,
}

/** `args` leaves out the output parameters. With rows of matrices, it is called once for each. */
export type Formula = (args: readonly Expression[], type: Type, call: Call) => Expression;
export type Operation = Opcode | ByScalar | Formula;

function scalarIn(call: Call, domain: Domain, scalar: HlslType): HlslType {
  const { types } = call.c;
  if (domain === Domain.Any) return scalar;
  if (domain === Domain.Integer && isFloat(scalar)) call.refuse("it takes integers");
  if (domain >= Domain.Number) return isBool(scalar) ? types.int : scalar.element;
  return !isFloat(scalar) || (domain === Domain.Single && scalar.ir === F64) ? types.float : scalar;
}

/** The type in which these arguments meet. */
export function meet(call: Call, domain: Domain, args: readonly Typed[]): HlslType {
  const { types } = call.c;
  if (!args.every(({ type }) => isNumeric(type))) call.refuse();
  let shape = args[0].type;
  let widest: Argument = args[0];
  for (let i = 1; i < args.length; i++) {
    shape = commonShape(shape, args[i].type) ?? call.refuse();
    const scalar = commonScalar(widest, args[i]);
    const isLiteral = widest.literal !== undefined && args[i].literal !== undefined;
    widest = { type: scalar, literal: isLiteral ? widest.literal : undefined };
  }
  return types.withScalar(shape, scalarIn(call, domain, widest.type.scalar));
}

function typeFor({ types }: Context, word: string, met: HlslType): HlslType {
  if (word === "T") return met;
  if (word === "t") return met.scalar;
  if (word === "void") return types.void;
  if (word[0] === "T") return types.vector(met.scalar, Number(word[1]));
  return word.endsWith("T")
    ? types.withScalar(met, types.named(word.slice(0, -1)))
    : types.named(word);
}

export function apply(
  call: Call,
  operation: Operation,
  args: readonly Expression[],
  type: Type,
): Expression {
  if (typeof operation === "function") return operation(args, type, call);
  return call.tree.operation(
    typeof operation === "number" ? operation : opcodeFor(operation, args[0].type.scalar),
    type,
    args,
  );
}

/** `outputs` gives the value of each `out` parameter. */
export function generic(
  domain: Domain,
  signature: string,
  operation: Operation | undefined,
  ...outputs: Operation[]
): Handler {
  const [result, ...words] = signature.match(/(?:out )?\w+/g) as string[];
  const inputs = words.filter((word) => !word.startsWith("out "));
  const meets = inputs.map((word) => word.includes("T"));
  return (call) => {
    const { c } = call;
    call.expectCount(words.length);
    const meeting = call.args.filter((_, i) => meets[i]);
    const met = meeting.length > 0 ? meet(call, domain, meeting) : c.types.float;
    const type = typeFor(c, result, met);
    if (hasRows(met) && !result.endsWith("T") && outputs.length === 0) call.refuse();
    const args = inputs.map((word, i) => call.value(i, typeFor(c, word, met)));
    const compute = (what: Operation, to: HlslType): Expression =>
      byRows(c, to, args, (row, ir) => apply(call, what, row, ir));
    outputs.forEach((output, i) => {
      const to = typeFor(c, words[inputs.length + i].slice("out ".length), met);
      call.output(inputs.length + i, to, compute(output, to));
    });
    return call.finish(type, operation === undefined ? undefined : compute(operation, type));
  };
}

/** A formula from operators and constants, which take the type of what they meet. */
export function formula(write: (m: Maths, ...args: Expression[]) => Expression): Formula {
  return (args, type, { tree }) => write(new Maths(tree, type), ...args);
}

type Term = Expression | number;

export class Maths {
  constructor(
    readonly tree: TreeBuilder,
    readonly result: Type,
  ) {}

  add(a: Expression, b: Term): Expression {
    return this.binary(ADD, a, b);
  }

  subtract(a: Expression, b: Term): Expression {
    return this.binary(SUBTRACT, a, b);
  }

  times(a: Expression, b: Term): Expression {
    return multiply(this.tree, a, this.term(b, a.type.scalar));
  }

  binary(operator: ByScalar, a: Expression, b: Term): Expression {
    return componentWise(this.tree, operator, a, this.term(b, a.type.scalar));
  }

  compare(operator: ByScalar, a: Expression, b: Term): Expression {
    return compare(this.tree, operator, a, this.term(b, a.type));
  }

  /** An operation whose result has the type of its first operand. */
  of(op: Opcode, first: Expression, ...rest: Term[]): Expression {
    return this.tree.operation(op, first.type, [
      first,
      ...rest.map((x) => this.term(x, first.type)),
    ]);
  }

  to(type: Type, op: Opcode, ...operands: Expression[]): Expression {
    return this.tree.operation(op, type, operands);
  }

  select(condition: Expression, a: Expression, b: Term): Expression {
    return this.to(a.type, Op.Select, condition, a, this.term(b, a.type));
  }

  convert(value: Expression, scalar = this.result.scalar): Expression {
    return convert(this.tree, value, scalar);
  }

  /** The result, from a function of each component of the arguments. */
  byLanes(args: readonly Expression[], f: (...lanes: Expression[]) => Expression): Expression {
    const { tree, result } = this;
    if (result.count === 1) return f(...args);
    return tree.construct(
      result,
      Array.from({ length: result.count }, (_, i) => f(...args.map((x) => tree.part(x, i)))),
    );
  }

  private term(term: Term, type: Type): Expression {
    return typeof term === "number" ? this.tree.filled(type, term) : term;
  }
}
