// Gathers the capabilities, extensions and version that a module needs, from the grammar.
import { fail } from "../../base/diagnostics.js";
import { NOWHERE, type Position } from "../../base/sources.js";
import { Capability, OperandKind } from "../../spirv/grammar/enums.generated.js";
import { enumerantTable, type GrammarEntry } from "../../spirv/grammar/grammar.js";
import { extensionVersion, SpirvVersion } from "../../spirv/version.js";

const isPortable = (name: string): boolean => !/Kernel|NV|AMD|INTEL|ALTERA|ARM|QCOM/.test(name);

const capabilityEntry = (capability: Capability): GrammarEntry =>
  enumerantTable(OperandKind.Capability).get(capability) as GrammarEntry;

/** What a shader can need and no Vulkan device has. Each completes "Vulkan has no". */
const NOT_IN_VULKAN: Partial<Record<Capability, string>> = {
  [Capability.SampledRect]: "rectangle textures",
  [Capability.ImageRect]: "rectangle images",
  [Capability.AtomicStorage]: "atomic counters",
  [Capability.Linkage]: "imports or exports",
};

/** Something that the version being written cannot have. */
export interface Shortfall {
  readonly version: SpirvVersion;
  readonly feature: string;
  readonly position: Position;
}

export class Requirements {
  readonly capabilities: Capability[] = [];
  readonly extensions: string[] = [];
  /** The one that needs the newest version. */
  shortfall: Shortfall | undefined = undefined;
  /** Of what is being written. */
  position: Position = NOWHERE;

  /** With those that they imply. */
  private readonly enabled: Capability[] = [];
  private readonly seen: GrammarEntry[] = [];
  /** Choices wait until the end, when something else may have settled them. */
  private readonly capabilityChoices: [readonly Capability[], Position][] = [];
  private readonly extensionChoices: [readonly string[], Position][] = [];

  constructor(
    readonly version: SpirvVersion,
    private readonly isVulkan: boolean,
  ) {}

  has(capability: Capability): boolean {
    return this.enabled.includes(capability);
  }

  capability(capability: Capability): void {
    if (this.capabilities.includes(capability)) return;
    if (this.isVulkan && capability in NOT_IN_VULKAN) this.refuse(capability);
    this.capabilities.push(capability);
    this.enable(capability);
  }

  anyCapability(choices: readonly Capability[]): void {
    if (choices.some((capability) => this.has(capability))) return;
    if (choices.length === 1) this.capability(choices[0]);
    else this.capabilityChoices.push([choices, this.position]);
  }

  extension(name: string): void {
    if (this.extensions.includes(name)) return;
    this.extensions.push(name);
    this.atLeast(extensionVersion(name), name);
  }

  /** For an extension that became part of SPIR-V in `version`. */
  extensionBefore(version: SpirvVersion, name: string): void {
    if (this.version < version) this.extension(name);
  }

  atLeast(version: SpirvVersion, feature: string): void {
    if (version <= (this.shortfall?.version ?? this.version)) return;
    this.shortfall = { version, feature, position: this.position };
  }

  enumerant(kind: OperandKind, value: number): void {
    this.entry(enumerantTable(kind).get(value));
  }

  mask(kind: OperandKind, mask: number): void {
    for (let rest = mask; rest !== 0; rest &= rest - 1) this.enumerant(kind, rest & -rest);
  }

  entry(entry: GrammarEntry | undefined): void {
    if (!entry) return;
    const { capabilities, version } = entry;
    const isFree = capabilities.length === 0 || capabilities[0] <= Capability.Shader;
    if ((isFree && version <= this.version) || this.seen.includes(entry)) return;
    this.seen.push(entry);
    if (!isFree) this.anyCapability(capabilities);
    // What a capability enables is available wherever that capability is.
    if (isFree || entry.extensions.length > 0) this.availability(entry);
  }

  finish(): void {
    // A narrow choice, such as a stage's, often settles a wide one.
    if (this.capabilityChoices.length > 1)
      this.capabilityChoices.sort(([a], [b]) => a.length - b.length);
    for (const [choices, position] of this.capabilityChoices) {
      if (choices.some((capability) => this.has(capability))) continue;
      const entries = choices.map(capabilityEntry);
      const portable = entries.filter(({ name }) => isPortable(name));
      const best =
        portable.find(({ version }) => version <= this.version) ??
        portable.find(({ extensions }) => extensions.length > 0) ??
        portable[0] ??
        entries[0];
      this.position = position;
      this.capability(best.value);
    }
    if (this.extensionChoices.length > 1)
      this.extensionChoices.sort(([a], [b]) => a.length - b.length);
    for (const [choices, position] of this.extensionChoices) {
      if (choices.some((name) => this.extensions.includes(name))) continue;
      this.position = position;
      const khronos = choices.find((name) => name.startsWith("SPV_KHR"));
      this.extension(khronos ?? choices.find(isPortable) ?? choices[0]);
    }
  }

  private refuse(capability: Capability): never {
    const { name } = capabilityEntry(capability);
    const message = `Vulkan has no ${NOT_IN_VULKAN[capability]} (the capability ${name})`;
    const hint = 'a target such as "spv1.0" writes SPIR-V without the limits of Vulkan';
    return fail("unsupported-feature", message, this.position, { hint });
  }

  private enable(capability: Capability): void {
    if (this.has(capability)) return;
    this.enabled.push(capability);
    // A shader can give the number of one that is newer than the grammar, with its extension.
    const entry = enumerantTable(OperandKind.Capability).get(capability);
    if (!entry) return;
    this.availability(entry);
    // Several are alternatives that it goes with, and the module has its own use of one.
    if (entry.capabilities.length === 1) this.enable(entry.capabilities[0]);
  }

  private availability({ name, version, extensions }: GrammarEntry): void {
    if (version <= this.version) return;
    if (extensions.length > 0) this.extensionChoices.push([extensions, this.position]);
    else if (version !== SpirvVersion.Never) this.atLeast(version, name);
  }
}
