// Gives a number to each `%name` of assembly text.
import type { SourceFile } from "../../base/sources.js";
import { Scanner, Token } from "./scanner.js";

/** The bound must fit in a word too. */
const MAX_ID = 0xfffffffe;

/** One `%name`. */
export interface NamedId {
  readonly id: number;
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
  private readonly byName = new Map<string, NamedId>();
  private nextId = 1;
  /** The numeric names, when those keep their values. */
  private reserved: Set<number> | undefined = undefined;

  /** Makes `%12` id 12. Other names then fill the gaps. */
  preserveNumbers(source: SourceFile): void {
    this.reserved = new Set();
    for (const scanner = new Scanner(source); scanner.token !== Token.End; scanner.next()) {
      if (isIdToken(scanner)) this.reserved.add(ownNumber(scanner.spelling));
    }
  }

  /** Names are numbered in the order that they are first asked for. None if it is not a name. */
  get(name: string): NamedId | undefined {
    return this.byName.get(name) ?? this.add(name);
  }

  private add(name: string): NamedId | undefined {
    if (!/^%\w+$/.test(name)) return undefined;
    const id = (this.reserved && ownNumber(name)) || this.firstFree();
    const named: NamedId = { id, offset: 0, type: undefined };
    this.byName.set(name, named);
    if (id >= this.bound) this.bound = id + 1;
    return named;
  }

  private firstFree(): number {
    while (this.reserved?.has(this.nextId)) this.nextId++;
    return this.nextId++;
  }
}
