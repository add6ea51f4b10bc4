// For a target without `precise`. Each precise result goes through an exclusive or with a zero that
// no compiler can know to be one, and so cannot be fused with, or reordered past, the next operation.
import { NOWHERE } from "../../../base/sources.js";
import type { Stage } from "../../../base/stage.js";
import { Builder } from "../../../ir/builder.js";
import { keepingNames } from "../../../ir/emit/names.js";
import { composite, term, type Term, terms } from "../../../ir/emit/term.js";
import { bodyOf, Flag, type Instruction } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { Ir, type Opcode } from "../../../ir/opcodes.js";
import { has, OpTrait } from "../../../ir/traits.js";
import { F32, isScalarOrVector, type Type, U32, vectorOf } from "../../../ir/types.js";
import { builtInInput } from "../../../ir/varyings.js";
import { contains, rewrite } from "../../../ir/walk.js";
import { BuiltIn, Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";
import { callHelper, type Helper } from "./helpers.js";

/** For each stage: an input with a 32-bit component whose highest bit no device sets. */
const sources = (): Partial<Record<Stage, readonly [BuiltIn, Type]>> => ({
  vertex: [BuiltIn.InstanceIndex, U32],
  fragment: [BuiltIn.FragCoord, vectorOf(F32, 4)],
  compute: [BuiltIn.NumWorkgroups, vectorOf(U32, 3)],
});

function addZero(module: Module): Instruction {
  const zero = module.addGlobal("runtimeZero", U32, StorageClass.Private, NOWHERE);
  for (const entry of module.entryPoints) {
    const [builtIn, type] = sources()[entry.stage] as readonly [BuiltIn, Type];
    const builder = new Builder(module);
    builder.position = entry.fn.position;
    const input = term(builder, builder.load(builtInInput(module, entry, builtIn, type)));
    builder.store(zero, input.slice(0, 1).as(U32).shr(31).value);
    bodyOf(entry.fn).unshift(...builder.block);
  }
  return zero;
}

const range = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

/** Takes products of vectors and matrices apart, so that each step can be kept. */
function inSteps(
  builder: Builder,
  op: Opcode,
  type: Type,
  [a, b]: Term[],
  keep: (x: Term) => Term,
): Term {
  const again = (op: Opcode, type: Type, ...operands: Term[]): Term =>
    inSteps(builder, op, type, operands, keep);
  const sum = (parts: Term[]): Term => parts.reduce((total, part) => keep(total.plus(part)));
  const each = (part: (i: number) => Term): Term =>
    composite(builder, type, range(type.count).map(part));
  switch (op) {
    case Op.Dot: {
      const products = keep(a.times(b));
      return sum(range(a.type.count).map((i) => products.at(i)));
    }
    case Op.MatrixTimesVector:
      return sum(
        range(a.type.count).map((i) => again(Op.VectorTimesScalar, type, a.at(i), b.at(i))),
      );
    case Op.VectorTimesMatrix:
      return each((i) => again(Op.Dot, type.scalar, a, b.at(i)));
    case Op.MatrixTimesMatrix:
      return each((i) => again(Op.MatrixTimesVector, type.element, a, b.at(i)));
    case Op.OuterProduct:
      return each((i) => again(Op.VectorTimesScalar, type.element, a, b.at(i)));
    case Op.MatrixTimesScalar:
      return each((i) => again(Op.VectorTimesScalar, type.element, a.at(i), b));
    case Ir.MatrixAdd:
    case Ir.MatrixSubtract:
      return each((i) =>
        again(op === Ir.MatrixAdd ? Op.FAdd : Op.FSub, type.element, a.at(i), b.at(i)),
      );
    default:
      return keep(a.emit(op, type, b));
  }
}

const isArithmetic = ({ op }: Instruction): boolean =>
  has(op, OpTrait.FloatArithmetic) && op !== Op.FNegate;

export function keepPrecise(context: TextContext): void {
  const { module } = context;
  const isPrecise = (each: Instruction): boolean =>
    (each.flags & Flag.Precise) !== 0 && isArithmetic(each);
  const functions = module.functions.filter((fn) => contains(bodyOf(fn), isPrecise));
  if (functions.length === 0) return;
  const zero = addZero(module);
  const helper: Helper = {
    name: "keep",
    parameters: ["x"],
    body: ([x], builder) => x.to(F32).as(U32).xor(builder.load(zero)).as(F32).to(x.type.scalar),
  };
  const rewriter = keepingNames((instruction, builder) => {
    if (!isPrecise(instruction)) return undefined;
    const keep = (x: Term): Term =>
      term(builder, callHelper(context, builder, helper, x.type, [x.value]));
    // SPIR-V may mark only the sum, and not the product that must stay out of it.
    const operands = terms(builder, instruction.operands).map((x) =>
      isArithmetic(x.value) && isScalarOrVector(x.type) ? keep(x) : x,
    );
    return inSteps(builder, instruction.op, instruction.type, operands, keep).value;
  });
  for (const fn of functions) rewrite(module, fn, rewriter);
}
