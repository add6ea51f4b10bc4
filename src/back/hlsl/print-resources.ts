// Spells the declaration of a resource.

import { Instruction } from "../../ir/instruction.js";
import { bindingPointOf } from "../../ir/resources.js";
import { withoutArrays } from "../../ir/types.js";
import type { BindingPoint } from "../../reflect/reflection.js";
import { Dim, OperandKind, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { enumerantName } from "../../spirv/text/names.js";
import { COMPONENTS } from "../text/print/expressions.js";
import { Names } from "../text/print/names.js";
import { needsCoherence } from "./byte-buffers.js";
import { BufferKind, HlslContext } from "./context.js";
import { REGISTER_BYTES } from "./packing.js";
import { HlslTypePrinter } from "./print-types.js";
import type { Register } from "./registers.js";

function vulkanAttributes({ changes }: HlslContext, variable: Instruction): string {
  const { storage, element } = variable.type;
  if (storage === StorageClass.PushConstant) return "[[vk::push_constant]] ";
  if (storage === StorageClass.ShaderRecordBufferKHR) return "[[vk::shader_record_ext]] ";
  const { binding: moved, role, texture } = changes.originOf(variable);
  const { binding, group } = moved ?? (bindingPointOf(variable) as BindingPoint);
  const { image } = withoutArrays(element);
  const attributes = [`binding(${binding}, ${group})`];
  if (texture || (role === "texture" && image?.dim !== Dim.Buffer))
    attributes.push("combinedImageSampler");
  if (image?.storage) {
    const format = enumerantName(OperandKind.ImageFormat, image.format) ?? "unknown";
    attributes.push(`image_format("${format.toLowerCase().replace("11fg11f", "11g11")}")`);
  }
  return `[[${attributes.map((each) => `vk::${each}`).join(", ")}]] `;
}

function packOffset(offset: number): string {
  const component = (offset % REGISTER_BYTES) / 4;
  return `packoffset(c${Math.floor(offset / REGISTER_BYTES)}${component ? `.${COMPONENTS[component]}` : ""})`;
}

export function resourceDeclaration(
  context: HlslContext,
  types: HlslTypePrinter,
  names: Names,
  variable: Instruction,
): string {
  const { element } = variable.type;
  const contents = withoutArrays(element);
  const name = names.of(variable);
  const { letter, index, space } = context.registers.get(variable) as Register;
  const register = `register(${letter}${index}${space > 0 ? `, space${space}` : ""})`;
  const head =
    (context.hasVulkanAttributes ? vulkanAttributes(context, variable) : "") +
    (letter === "u" && needsCoherence(variable) ? "globallycoherent " : "");
  const declared = (type: string): string =>
    `${head}${context.ordersPixels ? type.replace(/^RW/, "RasterizerOrdered") : type} ${name}${types.sizes(element)} : ${register};`;
  const form = context.buffers.get(variable);
  const writable = letter === "u" ? "RW" : "";
  switch (form?.kind) {
    case undefined:
      return declared(types.name(contents));
    case BufferKind.Members: {
      const lines = contents.members.map(
        ({ offset }, i) => `  ${types.memberDeclaration(contents, i)} : ${packOffset(offset)};\n`,
      );
      return `${head}cbuffer ${name} : ${register} {\n${lines.join("")}};`;
    }
    case BufferKind.Constants:
      if (context.model > 50) return declared(`ConstantBuffer<${types.name(contents)}>`);
      return `cbuffer ${types.extraName(`${name}_buffer`)} : ${register} {\n  ${types.declaration(contents, name)};\n};`;
    case BufferKind.Bytes:
      return declared(`${writable}ByteAddressBuffer`);
    default: {
      const held =
        form?.kind === BufferKind.Single
          ? contents
          : (form?.wrapper ?? contents.members[0].type.element);
      return declared(`${writable}StructuredBuffer<${types.name(held)}>`);
    }
  }
}
