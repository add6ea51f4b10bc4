// Gives each buffer the most readable declaration that keeps its bytes. A uniform block is a
// constant buffer, if need be of plain words. A storage block is a structured buffer where its
// layout allows that, and else a buffer of bytes. The choice goes by the type alone, so that stages
// which are compiled apart agree.

import { NOWHERE } from "../../base/sources.js";
import { Builder } from "../../ir/builder.js";
import { castTo, converted } from "../../ir/emit/casts.js";
import { copyByParts } from "../../ir/emit/composites.js";
import { keepingNames } from "../../ir/emit/names.js";
import { accessPath } from "../../ir/emit/paths.js";
import { bodyOf, Flag, Instruction } from "../../ir/instruction.js";
import { roundUp } from "../../ir/layout.js";
import { indicesOf, rootOf } from "../../ir/pointers.js";
import { PAYLOAD_STORAGE, slotOf } from "../../ir/resources.js";
import {
  containsType,
  isAggregate,
  isRuntimeArray,
  isScalarOrVector,
  structOf,
  Type,
  TypeKind,
  U32,
  VOID,
  withoutArrays,
} from "../../ir/types.js";
import { contains, rewrite } from "../../ir/walk.js";
import { arranged } from "../../lower/shared/words.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { joinViews } from "../text/emulate/views.js";
import { callWithOutputs } from "../text/passes/output-arguments.js";
import { storeAsWords } from "../text/passes/word-buffers.js";
import { addressBytes } from "./byte-buffers.js";
import { type BufferForm, BufferKind, HlslContext } from "./context.js";
import { Packer, REGISTER_BYTES, Rules } from "./packing.js";
import { needsRegister } from "./registers.js";

/** Direct3D's limit on an element of a structured buffer. */
const MAX_STRIDE = 2048;

const blockOf = (variable: Instruction): Type => withoutArrays(variable.type.element);
const isStorage = ({ type }: Instruction): boolean => type.storage === StorageClass.StorageBuffer;

/** What one stage hands to another as a whole struct. */
export const isExchanged = ({ type: { storage } }: Instruction): boolean =>
  storage === StorageClass.TaskPayloadWorkgroupEXT ||
  storage === StorageClass.HitAttributeKHR ||
  PAYLOAD_STORAGE.includes(storage);

function structuredForm(packer: Packer, block: Type): BufferForm | undefined {
  const [only] = block.members;
  const isArray =
    block.members.length === 1 && only.type.kind === TypeKind.Array && only.offset === 0;
  const fits = (type: Type, stride = 0): number | undefined => {
    if (stride > MAX_STRIDE) return undefined;
    const size = packer.extentOf(type, arranged(type), Rules.Natural, stride)?.size ?? NaN;
    return size === (stride || size) && size <= MAX_STRIDE && size % 4 === 0 ? size : undefined;
  };
  if (!isArray) {
    const stride = containsType(block, isRuntimeArray) ? undefined : fits(block);
    return stride ? { kind: BufferKind.Single, stride } : undefined;
  }
  const { element, stride } = only.type;
  if (element.kind === TypeKind.Struct || isScalarOrVector(element)) {
    if (fits(element, stride)) return { kind: BufferKind.Elements, stride };
    if (element.kind === TypeKind.Struct) return undefined;
  }
  const value = Object.assign(only.withType(element), { name: "value" });
  const wrapper = structOf(`${block.name || "Buffer"}Element`, [value]);
  return fits(wrapper, stride) ? { kind: BufferKind.Elements, stride, wrapper } : undefined;
}

/** Whether `packoffset` can put each member in its place. */
function canPlaceMembers(packer: Packer, { members }: Type): boolean {
  let end = 0;
  return [...members]
    .sort((a, b) => a.offset - b.offset)
    .every((member) => {
      const { type, offset } = member;
      const extent = packer.extentOf(type, member, Rules.Registers);
      if (!extent || offset < end || offset % 4 !== 0) return false;
      // FXC lets nothing be placed in the last register of a struct, an array or a matrix.
      end = roundUp(offset + extent.size, isScalarOrVector(type) ? 1 : REGISTER_BYTES);
      return packer.offsetAfter(offset, type, extent, Rules.Registers) === offset;
    });
}

function constantForm(
  context: HlslContext,
  packer: Packer,
  variable: Instruction,
): BufferForm | undefined {
  const { storage, element } = variable.type;
  const block = blockOf(variable);
  const fits = (rules: Rules): unknown => packer.extentOf(block, arranged(block), rules);
  // For Vulkan, DXC lays push constants and shader records out as it does a structured buffer.
  const needsBoth = context.hasVulkanAttributes && storage !== StorageClass.Uniform;
  const isNameless =
    variable.name === "" || (context.isFromHlsl && block.name === `${variable.name}Block`);
  if (
    isNameless &&
    element === block &&
    !needsBoth &&
    block.members.length > 0 &&
    canPlaceMembers(packer, block)
  ) {
    const rowMajor = block.members.map((member) => member.rowMajor);
    // Another buffer of the same type cannot have the same globals.
    const isShared = context.module.globals.some(
      (other) => other !== variable && blockOf(other) === block,
    );
    if (!isShared) {
      packer.claim(block, { fillers: [...rowMajor, false].map(() => []), rowMajor }, true);
      variable.name ||= block.name;
      context.openStructs.push(block);
      return { kind: BufferKind.Members };
    }
  }
  if ((needsBoth && !fits(Rules.Natural)) || !fits(Rules.Registers)) return undefined;
  return { kind: BufferKind.Constants };
}

/** Whether a pointer leads to something that is no value in HLSL. */
function isWholeBuffer({ buffers }: HlslContext, pointer: Instruction): boolean {
  const { element } = pointer.type;
  if (!isAggregate(element)) return false;
  const root = rootOf(pointer);
  const kind = buffers.get(root)?.kind;
  if (kind === undefined) return false;
  if (withoutArrays(element) === blockOf(root)) return true;
  return kind === BufferKind.Elements && element === blockOf(root).members[0].type;
}

export function layOutBuffers(context: HlslContext): void {
  const { module, buffers, options } = context;
  const packer = new Packer(context);
  for (const { type } of module.globals.filter(isExchanged)) packer.keepPlain(type.element);
  const used = context
    .usedGlobals()
    .filter((each) => needsRegister(each) && each.type.storage !== StorageClass.UniformConstant);
  const joined =
    new Set(used.map(slotOf)).size < used.length && !context.isFromHlsl ? joinViews(context) : [];
  const bytes = joined.filter(([owner]) => isStorage(owner));
  const words = joined.filter(([owner]) => !isStorage(owner));

  // Natural packing needs more padding, so a struct that is shared gets that first.
  for (const variable of [...used.filter(isStorage), ...used.filter((each) => !isStorage(each))]) {
    if (joined.some((views) => views.includes(variable))) continue;
    if (blockOf(variable).kind !== TypeKind.Struct)
      context.refuse("buffer that is no block", variable.position);
    if (
      !isStorage(variable) &&
      containsType(blockOf(variable), ({ kind }) => kind === TypeKind.Pointer)
    )
      context.refuse("buffer addresses", variable.position);
    const isWords = context.changes.declaredTypes.has(variable);
    const form = !isStorage(variable)
      ? constantForm(context, packer, variable)
      : options.hlslByteBuffers || isWords
        ? undefined
        : structuredForm(packer, blockOf(variable));
    if (form?.kind === BufferKind.Elements && variable.name === "")
      context.wantedNames.set(variable, blockOf(variable).members[0].name);
    if (form) buffers.set(variable, form);
    else (isStorage(variable) ? bytes : words).push([variable]);
  }
  if (words.length > 0) storeAsWords(context, words, () => true);
  for (const [owner] of words) buffers.set(owner, { kind: BufferKind.Constants });
  if (bytes.length > 0) addressBytes(context, bytes);
  const isNoValue = (pointer: Instruction): boolean => isWholeBuffer(context, pointer);
  const needsWork = ({ op, operands }: Instruction): boolean =>
    op === Op.ArrayLength || ((op === Op.Load || op === Op.Store) && isNoValue(operands[0]));
  const rewriter = keepingNames((instruction, builder) =>
    instruction.op === Op.ArrayLength
      ? measureBuffer(context, builder, instruction)
      : copyByParts(builder, instruction, isNoValue),
  );
  for (const fn of module.functions)
    if (contains(bodyOf(fn), needsWork)) rewrite(module, fn, rewriter);
}

/** `GetDimensions` needs variables, which a function keeps out of the user's code. */
function measureBuffer(
  context: HlslContext,
  builder: Builder,
  { type, operands: [buffer] }: Instruction,
): Instruction {
  const { module, helpers, buffers, wantedNames } = context;
  const root = rootOf(buffer);
  const indices = indicesOf(buffer).map((index) => converted(builder, index, U32));
  const key = `size ${root.index}`;
  let fn = helpers.get(key);
  if (!fn) {
    const results = buffers.get(root)?.kind === BufferKind.Bytes ? ["size"] : ["count", "stride"];
    const parameters = indices.map(() =>
      Object.assign(module.create(Op.FunctionParameter, U32, [], NOWHERE), { name: "index" }),
    );
    const owner = wantedNames.get(root) ?? root.name;
    fn = module.addFunction(`${owner || "buffer"}_${results[0]}`, U32, parameters, NOWHERE);
    fn.flags = Flag.Pure;
    const inner = new Builder(module, bodyOf(fn));
    const outputs = results.map((name) => [name, U32] as const);
    const [, first] = callWithOutputs(
      inner,
      ".GetDimensions",
      VOID,
      [accessPath(inner, root, parameters)],
      outputs,
    );
    inner.emit(Op.ReturnValue, VOID, [first]);
    helpers.set(key, fn);
  }
  return castTo(builder, builder.emit(Op.FunctionCall, U32, [fn, ...indices]), type);
}
