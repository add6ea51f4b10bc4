// Turns specialization constants into plain ones, and with them whatever is computed from those
// alone: expressions, array sizes and the workgroup size. Each changes in place, so every use sees it.
import { fail } from "../base/diagnostics.js";
import { NOWHERE } from "../base/sources.js";
import { decorationValue, NO_ANNOTATIONS } from "../ir/annotations.js";
import { evaluate } from "../ir/evaluate/index.js";
import { Flag, type Instruction, numberOf, type Scalar, type Value } from "../ir/instruction.js";
import type { Module } from "../ir/module.js";
import { Ir } from "../ir/opcodes.js";
import { visitOperandsFirst } from "../ir/operands-first.js";
import { isSpecialization } from "../ir/traits.js";
import { childCount, TypeKind } from "../ir/types.js";
import { fitScalar } from "../ir/values.js";
import { walkModule } from "../ir/walk.js";
import { Decoration, Op } from "../spirv/grammar/enums.generated.js";

/** By name, or by id in decimal. */
export type SpecializationValues = Readonly<Record<string, number | bigint | boolean>>;

const keysOf = (constant: Instruction): string[] => {
  const id = decorationValue(constant, Decoration.SpecId);
  return [constant.name, id === undefined ? "" : String(id)].filter(Boolean);
};

function fitted(constant: Instruction, key: string, given: Scalar): Scalar {
  const { type, position } = constant;
  const number = typeof given === "boolean" ? Number(given) : given;
  if (type.kind === TypeKind.Float) {
    const value = fitScalar(number, type);
    if (Number.isFinite(value)) return value;
  } else if (typeof number === "bigint" || Number.isInteger(number)) {
    const value = fitScalar(number, type);
    if (BigInt(value) === BigInt(number)) return value;
  }
  const message = `${given} does not fit the type of specialization constant '${key}'`;
  return fail("bad-specialization", message, position);
}

class Freezer {
  private readonly seen = new Set<Instruction>();

  constructor(private readonly module: Module) {}

  freeze(constant: Instruction, value: Value): void {
    constant.op = Op.Constant;
    constant.value = value;
    constant.operands = this.module.constant(constant.type, value).operands;
    constant.name = "";
    constant.flags = Flag.None;
    constant.annotations = NO_ANNOTATIONS;
  }

  private isStale(value: Instruction): boolean {
    return isSpecialization(value.op) && value.op !== Op.SpecConstant && !this.seen.has(value);
  }

  update(value: Instruction): void {
    if (this.isStale(value))
      visitOperandsFirst(
        value,
        (part) => this.isStale(part),
        (part) => this.compute(part),
      );
  }

  /** Brings an expression's default up to date, and freezes it if all that it reads is frozen. */
  private compute(expression: Instruction): void {
    const { op, type, operands } = expression;
    this.seen.add(expression);
    if (operands.some(({ value }) => value === undefined)) return;
    const value =
      op === Op.SpecConstantOp
        ? evaluate(numberOf(operands[0]), type, operands.slice(1))
        : evaluate(Op.CompositeConstruct, type, operands);
    if (value === undefined) return;
    expression.value = value;
    const fits = typeof value !== "object" || value.length === childCount(type);
    const isFixed = operands.every((x) => x.op === Op.Constant || x.op === Ir.Literal);
    if (fits && isFixed && !type.countValue) this.freeze(expression, value);
  }

  /** Gives a size as it now is. */
  size(size: Instruction, what: string): number {
    this.update(size);
    const count = numberOf(size);
    if (size.op === Op.Constant && count < 1) {
      fail("bad-specialization", `specializing makes ${what} ${count}`, size.position);
    }
    return count;
  }
}

function updateUses(module: Module, freezer: Freezer): void {
  for (const type of module.arrayTypes()) {
    if (!type.countValue) continue;
    type.count = freezer.size(type.countValue, "an array's size");
    if (type.countValue.op === Op.Constant) type.countValue = undefined;
  }
  for (const { workgroupSize = [], modes } of module.entryPoints) {
    for (const size of workgroupSize) freezer.size(size, "a workgroup's size");
    for (const { operands } of modes) for (const operand of operands) freezer.update(operand);
  }
  for (const constant of module.specializations) freezer.update(constant);
  const updateOperands = ({ operands }: Instruction): void => {
    for (const operand of operands) freezer.update(operand);
  };
  module.globals.forEach(updateOperands);
  walkModule(module, updateOperands);
}

/** Freezes the constants that `values` names, and with `freezesAll` the others at their defaults. */
export function specialize(
  module: Module,
  values: SpecializationValues,
  freezesAll: boolean,
): void {
  const constants = module.specializations.filter(({ op }) => op === Op.SpecConstant);
  const given = new Map<Instruction, Scalar>();
  for (const [key, value] of Object.entries(values)) {
    const named = constants.filter((constant) => keysOf(constant).includes(key));
    if (named.length === 0) {
      const known = constants.map((constant) => keysOf(constant)[0]).join(", ");
      const hint = known ? `the shader has ${known}` : "the shader has none";
      fail("bad-specialization", `no specialization constant '${key}'`, NOWHERE, { hint });
    }
    for (const constant of named) {
      if (given.has(constant)) {
        const message = `specialization constant '${key}' is given by both its name and its id`;
        fail("bad-specialization", message, constant.position);
      }
      given.set(constant, fitted(constant, key, value));
    }
  }

  const freezer = new Freezer(module);
  for (const constant of constants) {
    const value = given.get(constant) ?? (freezesAll ? constant.value : undefined);
    if (value !== undefined) freezer.freeze(constant, value);
  }
  updateUses(module, freezer);
  module.specializations = module.specializations.filter(({ op }) => op !== Op.Constant);
}
