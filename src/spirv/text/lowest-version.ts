// Chooses a version for text that does not name one.
import { Fault } from "../../base/diagnostics.js";
import { Decoder } from "../binary/decoder.js";
import type { BinaryModule } from "../binary/module.js";
import { Capability, Op, OperandKind, StorageClass } from "../grammar/enums.generated.js";
import { kindInfo } from "../grammar/extended.js";
import type { GrammarEntry } from "../grammar/grammar.js";
import { EXTENSION_VERSIONS, SpirvVersion } from "../version.js";

/** The grammar entries that the decoder's instruction uses, its own among them. */
function addEntries(decoder: Decoder, entries: Set<GrammarEntry | undefined>): void {
  entries.add(decoder.entry);
  for (let i = 0; i < decoder.operandCount; i++) {
    const { isMask, enumerants } = kindInfo(decoder.kinds[i]);
    const value = decoder.word(i);
    if (!isMask) entries.add(enumerants.get(value));
    else
      for (let rest = value; rest !== 0; rest &= rest - 1)
        entries.add(enumerants.get(rest & -rest));
  }
}

/** Whether the instruction has a form that came with 1.4, which the grammar does not tell. */
function isNewIn14(decoder: Decoder, interfaceIds: ReadonlySet<number>): boolean {
  const opOf = (id: number): Op => decoder.words[decoder.definitions.get(id)] & 0xffff;
  switch (decoder.op) {
    case Op.Variable: {
      const storage = decoder.word(2);
      const isVarying = storage === StorageClass.Input || storage === StorageClass.Output;
      return !isVarying && interfaceIds.has(decoder.resultId);
    }
    case Op.Select: {
      const result = opOf(decoder.typeId);
      if (result === Op.TypeVector) return opOf(decoder.typeOf(decoder.word(2))) === Op.TypeBool;
      return result === Op.TypeMatrix || result === Op.TypeArray || result === Op.TypeStruct;
    }
    case Op.CopyMemory:
    case Op.CopyMemorySized: {
      const kinds = decoder.kinds.slice(0, decoder.operandCount);
      return kinds.filter((kind) => kind === OperandKind.MemoryAccess).length > 1;
    }
    case Op.SpecConstantOp:
      return decoder.word(2) === Op.UConvert;
    default:
      return false;
  }
}

export function lowestVersion(module: BinaryModule): SpirvVersion {
  const decoder = new Decoder(module);
  const entries = new Set<GrammarEntry | undefined>();
  const capabilities = new Set<GrammarEntry | undefined>();
  const extensions = new Set<string>();
  const interfaceIds = new Set<number>();
  let version = SpirvVersion.V1_0;
  try {
    while (decoder.next()) {
      addEntries(decoder, decoder.op === Op.Capability ? capabilities : entries);
      if (decoder.op === Op.Extension) extensions.add(decoder.string(0));
      if (decoder.op === Op.EntryPoint) {
        for (let i = 3; i < decoder.operandCount; i++) interfaceIds.add(decoder.word(i));
      }
      if (isNewIn14(decoder, interfaceIds)) version = SpirvVersion.V1_4;
    }
  } catch (caught) {
    // Raw words may be malformed on purpose. What came before them still counts.
    if (!(caught instanceof Fault)) throw caught;
  }

  for (const entry of [...capabilities, ...entries]) {
    if (!entry || entry.version === SpirvVersion.Never) continue;
    if (entry.extensions.some((name) => extensions.has(name))) continue;
    // What only a capability enables is available wherever that capability is.
    const followsCapability =
      entry.extensions.length === 0 && entry.capabilities[0] > Capability.Kernel;
    if (capabilities.has(entry) || !followsCapability) version = Math.max(version, entry.version);
  }
  for (const [name, needed] of Object.entries(EXTENSION_VERSIONS)) {
    if (extensions.has(name)) version = Math.max(version, needed);
  }
  return version;
}
