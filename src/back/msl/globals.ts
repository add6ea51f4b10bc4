// Outside its functions Metal has only constants. The entry point owns every other global, and hands
// it on to the functions that need it.

import { NOWHERE } from "../../base/sources.js";
import { Builder } from "../../ir/builder.js";
import { named } from "../../ir/emit/names.js";
import { bodyOf, Flag, Instruction } from "../../ir/instruction.js";
import { rootOf } from "../../ir/pointers.js";
import { isResource } from "../../ir/resources.js";
import { Effect, isSpecialization } from "../../ir/traits.js";
import { containsType, isScalarOrVector, Type, TypeKind } from "../../ir/types.js";
import { walk } from "../../ir/walk.js";
import { zeroWorkgroupMemory } from "../../lower/guarantees/zeroing.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { effectOfInstruction } from "../text/intrinsics.js";
import { globalsByFunction } from "../text/passes/handed-on.js";
import { moveInitializers } from "../text/passes/initializers.js";
import { checkIndices } from "./arguments.js";
import { MslContext } from "./context.js";
import { isInLibrary, libraryWords, mslIdentifierOf } from "./vocabulary.js";

const isPrivate = ({ type }: Instruction): boolean => type.storage === StorageClass.Private;

export function settleMslInitializers({ module }: MslContext): boolean {
  const moved: Instruction[] = [];
  let zeroesSharedMemory = false;
  for (const variable of module.globals) {
    const op = variable.operands.at(0)?.op;
    if (op === undefined) continue;
    const isShared = variable.type.storage === StorageClass.Workgroup;
    zeroesSharedMemory ||= isShared && op !== Op.Undef;
    if (isShared || op === Op.Undef) variable.operands = [];
    else if (!isPrivate(variable) || isSpecialization(op)) moved.push(variable);
  }
  moveInitializers(module, moved);
  if (zeroesSharedMemory) zeroWorkgroupMemory(module);
  return moved.length > 0 || zeroesSharedMemory;
}

const holdsMatrix = (type: Type): boolean =>
  containsType(type, ({ kind }) => kind === TypeKind.Matrix);

/** A constant outside functions may need no constructor, and some of Apple's compilers give a matrix one. */
export function keepMatricesLocal({ module, kept }: MslContext): void {
  const isNamed = ({ op, name, type }: Instruction): boolean =>
    op === Op.Constant && name !== "" && holdsMatrix(type);
  const copies = new Map<Instruction, Instruction>();
  const spelledOut = (constant: Instruction): Instruction => {
    if (constant.op !== Op.Constant || !holdsMatrix(constant.type)) return constant;
    const copy =
      copies.get(constant) ??
      module.create(Op.Constant, constant.type, constant.operands.map(spelledOut), NOWHERE);
    copy.value = constant.value;
    copies.set(constant, copy);
    return copy;
  };
  for (const global of module.globals) global.operands = global.operands.map(spelledOut);
  for (const fn of module.functions) {
    const prologue = new Builder(module);
    const locals = new Map<Instruction, Instruction>();
    walk(bodyOf(fn), ({ operands }) => {
      for (let i = 0; i < operands.length; i++) {
        const constant = operands[i];
        if (constant.op !== Op.Constant || isScalarOrVector(constant.type)) continue;
        if (isNamed(constant) && !locals.has(constant)) {
          prologue.position = constant.position || fn.position;
          const local = named(prologue, spelledOut(constant), constant.name);
          local.flags |= Flag.Constant;
          locals.set(constant, local);
        }
        operands[i] = locals.get(constant) ?? spelledOut(constant);
      }
    });
    if (locals.size > 0) fn.blocks[0] = [...prologue.block, ...bodyOf(fn)];
  }
  kept.splice(0, kept.length, ...kept.filter((each) => !isNamed(each)));
}

/** Where the entry point starts by copying an input to a global, that becomes its first value. */
function receiveInputs({ entry: { fn }, received }: MslContext): void {
  const isInput = ({ op, operands, name }: Instruction): boolean =>
    op === Op.FunctionParameter ||
    (op === Op.CompositeExtract && name === "" && isInput(operands[0]));
  let hasBegun = false;
  fn.blocks[0] = bodyOf(fn).filter((instruction) => {
    const {
      op,
      operands: [global, value],
    } = instruction;
    const isCopy =
      op === Op.Store && global.op === Op.Variable && isPrivate(global) && isInput(value);
    hasBegun ||= !isCopy && op !== Op.Variable && effectOfInstruction(instruction) !== Effect.Pure;
    if (hasBegun || !isCopy) return true;
    received.set(global, value);
    return false;
  });
}

export function handOnGlobals(context: MslContext): false {
  const { module, entry, handedOn, constantGlobals, received, passedByValue } = context;
  receiveInputs(context);
  const changed = new Set<Instruction>();
  const used = globalsByFunction(module, [entry.fn], ({ op }, pointer) => {
    if (op !== Op.Load && op !== Op.AccessChain) changed.add(rootOf(pointer));
  });
  for (const global of module.globals) {
    if (!isPrivate(global) || changed.has(global)) continue;
    const { element } = global.type;
    if (global.operands.length > 0 && !received.has(global) && !holdsMatrix(element))
      constantGlobals.add(global);
    else if (isScalarOrVector(element)) passedByValue.add(global);
  }
  const order = new Map(module.globals.map((global, i) => [global, i]));
  for (const [fn, own] of used) {
    const globals = [...own].filter((global) => !constantGlobals.has(global));
    handedOn.set(
      fn,
      globals.sort((a, b) => Number(order.get(a)) - Number(order.get(b))),
    );
  }
  checkIndices(context, (handedOn.get(entry.fn) ?? []).filter(isResource));
  return false;
}

/** The names of the module that Metal's library has too. A resource may hide one, being a parameter. */
export function namesInLibrary({ module, constantGlobals }: MslContext): string[] {
  const resources = new Set(module.globals.filter(isResource).map(({ name }) => name));
  const others = [...module.functions, ...module.specializations, ...constantGlobals];
  const wanted = new Set(others.map(({ name }) => mslIdentifierOf(name.replace(/\(.*/, ""))));
  return [...libraryWords(), ...[...wanted].filter(isInLibrary)].filter(
    (name) => wanted.has(name) || !resources.has(name),
  );
}
