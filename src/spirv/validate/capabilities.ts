// What capabilities, extensions and the version make available. The grammar holds nearly all of it.
import type { Decoder } from "../binary/decoder.js";
import {
  BuiltIn,
  Capability,
  GroupOperation,
  Op,
  OperandKind,
} from "../grammar/enums.generated.js";
import { type ExtendedSet, kindInfo } from "../grammar/extended.js";
import { enumerantTable, type GrammarEntry } from "../grammar/grammar.js";
import { extensionVersion, SpirvVersion, versionText } from "../version.js";
import type { Instruction, Module } from "./module.js";
import { Holds } from "./type.js";
import { either, eitherOf, nameOf, Violation } from "./violation.js";

/** Tells these apart from the faults of layout that the same pass finds. */
export class Unavailable extends Violation {}

/** Core capabilities that no Vulkan device has. Groups comes with SPV_AMD_shader_ballot. */
const NOT_IN_VULKAN: readonly Capability[] = [
  Capability.Addresses,
  Capability.Linkage,
  Capability.Kernel,
  Capability.Vector16,
  Capability.Float16Buffer,
  Capability.ImageBasic,
  Capability.ImageReadWrite,
  Capability.ImageMipmap,
  Capability.Pipes,
  Capability.Groups,
  Capability.DeviceEnqueue,
  Capability.LiteralSampler,
  Capability.AtomicStorage,
  Capability.ImageRect,
  Capability.SampledRect,
  Capability.GenericPointer,
  Capability.SubgroupDispatch,
  Capability.NamedBarrier,
  Capability.PipeStorage,
  Capability.UniformDecoration,
];

export function declareCapability(module: Module, capability: Capability): void {
  if (module.has(capability)) return;
  module.capabilities.add(capability);
  const implied = enumerantTable(OperandKind.Capability).get(capability)?.capabilities ?? [];
  for (const other of implied) declareCapability(module, other);
}

const hasExtensionFor = (module: Module, { extensions }: GrammarEntry): boolean =>
  extensions.some((name) => module.extensions.has(name));

/** What an entry needs of the version and the extensions, if the module lacks it. */
function missingVersion(module: Module, entry: GrammarEntry): string | undefined {
  const { version, lastVersion, extensions } = entry;
  if (module.version > lastVersion) return `SPIR-V ${versionText(lastVersion)} or earlier`;
  if (module.version >= version || hasExtensionFor(module, entry)) return undefined;
  const ways = extensions.map((name) => `the extension ${name}`);
  if (version !== SpirvVersion.Never) ways.unshift(`SPIR-V ${versionText(version)}`);
  return ways.length > 0 ? either(ways) : undefined;
}

function missingCapability(module: Module, { capabilities }: GrammarEntry): string | undefined {
  for (let i = 0; i < capabilities.length; i++) if (module.has(capabilities[i])) return undefined;
  if (capabilities.length === 0) return undefined;
  return `the capability ${eitherOf(OperandKind.Capability, capabilities)}`;
}

function refuse(instruction: Instruction, subject: string, missing: string): never {
  throw new Unavailable(instruction, `${subject} needs ${missing}`);
}

/** For a need that the grammar does not record. Any one of the capabilities meets it. */
export function requireCapability(at: Instruction, subject: string, ...any: Capability[]): void {
  if (any.some((capability) => at.module.has(capability))) return;
  refuse(at, subject, `the capability ${eitherOf(OperandKind.Capability, any)}`);
}

function checkDeclaration(instruction: Instruction): void {
  const { module } = instruction;
  const entry = enumerantTable(OperandKind.Capability).get(instruction.word(0)) as GrammarEntry;
  const missing = missingVersion(module, entry);
  if (missing) refuse(instruction, `the capability ${entry.name}`, missing);
  if (entry.value === Capability.CooperativeMatrixKHR && module.isShader) {
    requireCapability(
      instruction,
      "a shader with cooperative matrices",
      Capability.VulkanMemoryModel,
    );
  }
  if (module.isVulkan && NOT_IN_VULKAN.includes(entry.value) && !hasExtensionFor(module, entry)) {
    throw new Unavailable(instruction, `Vulkan does not have the capability ${entry.name}`);
  }
}

function checkExtension(instruction: Instruction): void {
  const name = instruction.string(0);
  // spirv-val lets an older module have this one.
  if (name === "SPV_KHR_ray_tracing") return;
  const needed = extensionVersion(name);
  if (needed > instruction.module.version) {
    refuse(instruction, name, `SPIR-V ${versionText(needed)}`);
  }
}

function checkImport(instruction: Instruction): void {
  const { imports, version, extensions } = instruction.module;
  const { name, isKnown, isNonSemantic } = imports.get(instruction.id) as ExtendedSet;
  if (isNonSemantic) {
    const extension = "SPV_KHR_non_semantic_info";
    if (version >= SpirvVersion.V1_6 || extensions.has(extension)) return;
    refuse(instruction, "a non-semantic set", `SPIR-V 1.6 or the extension ${extension}`);
  }
  if (!isKnown) throw new Unavailable(instruction, `unknown instruction set "${name}"`);
}

/** Runs once the capabilities and extensions have all been read. */
export function checkCapabilities(module: Module): void {
  module.isShader = module.has(Capability.Shader);
  module.hasVariablePointers = module.has(Capability.VariablePointersStorageBuffer);
  if (module.isShader) {
    if (!module.has(Capability.Int8)) module.storageOnly |= Holds.Int8;
    if (!module.has(Capability.Int16)) module.storageOnly |= Holds.Int16;
    if (!module.has(Capability.Float16)) module.storageOnly |= Holds.Float16;
  }
  for (const instruction of module.instructions) {
    if (instruction.op === Op.Capability) checkDeclaration(instruction);
    else if (instruction.op === Op.Extension) checkExtension(instruction);
    else if (instruction.op === Op.ExtInstImport) checkImport(instruction);
  }
}

/** Enumerants that may be named without the capability that the grammar lists. */
function isExempt(module: Module, kind: OperandKind, value: number): boolean {
  if (kind === OperandKind.GroupOperation) {
    return value <= GroupOperation.ExclusiveScan && module.extensions.has("SPV_AMD_shader_ballot");
  }
  // gl_PerVertex declares these whether or not the shader uses them.
  const isPerVertex = value === BuiltIn.ClipDistance || value === BuiltIn.CullDistance;
  return kind === OperandKind.BuiltIn && (isPerVertex || value === BuiltIn.PointSize);
}

function checkEnumerant(instruction: Instruction, kind: OperandKind, value: number): void {
  const { module } = instruction;
  const entry = enumerantTable(kind).get(value) as GrammarEntry;
  const missing = missingCapability(module, entry) ?? missingVersion(module, entry);
  if (!missing || isExempt(module, kind, value)) return;
  refuse(instruction, `${kindInfo(kind).name} ${nameOf(kind, value)}`, missing);
}

export function checkOpcode(instruction: Instruction, entry: GrammarEntry): void {
  const { module } = instruction;
  // A capability brings its instructions with it, whatever the version. Shader is too old to.
  const isCovered = entry.capabilities.length > 0 && entry.value !== Op.TerminateInvocation;
  const missing =
    missingCapability(module, entry) ?? (isCovered ? undefined : missingVersion(module, entry));
  if (missing) refuse(instruction, `Op${entry.name}`, missing);
}

/** For the instruction that the decoder is at. */
export function checkEnumerants(instruction: Instruction, decoder: Decoder): void {
  const { kinds, operandCount } = decoder;
  for (let i = 0; i < operandCount; i++) {
    const kind = kinds[i];
    if (kind >= OperandKind.IdResultType) continue;
    const value = decoder.word(i);
    if (!kindInfo(kind).isMask) checkEnumerant(instruction, kind, value);
    else {
      for (let rest = value | 0; rest !== 0; rest &= rest - 1) {
        checkEnumerant(instruction, kind, (rest & -rest) >>> 0);
      }
    }
  }
}
