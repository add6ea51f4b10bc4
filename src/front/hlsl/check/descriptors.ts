// Declares a resource, with what its attributes and its register ask for.
import { fail } from "../../../base/diagnostics.js";
import { decorate, Note } from "../../../ir/annotations.js";
import { F32, intType } from "../../../ir/types.js";
import {
  Decoration,
  Dim,
  ImageFormat,
  OperandKind,
} from "../../../spirv/grammar/enums.generated.js";
import { enumerantTable } from "../../../spirv/grammar/grammar.js";
import type { Context } from "../state/context.js";
import { imageType, texelScalar } from "../state/resource-types.js";
import type { BindingWishes, Descriptor } from "../state/resources.js";
import { type HlslType, innermost } from "../state/types.js";
import {
  type Attribute,
  type Declarator,
  findAttribute,
  Modifier,
  type Register,
} from "../syntax/ast.js";
import { Family, type ObjectKind } from "../syntax/objects.js";
import { attributeInteger, attributeText } from "./attributes.js";
import { annotate } from "./inline-spirv.js";
import { modifiersOf } from "./type-names.js";

export function wishesOf(
  c: Context,
  attributes: readonly Attribute[],
  register: Register | undefined,
): BindingWishes {
  const binding = findAttribute(attributes, "vk::binding");
  const counter = findAttribute(attributes, "vk::counter_binding");
  // Half of a combined sampler is shifted as its texture is.
  if (register?.letter === "s" && findAttribute(attributes, "vk::combinedimagesampler"))
    register = { ...register, letter: "t" };
  const explicit = binding && {
    binding: attributeInteger(c, binding),
    group: binding.args[1] ? attributeInteger(c, binding, 1) : 0,
  };
  return { explicit, register, counterBinding: counter && attributeInteger(c, counter) };
}

/** The resources in one struct take consecutive bindings, one for each element of an array. */
export function successor({ explicit, register }: BindingWishes, span: number): BindingWishes {
  return {
    explicit: explicit && { ...explicit, binding: explicit.binding + span },
    register: register && { ...register, index: register.index + span },
  };
}

/** DXC's names for formats are GLSL's, but for these. */
const FORMAT_SYNONYMS: Record<string, string | undefined> = { r11g11b10f: "r11fg11fb10f" };

function explicitFormat(
  attribute: Attribute,
  texel: HlslType,
): { format: ImageFormat; fits: boolean } {
  const text = attributeText(attribute).toLowerCase();
  const formats = enumerantTable(OperandKind.ImageFormat);
  for (const name of formats.names()) {
    const format = name.toLowerCase() === (FORMAT_SYNONYMS[text] ?? text) && formats.named(name);
    if (!format) continue;
    const held = name.endsWith("i")
      ? intType(name.includes("64") ? 64 : 32, !name.endsWith("ui"))
      : F32;
    return {
      format: format.value,
      fits: format.value === ImageFormat.Unknown || held === texelScalar(texel),
    };
  }
  return fail("invalid-attribute", `"${text}" is not an image format`, attribute.position);
}

export function declareDescriptor(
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
  if (modifiersOf(c, syntax) & Modifier.Coherent || isOrdered) c.resources.makeCoherent(descriptor);
  annotate(c, attributes, variable);
  if (family === Family.Texture && !explicit) decorate(variable, Note.Channels, type.element.size);
  // Without an index, it is the depth or stencil attachment.
  const index = dim === Dim.SubpassData && findAttribute(attributes, "vk::input_attachment_index");
  if (index) decorate(variable, Decoration.InputAttachmentIndex, attributeInteger(c, index));
  if (
    family === Family.Structured &&
    isWritable &&
    (wishes.counterBinding !== undefined || isQueue)
  )
    c.resources.companionOf(descriptor, "counter");
  return descriptor;
}
