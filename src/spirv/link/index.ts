// The linker. It takes modules as words, and leaves one in which each import has become its export.
// Code is only copied and renumbered, so debug information and unknown extensions stay as they are.
//
//   read.ts          all the modules, with ids from one series
//   symbols.ts       imports to exports
//   equality.ts      one of each type, constant and shared resource
//   entry-points.ts  their names, interfaces and sizes
//   order.ts         what is left, in an order that SPIR-V allows
import { type Diagnostics, fail } from "../../base/diagnostics.js";
import { NOWHERE } from "../../base/sources.js";
import { type BinaryModule, HeaderWord } from "../binary/module.js";
import { readString } from "../binary/strings.js";
import {
  AddressingModel,
  Capability,
  Decoration,
  LinkageType,
  Op,
  OperandKind,
} from "../grammar/enums.generated.js";
import { enumerantTable } from "../grammar/grammar.js";
import { Section } from "../validate/opcodes.js";
import { SpirvVersion, versionText } from "../version.js";
import { checkEntryNames, completeInterfaces, confineWorkgroupSizes } from "./entry-points.js";
import { mergeDuplicates } from "./equality.js";
import { orderItems } from "./order.js";
import { type Item, Pool } from "./pool.js";
import { readInto } from "./read.js";
import { type Linkable, resolveSymbols } from "./symbols.js";
import { writeItems } from "./write.js";

export interface LinkSettings {
  readonly library: boolean;
  readonly allowUnresolved: boolean;
  readonly useHighestVersion: boolean;
  /** The newest that an input may be. */
  readonly version: SpirvVersion;
}

function commonVersion(modules: readonly BinaryModule[], settings: LinkSettings): SpirvVersion {
  const newest = modules.reduce((a, b) => (b.version > a.version ? b : a));
  const place = (module: BinaryModule): number => module.positionOf(HeaderWord.Version);
  const is = ({ version }: BinaryModule): string => `is SPIR-V ${versionText(version)}`;
  if (newest.version > settings.version)
    fail(
      "invalid-header",
      `the module ${is(newest)}, and the target takes ${versionText(settings.version)} at most`,
      place(newest),
    );
  const older = modules.find(({ version }) => version < newest.version);
  if (older && !settings.useHighestVersion) {
    fail("link-mismatch", `the module ${is(older)}, and another ${is(newest)}`, place(older), {
      hint: "compile them for one target, or pass the option useHighestVersion",
      notes: [{ message: "this is the other", position: place(newest) }],
    });
  }
  return newest.version;
}

function checkUpgrade(pool: Pool, version: SpirvVersion): void {
  for (const item of version >= SpirvVersion.V1_4 ? pool.sections[Section.Annotations] : []) {
    if (item.op === Op.Decorate && item.words[2] === Decoration.BufferBlock)
      item.refuse(
        "link-mismatch",
        `SPIR-V ${versionText(version)} has no BufferBlock, so this module must be compiled for it`,
      );
  }
}

/** Keeps one OpMemoryModel. Device addresses add to logical addressing, so those two go together. */
function chooseMemoryModel(pool: Pool, modules: readonly BinaryModule[]): void {
  const models = pool.sections[Section.MemoryModel];
  const stray =
    modules.find((module, i) => models[i]?.module !== module) ?? models[modules.length]?.module;
  if (stray) fail("invalid-layout", "a module needs one OpMemoryModel", stray.positionOf(0));
  const chosen =
    models.find(({ words }) => words[1] === AddressingModel.PhysicalStorageBuffer64) ?? models[0];
  const shown = ({ words }: Item): string =>
    `${enumerantTable(OperandKind.AddressingModel).get(words[1])?.name} ${enumerantTable(OperandKind.MemoryModel).get(words[2])?.name}`;
  for (const model of models) {
    const [, addressing, memory] = model.words;
    const isExtended =
      addressing === AddressingModel.Logical &&
      chosen.words[1] === AddressingModel.PhysicalStorageBuffer64;
    if (memory !== chosen.words[2] || (addressing !== chosen.words[1] && !isExtended)) {
      fail(
        "link-mismatch",
        `the memory model is ${shown(model)} here, and ${shown(chosen)} in another module`,
        model.position,
        {
          notes: [{ message: "this is the other", position: chosen.position }],
        },
      );
    }
    model.isDropped = model !== chosen;
  }
}

/** Vulkan takes no module that has the capability Linkage, so it goes with the last symbol. */
function dropExports(pool: Pool, symbols: readonly Linkable[]): void {
  for (const { linkage, decoration } of symbols)
    decoration.isDropped = linkage !== LinkageType.Import;
  for (const item of pool.sections[Section.Extensions])
    item.isDropped ||=
      item.op === Op.Extension && readString(item.words, 1) === "SPV_KHR_linkonce_odr";
  const isLinkable = ({ op, words, isDropped }: Item): boolean =>
    op === Op.Decorate &&
    words[2] === Decoration.LinkageAttributes &&
    !isDropped &&
    pool.isKept(words[1]);
  if (pool.sections[Section.Annotations].some(isLinkable)) return;
  if (pool.sections[Section.EntryPoints].length === 0)
    fail("missing-entry-point", "no module has an entry point", NOWHERE, {
      hint: "to keep the exports, pass the option library",
    });
  for (const item of pool.sections[Section.Capabilities])
    item.isDropped ||= item.words[1] === Capability.Linkage;
}

export function linkBinaries(
  modules: readonly BinaryModule[],
  settings: LinkSettings,
  diagnostics: Diagnostics,
): Uint32Array {
  const version = commonVersion(modules, settings);
  const pool = new Pool();
  for (const module of modules) readInto(pool, module);
  checkUpgrade(pool, version);
  chooseMemoryModel(pool, modules);
  checkEntryNames(pool);

  const symbols = resolveSymbols(pool, settings.allowUnresolved, diagnostics);
  mergeDuplicates(pool);
  if (!settings.library) dropExports(pool, symbols);
  completeInterfaces(pool, version);
  confineWorkgroupSizes(pool);

  const imports = symbols.filter(({ linkage }) => linkage === LinkageType.Import);
  return writeItems(
    pool,
    orderItems(pool, new Set(imports.map(({ definition }) => definition))),
    version,
  );
}
