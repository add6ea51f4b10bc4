// The qualifiers in front of a declaration.
import { fail } from "../../../base/diagnostics.js";
import { appended } from "../../../base/lists.js";
import { NOWHERE, type Position } from "../../../base/sources.js";
import { Access, Precision } from "../../shared/tree.js";
import { PACK_420 } from "../language/features.js";
import { Meaning } from "../syntax/binding.js";
import { Mark, type QualifierWord, Rank, Storage } from "../syntax/qualifier-words.js";
import type { Unit } from "../unit.js";
import { LayoutList, parseLayout } from "./layout-qualifiers.js";

const ANY_ORDER = `${PACK_420} 310es vulkan`;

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
    }
    this.storage = this.storage && word.storage ? Storage.InOut : this.storage || word.storage;
    this.marks |= word.mark;
    this.access |= word.access;
    this.precision ||= word.precision;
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
  if (a === b || (a.precision && b.precision)) return true;
  if (a.mark & Mark.Interpolation && b.mark & Mark.Interpolation) return true;
  if (a.mark & Mark.Auxiliary && b.mark & Mark.Auxiliary) return true;
  const isInAndOut = a.storage <= Storage.Out && b.storage <= Storage.Out;
  return a.storage !== Storage.None && b.storage !== Storage.None && !isInAndOut;
}

/** What most declarations have. Nothing is ever added to it. */
export const NO_QUALIFIERS = /* @__PURE__ */ new Qualifiers();

export function parseQualifiers(unit: Unit): Qualifiers {
  const { cursor, language, scopes } = unit;
  let qualifiers = NO_QUALIFIERS;
  let lastRank = Rank.Anywhere;
  for (let meaning = unit.meaning(); ; meaning = unit.meaning()) {
    if (meaning !== Meaning.Qualifier && meaning !== Meaning.Layout) return qualifiers;
    if (qualifiers === NO_QUALIFIERS) qualifiers = new Qualifiers();
    const word = scopes.lookUp(cursor.word).qualifier;
    const rank = word?.rank ?? (language.isEs ? Rank.Layout : Rank.Anywhere);
    const isRepeatedLayout = !word && qualifiers.layout.all.length > 0;
    const isMisplaced = (rank !== Rank.Anywhere && rank < lastRank) || isRepeatedLayout;
    if (isMisplaced && !language.allows(ANY_ORDER)) {
      language.require(
        ANY_ORDER,
        `'${cursor.text}' at this place among qualifiers`,
        cursor.position,
      );
    }
    lastRank = Math.max(lastRank, rank);
    const position = cursor.advance();
    if (word) qualifiers.add(word, position);
    else parseLayout(unit, qualifiers.layout);
    if (qualifiers.marks & Mark.Precise) unit.usesPrecise = true;
    if (qualifiers.marks & Mark.NonUniform) unit.usesNonUniform = true;
  }
}
