// The user's files, as a debugger gets them.
import type { Position, Sources } from "../../base/sources.js";
import { Debug, type DebugInfo } from "../../ir/debug.js";
import type { Instruction } from "../../ir/instruction.js";
import type { SourceLanguage } from "../../spirv/grammar/enums.generated.js";

/** Pieces of whole characters that fit an instruction even at four bytes each. */
const PIECES = /[^]{1,65000}/gu;

const VERSION = 100;
const DWARF_VERSION = 4;

/** Each file once, with its text in pieces. */
export function textsOf({ files }: Sources): Map<string, string[]> {
  const texts = new Map<string, string[]>();
  for (const { name, text, isBinary } of files)
    if (!isBinary && !texts.has(name))
      texts.set(name, text.replaceAll("\0", " ").match(PIECES) ?? [""]);
  return texts;
}

export class Files {
  readonly unit: Instruction;
  private readonly nodes = new Map<string, Instruction>();
  private readonly main: Instruction;

  constructor(
    debug: DebugInfo,
    private readonly sources: Sources,
    language: SourceLanguage,
    mainName: string,
  ) {
    for (const [name, [first, ...rest]] of textsOf(sources)) {
      this.nodes.set(name, debug.node(Debug.Source, name, first));
      for (const piece of rest) debug.node(Debug.SourceContinued, piece);
    }
    this.main = this.nodes.get(mainName) as Instruction;
    this.unit = debug.node(Debug.CompilationUnit, VERSION, DWARF_VERSION, this.main, language);
  }

  /** The line is that of the text, whatever `#line` says. Line 0 is nowhere. */
  locate(position: Position): [source: Instruction, line: number, column: number] {
    const location = this.sources.locate(position);
    if (!location) return [this.main, 0, 0];
    return [
      this.nodes.get(location.source.name) as Instruction,
      location.physicalLine,
      location.column,
    ];
  }
}
