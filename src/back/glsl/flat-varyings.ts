// A vertex attribute can be no struct, a render target no matrix either, and ESSL forbids more. Such
// a varying becomes a private variable, which `main` copies from or to one varying for each part.
import { NO_ANNOTATIONS } from "../../ir/annotations.js";
import { Builder } from "../../ir/builder.js";
import { wrapEntry } from "../../ir/emit/control.js";
import { accessPath } from "../../ir/emit/paths.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { isBasic, isScalarOrVector, type Type, TypeKind, withoutArrays } from "../../ir/types.js";
import { reachedBy, walkModule } from "../../ir/walk.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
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
  const { isEs } = context.profile;
  if (!isAtEnd && !isEs) return false;
  if (!isLeaf(context, storage, withoutArrays(element))) return true;
  if (element.kind === TypeKind.Array && element.element.kind === TypeKind.Array) return true;
  if (!isAtEnd || !isEs) return false;
  return storage === StorageClass.Input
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
