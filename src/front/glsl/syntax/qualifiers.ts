// The qualifiers of one declaration. It takes those that it understands, and any that are left over
// are an error.
import { fail } from "../../../base/diagnostics.js";
import { appended } from "../../../base/lists.js";
import { NOWHERE, type Position } from "../../../base/sources.js";
import { Access, type Expression, Precision } from "../../shared/tree.js";
import { type ExchangeStorage, Mark, type QualifierWord, Storage } from "./qualifier-words.js";

export interface LayoutQualifier {
  /** In lower case. */
  readonly name: string;
  readonly value: number;
  /** Of one whose value need not be constant. */
  readonly expression?: Expression;
  readonly position: Position;
  isTaken: boolean;
}

const NO_LAYOUT: LayoutQualifier[] = [];

export class LayoutList {
  all: LayoutQualifier[] = NO_LAYOUT;

  /** The last qualifier that has one of the names, since later ones override. */
  take(names: string | readonly string[]): LayoutQualifier | undefined {
    let last: LayoutQualifier | undefined;
    for (const qualifier of this.all) {
      if (typeof names === "string" ? qualifier.name !== names : !names.includes(qualifier.name)) {
        continue;
      }
      qualifier.isTaken = true;
      last = qualifier;
    }
    return last;
  }

  value(name: string): number | undefined {
    return this.take(name)?.value;
  }

  get isAllTaken(): boolean {
    for (const { isTaken } of this.all) if (!isTaken) return false;
    return true;
  }

  /** `what` is the declaration, such as "an input". */
  rejectRest(what: string): void {
    for (const { name, position, isTaken } of this.all) {
      if (!isTaken) fail("bad-layout", `'${name}' does not apply to ${what}`, position);
    }
  }
}

interface WrittenWord {
  readonly word: QualifierWord;
  readonly position: Position;
}

const NO_WORDS: readonly WrittenWord[] = [];

const NO_STORAGE: readonly Storage[] = [];

export class Qualifiers {
  storage = Storage.None;
  /** The first word that gives a storage, and where it is. */
  storageName = "";
  storagePosition: Position = NOWHERE;
  exchange: ExchangeStorage | undefined = undefined;
  marks = Mark.None;
  access = Access.None;
  precision = Precision.None;
  readonly layout = new LayoutList();
  private words = NO_WORDS;

  add(word: QualifierWord, position: Position): void {
    for (const { word: earlier } of this.words) {
      if (!areExclusive(earlier, word)) continue;
      const problem = earlier === word ? "is repeated" : `cannot go with '${earlier.name}'`;
      fail("bad-qualifier", `'${word.name}' ${problem}`, position);
    }
    this.words = appended(this.words, { word, position });
    if (word.storage && !this.storage) {
      this.storageName = word.name;
      this.storagePosition = position;
      this.exchange = word.exchange;
    }
    this.storage = this.storage && word.storage ? Storage.InOut : this.storage || word.storage;
    this.marks |= word.mark;
    this.access |= word.access;
    this.precision ||= word.precision;
  }

  has(name: string): boolean {
    return this.words.some(({ word }) => word.name === name);
  }

  /**
   * Rejects the words that `what` cannot have. It can have a precision, and these marks, memory
   * qualifiers and kinds of storage.
   */
  allowOnly(what: string, marks: Mark, access = Access.None, storages?: readonly Storage[]): void {
    for (const { word, position } of this.words) {
      const isAllowed =
        !(word.mark & ~marks) &&
        !(word.access & ~access) &&
        (!word.storage || !storages || storages.includes(word.storage));
      if (!isAllowed) fail("bad-qualifier", `'${word.name}' does not apply to ${what}`, position);
    }
  }

  /** For a declaration that can have no storage and no layout either. */
  allowOnlyMarks(what: string, marks: Mark, access = Access.None): void {
    this.allowOnly(what, marks, access, NO_STORAGE);
    this.layout.rejectRest(what);
  }
}

function areExclusive(a: QualifierWord, b: QualifierWord): boolean {
  // A word with no effect of its own, such as `spirv_decorate`, has arguments that tell it apart.
  if (a === b) return (a.mark | a.access | a.storage | a.precision) !== 0;
  if (a.precision && b.precision) return true;
  if (a.mark & Mark.Interpolation && b.mark & Mark.Interpolation) return true;
  if (a.mark & Mark.Auxiliary && b.mark & Mark.Auxiliary) return true;
  const isInAndOut = a.storage <= Storage.Out && b.storage <= Storage.Out;
  return a.storage !== Storage.None && b.storage !== Storage.None && !isInAndOut;
}

/** What most declarations have. Nothing is ever added to it. */
export const NO_QUALIFIERS = /* @__PURE__ */ new Qualifiers();
