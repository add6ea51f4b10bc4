// Preprocessed tokens as text, on the lines where the user wrote them.
import type { Location, Position, SourceFile, Sources } from "../../base/sources.js";
import type { Preprocessed } from "./language.js";
import type { Directive } from "./tokens.js";

/** Whether two spellings could read as other tokens with no space between them. */
function wouldJoin(left: string, right: string): boolean {
  const seam = left[left.length - 1] + right[0];
  const isNumber = /^\.?\d/.test(left);
  return (
    /\w\w|\.\d|([-+&|^<>:#/])\1|[-+*/%&|^<>=!]=|\/\*/.test(seam) ||
    (isNumber && /.\.|\.\w|e[-+]/i.test(seam))
  );
}

const followsSpace = ({ source, offset }: Location): boolean =>
  /\s/.test(source.text[offset - 1] ?? "");

class Printer {
  text = "";
  /** The last spelling on the current line. */
  private previous = "";
  private source: SourceFile | undefined = undefined;
  /** How far into each file the text has come. */
  private readonly reached = new Map<SourceFile, number>();
  /** Line ends that were written before the source's own were reached. */
  private owedLines = 0;

  constructor(private readonly sources: Sources) {}

  write(spelling: string, position: Position): void {
    const location = this.sources.locate(position) as Location;
    const isNewPlace = this.moveTo(location);
    if (this.previous === "") {
      this.text += /^[ \t]*/.exec(location.source.lineText(location.offset))?.[0];
    } else {
      const spelledAt = isNewPlace ? undefined : this.sources.expansions(position)[0]?.spelledAt;
      const spelled = spelledAt ? (this.sources.locate(spelledAt) as Location) : location;
      if (followsSpace(spelled) || wouldJoin(this.previous, spelling)) this.text += " ";
    }
    this.text += this.previous = spelling;
  }

  /** A directive keeps to one line of its own, whatever continuations it had. */
  writeDirective({ name, position, operands }: Directive): void {
    this.moveTo(this.sources.locate(position) as Location);
    this.endLine();
    this.text += `#${name}`;
    this.previous = name;
    for (const { text, position } of operands) {
      const isSpaced = followsSpace(this.sources.locate(position) as Location);
      this.text += isSpaced || wouldJoin(this.previous, text) ? ` ${text}` : text;
      this.previous = text;
    }
    this.endLine();
    this.owedLines = 1;
  }

  endLine(): void {
    if (this.previous !== "") this.text += "\n";
    this.previous = "";
  }

  private moveTo({ source, offset }: Location): boolean {
    if (source !== this.source) {
      this.endLine();
      this.owedLines = this.reached.has(source) ? 1 : 0;
      this.source = source;
    }
    const from = this.reached.get(source) ?? -1;
    if (offset <= from) return false;
    this.reached.set(source, offset);
    const lines = source.text.slice(Math.max(from, 0), offset).match(/\r\n?|\n/g)?.length ?? 0;
    if (lines > 0) {
      this.text += "\n".repeat(lines - this.owedLines);
      this.previous = "";
    }
    this.owedLines = 0;
    return true;
  }
}

export function printTokens({ tokens, directives }: Preprocessed, sources: Sources): string {
  const printer = new Printer(sources);
  let next = 0;
  for (let i = 0; i < tokens.count; i++) {
    while (directives[next]?.tokenIndex === i) printer.writeDirective(directives[next++]);
    if (i < tokens.count - 1) printer.write(tokens.spellings[tokens.words[i]], tokens.positions[i]);
  }
  printer.endLine();
  return printer.text;
}
