// Text languages pass only whole local variables by pointer. For any other argument the callee is
// cloned, so that it names the variable itself and is passed the indices.
import { Builder } from "../../ir/builder.js";
import { cloneFunction } from "../../ir/copier.js";
import { accessPath } from "../../ir/emit/paths.js";
import { bodyOf, type Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { indicesOf, isPlace, rootOf } from "../../ir/pointers.js";
import { isFloating } from "../../ir/traits.js";
import { type Type, TypeKind } from "../../ir/types.js";
import { dropUnreachable, rewrite } from "../../ir/walk.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";

const isLocal = ({ type }: Instruction): boolean => type.storage === StorageClass.Function;

/** Whether two pointer arguments of a call lead into one variable. */
export function hasAliasedArguments({ operands }: Instruction): boolean {
  const roots = operands.filter(({ type }) => isMemoryPointer(type)).map(rootOf);
  return new Set(roots).size < roots.length;
}

const isMemoryPointer = ({ kind, storage }: Instruction["type"]): boolean =>
  kind === TypeKind.Pointer &&
  storage !== StorageClass.UniformConstant &&
  storage !== StorageClass.PhysicalStorageBuffer;

/** Whether the target cannot pass this texture or sampler. */
type HandleRule = (handle: Type) => boolean;

function needsClone(argument: Instruction, isAliased: boolean, isUnpassable: HandleRule): boolean {
  const { type } = argument;
  if (!isPlace(argument)) return false;
  if (type.storage === StorageClass.UniformConstant)
    return type.element.kind === TypeKind.Array || isUnpassable(type.element);
  return isAliased || type.storage !== StorageClass.Function;
}

/** An argument as its callee will see it: a global, a constant, or the number of a parameter. */
type Step = Instruction | number;

/** The arguments that are left, and how the callee finds each old one from them. */
function flattenArguments(
  call: Instruction,
  isFlattened: (argument: Instruction) => boolean,
): { args: Instruction[]; paths: Step[][] } {
  const args: Instruction[] = [];
  const pass = (value: Instruction): number => args.push(value) - 1;
  const paths = call.operands.slice(1).map((argument): Step[] => {
    if (!isFlattened(argument)) return [pass(argument)];
    const root = rootOf(argument);
    const isGlobal = root.op === Op.Variable && !isLocal(root);
    const start = isGlobal ? root : args.includes(root) ? args.indexOf(root) : pass(root);
    return [start, ...indicesOf(argument).map((i) => (isFloating(i.op) ? i : pass(i)))];
  });
  return { args, paths };
}

function instantiate(
  module: Module,
  callee: Instruction,
  args: Instruction[],
  paths: Step[][],
): Instruction {
  const fn = cloneFunction(module, callee);
  const parameters = args.map(({ type }) =>
    module.create(Op.FunctionParameter, type, [], fn.position),
  );
  const prologue = new Builder(module);
  prologue.position = fn.position;
  fn.operands.forEach((old, i) => {
    const [root, ...indices] = paths[i].map((step, depth) => {
      if (typeof step !== "number") return step;
      parameters[step].name ||= depth === 0 ? old.name : "index";
      return parameters[step];
    });
    old.forward = accessPath(prologue, root, indices);
  });
  fn.operands = parameters;
  fn.blocks[0] = [...prologue.block, ...bodyOf(fn)];
  return fn;
}

/** A part of a local is passed as a copy, which nothing can tell from the part itself. */
function passCopies(call: Instruction, builder: Builder): Instruction | undefined {
  const { operands } = call;
  const copies: [part: Instruction, copy: Instruction][] = [];
  operands.forEach((argument, i) => {
    if (
      argument.type.kind !== TypeKind.Pointer ||
      !isLocal(argument) ||
      rootOf(argument) === argument
    )
      return;
    const { name } = operands[0].operands[i - 1];
    operands[i] = builder.variable(name, argument.type.element, builder.load(argument));
    copies.push([argument, operands[i]]);
  });
  if (copies.length === 0) return undefined;
  const result = builder.emit(Op.FunctionCall, call.type, operands);
  result.name = call.name;
  for (const [part, copy] of copies) builder.store(part, builder.load(copy));
  return result;
}

export function specializePointerParameters(
  module: Module,
  isUnpassable: HandleRule = () => false,
): void {
  const instances = new Map<string, Instruction>();
  const types: Type[] = [];
  const typeNumber = ({ type }: Instruction): number =>
    types.includes(type) ? types.indexOf(type) : types.push(type) - 1;
  // The set grows as calls are met.
  const reached = new Set(module.entryPoints.map(({ fn }) => fn));
  for (const fn of reached) {
    rewrite(module, fn, (call, builder) => {
      if (call.op !== Op.FunctionCall) return undefined;
      const [callee] = call.operands;
      const isAliased = hasAliasedArguments(call);
      const isFlattened = (argument: Instruction): boolean =>
        needsClone(argument, isAliased, isUnpassable);
      if (call.operands.some(isFlattened)) {
        const { args, paths } = flattenArguments(call, isFlattened);
        const spell = (step: Step): string =>
          typeof step === "number" ? `${step}:${typeNumber(args[step])}` : `%${step.index}`;
        const key = `${callee.index} ${paths.map((path) => path.map(spell)).join(" ")}`;
        const instance = instances.get(key) ?? instantiate(module, callee, args, paths);
        instances.set(key, instance);
        call.operands = [instance, ...args];
      }
      reached.add(call.operands[0]);
      return passCopies(call, builder);
    });
  }
  dropUnreachable(module);
}
