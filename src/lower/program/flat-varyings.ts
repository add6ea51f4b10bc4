// APIs take a flat varying from different vertices of a primitive. That shows only if the varying
// can differ between them, which this finds out by following what comes from the vertex's own inputs.
import type { Diagnostics } from "../../base/diagnostics.js";
import { hasDecoration, Note } from "../../ir/annotations.js";
import { type Block, bodyOf, type Instruction } from "../../ir/instruction.js";
import type { EntryPoint, Module } from "../../ir/module.js";
import { Ir } from "../../ir/opcodes.js";
import { isPlace, rootOf } from "../../ir/pointers.js";
import { Effect, effectOf, has, OpTrait } from "../../ir/traits.js";
import { withoutArrays } from "../../ir/types.js";
import { builtInIn } from "../../ir/varyings.js";
import { reachableFrom } from "../../ir/walk.js";
import { BuiltIn, Decoration, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { Conventions } from "./conventions.js";

/** The inputs that every vertex of a primitive shares. */
const SHARED_INPUTS: readonly (BuiltIn | undefined)[] = [
  ...[BuiltIn.InstanceIndex, BuiltIn.InstanceId, BuiltIn.BaseInstance, BuiltIn.BaseVertex],
  ...[BuiltIn.DrawIndex, BuiltIn.ViewIndex, BuiltIn.DeviceIndex, BuiltIn.PrimitiveId],
];

/** The values, variables, parameters and functions' results that can differ. It errs towards more. */
function differingIn(module: Module, { fn, varyings }: EntryPoint): Set<Instruction> {
  const differing = new Set(
    varyings.filter(
      (each) =>
        each.type.storage === StorageClass.Input && !SHARED_INPUTS.includes(builtInIn(each)),
    ),
  );
  /** The functions and loops that some vertices run, or run to their end, and others do not. */
  const diverging = new Set<Instruction>();

  function visit(block: Block, owner: Instruction, isDiverged: boolean): void {
    for (const instruction of block) {
      const { op, operands, blocks } = instruction;
      const differs = operands.some((operand) => differing.has(operand));
      if (differs || has(op, OpTrait.Atomic | OpTrait.Subgroup)) differing.add(instruction);
      const isTainted = differs || isDiverged || diverging.has(owner);
      for (const nested of blocks) visit(nested, owner, isTainted || diverging.has(instruction));
      if (blocks.some((arm) => arm.at(-1)?.op === Ir.Yield && differing.has(arm[arm.length - 1])))
        differing.add(instruction);
      if (op === Op.FunctionCall) visitCall(operands, isDiverged || diverging.has(owner));
      else if (!isTainted) continue;
      else if (op === Ir.Break || op === Ir.Continue) diverging.add(operands[0]);
      else if (op === Op.Return || op === Op.ReturnValue) {
        differing.add(owner);
        if (isDiverged) diverging.add(owner);
      } else if (effectOf(op) & Effect.Writes && !has(op, OpTrait.Structure))
        for (const operand of operands) if (isPlace(operand)) differing.add(rootOf(operand));
    }
  }

  function visitCall([callee, ...args]: Instruction[], isDiverged: boolean): void {
    if (isDiverged) diverging.add(callee);
    args.forEach((argument, i) => {
      if (differing.has(argument)) differing.add(callee.operands[i]);
      if (isPlace(argument) && differing.has(callee.operands[i])) differing.add(rootOf(argument));
    });
  }

  const { functions } = reachableFrom(module, [fn]);
  for (let known = -1; known < differing.size + diverging.size;) {
    known = differing.size + diverging.size;
    for (const each of functions) visit(bodyOf(each), each, false);
  }
  return differing;
}

const isFlat = (variable: Instruction): boolean =>
  [variable, ...withoutArrays(variable.type.element).members].some(
    (holder) =>
      hasDecoration(holder, Decoration.Flat) &&
      ![Note.EitherVertex, Note.Unread].some((note) => hasDecoration(holder, note)),
  );

/** For a module whose target takes the other vertex than its source did. */
export function checkFlatVaryings(
  module: Module,
  taken: Conventions["flatVertex"] | "either",
  diagnostics: Diagnostics,
): void {
  for (const entry of module.entryPoints) {
    const flat = entry.varyings.filter(
      (each) => each.type.storage === StorageClass.Output && isFlat(each),
    );
    if (flat.length === 0 || entry.stage === "fragment") continue;
    const differing = differingIn(module, entry);
    for (const { name, position } of flat.filter((each) => differing.has(each))) {
      const difference = `the flat varying '${name}' can differ between the vertices of a primitive, and the target takes ${taken === "either" ? "any" : `the ${taken}`} of them`;
      diagnostics.inexact("flat-vertex", difference, position);
    }
  }
}
