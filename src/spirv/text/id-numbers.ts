// Gives a number to each `%name` of assembly text.
import type { SourceFile } from "../../base/sources.js";
import { Lexicon } from "./lexicon.js";
import { quoted, Scanner, Token } from "./scanner.js";

/** The bound must fit in a word too. */
const MAX_ID = 0xfffffffe;

/** One `%name`. */
export interface NamedId {
  /** 0 until the name is first written to the module. */
  id: number;
  /** The offset of the instruction that defines it, or 0 before that. */
  offset: number;
  /** A value's type. */
  type: NamedId | undefined;
}

const isIdToken = ({ token }: Scanner): boolean => token === Token.Id || token === Token.Result;

/** The number that a name is, as in `%12`, else 0. */
function ownNumber(name: string): number {
  const id = /^%\d+$/.test(name) ? Number(name.slice(1)) : 0;
  return id <= MAX_ID ? id : 0;
}

export class IdNumbers {
  bound = 1;
  private readonly names = new Lexicon<NamedId>(false);
  private nextId = 1;
  /** The numeric names, when those keep their values. */
  private reserved: Set<number> | undefined = undefined;

  /** Makes `%12` id 12. Other names then fill the gaps. */
  preserveNumbers(source: SourceFile): void {
    this.reserved = new Set();
    for (const scanner = new Scanner(source); scanner.token !== Token.End; scanner.next()) {
      const id = isIdToken(scanner) ? ownNumber(scanner.spelling) : 0;
      if (id === 0) continue;
      this.named(scanner).id = id;
      this.reserved.add(id);
      this.bound = Math.max(this.bound, id + 1);
    }
  }

  /** What the scanner's token names. */
  named(scanner: Scanner): NamedId {
    return this.names.get(scanner) ?? this.add(scanner);
  }

  /** Names are numbered in the order that they reach the module. */
  numberOf(named: NamedId): number {
    if (named.id !== 0) return named.id;
    while (this.reserved?.has(this.nextId)) this.nextId++;
    if (this.nextId >= this.bound) this.bound = this.nextId + 1;
    return (named.id = this.nextId++);
  }

  private add(scanner: Scanner): NamedId {
    if (!scanner.isIdName()) {
      const rule = "after the '%' come letters, digits and underscores";
      scanner.refuse("syntax-error", `${quoted(scanner.spelling)} is not an id: ${rule}`);
    }
    return this.names.add(scanner, { id: 0, offset: 0, type: undefined });
  }
}
