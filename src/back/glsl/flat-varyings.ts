// A vertex attribute can be no struct, a render target no matrix either, and ESSL forbids more. Such
// a varying becomes a private variable, which `main` copies from or to one varying for each part.
import { type Annotated, decorate, decorationValue, NO_ANNOTATIONS } from "../../ir/annotations.js";
import { Builder } from "../../ir/builder.js";
import { accessPath } from "../../ir/emit/paths.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { isPlace, rootOf } from "../../ir/pointers.js";
import {
  childCount,
  childType,
  isBasic,
  isScalarOrVector,
  pointerTo,
  type Type,
  TypeKind,
  VOID,
  withoutArrays,
} from "../../ir/types.js";
import { locationCount } from "../../ir/varyings.js";
import { reachedBy, walkModule } from "../../ir/walk.js";
import { Decoration, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { Context } from "./context.js";
import { isInterpolated, MAX_LOCATION } from "./qualifiers.js";

interface Leaf {
  readonly path: Instruction[];
  readonly variable: Instruction;
}

function hasVaryingIndex(module: Module, variable: Instruction): boolean {
  let found = false;
  walkModule(module, ({ op, operands: [base, index] }) => {
    found ||=
      op === Op.AccessChain && base === variable && index !== undefined && index.op !== Op.Constant;
  });
  return found;
}

/** Whether a varying may have this type, or be an array of it. */
const isLeaf = (context: Context, storage: StorageClass, type: Type): boolean =>
  storage === StorageClass.Output && context.entry.stage === "fragment"
    ? isScalarOrVector(type)
    : isBasic(type);

function needsFlattening(context: Context, variable: Instruction): boolean {
  const { storage, element } = variable.type;
  const isAtEnd = !isInterpolated(context, storage);
  if (!isAtEnd && !context.isEs) return false;
  if (!isLeaf(context, storage, withoutArrays(element))) return true;
  if (element.kind === TypeKind.Array && element.element.kind === TypeKind.Array) return true;
  if (!isAtEnd || !context.isEs) return false;
  return storage === StorageClass.Input
    ? element.kind === TypeKind.Array
    : hasVaryingIndex(context.module, variable);
}

function leavesOf(context: Context, whole: Instruction): Leaf[] {
  const { module } = context;
  const leaves: Leaf[] = [];
  let location = decorationValue(whole, Decoration.Location) ?? 0;
  const visit = (type: Type, name: string, path: Instruction[], outer: Annotated): void => {
    if (isLeaf(context, whole.type.storage, type)) {
      const variable = module.addGlobal(name, type, whole.type.storage, whole.position);
      variable.annotations = outer.annotations;
      decorate(variable, Decoration.Location, location);
      location += locationCount(type);
      return void leaves.push({ path, variable });
    }
    for (let i = 0; i < childCount(type); i++) {
      const member = type.members.at(i);
      const inner = { annotations: [...(member?.annotations ?? []), ...outer.annotations] };
      visit(childType(type, i), `${name}_${member?.name || i}`, [...path, module.int(i)], inner);
    }
  };
  visit(whole.type.element, whole.name || "varying", [], whole);
  return leaves;
}

export function flattenVaryings(context: Context): void {
  const { module, entry, fixedNames } = context;
  const wholes = entry.varyings.filter(
    (each) => !fixedNames.has(each) && needsFlattening(context, each),
  );
  if (wholes.length === 0) return;
  const used = new Set(reachedBy(module).globals);
  const { position } = entry.fn;
  const [before, after] = [new Builder(module), new Builder(module)];
  before.position = after.position = position;
  const makePrivate = (pointer: Instruction): void => {
    pointer.type = pointerTo(pointer.type.element, StorageClass.Private);
  };
  walkModule(
    module,
    (pointer) => isPlace(pointer) && wholes.includes(rootOf(pointer)) && makePrivate(pointer),
  );

  for (const whole of wholes) {
    if (locationCount(whole.type.element) > MAX_LOCATION)
      context.refuse("varying this large", whole.position);
    const leaves = leavesOf(context, whole);
    const isInput = whole.type.storage === StorageClass.Input;
    makePrivate(whole);
    whole.annotations = NO_ANNOTATIONS;
    entry.varyings = entry.varyings.flatMap((each) =>
      each === whole ? leaves.map(({ variable }) => variable) : each,
    );
    for (const { path, variable } of used.has(whole) ? leaves : []) {
      if (isInput) before.store(accessPath(before, whole, path), before.load(variable));
      else after.store(variable, after.load(accessPath(after, whole, path)));
    }
  }

  // The outputs are copied once, however many returns there are.
  const shade = entry.fn;
  shade.name = "shade";
  before.emit(Op.FunctionCall, VOID, [shade]);
  entry.fn = module.addFunction("main", VOID, [], position);
  entry.fn.blocks[0] = [...before.block, ...after.block];
}
