// Gives locals the form that a person would: declared at their first use, and no variable unless
// they change.
import { type Block, bodyOf, type Instruction } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { Ir } from "../../../ir/opcodes.js";
import { rewrite } from "../../../ir/walk.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import { promoteUnchanged } from "./values.js";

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

/** `madeUp` matches the names that no value needs to keep. */
export function tidyDeclarations(module: Module, madeUp?: RegExp): void {
  for (const fn of module.functions) {
    sinkDeclarations(module, fn);
    promoteUnchanged(module, fn, madeUp);
  }
}
