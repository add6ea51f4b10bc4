// The variables that the application fills: resources, constant buffers, and loose globals.
import { withoutArrays } from "../../../ir/types.js";
import { StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { MAX_EXPANDED_SCALARS } from "../../shared/limits.js";
import { type Expression, Role } from "../../shared/tree.js";
import { ConstantBlock } from "../state/constant-block.js";
import type { Context } from "../state/context.js";
import type { BindingWishes } from "../state/resources.js";
import { placeOf, Typed } from "../state/typed.js";
import {
  Form,
  hasBitFields,
  type HlslType,
  innermost,
  isNumeric,
  isResources,
} from "../state/types.js";
import type { Attribute, BufferSyntax, Declarator } from "../syntax/ast.js";
import { Family } from "../syntax/objects.js";
import { coerce } from "../values/conversions.js";
import { buildStruct } from "../values/regroup.js";
import { memberPlace } from "../values/stored-matrices.js";
import { ticketFor } from "../values/tickets.js";
import { checkAttributes } from "./attributes.js";
import { declareAll } from "./declarations.js";
import { declareDescriptor, successor, wishesOf } from "./descriptors.js";
import { tableOf } from "./functions.js";
import { annotate, isDecoration } from "./inline-spirv.js";
import { memberFor } from "./structs.js";

/** The storage class that an attribute asks for in place of a descriptor. */
function specialStorage(attributes: readonly Attribute[]): StorageClass | undefined {
  for (const { name } of attributes) {
    if (name === "vk::push_constant") return StorageClass.PushConstant;
    if (name === "vk::shader_record_ext" || name === "vk::shader_record_nv")
      return StorageClass.ShaderRecordBufferKHR;
  }
  return undefined;
}

const IS_UNIFORM = "it is uniform, as is every global that is not static";

function newBlock(
  c: Context,
  name: string,
  storage: StorageClass,
  wishes: BindingWishes,
): ConstantBlock {
  const block = new ConstantBlock(c, c.resources.bound, name, storage, wishes);
  c.constantBlocks.push(block);
  return block;
}

/** Adds a member to the open `cbuffer`, or else to `$Globals`. */
function declareConstant(
  c: Context,
  name: string,
  declarator: Declarator,
  type: HlslType,
): () => Typed {
  const block =
    c.openBlock ?? (c.looseGlobals ??= newBlock(c, "$Globals", StorageClass.Uniform, {}));
  const { member, stored } = memberFor(c, declarator, type, name);
  const use = block.add(member);
  return () => memberPlace(c, use(), type, stored, IS_UNIFORM);
}

/** A struct that holds resources is taken apart. Its other members go to the block. */
function declareParts(c: Context, outer: Declarator, whole: HlslType): () => Expression {
  const { tree } = c;
  c.resources.hasStructs = true;
  let wishes = wishesOf(c, outer.attributes, outer.register);
  function declarePart(name: string, type: HlslType, declarator: Declarator): () => Expression {
    if (isResources(type)) {
      const own =
        declarator !== outer && declarator.register
          ? wishesOf(c, declarator.attributes, declarator.register)
          : wishes;
      const { id } = declareDescriptor(c, name, type, declarator, own);
      if (own === wishes) wishes = successor(wishes, type.size);
      return () => ticketFor(c, id);
    }
    if (!type.holdsResources) {
      const use = declareConstant(c, name, declarator, type);
      return () => use().node;
    }
    if (type.form === Form.Struct && hasBitFields(type))
      c.fail("unsupported-feature", "a uniform struct cannot hold both resources and bit fields");
    if (type.size > MAX_EXPANDED_SCALARS)
      c.fail("limit-exceeded", `${type.name} has too many members`);

    const parts =
      type.form === Form.Struct
        ? type.fields.map((field) =>
            asOwnValue(
              c,
              field.type,
              declarePart(`${name}_${field.name}`, field.type, field.declarator ?? declarator),
            ),
          )
        : Array.from({ length: type.count }, (_, i) =>
            declarePart(`${name}_${i}`, type.element, declarator),
          );
    if (type.form === Form.Struct) return () => buildStruct(c, type, (_, i) => parts[i]());
    return () =>
      tree.construct(
        type.ir,
        parts.map((part) => part()),
      );
  }
  return declarePart(outer.name.text, whole, outer);
}

/** In a struct, an array of resources holds a ticket for each element. */
function asOwnValue(c: Context, type: HlslType, use: () => Expression): () => Expression {
  return isResources(type) ? () => coerce(c, new Typed(tableOf(c, type), use()), type) : use;
}

function declareSpecial(
  c: Context,
  { name, attributes }: Declarator,
  declared: HlslType,
  storage: StorageClass,
): () => Typed {
  const type = declared.object?.family === Family.Constants ? declared.element : declared;
  if (type.form !== Form.Struct || type.holdsResources)
    c.fail("invalid-attribute", `'${name.text}' must be a struct of plain data`);
  const variable = c.global(name.text, type.ir, storage);
  variable.storedType = c.layouts.blockLike(type.ir, storage);
  annotate(c, attributes, variable);
  return () => placeOf(type, c.tree.variable(variable), "it is constant");
}

export function declareExternal(c: Context, declarator: Declarator, type: HlslType): () => Typed {
  const { name, attributes, initializer, register } = declarator;
  const storage = specialStorage(attributes);
  if (storage !== undefined) return declareSpecial(c, declarator, type, storage);
  if (
    innermost(type).form === Form.Inline &&
    withoutArrays(type.ir).holdsHandle &&
    !withoutArrays(type.ir).size
  ) {
    const variable = c.variable(Role.Global, name.text, type, StorageClass.UniformConstant);
    annotate(c, attributes, variable);
    c.globals.push(variable);
    c.resources.bound.push({ variable, wishes: wishesOf(c, attributes, register) });
    return () => placeOf(type, c.tree.variable(variable), "it is a descriptor");
  }
  const isUnsized = type.form === Form.Array && type.count === 0;
  if (innermost(type).form > Form.Inline || !type.isComplete || (isUnsized && !isResources(type))) {
    c.fail("invalid-variable", `the application cannot give a value of type ${type.name}`, {
      hint: "declare it static",
    });
  }
  if (initializer)
    c.warn(
      "ignored-initializer",
      `the initializer of '${name.text}' is ignored: the application gives its value, unless it is static`,
    );
  if (isNumeric(innermost(type)) && /[stu]/.test(register?.letter ?? ""))
    c.fail("invalid-register", `a ${type.name} cannot be in a register of resources`);
  if (type.size === 0 && !isUnsized) return () => new Typed(type, c.tree.filled(type.ir, 0));
  if (isResources(type)) {
    const { id } = declareDescriptor(
      c,
      name.text,
      type,
      declarator,
      wishesOf(c, attributes, register),
    );
    const table = tableOf(c, type);
    return () => placeOf(table, ticketFor(c, id), "it is a descriptor");
  }
  if (!type.holdsResources) return declareConstant(c, name.text, declarator, type);
  const use = declareParts(c, declarator, type);
  return () => placeOf(type, use(), IS_UNIFORM);
}

export function declareBuffer(
  c: Context,
  { name, isTexture, attributes, register, members }: BufferSyntax,
): void {
  if (c.frame || c.scope.owner)
    c.fail("misplaced-buffer", "a cbuffer must stand outside functions and structs");
  checkAttributes(c, attributes);
  if (attributes.some(isDecoration))
    c.fail("unsupported-feature", "a cbuffer cannot be decorated, though a ConstantBuffer can");
  const storage =
    specialStorage(attributes) ?? (isTexture ? StorageClass.StorageBuffer : StorageClass.Uniform);
  const outer = c.openBlock;
  c.openBlock = newBlock(c, name || "constants", storage, wishesOf(c, attributes, register));
  declareAll(c, members);
  c.openBlock.close();
  c.openBlock = outer;
}
