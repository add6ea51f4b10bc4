// SPIR-V declares every local first and keeps every parameter in memory. These passes give locals
// the form that source has: declared at their first use, and no variable unless they change.
import type { Builder } from "../ir/builder.js";
import { type Block, bodyOf, type Instruction } from "../ir/instruction.js";
import type { Module } from "../ir/module.js";
import { Ir, isFloating } from "../ir/opcodes.js";
import { isHandle, TypeKind } from "../ir/types.js";
import { isAccessChain, isPlace, rewrite, rewriteModule, rootOf, walk } from "../ir/walk.js";
import { Op, StorageClass } from "../spirv/grammar/enums.generated.js";
import { extractPath, indicesOf } from "./paths.js";
import { keepingNames, named } from "./rewriting.js";
import type { Survey } from "./survey.js";

interface Scope {
  readonly block: Block;
  /** The construct that holds the block, and the scope in which that stands. */
  readonly owner: Instruction;
  readonly parent: Scope | undefined;
  isOpen: boolean;
}

/** The innermost scope that holds every use of a variable, and its first instruction with one. */
interface Home {
  readonly declaredIn: Scope;
  scope: Scope;
  first: Instruction | undefined;
}

function climb(home: Home): void {
  home.first = home.scope.owner;
  home.scope = home.scope.parent as Scope;
}

function findHomes(fn: Instruction): Map<Instruction, Home> {
  const homes = new Map<Instruction, Home>();
  function visit(block: Block, owner: Instruction, parent: Scope | undefined): void {
    const scope = { block, owner, parent, isOpen: true };
    for (const instruction of block) {
      const { op, operands, blocks } = instruction;
      if (op === Op.Variable && operands.length === 0) {
        homes.set(instruction, { declaredIn: scope, scope, first: undefined });
      }
      for (const operand of operands) {
        const home = operand.op === Op.Variable ? homes.get(operand) : undefined;
        if (home && !home.first) Object.assign(home, { scope, first: instruction });
        while (home && !home.scope.isOpen) climb(home);
      }
      for (const nested of blocks) visit(nested, instruction, scope);
    }
    scope.isOpen = false;
  }
  visit(bodyOf(fn), fn, undefined);
  return homes;
}

/** Moves a home out to where the variable keeps its value from one trip of a loop to the next. */
function leaveLoops(home: Home): void {
  let outermost: Scope | undefined;
  for (let scope = home.scope; scope !== home.declaredIn; scope = scope.parent as Scope) {
    if (scope.owner.op === Ir.Loop) outermost = scope;
  }
  if (outermost) home.scope = outermost;
  if (outermost || home.scope.owner.op === Ir.Switch) climb(home);
}

/** Moves each variable without an initializer to its first use. A store there initializes it. */
function sinkDeclarations(module: Module, fn: Instruction): void {
  const homes = findHomes(fn);
  if (homes.size === 0) return;
  const arrivals = new Map<Instruction, Instruction[]>();
  const isInitializer = (variable: Instruction, { op, operands }: Instruction): boolean =>
    op === Op.Store && operands[0] === variable;
  for (const [variable, home] of homes) {
    if (!home.first) continue;
    if (!isInitializer(variable, home.first)) leaveLoops(home);
    const others = arrivals.get(home.first);
    if (others) others.push(variable);
    else arrivals.set(home.first, [variable]);
  }
  rewrite(module, fn, (instruction, builder) => {
    if (homes.has(instruction)) return null;
    for (const variable of arrivals.get(instruction) ?? []) {
      builder.block.push(variable);
      if (!isInitializer(variable, instruction)) continue;
      variable.operands = [instruction.operands[1]];
      return null;
    }
    return undefined;
  });
}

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
export function readFromValues(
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

/** What glslang and DXC call the variables that they make for their own needs. */
const MADE_UP_NAME = /^(?:param|indexable|temp\.var\.\w+|param\.var\..*)$/;

/** Turns the variables that never change after their declaration into values. */
function promoteUnchanged(module: Module, fn: Instruction): void {
  const changeable = changeableIn(fn);
  readFromValues(module, fn, new Map(), (variable, builder) => {
    const [value] = variable.operands;
    if (!value || changeable.has(variable)) return undefined;
    const { name } = variable;
    if (name === "" || MADE_UP_NAME.test(name) || isHandle(value.type)) return value;
    const isFresh = builder.block.at(-1) === value && value.name === "" && !isFloating(value.op);
    if (!isFresh) return named(builder, value, name);
    value.name = name;
    return value;
  });
}

/** Whether two pointer arguments of a call lead into one variable. */
export function hasAliasedArguments({ operands }: Instruction): boolean {
  const roots = operands.filter(({ type }) => isMemoryPointer(type)).map(rootOf);
  return new Set(roots).size < roots.length;
}

const isMemoryPointer = ({ kind, storage }: Instruction["type"]): boolean =>
  kind === TypeKind.Pointer &&
  storage !== StorageClass.UniformConstant &&
  storage !== StorageClass.PhysicalStorageBuffer;

/** Passes by value what a function only reads. `functions` has callees before callers. */
function passByValue(module: Module, functions: readonly Instruction[]): void {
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

export function lowerLocals(module: Module, found: Survey): void {
  if (found.opcodes.has(Op.CopyMemory)) {
    rewriteModule(module, ({ op, operands }, builder) =>
      op === Op.CopyMemory ? builder.store(operands[0], builder.load(operands[1])) : undefined,
    );
  }
  if (found.hasPointerParameters) passByValue(module, found.functions);
  if (!found.hasUninitializedLocals) return;
  for (const fn of module.functions) {
    sinkDeclarations(module, fn);
    promoteUnchanged(module, fn);
  }
}
