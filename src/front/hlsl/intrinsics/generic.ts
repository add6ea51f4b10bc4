// Intrinsics that take any shape. In a signature such as "boolT (T, out T, t)", `T` is the type in
// which the arguments meet, `t` its scalar, `T3` a vector of three, and `boolT` its shape in bools.
import { mapped } from "../../../base/lists.js";
import type { Opcode } from "../../../ir/opcodes.js";
import { F64, type Type } from "../../../ir/types.js";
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
import type { TreeBuilder } from "../../shared/tree-builder.js";
import type { Expression } from "../../shared/tree.js";
import type { TypeTable } from "../state/type-table.js";
import { Typed } from "../state/typed.js";
import { hasRows, type HlslType, isBool, isFloat, isNumeric } from "../state/types.js";
import { byRows, untyped } from "../values/conversions.js";
import { type Argument, commonScalar, intrinsicShape, isUntyped } from "../values/costs.js";
import type { Call, Handler } from "./call.js";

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
  if (domain === Domain.Integer && isFloat(scalar)) return types.int;
  if (domain >= Domain.Number) return isBool(scalar) ? types.int : scalar.element;
  return !isFloat(scalar) || (domain === Domain.Single && scalar.ir === F64) ? types.float : scalar;
}

/** The type in which the first `count` arguments meet. */
export function meet(call: Call, domain: Domain, count = call.args.length): HlslType {
  const { args } = call;
  let shape = isNumeric(args[0].type) ? args[0].type : call.refuse();
  let widest: Argument = args[0];
  for (let i = 1; i < count; i++) {
    const arg = args[i];
    shape = isNumeric(arg.type) ? intrinsicShape(call.c.types, shape, arg.type) : call.refuse();
    const type = commonScalar(call.c.types, widest, arg);
    const { literal, ways } = isUntyped(arg) ? widest : arg;
    widest = { type, literal, ways };
  }
  return call.c.types.withScalar(shape, scalarIn(call, domain, widest.type.scalar));
}

/** A word of a signature, as a function of the type in which the arguments meet. */
type Pattern = (types: TypeTable, met: HlslType) => HlslType;

const asMet: Pattern = (_, met) => met;

function patternOf(word: string): Pattern {
  if (word === "T") return asMet;
  if (word === "t") return (_, met) => met.scalar;
  if (word === "void") return (types) => types.void;
  if (word[0] === "T") return (types, met) => types.vector(met.scalar, Number(word[1]));
  if (!word.endsWith("T")) return (types) => types.named(word);
  return (types, met) => types.withScalar(met, types.named(word.slice(0, -1)));
}

interface Signature {
  readonly result: Pattern;
  readonly inputs: readonly Pattern[];
  readonly outputs: readonly Pattern[];
  /** How many arguments meet. They come first. */
  readonly meeting: number;
  readonly takesRows: boolean;
  /** Whether the result is made of the scalar in which the arguments meet. */
  readonly keepsScalar: boolean;
}

function parseSignature(text: string): Signature {
  const [result, ...words] = text.match(/(?:out )?\w+/g) as string[];
  const inputs = words.filter((word) => !word.startsWith("out "));
  const outputs = words.slice(inputs.length).map((word) => word.slice("out ".length));
  return {
    result: patternOf(result),
    inputs: inputs.map(patternOf),
    outputs: outputs.map(patternOf),
    meeting: inputs.filter((word) => word.includes("T")).length,
    takesRows: result.endsWith("T") || outputs.length > 0,
    keepsScalar: result === "T" || result === "t",
  };
}

function apply(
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

function callGeneric(
  call: Call,
  domain: Domain,
  signature: Signature,
  operation: Operation | undefined,
  outputs: readonly Operation[],
): Typed {
  const { c } = call;
  const { types } = c;
  const { inputs, meeting } = signature;
  call.expectCount(inputs.length + outputs.length);
  const met = meeting > 0 ? meet(call, domain, meeting) : types.float;
  const type = signature.result(types, met);
  if (hasRows(met) && !signature.takesRows) call.refuse();
  // One instruction mentions each argument once, and in order.
  const isDirect =
    operation !== undefined &&
    typeof operation !== "function" &&
    outputs.length === 0 &&
    !hasRows(type);
  const args = mapped(inputs, (input, i) =>
    isDirect ? call.converted(i, input(types, met)) : call.value(i, input(types, met)),
  );
  if (isDirect) return new Typed(type, apply(call, operation, args, type.ir));

  const compute = (what: Operation, to: HlslType): Expression =>
    byRows(c, to, args, (row, ir) => apply(call, what, row, ir));
  outputs.forEach((output, i) => {
    const to = signature.outputs[i](types, met);
    call.output(inputs.length + i, to, compute(output, to));
  });
  return call.finish(type, operation === undefined ? undefined : compute(operation, type));
}

/** `outputs` gives the value of each `out` parameter. */
export function generic(
  domain: Domain,
  text: string,
  operation: Operation | undefined,
  ...outputs: Operation[]
): Handler {
  let signature: Signature | undefined;
  return (call) => {
    signature ??= parseSignature(text);
    const result = callGeneric(call, domain, signature, operation, outputs);
    const staysUntyped =
      signature.keepsScalar && isFloat(result.type) && call.args.every(isUntyped);
    return staysUntyped ? untyped(call.c, result, call.args) : result;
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
      ...mapped(rest, (x) => this.term(x, first.type)),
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
