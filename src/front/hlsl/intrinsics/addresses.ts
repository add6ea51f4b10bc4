// Buffers at device addresses: `vk::BufferPointer`, `vk::RawBufferLoad` and `vk::RawBufferStore`.
import { U64 } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import type { Expression } from "../../shared/tree.js";
import type { Context } from "../state/context.js";
import { storedForm } from "../state/resource-types.js";
import type { TemplateValue } from "../state/template.js";
import { Typed } from "../state/typed.js";
import { Form, HlslType } from "../state/types.js";
import { store } from "../values/places.js";
import { memberPlace } from "../values/stored-matrices.js";
import { type Call, noSuchMethod, type Row } from "./call.js";

/** It counts only if it is more than the size of the largest scalar. */
const LEAST_ALIGNMENT = 1;

function checkedAlignment(c: Context, value: unknown): number {
  const bytes = Number(value);
  if (bytes >= 1 && bytes <= 0x40000000 && (bytes & (bytes - 1)) === 0) return bytes;
  return c.fail("bad-argument", "an alignment must be a constant power of 2");
}

export function bufferPointerType(c: Context, pointee: HlslType, given?: TemplateValue): HlslType {
  const { types } = c;
  const alignment = given
    ? checkedAlignment(c, given instanceof Typed && given.node.value)
    : LEAST_ALIGNMENT;
  return types.interned(`${types.idOf(pointee)}* ${alignment}`, () => {
    const name = `vk::BufferPointer<${pointee.name}${given ? `, ${alignment}` : ""}>`;
    const type = new HlslType(Form.Scalar, name, U64);
    type.element = types.scalarFor(U64);
    type.rank = type.element.rank;
    type.pointee = pointee;
    type.count = alignment;
    return type;
  });
}

function placeAt(c: Context, address: Expression, type: HlslType, alignment: number): Typed {
  const { tree } = c;
  if (type.form > Form.Struct || type.holdsResources || !type.isComplete || type.size === 0) {
    c.fail("type-mismatch", `a buffer cannot hold ${type.name}`);
  }
  const stored = storedForm(c, type, c.options.isRowMajor);
  const pointerType = c.layouts.addressOf(stored ?? type, alignment, tree.position);
  const pointer = tree.operation(Op.ConvertUToPtr, pointerType, [address]);
  return memberPlace(c, tree.member(tree.dereference(pointer), 0), type, stored);
}

export function callPointerMethod(call: Call, pointer: Typed): Typed {
  const { c, name } = call;
  if (name !== "Get") noSuchMethod(call, pointer, "what it points to is at Get()");
  call.expectCount(0);
  const pointee = pointer.type.pointee as HlslType;
  return placeAt(c, pointer.node, pointee, pointer.type.count);
}

function pointerCast(call: Call): Typed {
  call.expectCount(1);
  const [{ type, node }] = call.args;
  const pointee = call.typeArgument;
  if (!type.pointee || !pointee) call.refuse("it takes a type, and a vk::BufferPointer");
  return new Typed(bufferPointerType(call.c, pointee, call.templateArguments[1]), node);
}

/** The place that a raw access means. Its alignment is the argument at `index`, if there is one. */
function rawPlace(call: Call, fallback: (call: Call) => HlslType, index: number): Typed {
  const { c, args } = call;
  call.expectCount(index, index + 1);
  const type = call.typeArgument ?? fallback(call);
  const alignment = args[index]
    ? checkedAlignment(c, call.converted(index, c.types.uint).value)
    : LEAST_ALIGNMENT;
  return placeAt(c, call.converted(0, c.types.scalarFor(U64)), type, alignment);
}

function rawLoad(call: Call): Typed {
  const { type, node } = rawPlace(call, ({ c }) => c.types.uint, 1);
  return new Typed(type, node);
}

function rawStore(call: Call): Typed {
  const place = rawPlace(call, ({ args }) => args[1].type, 2);
  return call.done(store(call.c, place, call.converted(1, place.type)));
}

export const addressRows = (): Row[] => [
  ["vk::RawBufferLoad", rawLoad],
  ["vk::RawBufferStore", rawStore],
  ["vk::static_pointer_cast vk::reinterpret_pointer_cast", pointerCast],
];
