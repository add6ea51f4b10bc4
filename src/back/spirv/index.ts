// The SPIR-V back end. It takes any valid module and leaves its words. `expand.ts` first rewrites the
// few things that the IR allows and this version of SPIR-V does not. Everything is then declared when
// it is first named, so the output has only the types, capabilities and extensions that it needs.
import { fail } from "../../base/diagnostics.js";
import type { Instruction } from "../../ir/instruction.js";
import { isImported } from "../../ir/linkage.js";
import type { EntryPoint, Module } from "../../ir/module.js";
import { Scan } from "../../ir/scan.js";
import { containsType, type Type, withoutArrays } from "../../ir/types.js";
import {
  AddressingModel,
  Capability,
  Op,
  OperandKind,
  SourceLanguage,
  StorageClass,
} from "../../spirv/grammar/enums.generated.js";
import { SpirvVersion, TARGETS, versionText } from "../../spirv/version.js";
import { DebugWriter } from "./debug.js";
import { Declarations } from "./declarations.js";
import { writeEntryPoint, writeModes } from "./entry-points.js";
import { expandForSpirv } from "./expand.js";
import { FunctionWriter } from "./functions.js";
import { emptyLayout } from "./module-layout.js";
import { requireNarrowType } from "./narrow-types.js";
import { Origins } from "./origins.js";
import { Requirements } from "./requirements.js";
import type { Section } from "./section.js";

export interface SpirvOptions {
  /** Default: that of the lowest Vulkan which the module allows. */
  readonly version?: SpirvVersion;
  /** Refuses what Vulkan forbids. Default: whether the version is left open. */
  readonly isVulkan?: boolean;
  readonly strip?: boolean;
  /** Promotes locals to phis, and merges blocks. */
  readonly optimize?: boolean;

  /** It is noted, so that WGSL made from the module can have the declarations of the first. */
  readonly isFromWgsl?: boolean;
  /** Is told where each instruction comes from. */
  readonly origins?: Origins;
}

/** What these allow a pointer into a StorageBuffer, they do not allow one into a BufferBlock. */
const NEED_STORAGE_CLASS = [
  Capability.VariablePointers,
  Capability.VariablePointersStorageBuffer,
  Capability.UntypedPointersKHR,
  Capability.CooperativeMatrixNV,
];

/**
 * Vulkan 1.0 has the StorageBuffer class only as an extension. This gives the blocks to write as
 * BufferBlock instead, or undefined if the class is available or cannot be avoided.
 */
function bufferBlocksOf(module: Module, version: SpirvVersion): Type[] | undefined {
  if (version >= SpirvVersion.V1_3) return undefined;
  if (module.extensions.has("SPV_KHR_storage_buffer_storage_class")) return undefined;
  if (NEED_STORAGE_CLASS.some((needy) => module.capabilities.has(needy))) return undefined;
  const blocks: Type[] = [];
  const others: Type[] = [];
  for (const { type } of module.globals) {
    (type.storage === StorageClass.StorageBuffer ? blocks : others).push(
      withoutArrays(type.element),
    );
  }
  const needsClass = (block: Type): boolean =>
    others.includes(block) || containsType(block, ({ scalar }) => scalar.width === 8);
  return blocks.some(needsClass) ? undefined : blocks;
}

/** Modes belong to a function, which entry points can share. */
const oneForEachFunction = (entries: EntryPoint[]): EntryPoint[] =>
  entries.length === 1 ? entries : [...new Map(entries.map((each) => [each.fn, each])).values()];

function writePreamble(out: Section, { capabilities, extensions }: Requirements): void {
  for (const capability of capabilities) out.put(Op.Capability, capability);
  for (const extension of extensions) out.begin(Op.Extension).string(extension).end();
}

function write(module: Module, needs: Requirements, options: SpirvOptions): Uint32Array {
  const { version } = needs;
  const { origins } = options;
  const layout = emptyLayout();
  origins?.clear();
  const scan = new Scan(module);
  expandForSpirv(module, version, scan);
  const declarations = new Declarations(
    layout,
    module,
    needs,
    bufferBlocksOf(module, version),
    !options.strip,
  );
  const debug = module.debug && new DebugWriter(declarations, module.debug);
  if (options.isFromWgsl && !module.debug?.texts.length)
    layout.sources.put(Op.Source, SourceLanguage.WGSL, 0);

  needs.capability(Capability.Shader);
  needs.enumerant(OperandKind.MemoryModel, module.memoryModel);
  for (const capability of module.capabilities) needs.capability(capability);
  for (const extension of module.extensions) needs.extension(extension);

  const declare = (global: Instruction): void => {
    const start = layout.globals.length;
    declarations.wordOf(global);
    origins?.markLast(layout.globals, start, global.position);
  };
  for (const constant of module.specializations) declare(constant);
  for (const variable of module.globals) declare(variable);
  debug?.writeGlobals();
  const { entries } = layout;
  for (const entry of module.entryPoints) writeEntryPoint(entries, declarations, entry, scan);

  for (const entry of oneForEachFunction(module.entryPoints))
    writeModes(entries, declarations, entry);
  const functions = new FunctionWriter(declarations, debug, options.optimize ?? false, origins);
  // Declarations come before any definition.
  const hasImports = module.functions.some(isImported);
  const order = (fn: Instruction): number => Number(!isImported(fn));
  for (const fn of hasImports
    ? [...module.functions].sort((a, b) => order(a) - order(b))
    : module.functions)
    functions.write(fn);

  for (const type of declarations.narrowTypes) {
    requireNarrowType(needs, module, declarations.typeIds.types, type);
  }
  needs.finish();
  const hasAddresses = needs.has(Capability.PhysicalStorageBufferAddresses);
  const addressing = hasAddresses
    ? AddressingModel.PhysicalStorageBuffer64
    : AddressingModel.Logical;
  layout.imports.put(Op.MemoryModel, addressing, module.memoryModel);

  writePreamble(layout.preamble, needs);

  declarations.close();
  return layout.join(version, declarations.bound, origins);
}

export function writeSpirv(module: Module, options: SpirvOptions = {}): Uint32Array {
  const { isVulkan = options.version === undefined } = options;
  const needs = new Requirements(options.version ?? SpirvVersion.V1_0, isVulkan);
  const words = write(module, needs, options);
  if (!needs.shortfall) return words;

  const { version, feature, position } = needs.shortfall;
  const [name, target] = Object.entries(TARGETS).filter(([, t]) => t.version >= version)[0];
  // What a module needs shows only as it is written, and few need more than the first try gives.
  if (options.version === undefined)
    return writeSpirv(module, { ...options, isVulkan, version: target.version });
  const message = `${feature} needs SPIR-V ${versionText(version)}, and the target has ${versionText(needs.version)}`;
  return fail("needs-newer-target", message, position, { hint: `use the target "${name}"` });
}
