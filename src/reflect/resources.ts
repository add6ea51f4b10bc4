// Describes the globals that a pipeline has to supply.
import { decorationValue, hasDecoration, Note } from "../ir/annotations.js";
import type { Instruction } from "../ir/instruction.js";
import { roundUp, STD140 } from "../ir/layout.js";
import { bindingPointOf } from "../ir/resources.js";
import { COMPARISON_SAMPLER, type Type, TypeKind, withoutArrays } from "../ir/types.js";
import { Decoration, Dim, StorageClass } from "../spirv/grammar/enums.generated.js";
import type { Changes } from "./changes.js";
import { describeTexture, type TypeDescriber } from "./data-types.js";
import type { DataType, Resource, ResourceKind, ResourceSource } from "./reflection.js";
import type { User } from "./user.js";

const BUFFER_KINDS: Partial<Record<StorageClass, ResourceKind>> = {
  [StorageClass.Uniform]: "uniform-buffer",
  [StorageClass.StorageBuffer]: "storage-buffer",
  [StorageClass.PushConstant]: "push-constants",
  [StorageClass.ShaderRecordBufferKHR]: "shader-record",
};

function handleKind({ kind, image }: Type): ResourceKind {
  if (kind === TypeKind.Sampler) return "sampler";
  if (kind === TypeKind.AccelerationStructure) return "acceleration-structure";
  if (!image) return "other";
  if (image.dim === Dim.SubpassData) return "input-attachment";
  if (image.dim === Dim.Buffer) return image.storage ? "storage-texel-buffer" : "texel-buffer";
  if (kind === TypeKind.SampledImage) return "combined-sampler";
  return image.storage ? "storage-texture" : "texture";
}

/** For a variable's pointer type. Undefined if the variable is no resource. */
export function resourceKind({ storage, element }: Type): ResourceKind | undefined {
  const isHandle = storage === StorageClass.UniformConstant;
  return isHandle ? handleKind(withoutArrays(element)) : BUFFER_KINDS[storage];
}

function accessOf(variable: Instruction): Resource["access"] {
  const { members } = withoutArrays(variable.type.element);
  const has = (decoration: Decoration): boolean =>
    hasDecoration(variable, decoration) ||
    (members.length > 0 && members.every((member) => hasDecoration(member, decoration)));
  if (has(Decoration.NonWritable)) return "read";
  return has(Decoration.NonReadable) ? "write" : "read-write";
}

function contentsOf(
  variable: Instruction,
  type: Type,
  users: User[],
  types: TypeDescriber,
): DataType {
  const isCompared = users.some((user) => user.compares(variable));
  if (type.image) return describeTexture(type, isCompared);
  if (type.kind === TypeKind.Sampler) {
    return { kind: "sampler", comparison: isCompared || type === COMPARISON_SAMPLER };
  }
  const contents = types.describe(type);
  // SPIR-V does not say how much padding a block ends with.
  const isStd140 = variable.type.storage === StorageClass.Uniform && type.size === 0;
  if (contents.kind !== "struct" || !isStd140) return contents;
  return { ...contents, size: roundUp(contents.size, STD140.aggregateAlignment) };
}

export function reflectResource(
  variable: Instruction,
  kind: ResourceKind,
  usages: readonly User[],
  types: TypeDescriber,
  /** As the source laid it out, which is how users want to write it. */
  declared = variable.type.element,
): Resource {
  const { name: blockName, members } = withoutArrays(declared);
  const users = usages.filter((user) => user.uses(variable));
  const resource: Resource = {
    name: variable.name || blockName,
    kind,
    ...bindingPointOf(variable),
    type: types.descriptorArrays(
      declared,
      contentsOf(variable, withoutArrays(declared), users, types),
    ),
    usedBy: [...new Set(users.map(({ name }) => name))],
    stages: [...new Set(users.map(({ entry }) => entry.stage))],
  };
  if (members.length > 0) {
    // A member that was stored in pieces counts as used with its buffer.
    const stored = withoutArrays(variable.type.element).members;
    const used = members.filter(({ name }, i) => {
      const index = stored[i]?.name === name ? i : stored.findIndex((each) => each.name === name);
      return users.some((user) => user.usesMember(variable, i, index));
    });
    resource.usedMembers = used.map(({ name }) => name);
  }
  if (kind.startsWith("storage-")) resource.access = accessOf(variable);
  if (kind === "texture") {
    const samplers = new Set(users.flatMap((user) => user.samplersOf(variable)));
    resource.samplers = [...samplers].flatMap((sampler) => bindingPointOf(sampler) ?? []);
  }
  const attachment = decorationValue(variable, Decoration.InputAttachmentIndex);
  if (attachment !== undefined) resource.inputAttachmentIndex = attachment;
  return resource;
}

/** Gives a resource its name and kind in the output, and says what it was if that differs. */
export function asTranslated(
  resource: Resource,
  variable: Instruction,
  changes: Changes,
): Resource {
  const { source, element, role, texture, sampler, binding, kind, format } =
    changes.originOf(variable);
  const isPushed = role === "push-constants";
  const translated: Resource = {
    ...resource,
    name: changes.outputNames.get(variable) ?? resource.name,
    kind: isPushed ? "uniform-buffer" : resource.kind,
  };
  const before: ResourceSource = {
    name: (source.name || resource.name) + element.map((index) => `[${index}]`).join(""),
    kind:
      sampler !== undefined
        ? "texture"
        : role === "texture" || texture
          ? "combined-sampler"
          : (kind ?? resource.kind),
    ...(isPushed ? {} : (binding ?? bindingPointOf(source))),
  };
  const moved = decorationValue(source, Note.SourceBinding);
  if (moved !== undefined) before.binding = moved;
  if (format) before.format = format;
  if (role === "immediate") translated.immediate = true;
  if (sampler) translated.samplers = [bindingPointOf(sampler) ?? []].flat();
  const keys = ["name", "kind", "group", "binding"] as const;
  if (keys.some((key) => before[key] !== translated[key])) translated.source = before;
  return translated;
}
