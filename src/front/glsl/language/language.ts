// Which GLSL a shader is written in, and the one way in which tables say where a feature exists.
import { fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { allStages, type Stage } from "../../../base/stage.js";

export type Dialect = "vulkan" | "webgl" | "shadertoy" | "opengl";

/**
 * Clauses joined by " & ", which must all hold. A clause holds if any of its words does:
 *
 *     400   310es   110..410   100es..100es     from a version on, or a range of versions
 *     EXT_ray_query                             an extension that is enabled
 *     fragment   any-hit                        the stage
 *     vulkan   gl   webgl                       the dialect; "gl" is any but Vulkan's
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

interface Clause {
  readonly ranges: readonly VersionRange[];
  readonly facts: readonly string[];
}

const isVersion = (word: string): boolean => word[0] <= "9";

function decodeClause(text: string): Clause {
  const words = text.split(" ");
  const ranges = words.filter(isVersion).map((word) => {
    const [first, last = Infinity] = word.split("..").map((end) => parseInt(end));
    return { isEs: word.endsWith("es"), first, last };
  });
  return { ranges, facts: words.filter((word) => !isVersion(word)) };
}

const decoded = new Map<Availability, readonly Clause[]>();

function clausesOf(availability: Availability): readonly Clause[] {
  let clauses = decoded.get(availability);
  if (!clauses) {
    clauses = availability.split(" & ").filter(Boolean).map(decodeClause);
    decoded.set(availability, clauses);
  }
  return clauses;
}

const DIALECT_FACTS: Record<string, string | undefined> = {
  vulkan: 'the dialect "vulkan"',
  gl: 'the dialect "opengl" or "webgl"',
  webgl: 'the dialect "webgl"',
};

const versionName = (version: number, isEs: boolean): string =>
  `${isEs ? "ESSL" : "GLSL"} ${(version / 100).toFixed(2)}`;

const eitherOf = (choices: readonly string[]): string =>
  choices.length > 1 ? `${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}` : choices[0];

export class Language {
  /** The dialect, the stage and the enabled extensions. */
  readonly facts = new Set<string>();

  constructor(
    readonly version: number,
    readonly isEs: boolean,
    readonly dialect: Dialect,
  ) {
    this.facts.add(dialect === "vulkan" ? "vulkan" : "gl");
    if (this.isWebGl) this.facts.add("webgl");
  }

  get isWebGl(): boolean {
    return this.dialect === "webgl" || this.dialect === "shadertoy";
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

  private holds({ ranges, facts }: Clause): boolean {
    const { version } = this;
    for (const { isEs, first, last } of ranges) {
      if (isEs === this.isEs && version >= first && version <= last) return true;
    }
    for (const fact of facts) if (this.facts.has(fact)) return true;
    return false;
  }
}
