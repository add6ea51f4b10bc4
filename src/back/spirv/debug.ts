// OpSource and OpLine, by which a debugger shows the user's text.
import type { Position, Sources } from "../../base/sources.js";
import { Op, type SourceLanguage } from "../../spirv/grammar/enums.generated.js";
import type { Declarations } from "./declarations.js";
import type { Section } from "./section.js";

export interface DebugOptions {
  readonly sources: Sources;
  readonly language: SourceLanguage;
  readonly languageVersion: number;
}

/** Pieces of whole characters that fit an instruction even at four bytes each. */
const PIECES = /[^]{1,65000}/gu;

export class DebugInfo {
  private lastFile = "";
  private lastLine = 0;

  constructor(
    private readonly declarations: Declarations,
    private readonly options: DebugOptions,
  ) {
    const out = declarations.layout.sources;
    const written = new Set<string>();
    for (const { name, text, isBinary } of options.sources.files) {
      if (isBinary || written.has(name)) continue;
      written.add(name);
      const [first = "", ...rest] = text.replaceAll("\0", " ").match(PIECES) ?? [];
      out.begin(Op.Source).word(options.language).word(options.languageVersion);
      out.word(this.fileId(name)).string(first).end();
      for (const piece of rest) out.begin(Op.SourceContinued).string(piece).end();
    }
  }

  /** An OpLine holds only to the end of its block. */
  startBlock(): void {
    this.lastLine = 0;
  }

  markLine(code: Section, position: Position): void {
    const location = this.options.sources.locate(position);
    if (!location || location.line <= 0) return;
    const { fileName, line, column } = location;
    if (line === this.lastLine && fileName === this.lastFile) return;
    this.lastFile = fileName;
    this.lastLine = line;
    code.begin(Op.Line).word(this.fileId(fileName)).word(line).word(column).end();
  }

  private fileId(name: string): number {
    return this.declarations.wordOf(this.declarations.module.text(Op.String, name));
  }
}
