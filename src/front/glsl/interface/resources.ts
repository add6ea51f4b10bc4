// What a descriptor binds: samplers, textures and images, and the qualifiers that buffers share.
import { fail } from "../../../base/diagnostics.js";
import { type Annotated, decorate } from "../../../ir/annotations.js";
import { imageOf, type ImageShape, type Type, TypeKind, withoutArrays } from "../../../ir/types.js";
import {
  Decoration,
  Dim,
  ImageFormat,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { Access, Role, type Variable } from "../../shared/tree.js";
import { addGlobal, type Declarator, newVariable } from "../declarations/declarators.js";
import { formatNames, hasOneWideChannel, texelOf } from "../language/image-formats.js";
import { typeName } from "../language/type-names.js";
import type { Unit } from "../state/unit.js";
import { Mark } from "../syntax/qualifier-words.js";
import type { LayoutList } from "../syntax/qualifiers.js";

/** The Vulkan memory model says the last two at each access instead. */
const MEMORY_DECORATIONS: readonly (readonly [Access, Decoration])[] = [
  [Access.ReadOnly, Decoration.NonWritable],
  [Access.WriteOnly, Decoration.NonReadable],
  [Access.Restrict, Decoration.Restrict],
  [Access.Volatile, Decoration.Volatile],
  [Access.AnyCoherent | Access.Volatile, Decoration.Coherent],
];

export function decorateAccess(unit: Unit, target: Annotated, access: Access): void {
  if (access === Access.None) return;
  for (const [bits, decoration] of MEMORY_DECORATIONS) {
    if (access & bits && !(bits & Access.Volatile && unit.usesMemoryModel)) {
      decorate(target, decoration);
    }
  }
}

/** A missing binding is assigned at the end, when all the given ones are known. */
export function takeBinding(variable: Variable, layout: LayoutList): void {
  const { type, name, position } = variable;
  if (type.kind === TypeKind.Array && type.element.kind === TypeKind.Array) {
    const message = `'${name}' is an array of arrays of resources, which Vulkan does not have`;
    fail("unsupported-feature", message, position);
  }
  const binding = layout.value("binding");
  decorate(variable, Decoration.DescriptorSet, layout.value("set") ?? 0);
  if (binding !== undefined) decorate(variable, Decoration.Binding, binding);
}

function takeFormat(
  { language }: Unit,
  { qualifiers, name }: Declarator,
  image: Type,
): ImageFormat {
  const given = qualifiers.layout.take(formatNames());
  const format: ImageFormat = given ? formatNames().indexOf(given.name) : ImageFormat.Unknown;
  if (given && texelOf(format) !== image.element) {
    fail("bad-layout", `'${given.name}' is no format of ${typeName(image)}`, given.position);
  }
  if (!given && !(qualifiers.access & Access.WriteOnly)) {
    const what = "an image that has no format and is not writeonly";
    language.require("EXT_shader_image_load_formatted", what, name.position);
  }
  const isOneWay = qualifiers.access & (Access.ReadOnly | Access.WriteOnly);
  if (language.isEs && given && !isOneWay && !hasOneWideChannel(format)) {
    fail(
      "bad-qualifier",
      `an image of '${given.name}' must be readonly or writeonly`,
      name.position,
    );
  }
  return format;
}

function withElement(unit: Unit, type: Type, element: Type): Type {
  if (type.kind !== TypeKind.Array) return element;
  return unit.module.arrayLike(type, withElement(unit, type.element, element));
}

/** The type of a storage image, or of an array of them, with the format that its layout gives. */
export function withFormat(unit: Unit, declarator: Declarator): Type {
  const image = withoutArrays(declarator.type);
  const shape = { ...(image.image as ImageShape), format: takeFormat(unit, declarator, image) };
  return withElement(unit, declarator.type, imageOf(image.element, shape));
}

/** A uniform that is a handle or an array of them. It is not yet in scope. */
export function declareHandle(unit: Unit, declarator: Declarator): Variable {
  const { qualifiers, name } = declarator;
  const { layout } = qualifiers;
  const element = withoutArrays(declarator.type);
  if (element.kind === TypeKind.RayQuery) {
    fail("bad-type", "a rayQueryEXT cannot be a uniform", name.position);
  }
  const variable = newVariable(unit, Role.Global, StorageClass.UniformConstant, declarator);
  const isAttachment = element.image?.dim === Dim.SubpassData;
  const isStorage = element.image?.storage && !isAttachment;
  const access = isStorage ? Access.Any : Access.NonPrivate | Access.Nontemporal;
  if (qualifiers.marks || qualifiers.access) {
    qualifiers.allowOnly(typeName(element), Mark.Precise | Mark.Uniformity, access);
  }

  if (isStorage) {
    variable.type = withFormat(unit, declarator);
    variable.access = qualifiers.access;
    decorateAccess(unit, variable, qualifiers.access);
  } else if (isAttachment) {
    unit.language.require("fragment", typeName(element), name.position);
    const index = layout.value("input_attachment_index");
    if (index !== undefined) decorate(variable, Decoration.InputAttachmentIndex, index);
    else if (!unit.language.allows("EXT_optional_input_attachment_index")) {
      fail("bad-layout", `'${name.text}' needs an input_attachment_index`, name.position);
    }
  }
  takeBinding(variable, layout);
  addGlobal(unit, variable, name);
  return variable;
}
