// Gives buffers their Metal types, and redirects every access to them.

import { unsupported } from "../../base/diagnostics.js";
import { NOWHERE } from "../../base/sources.js";
import { keepingNames } from "../../ir/emit/names.js";
import { descend, redirectAccesses } from "../../ir/emit/places.js";
import { term } from "../../ir/emit/term.js";
import { Instruction, numberOf } from "../../ir/instruction.js";
import { rootOf } from "../../ir/pointers.js";
import { hasLayout } from "../../ir/resources.js";
import {
  containsType,
  isAggregate,
  isRuntimeArray,
  Member,
  pointerTo,
  structOf,
  Type,
  TypeKind,
  U32,
} from "../../ir/types.js";
import { rewriteModule, walkModule } from "../../ir/walk.js";
import { Op, SourceLanguage, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { writtenBuffers } from "../text/passes/access.js";
import { SAME, type StoredForm } from "../text/passes/stored-forms.js";
import { placeOf } from "../text/passes/stored-places.js";
import { storeAsWords } from "../text/passes/word-buffers.js";
import { findWrappers } from "../text/passes/wrappers.js";
import { type Argument, placeOfResource } from "./arguments.js";
import { MslContext } from "./context.js";
import { LayoutFinder } from "./layout.js";

const isBlock = ({ type }: Instruction): boolean => hasLayout(type.storage);

function declareSizes({ module, unwrapped }: MslContext): Instruction {
  const member = new Member("", module.arrayOf(U32, 0, 4), NOWHERE);
  member.offset = 0;
  const sizes = module.addGlobal(
    "buffer_sizes",
    structOf("", [member]),
    StorageClass.Uniform,
    NOWHERE,
  );
  unwrapped.add(sizes);
  return sizes;
}

/** A shader cannot ask Metal how large a buffer is, so the host tells it. */
export function readBufferSizes(context: MslContext): void {
  const { module } = context;
  const rewriter = keepingNames(({ op, type, operands, position }, builder) => {
    if (op !== Op.ArrayLength) return undefined;
    const buffer = rootOf(operands[0]);
    const { sizeIndex } =
      placeOfResource(context, buffer) ?? context.refuse("such buffer", position);
    const { offset, type: array } = buffer.type.element.members[numberOf(operands[1])];
    context.sizes ??= declareSizes(context);
    const bytes = builder.load(
      builder.access(context.sizes, [module.int(0), module.int(sizeIndex)]),
    );
    return term(builder, bytes).minus(offset).over(array.stride).as(type).value;
  });
  rewriteModule(module, rewriter);
}

/**
 * Several views of one buffer are casts of one pointer. C++ takes it that different types do not
 * overlap, so where one view could see what another writes they all become words.
 */
function writtenViews(context: MslContext, buffers: readonly Instruction[]): Instruction[][] {
  const views = new Map<Argument | undefined, Instruction[][]>();
  for (const buffer of buffers) {
    const { argument, index = 0 } = placeOfResource(context, buffer) ?? {};
    const byIndex = views.get(argument) ?? [];
    (byIndex[index] ??= []).push(buffer);
    views.set(argument, byIndex);
  }
  return [...views.values()]
    .flat()
    .filter((list) => list.length > 1 && list.some((view) => context.written.has(view)));
}

/** A struct that also holds values keeps its name for those. */
function nameVariants({ module }: MslContext, variants: readonly Type[]): void {
  const names = new Set<string>();
  const seen = new Set<Type>();
  const note = (type: Type): void => {
    if (isAggregate(type)) containsType(type, ({ name }) => !names.add(name), seen);
  };
  for (const global of module.globals) if (!isBlock(global)) note(global.type.element);
  walkModule(module, ({ op, type }) => note(op === Op.Variable ? type.element : type));
  for (const variant of variants)
    if (variant.name && names.has(variant.name)) variant.name += "_stored";
}

export function layOutMslBuffers(context: MslContext): void {
  const { module, changes, written } = context;
  const buffers = context.scan.usedGlobals.filter(isBlock);
  for (const buffer of writtenBuffers(module.functions).keys()) written.add(buffer);
  const asWords = writtenViews(context, buffers);
  for (const [owner] of asWords) written.add(owner);

  const finders = [false, true].map((isWritten) => new LayoutFinder(context, isWritten));
  const forms = new Map<Instruction, StoredForm>();
  for (const buffer of buffers) {
    if (asWords.some((views) => views.includes(buffer))) continue;
    const { element, storage } = buffer.type;
    if (element.kind !== TypeKind.Struct)
      context.refuse("buffer that is no block", buffer.position);
    if (containsType(element, ({ kind }) => kind === TypeKind.Pointer))
      unsupported("Metal output has no buffer addresses", buffer.position);
    const stored = finders[Number(written.has(buffer))].ofBuffer(element);
    if (!stored) asWords.push([buffer]);
    if (!stored || stored.form === SAME) continue;
    changes.declaredTypes.set(buffer, element);
    buffer.type = pointerTo(stored.type, storage);
    forms.set(buffer, stored.form);
  }
  if (asWords.length > 0) storeAsWords(context, asWords, () => false);
  if (forms.size === 0) return;

  redirectAccesses(
    module,
    (variable) => forms.has(variable),
    (builder, variable, path) => {
      const declared = changes.declaredTypes.get(variable) as Type;
      return descend(
        placeOf(builder, declared, forms.get(variable) as StoredForm, variable, []),
        path,
      );
    },
    ({ operands, position }, { pointer }) => {
      operands[0] = pointer?.() ?? context.refuse("pointer into this layout", position);
      return undefined;
    },
  );
  nameVariants(
    context,
    finders.flatMap(({ variants }) => variants),
  );
}

/** HLSL's buffers are bare arrays, which only SPIR-V made it wrap. */
export function unwrapBuffers(context: MslContext): void {
  const isHlsl = context.options.language === SourceLanguage.HLSL;
  findWrappers(context, ({ members }) => isHlsl && isRuntimeArray(members[0].type));
}
