// Gives a number to each `%name` of assembly text.
import { type Entry, Lexicon } from "./lexicon.js";
import { quoted, type Scanner, Token } from "./scanner.js";

/** The bound must fit in a word too. */
const MAX_ID = 0xfffffffe;

/** In what a disassembler writes. */
const CHARACTERS_PER_ID = 64;

/** One `%name`. Its value is its id, or 0 until it is first written to the module. */
export type NamedId = Entry<number>;

const isIdToken = ({ token }: Scanner): boolean => token === Token.Id || token === Token.Result;

/** The number that a name is, as in `%12`, else 0. */
function ownNumber(name: string): number {
  const id = /^%\d+$/.test(name) ? Number(name.slice(1)) : 0;
  return id <= MAX_ID ? id : 0;
}

export class IdNumbers {
  bound = 1;
  private readonly names: Lexicon<number>;
  private nextId = 1;
  /** The numeric names, when those keep their values. */
  private reserved: Set<number> | undefined = undefined;

  constructor(textLength: number) {
    this.names = new Lexicon(false, textLength / CHARACTERS_PER_ID);
  }

  /** Makes `%12` id 12. Other names then fill the gaps. */
  preserveNumbers(scanner: Scanner): void {
    this.reserved = new Set();
    for (; scanner.token !== Token.End; scanner.next()) {
      const id = isIdToken(scanner) ? ownNumber(scanner.spelling) : 0;
      if (id === 0) continue;
      this.named(scanner).value = id;
      this.reserved.add(id);
      this.bound = Math.max(this.bound, id + 1);
    }
    scanner.rewind();
  }

  /** What the scanner's token names. */
  named(scanner: Scanner): NamedId {
    return this.names.get(scanner) ?? this.add(scanner);
  }

  /** Names are numbered in the order that they reach the module. */
  numberOf(named: NamedId): number {
    return named.value || (named.value = this.freeId());
  }

  private freeId(): number {
    while (this.reserved?.has(this.nextId)) this.nextId++;
    if (this.nextId >= this.bound) this.bound = this.nextId + 1;
    return this.nextId++;
  }

  private add(scanner: Scanner): NamedId {
    if (!scanner.isIdName()) {
      const rule = "after the '%' come letters, digits and underscores";
      scanner.refuse("syntax-error", `${quoted(scanner.spelling)} is not an id: ${rule}`);
    }
    return this.names.add(scanner, 0);
  }
}
