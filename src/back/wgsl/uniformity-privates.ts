// To WGSL's uniformity analysis a private variable is never uniform, whatever was stored in it. It
// does follow a function's variables and parameters. So a private variable that a barrier depends on
// becomes a variable of each entry point, which is handed to the functions that use it. This is
// also how a built-in input such as the size of a subgroup stays uniform in other functions.
import { Builder } from "../../ir/builder.js";
import { keepingNames } from "../../ir/emit/names.js";
import { accessPath, extractPath } from "../../ir/emit/paths.js";
import { bodyOf, type Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { indicesOf, isPlace, rootOf } from "../../ir/pointers.js";
import { pointerTo } from "../../ir/types.js";
import { reachedBy, rewrite, walk } from "../../ir/walk.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";

/** WGSL's limit. */
const MAX_PARAMETERS = 255;

/** For each function: the variables that it or its callees use, and whether they write each. */
type Uses = Map<Instruction, Map<Instruction, boolean>>;

/** `functions` has callees first. */
function findUses(functions: readonly Instruction[], variables: ReadonlySet<Instruction>): Uses {
  const uses: Uses = new Map();
  for (const fn of functions) {
    const own = new Map<Instruction, boolean>();
    const note = (writes: boolean, variable: Instruction): void => {
      own.set(variable, writes || own.get(variable) === true);
    };
    walk(bodyOf(fn), ({ op, operands }) => {
      if (op === Op.FunctionCall) uses.get(operands[0])?.forEach(note);
      if (op !== Op.Load && op !== Op.Store) return;
      const root = rootOf(operands[0]);
      if (variables.has(root)) note(op === Op.Store, root);
    });
    uses.set(fn, own);
  }
  return uses;
}

/**
 * What stands for a variable in a function: a pointer, or its value where nothing changes that. A
 * pointer would not do there, since a call under a condition that varies spoils what it points to.
 */
function declare(
  prologue: Builder,
  fn: Instruction,
  { name, type, operands, position }: Instruction,
  kind: "variable" | "pointer" | "value",
): Instruction {
  if (kind === "variable") return prologue.variable(name, type.element, operands[0]);
  const held = kind === "value" ? type.element : pointerTo(type.element, StorageClass.Function);
  const parameter = prologue.module.create(Op.FunctionParameter, held, [], position);
  parameter.name = name;
  fn.operands = [...fn.operands, parameter];
  return parameter;
}

function localize(module: Module, fn: Instruction, uses: Uses): void {
  const isEntry = module.entryPoints.some((entry) => entry.fn === fn);
  const prologue = new Builder(module);
  prologue.position = fn.position;
  const stands = new Map<Instruction, Instruction>();
  for (const [variable, writes] of uses.get(fn) ?? []) {
    const kind = isEntry ? "variable" : writes ? "pointer" : "value";
    stands.set(variable, declare(prologue, fn, variable, kind));
  }
  if (stands.size === 0) return;

  const rewriter = keepingNames((instruction, builder) => {
    const { op, operands } = instruction;
    if (op === Op.FunctionCall) {
      for (const [variable, writes] of uses.get(operands[0]) ?? []) {
        const stand = stands.get(variable) as Instruction;
        const passed = writes || !isPlace(stand) ? stand : builder.load(stand);
        instruction.operands = [...instruction.operands, passed];
      }
      return undefined;
    }
    const stand = operands.length > 0 && stands.get(rootOf(operands[0]));
    if (!stand) return undefined;
    if (isPlace(instruction)) return null;
    if (!isPlace(stand)) return extractPath(builder, stand, indicesOf(operands[0]));
    operands[0] = accessPath(builder, stand, indicesOf(operands[0]));
    return undefined;
  });
  rewrite(module, fn, rewriter);
  fn.blocks[0] = [...prologue.block, ...bodyOf(fn)];
}

/** Tells whether it could. */
export function localizePrivates(module: Module, variables: ReadonlySet<Instruction>): boolean {
  const { functions } = reachedBy(module);
  const uses = findUses(functions, variables);
  for (const [fn, own] of uses) if (fn.operands.length + own.size > MAX_PARAMETERS) return false;
  for (const fn of functions) localize(module, fn, uses);
  module.globals = module.globals.filter((variable) => !variables.has(variable));
  return true;
}
