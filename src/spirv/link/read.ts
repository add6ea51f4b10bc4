// Adds a module to the pool. It checks what linking relies on, and leaves the rest to the validator.
import { fail } from "../../base/diagnostics.js";
import { Decoder, isIdKind } from "../binary/decoder.js";
import { IdTable } from "../binary/id-table.js";
import type { BinaryModule } from "../binary/module.js";
import { Op } from "../grammar/enums.generated.js";
import { opcodeFacts, Section } from "../validate/opcodes.js";
import { firstWord, isLine, Item, type Pool } from "./pool.js";

class Reader {
  private readonly decoder: Decoder;
  private readonly words: Uint32Array;
  private readonly ids: IdTable;
  private readonly items: Item[] = [];

  constructor(
    private readonly pool: Pool,
    private readonly module: BinaryModule,
  ) {
    this.decoder = new Decoder(module);
    this.words = module.words.slice();
    this.ids = new IdTable(module);
  }

  read(): void {
    const { decoder, items, pool } = this;
    const facts = opcodeFacts();
    const sections: Section[] = [];
    let hasFunctions = false;
    while (decoder.next()) {
      const { op } = decoder;
      const { section } = facts.get(op);
      if (section === Section.Functions && op !== Op.Function)
        fail("invalid-layout", `Op${decoder.entry.name} must be in a function`, decoder.position);
      if (op === Op.Function) {
        // The line that is given just before a function is that function's.
        for (let i = items.length - 1; i >= 0 && isLine(items[i].op); i--) sections[i] = section;
        hasFunctions = true;
      }
      sections.push(hasFunctions && section === Section.Declarations ? Section.Functions : section);
      items.push(this.readItem());
    }
    items.forEach((item, i) => {
      this.renumber(item);
      if (sections[i] === Section.Names || sections[i] === Section.Annotations)
        this.addNote(item, sections[i]);
      else pool.sections[sections[i]].push(item);
    });
  }

  private readItem(): Item {
    const { decoder, pool } = this;
    const { op, offset } = decoder;
    const idIndices: number[] = [];
    const firstId = pool.definitions.length;
    let lastId = this.readIds(offset, idIndices);
    const id = lastId;
    while (op === Op.Function && decoder.op !== Op.FunctionEnd) {
      if (!decoder.next() || decoder.op === Op.Function)
        fail(
          "invalid-layout",
          "this function has no OpFunctionEnd",
          this.module.positionOf(offset),
        );
      lastId = this.readIds(offset, idIndices) || lastId;
    }
    const item = new Item(
      op,
      this.words.subarray(offset, decoder.end),
      idIndices,
      id,
      this.module,
      offset,
    );
    item.lastId = lastId;
    for (let each = firstId; each <= lastId; each++) pool.definitions.push(item);
    return item;
  }

  /** Gives the new id of the instruction's result, or 0. */
  private readIds(base: number, idIndices: number[]): number {
    const { decoder, ids } = this;
    const { kinds, starts, resultId } = decoder;
    for (let i = 0; i < decoder.operandCount; i++)
      if (isIdKind(kinds[i])) idIndices.push(starts[i] - base);
    if (resultId === 0) return 0;
    if (ids.get(resultId) !== 0)
      fail("duplicate-id", `%${resultId} is defined twice`, decoder.position);
    const id = this.pool.newId();
    ids.set(resultId, id);
    return id;
  }

  private renumber(item: Item): void {
    const { words, idIndices } = item;
    for (let i = 0; i < idIndices.length; i++) {
      const old = words[idIndices[i]];
      const id = this.ids.get(old);
      if (id === 0) item.refuse("undefined-id", `%${old} is used and never defined`);
      words[idIndices[i]] = id;
    }
  }

  /** Groups are taken apart, so that each id has decorations of its own to compare. */
  private addNote(item: Item, section: Section): void {
    const { pool } = this;
    const { op, words } = item;
    if (op === Op.GroupDecorate || op === Op.GroupMemberDecorate) {
      const step = op === Op.GroupDecorate ? 1 : 2;
      const shared = pool.notesOn(words[1]).filter((note) => note.op !== Op.Name);
      for (let at = 2; at < words.length; at += step)
        for (const note of shared)
          this.addNote(retargeted(note, words.subarray(at, at + step)), section);
    } else if (op !== Op.DecorationGroup) {
      pool.addNote(item);
      if (pool.definitions[words[1]].op !== Op.DecorationGroup) pool.sections[section].push(item);
    }
  }
}

const MEMBER_FORMS: Partial<Record<Op, Op>> = {
  [Op.Decorate]: Op.MemberDecorate,
  [Op.DecorateString]: Op.MemberDecorateString,
};

/** `target` is an id, and perhaps the index of a member. */
function retargeted(note: Item, target: Uint32Array): Item {
  const op =
    (target.length === 1 ? note.op : MEMBER_FORMS[note.op]) ??
    note.refuse("invalid-decoration", "a member cannot have this decoration");
  const words = Uint32Array.of(0, ...target, ...note.words.subarray(2));
  words[0] = firstWord(op, words.length);
  return new Item(op, words, note.idIndices, 0, note.module, note.offset);
}

export function readInto(pool: Pool, module: BinaryModule): void {
  new Reader(pool, module).read();
}
