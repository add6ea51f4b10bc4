// A vertex attribute can be no struct, a render target no matrix either, and ESSL forbids more. Such
// a varying becomes a private variable, which `main` copies from or to one varying for each part.
import { NO_ANNOTATIONS } from "../../ir/annotations.js";
import { Builder } from "../../ir/builder.js";
import { wrapEntry } from "../../ir/emit/control.js";
import { accessPath } from "../../ir/emit/paths.js";
import { composed, type Place, redirectAccesses, typeAt } from "../../ir/emit/places.js";
import { type Instruction, numberOf } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import {
  isBasic,
  isScalarOrVector,
  pointerTo,
  type Type,
  TypeKind,
  withoutArrays,
} from "../../ir/types.js";
import { isArrayed } from "../../ir/varyings.js";
import { reachedBy, walkModule } from "../../ir/walk.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { memberVariables } from "../text/passes/varying-blocks.js";
import { isInterpolated, makePrivate, partsOfVarying } from "../text/passes/varying-parts.js";
import type { GlslContext } from "./context.js";

function hasVaryingIndex(module: Module, variable: Instruction): boolean {
  let found = false;
  walkModule(module, ({ op, operands: [base, index] }) => {
    found ||=
      op === Op.AccessChain && base === variable && index !== undefined && index.op !== Op.Constant;
  });
  return found;
}

/** Whether a varying may have this type, or be an array of it. */
const isLeaf = (context: GlslContext, storage: StorageClass, type: Type): boolean =>
  storage === StorageClass.Output && context.entry.stage === "fragment"
    ? isScalarOrVector(type)
    : isBasic(type);

function needsFlattening(context: GlslContext, variable: Instruction): boolean {
  const { storage, element } = variable.type;
  const isAtEnd = !isInterpolated(context.entry.stage, storage);
  const {
    profile: { isEs },
    entry: { stage },
  } = context;
  // OpenGL matches structs between stages by their names. Other stages cannot copy at their ends.
  const isStrict = !context.has("descriptor sets") && (stage === "vertex" || stage === "fragment");
  if (!isAtEnd && !isStrict) return false;
  if (!isLeaf(context, storage, withoutArrays(element))) return true;
  if (element.kind === TypeKind.Array && element.element.kind === TypeKind.Array) return true;
  if (!isAtEnd || !isEs) return false;
  return storage === StorageClass.Input || !context.has("locations")
    ? element.kind === TypeKind.Array
    : hasVaryingIndex(context.module, variable);
}

export function flattenVaryings(context: GlslContext): void {
  const { module, entry, fixedNames } = context;
  const wholes = entry.varyings.filter(
    (each) => !fixedNames.has(each) && needsFlattening(context, each),
  );
  if (wholes.length === 0) return;
  const used = new Set(reachedBy(module).globals);
  const [before, after] = [new Builder(module), new Builder(module)];
  before.position = after.position = entry.fn.position;
  const directions = wholes.map(({ type }) => type.storage);
  makePrivate(module, new Set(wholes));
  wholes.forEach((whole, i) => {
    const storage = directions[i];
    const variables = partsOfVarying(whole, (type) => isLeaf(context, storage, type)).map(
      (part) => {
        const variable = module.addGlobal(
          part.name || "varying",
          part.type,
          storage,
          whole.position,
        );
        variable.annotations = part.annotations;
        context.changes.sourceNames.set(variable, whole.name);
        if (!used.has(whole)) return variable;
        const path = part.path.map((index) => module.int(index));
        if (storage === StorageClass.Input)
          before.store(accessPath(before, whole, path), before.load(variable));
        else after.store(variable, after.load(accessPath(after, whole, path)));
        return variable;
      },
    );
    whole.annotations = NO_ANNOTATIONS;
    entry.varyings = entry.varyings.flatMap((each) => (each === whole ? variables : each));
  });
  wrapEntry(module, entry, before.block).block.push(...after.block);
}

/** OpenGL matches blocks by their names, which only Vulkan lets differ. So each member gets an array. */
export function splitArrayedBlocks(context: GlslContext): void {
  const { module, entry, fixedNames } = context;
  const blocks = new Map<Instruction, Instruction[]>();
  for (const variable of entry.varyings) {
    const { element: array, storage } = variable.type;
    const isBlock = array.kind === TypeKind.Array && array.element.kind === TypeKind.Struct;
    if (!isBlock || fixedNames.has(variable) || !isArrayed(variable, entry.stage)) continue;
    const members = memberVariables(module, variable, array.element);
    for (const member of members)
      member.type = pointerTo(module.arrayLike(array, member.type.element), storage);
    blocks.set(variable, members);
  }
  if (blocks.size === 0) return;
  const split = (variable: Instruction): Instruction[] => blocks.get(variable) ?? [variable];
  module.globals = module.globals.flatMap(split);
  entry.varyings = entry.varyings.flatMap(split);

  const placeAt = (builder: Builder, block: Instruction, path: Instruction[]): Place => {
    const type = path.reduce(typeAt, block.type.element);
    const whole = composed(builder, type, (index) => placeAt(builder, block, [...path, index]));
    const [vertex, member, ...rest] = path;
    if (!member) return whole;
    const pointer = (): Instruction =>
      builder.access(split(block)[numberOf(member)], [vertex, ...rest]);
    return {
      ...whole,
      pointer,
      load: () => builder.load(pointer()),
      store: (value) => void builder.store(pointer(), value),
    };
  };
  redirectAccesses(module, (variable) => blocks.has(variable), placeAt);
}
