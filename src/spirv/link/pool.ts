// The instructions of all the modules, by section, with ids from one series.
import { fail } from "../../base/diagnostics.js";
import type { Position } from "../../base/sources.js";
import type { BinaryModule } from "../binary/module.js";
import { Op } from "../grammar/enums.generated.js";
import { Section } from "../validate/opcodes.js";

/** An instruction outside functions, or a whole function. */
export class Item {
  /** For a function: the last id that it defines. Those from `id` to it are its own. */
  lastId = 0;
  isDropped = false;

  constructor(
    public op: Op,
    public words: Uint32Array,
    /** Which of the words are ids. */
    public idIndices: number[],
    /** What it defines, or 0. */
    readonly id: number,
    readonly module: BinaryModule,
    readonly offset: number,
  ) {}

  get position(): Position {
    return this.module.positionOf(this.offset);
  }

  refuse(code: string, message: string): never {
    fail(code, message, this.position);
  }
}

export const firstWord = (op: Op, length: number): number => ((length << 16) | op) >>> 0;

export const isLine = (op: Op): boolean => op === Op.Line || op === Op.NoLine;

const NO_ITEMS: readonly Item[] = [];

export class Pool {
  readonly sections = Array.from({ length: Section.Functions + 1 }, (): Item[] => []);
  /** By id, in the order of definition. What a function defines inside it has the function. */
  readonly definitions: Item[] = [undefined as never];
  /** For each id, an earlier or chosen one that stands for it, or itself. */
  private readonly aliases: number[] = [0];
  /** By the id that they are about. */
  private readonly notes = new Map<number, Item[]>();

  newId(): number {
    return this.aliases.push(this.aliases.length) - 1;
  }

  find(id: number): number {
    const { aliases } = this;
    while (aliases[id] !== id) id = aliases[id] = aliases[aliases[id]];
    return id;
  }

  replace(id: number, by: number): void {
    this.aliases[this.find(id)] = this.find(by);
  }

  /** The earlier stays, so that it is still defined before each use. */
  merge(a: number, b: number): void {
    const [first, second] = [this.find(a), this.find(b)];
    this.aliases[Math.max(first, second)] = Math.min(first, second);
  }

  addNote(item: Item): void {
    const known = this.notes.get(item.words[1]);
    if (known) known.push(item);
    else this.notes.set(item.words[1], [item]);
  }

  /** The names and decorations that its own module gives an id. */
  notesOn(id: number): readonly Item[] {
    return this.notes.get(id) ?? NO_ITEMS;
  }

  decoration(id: number, kind: number): Item | undefined {
    return this.notesOn(id).find(({ op, words }) => op === Op.Decorate && words[2] === kind);
  }

  /** Whether the id stays in the linked module as itself. */
  isKept(id: number): boolean {
    return this.find(id) === id && this.find(this.definitions[id].id) === this.definitions[id].id;
  }
}
