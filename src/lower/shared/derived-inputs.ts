// An input whose value is computed, once, when its entry point starts.
import { NOWHERE } from "../../base/sources.js";
import { Builder } from "../../ir/builder.js";
import { keepingNames } from "../../ir/emit/names.js";
import { extractPath } from "../../ir/emit/paths.js";
import { bodyOf, type Instruction } from "../../ir/instruction.js";
import type { EntryPoint, Module } from "../../ir/module.js";
import { indicesOf, isPlace, rootOf } from "../../ir/pointers.js";
import { reachableFrom, rewrite } from "../../ir/walk.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";

/** Only `compute` can still read the input itself. */
export function deriveInput(
  module: Module,
  input: Instruction,
  compute: (builder: Builder, entry: EntryPoint) => Instruction,
): void {
  const { name, type, position } = input;
  const mentions = (fns: Instruction[]): boolean =>
    reachableFrom(module, fns).globals.includes(input);
  const entries = module.entryPoints.filter(({ fn }) => mentions([fn]));
  const others = module.functions.filter((fn) => !entries.some((entry) => entry.fn === fn));
  const ownName = name.replace(/^gl_/, "").replace(/^./, (first) => first.toLowerCase());
  const shared =
    mentions(others) && module.addGlobal(ownName, type.element, StorageClass.Private, NOWHERE);

  function redirect(fn: Instruction, value?: Instruction): void {
    const rewriter = keepingNames((instruction, builder) => {
      const { op, operands } = instruction;
      const pointer = operands[op === Op.CopyMemory ? 1 : 0];
      if (!pointer || rootOf(pointer) !== input) return undefined;
      if (isPlace(instruction)) return null;
      const part = extractPath(
        builder,
        value ?? builder.load(shared as Instruction),
        indicesOf(pointer),
      );
      return op === Op.CopyMemory ? builder.store(operands[0], part) : part;
    });
    rewrite(module, fn, rewriter);
  }

  if (shared) others.forEach((fn) => redirect(fn));
  for (const entry of new Map(entries.map((each) => [each.fn, each])).values()) {
    const prologue = new Builder(module);
    prologue.position = position || entry.fn.position;
    const value = compute(prologue, entry);
    if (shared) prologue.store(shared, value);
    else if (prologue.block.includes(value)) value.name = ownName;
    redirect(entry.fn, shared ? undefined : value);
    entry.fn.blocks[0] = [...prologue.block, ...bodyOf(entry.fn)];
  }
}

/** For a built-in that the target lacks, or that has another meaning there. */
export function replaceInput(...[module, input, compute]: Parameters<typeof deriveInput>): void {
  for (const entry of module.entryPoints)
    entry.varyings = entry.varyings.filter((each) => each !== input);
  deriveInput(module, input, compute);
  module.globals = module.globals.filter((each) => each !== input);
}
