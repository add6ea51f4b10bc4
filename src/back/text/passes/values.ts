// SPIR-V keeps every local and every parameter in memory. These passes make values of those that
// never change.
import type { Builder } from "../../../ir/builder.js";
import { keepingNames, named } from "../../../ir/emit/names.js";
import { extractPath } from "../../../ir/emit/paths.js";
import { bodyOf, type Instruction } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { indicesOf, isAccessChain, isPlace, rootOf } from "../../../ir/pointers.js";
import { isFloating } from "../../../ir/traits.js";
import { isHandle, TypeKind } from "../../../ir/types.js";
import { reachedBy, rewrite, walk } from "../../../ir/walk.js";
import { hasAliasedArguments } from "../../../lower/shared/pointer-parameters.js";
import { Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";

/** The variables and parameters that something other than a load reaches through a pointer. */
function changeableIn(fn: Instruction): Set<Instruction> {
  const changeable = new Set<Instruction>();
  walk(bodyOf(fn), (instruction) => {
    const { op, operands } = instruction;
    if (op === Op.Load || op === Op.CopyObject || isAccessChain(instruction)) return;
    for (const operand of operands) {
      if (operand.type.kind === TypeKind.Pointer) changeable.add(rootOf(operand));
    }
  });
  return changeable;
}

/** Replaces the loads from some variables by selections from the values that stand for them. */
function readFromValues(
  module: Module,
  fn: Instruction,
  values: Map<Instruction, Instruction>,
  declare?: (variable: Instruction, builder: Builder) => Instruction | undefined,
): void {
  const rewriter = keepingNames((instruction, builder) => {
    const { op, operands } = instruction;
    if (op === Op.Variable) {
      const value = declare?.(instruction, builder);
      if (value) values.set(instruction, value);
      return value && null;
    }
    if (isPlace(instruction)) return values.has(rootOf(instruction)) ? null : undefined;
    const value = op === Op.Load ? values.get(rootOf(operands[0])) : undefined;
    return value && extractPath(builder, value, indicesOf(operands[0]));
  });
  rewrite(module, fn, rewriter);
}

/** Turns the variables that never change after their declaration into values. */
export function promoteUnchanged(
  module: Module,
  fn: Instruction,
  madeUp: RegExp | undefined,
): void {
  const changeable = changeableIn(fn);
  readFromValues(module, fn, new Map(), (variable, builder) => {
    const [value] = variable.operands;
    if (!value || changeable.has(variable)) return undefined;
    const { name } = variable;
    if (name === "" || madeUp?.test(name) || isHandle(value.type)) return value;
    const isFresh = builder.block.at(-1) === value && value.name === "" && !isFloating(value.op);
    if (!isFresh) return named(builder, value, name);
    value.name = name;
    return value;
  });
}

/** Passes by value what a function only reads. */
export function passByValue({ module }: TextContext): void {
  const { functions } = reachedBy(module);
  let hasAliases = false;
  for (const fn of functions) {
    walk(
      bodyOf(fn),
      (call) => (hasAliases ||= call.op === Op.FunctionCall && hasAliasedArguments(call)),
    );
  }
  // A write through one parameter would show through the other.
  if (hasAliases) return;

  for (const fn of functions) {
    rewrite(module, fn, ({ op, operands }, builder) => {
      if (op !== Op.FunctionCall) return undefined;
      operands[0].operands.forEach(({ type }, i) => {
        const argument = operands[i + 1];
        if (type !== argument.type && isPlace(argument)) operands[i + 1] = builder.load(argument);
      });
      return undefined;
    });
    const changeable = changeableIn(fn);
    const values = new Map<Instruction, Instruction>();
    fn.operands = fn.operands.map((parameter) => {
      const { kind, storage, element } = parameter.type;
      const isLocal = kind === TypeKind.Pointer && storage === StorageClass.Function;
      if (!isLocal || changeable.has(parameter)) return parameter;
      const value = module.create(Op.FunctionParameter, element, [], parameter.position);
      value.name = parameter.name;
      values.set(parameter, value);
      return value;
    });
    if (values.size > 0) readFromValues(module, fn, values);
  }
}
