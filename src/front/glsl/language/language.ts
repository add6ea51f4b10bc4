// Which GLSL a shader is written in, and the one way in which tables say where a feature exists.
import { fail } from "../../../base/diagnostics.js";
import { lazy } from "../../../base/lazy.js";
import type { Position } from "../../../base/sources.js";
import { allStages, type Stage } from "../../../base/stage.js";

export type Dialect = "vulkan" | "webgl" | "shadertoy" | "opengl";

/**
 * Clauses joined by " & ", which must all hold. A clause holds if any of its words does:
 *
 *     400   310es   110..410   100es..100es     from a version on, or a range of versions
 *     EXT_ray_query                             an extension that is enabled
 *     fragment   any-hit                        the stage
 *     vulkan   opengl   webgl   gl              the dialect; "gl" is any but Vulkan's
 *
 * The empty string is everywhere.
 */
export type Availability = string;

export const allOf = (a: Availability, b: Availability): Availability =>
  a && b ? `${a} & ${b}` : a || b;

interface VersionRange {
  readonly isEs: boolean;
  readonly first: number;
  readonly last: number;
}

/** The ranges and facts are for messages. The rest says the same in a form that is quick to test. */
interface Clause {
  readonly ranges: readonly VersionRange[];
  readonly facts: readonly string[];
  readonly versionBits: number;
  readonly settingBits: number;
  readonly extensions: readonly string[];
}

export const ES_VERSIONS = [100, 300, 310, 320];
export const DESKTOP_VERSIONS = [110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];

/** No number is a version of both kinds. */
const versions = lazy(() => [...ES_VERSIONS, ...DESKTOP_VERSIONS]);
const settings = lazy((): string[] => ["vulkan", "opengl", "webgl", "gl", ...allStages()]);

function bitOf<T>(all: readonly T[], item: T): number {
  const index = all.indexOf(item);
  return index < 0 ? 0 : 1 << index;
}

const isVersion = (word: string): boolean => word[0] <= "9";

function decodeClause(text: string): Clause {
  const words = text.split(" ");
  const ranges = words.filter(isVersion).map((word) => {
    const [first, last = Infinity] = word.split("..").map((end) => parseInt(end));
    return { isEs: word.endsWith("es"), first, last };
  });
  const facts = words.filter((word) => !isVersion(word));
  let versionBits = 0;
  for (const { isEs, first, last } of ranges) {
    for (const version of isEs ? ES_VERSIONS : DESKTOP_VERSIONS) {
      if (version >= first && version <= last) versionBits |= bitOf(versions(), version);
    }
  }
  const settingBits = facts.reduce((bits, fact) => bits | bitOf(settings(), fact), 0);
  const extensions = facts.filter((fact) => !settings().includes(fact));
  return { ranges, facts, versionBits, settingBits, extensions };
}

const decoded = new Map<Availability, readonly Clause[]>();

function clausesOf(availability: Availability): readonly Clause[] {
  return decoded.get(availability) ?? decode(availability);
}

function decode(availability: Availability): readonly Clause[] {
  const clauses = availability.split(" & ").filter(Boolean).map(decodeClause);
  decoded.set(availability, clauses);
  return clauses;
}

const DIALECT_FACTS: Record<string, string | undefined> = {
  vulkan: 'the dialect "vulkan"',
  gl: 'the dialect "opengl" or "webgl"',
  opengl: 'the dialect "opengl"',
  webgl: 'the dialect "webgl"',
};

const versionName = (version: number, isEs: boolean): string =>
  `${isEs ? "ESSL" : "GLSL"} ${(version / 100).toFixed(2)}`;

const eitherOf = (choices: readonly string[]): string =>
  choices.length > 1 ? `${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}` : choices[0];

export class Language {
  readonly isWebGl: boolean;
  private readonly versionBit: number;
  /** The dialect and the stage. */
  private settingBits: number;
  private extensions: Set<string> | undefined = undefined;

  constructor(
    readonly version: number,
    readonly isEs: boolean,
    readonly dialect: Dialect,
  ) {
    this.isWebGl = dialect === "webgl" || dialect === "shadertoy";
    this.versionBit = bitOf(versions(), version);
    this.settingBits = bitOf(settings(), this.isWebGl ? "webgl" : dialect);
    if (dialect !== "vulkan") this.settingBits |= bitOf(settings(), "gl");
  }

  /** The stage can come from a pragma, so it is known only after preprocessing. */
  setStage(stage: Stage): void {
    this.settingBits |= bitOf(settings(), stage);
  }

  setExtension(name: string, isEnabled: boolean): void {
    if (isEnabled) (this.extensions ??= new Set()).add(name);
    else this.extensions?.delete(name);
  }

  get name(): string {
    return versionName(this.version, this.isEs);
  }

  allows(availability: Availability): boolean {
    if (availability === "") return true;
    for (const clause of clausesOf(availability)) if (!this.holds(clause)) return false;
    return true;
  }

  require(availability: Availability, what: string, position: Position): void {
    if (this.allows(availability)) return;
    fail("not-available", `${what} ${this.whyNot(availability)}`, position);
  }

  /** Completes a sentence about something that is not available. */
  whyNot(availability: Availability): string {
    const { ranges, facts } = clausesOf(availability).find((each) => !this.holds(each)) as Clause;
    const stages = facts.filter((fact) => allStages().includes(fact as Stage));
    if (stages.length > 0) return `is only available in ${eitherOf(stages)} shaders`;
    const remedies = [
      ...ranges
        .filter(({ isEs, first }) => isEs === this.isEs && first > this.version)
        .map(({ first }) => versionName(first, this.isEs)),
      ...facts.slice(0, 2).map((fact) => DIALECT_FACTS[fact] ?? `#extension GL_${fact}`),
    ];
    return remedies.length > 0 ? `needs ${eitherOf(remedies)}` : `is not available in ${this.name}`;
  }

  private holds({ versionBits, settingBits, extensions }: Clause): boolean {
    if (versionBits & this.versionBit || settingBits & this.settingBits) return true;
    if (!this.extensions) return false;
    for (const name of extensions) if (this.extensions.has(name)) return true;
    return false;
  }
}
