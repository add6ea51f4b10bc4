// The variables that the application fills: resources, constant buffers, and loose globals.
import { decorate } from "../../../ir/annotations.js";
import { type Member, structOf } from "../../../ir/types.js";
import { Decoration, Dim, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { MAX_EXPANDED_SCALARS } from "../../shared/limits.js";
import type { Expression, Variable } from "../../shared/tree.js";
import { attributeInteger, checkAttributes } from "../check/attributes.js";
import type { Context } from "../check/context.js";
import { coerce } from "../check/conversions.js";
import { declareAll } from "../check/declarations.js";
import { isResources, tableOf } from "../check/functions.js";
import { regroup } from "../check/initializers.js";
import { memberFor } from "../check/structs.js";
import { isRowMajor, modifiersOf } from "../check/type-names.js";
import { placeOf, Typed } from "../check/typed.js";
import { Family, type ObjectKind } from "../objects.js";
import {
  type Attribute,
  type BufferSyntax,
  type Declarator,
  findAttribute,
  Modifier,
} from "../syntax/ast.js";
import { Form, hasBitFields, type HlslType, innermost } from "../types.js";
import { successor, wishesOf } from "./bindings.js";
import { isSpreadMatrix } from "./layouts.js";
import { explicitFormat, imageType } from "./shapes.js";
import type { BindingWishes, Descriptor } from "./table.js";
import { ticketFor } from "./tickets.js";

/** The storage class that an attribute asks for in place of a descriptor. */
function specialStorage(attributes: readonly Attribute[]): StorageClass | undefined {
  for (const { name } of attributes) {
    if (name === "vk::push_constant") return StorageClass.PushConstant;
    if (name === "vk::shader_record_ext" || name === "vk::shader_record_nv")
      return StorageClass.ShaderRecordBufferKHR;
  }
  return undefined;
}

/** A `cbuffer`, a `tbuffer` or `$Globals`. It exists only once it has a member. */
export class ConstantBlock {
  private readonly members: Member[] = [];
  private variable: Variable | undefined = undefined;

  constructor(
    private readonly c: Context,
    private readonly name: string,
    readonly storage: StorageClass,
    private readonly wishes: BindingWishes,
  ) {
    c.resources.blocks.push(this);
  }

  add(member: Member): () => Expression {
    const { c } = this;
    const variable = (this.variable ??= this.declare());
    const index = this.members.push(member) - 1;
    return () => c.tree.member(c.tree.variable(variable), index);
  }

  /** It takes its binding after the resources that are declared in it. */
  close(): void {
    const { bound } = this.c.resources;
    if (!this.variable) return;
    let at = bound.length - 1;
    while (at >= 0 && bound[at].variable !== this.variable) at--;
    if (at >= 0 && at < bound.length - 1) bound.push(...bound.splice(at, 1));
  }

  finish(): void {
    const { variable } = this;
    if (variable) variable.storedType = this.c.layouts.constants(variable.type, this.storage);
  }

  private declare(): Variable {
    const { c, name, storage, wishes } = this;
    const variable = c.global(name, structOf(`${name}Block`, this.members), storage);
    if (storage !== StorageClass.Uniform && storage !== StorageClass.StorageBuffer) return variable;
    if (storage === StorageClass.StorageBuffer) decorate(variable, Decoration.NonWritable);
    c.resources.bound.push({ variable, wishes });
    return variable;
  }
}

function declareDescriptor(
  c: Context,
  name: string,
  whole: HlslType,
  { attributes, type: syntax }: Declarator,
  wishes: BindingWishes,
): Descriptor {
  const type = innermost(whole);
  const { family, dim, isOrdered, isWritable, isQueue } = type.object as ObjectKind;
  const attribute =
    family === Family.Texture ? findAttribute(attributes, "vk::image_format") : undefined;
  const explicit = attribute && explicitFormat(attribute, type.element);
  const stored = explicit && imageType(type, explicit.format);
  const descriptor = c.resources.add(
    name,
    type,
    whole === type ? undefined : whole.size,
    wishes,
    stored,
  );
  const { variable } = descriptor;
  if (explicit?.fits === false)
    descriptor.flaw = `the format of '${name}' does not hold ${type.element.name}`;
  if (modifiersOf(c, syntax) & Modifier.Coherent || isOrdered)
    decorate(variable, Decoration.Coherent);
  // Without an index, it is the depth or stencil attachment.
  const index = dim === Dim.SubpassData && findAttribute(attributes, "vk::input_attachment_index");
  if (index) decorate(variable, Decoration.InputAttachmentIndex, attributeInteger(c, index));
  if (
    family === Family.Structured &&
    isWritable &&
    (wishes.counterBinding !== undefined || isQueue)
  )
    c.resources.counterOf(descriptor);
  return descriptor;
}

/** With an array of scalars for each matrix. */
const asScalars = (c: Context, type: HlslType): HlslType =>
  type.form === Form.Array
    ? c.types.array(asScalars(c, type.element), type.count)
    : c.types.array(type.scalar, type.size);

/** Adds a member to the open `cbuffer`, or else to `$Globals`. */
function declareConstant(
  c: Context,
  name: string,
  declarator: Declarator,
  type: HlslType,
): () => Expression {
  const { resources } = c;
  const block =
    resources.openBlock ??
    (resources.looseGlobals ??= new ConstantBlock(c, "$Globals", StorageClass.Uniform, {}));
  const isSpread =
    c.layouts.hasRegisters(block.storage) &&
    isSpreadMatrix(innermost(type), isRowMajor(c, declarator.type));
  if (!isSpread) return block.add(memberFor(c, declarator, type, name));
  const stored = asScalars(c, type);
  const use = block.add(memberFor(c, declarator, stored, name));
  return () => regroup(c, [new Typed(stored, use())], type);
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
    if (!type.holdsResources) return declareConstant(c, name, declarator, type);
    if (type.size > MAX_EXPANDED_SCALARS)
      c.fail("limit-exceeded", `${type.name} has too many members`);
    if (type.form === Form.Struct && hasBitFields(type))
      c.fail("unsupported-feature", "a uniform struct cannot hold both resources and bit fields");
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
  { name }: Declarator,
  declared: HlslType,
  storage: StorageClass,
): () => Typed {
  const type = declared.object?.family === Family.Constants ? declared.element : declared;
  if (type.form !== Form.Struct || type.holdsResources)
    c.fail("invalid-attribute", `'${name.text}' must be a struct of plain data`);
  const variable = c.global(name.text, type.ir, storage);
  variable.storedType = c.layouts.blockLike(type.ir, storage);
  return () => placeOf(type, c.tree.variable(variable), "it is constant");
}

export function declareExternal(c: Context, declarator: Declarator, type: HlslType): () => Typed {
  const { name, attributes, initializer, register } = declarator;
  const storage = specialStorage(attributes);
  if (storage !== undefined) return declareSpecial(c, declarator, type, storage);
  const isUnsized = type.form === Form.Array && type.count === 0;
  if (
    innermost(type).form > Form.Resource ||
    !type.isComplete ||
    (isUnsized && !isResources(type))
  ) {
    c.fail("invalid-variable", `the application cannot give a value of type ${type.name}`, {
      hint: "declare it static",
    });
  }
  if (initializer)
    c.warn(
      "ignored-initializer",
      `the initializer of '${name.text}' is ignored: the application gives its value, unless it is static`,
    );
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
  const use = type.holdsResources
    ? declareParts(c, declarator, type)
    : declareConstant(c, name.text, declarator, type);
  return () => placeOf(type, use(), "it is uniform, as is every global that is not static");
}

export function declareBuffer(
  c: Context,
  { name, isTexture, attributes, register, members }: BufferSyntax,
): void {
  const { resources } = c;
  if (c.frame || c.scope.owner)
    c.fail("misplaced-buffer", "a cbuffer must stand outside functions and structs");
  checkAttributes(c, attributes);
  const storage =
    specialStorage(attributes) ?? (isTexture ? StorageClass.StorageBuffer : StorageClass.Uniform);
  const outer = resources.openBlock;
  resources.openBlock = new ConstantBlock(
    c,
    name || "constants",
    storage,
    wishesOf(c, attributes, register),
  );
  declareAll(c, members);
  resources.openBlock.close();
  resources.openBlock = outer;
}
