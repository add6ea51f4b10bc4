// Where each instruction of a module comes from. Nothing is noted while a shader compiles: a module
// whose source map is read is written a second time, with one of these.
import { NOWHERE, type Position, type Sources } from "../../base/sources.js";
import { encodeNumber, type SourceMap } from "../text/print/source-map.js";
import type { Section } from "./section.js";

const WORD_BYTES = 4;

/** The words from `at` up to the next mark come from `position`. */
interface Mark {
  readonly at: number;
  readonly position: Position;
}

export class Origins {
  private readonly bySection = new Map<Section, Mark[]>();
  /** By their offsets in the finished module. */
  private readonly placed: Mark[] = [];

  /** A module that turns out to need a newer version of SPIR-V is written again. */
  clear(): void {
    this.bySection.clear();
    this.placed.length = 0;
  }

  /** For what is written next. */
  mark(section: Section, position: Position, at = section.length): void {
    const marks = this.bySection.get(section) ?? [];
    this.bySection.set(section, marks);
    marks.push({ at, position });
  }

  /** For the last instruction, which may follow the types that it needed. One starts at `from`. */
  markLast(section: Section, from: number, position: Position): void {
    const after = (at: number): number => at + (section.words[at] >>> 16);
    if (from === section.length) return;
    while (after(from) < section.length) from = after(from);
    this.mark(section, position, from);
    this.mark(section, NOWHERE);
  }

  /** Just before `to` takes the words of `from`. */
  move(from: Section, to: Section): void {
    for (const { at, position } of this.bySection.get(from) ?? [])
      this.mark(to, position, to.length + at);
    this.bySection.delete(from);
  }

  /** The section goes into the module at this offset. */
  place(section: Section, offset: number): void {
    this.placed.push({ at: offset, position: NOWHERE });
    for (const { at, position } of this.bySection.get(section) ?? [])
      this.placed.push({ at: offset + at, position });
  }

  /** As for WebAssembly, the map has one line, and its columns are offsets in bytes. */
  sourceMap(sources: Sources): SourceMap {
    const contents = new Map<string, { index: number; text: string }>();
    const previous = [0, 0, 0, 0];
    const segments: string[] = [];
    const marks = this.placed.filter(({ at }, i) => at !== this.placed[i + 1]?.at);
    marks.forEach(({ at, position }, i) => {
      if (position === (marks[i - 1]?.position ?? NOWHERE)) return;
      const fields = [at * WORD_BYTES];
      const location = sources.locate(position);
      if (location && !location.source.isBinary) {
        const { name, text } = location.source;
        const file = contents.get(name) ?? { index: contents.size, text };
        contents.set(name, file);
        fields.push(file.index, location.physicalLine - 1, location.column - 1);
      }
      segments.push(fields.map((field, k) => encodeNumber(field - previous[k])).join(""));
      previous.splice(0, fields.length, ...fields);
    });
    return {
      version: 3,
      sources: [...contents.keys()],
      sourcesContent: Array.from(contents.values(), ({ text }) => text),
      names: [],
      mappings: contents.size > 0 ? segments.join(",") : "",
    };
  }
}
