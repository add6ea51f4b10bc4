// A shader calls a small part of its headers, but every error in the rest must still be reported. So a
// declaration is checked once, and its fingerprint is kept if nothing was said about it. A later compile
// that has it, and never names it, drops its tokens before the parser sees them.
//
// It goes by words, not by meanings: a mention of a word keeps every declaration of that word.

import type { Position } from "../../../base/sources.js";
import { Output } from "../output.js";
import type { Directive } from "../tokens.js";
import { Declaration } from "./outline.js";
import { Verdicts } from "./stores.js";

/** Marks the declarations that stay, and the methods that stay with them. */
function markKept(
  declarations: readonly Declaration[],
  tokens: Output,
  isRoot: (declaration: Declaration) => boolean,
): void {
  /** By word: what is to stay once it is mentioned. */
  const waiting = new Array<Declaration[] | undefined>(tokens.spellings.length);
  const isMentioned = new Uint8Array(tokens.spellings.length);
  const kept: Declaration[] = [];
  const keep = (declaration: Declaration): void => {
    if (!declaration.isKept) kept.push(declaration);
    declaration.isKept = true;
  };
  const keepIfMentioned = (declaration: Declaration): void => {
    for (let i = 0; i < declaration.names.length; i++) {
      const name = declaration.names[i];
      if (isMentioned[name]) keep(declaration);
      else (waiting[name] ??= []).push(declaration);
    }
  };
  const mention = (start: number, end: number): void => {
    for (let i = start; i < end; i++) {
      const word = tokens.words[i];
      if (isMentioned[word]) continue;
      isMentioned[word] = 1;
      waiting[word]?.forEach(keep);
    }
  };

  for (const declaration of declarations) {
    const roots = declaration.methods.filter(isRoot);
    if (roots.length > 0 || isRoot(declaration)) [declaration, ...roots].forEach(keep);
    else keepIfMentioned(declaration);
  }
  // The list grows on the way.
  for (const { start, end, methods } of kept) {
    let from = start;
    for (const method of methods) {
      mention(from, method.start);
      from = method.end;
      keepIfMentioned(method);
    }
    mention(from, end);
  }
}

/** Closes the gaps that the others leave. */
function dropUnkept(
  declarations: readonly Declaration[],
  tokens: Output,
  directives: Directive[],
): void {
  const { kinds, words, positions } = tokens;
  let from = 0;
  let to = 0;
  let passed = 0;
  const moveUpTo = (end: number): void => {
    for (; passed < directives.length && directives[passed].tokenIndex <= end; passed++)
      directives[passed].tokenIndex -= from - to;
    if (to < from && from < end) {
      kinds.copyWithin(to, from, end);
      words.copyWithin(to, from, end);
      positions.copyWithin(to, from, end);
    }
    to += end - from;
  };
  const visit = ({ isKept, start, end, methods }: Declaration): void => {
    if (isKept) return methods.forEach(visit);
    moveUpTo(start);
    from = end;
  };
  declarations.forEach(visit);
  moveUpTo(tokens.count);
  tokens.count = to;
}

/** The tokens of one stage. */
export class Pruning {
  readonly hasDropped: boolean;
  /** Those that stay. */
  private readonly checked: Declaration[];
  /** As they were before any was dropped. */
  private readonly words: Int32Array;
  private readonly positions: Int32Array;
  private readonly templateWord: number;

  constructor(
    declarations: readonly Declaration[],
    tokens: Output,
    directives: Directive[],
    verdicts: Verdicts,
    entryPoints: readonly string[],
  ) {
    const { count, spellings } = tokens;
    this.words = tokens.wholeWords = tokens.words.slice(0, count);
    this.positions = tokens.positions.slice(0, count);
    this.templateWord = spellings.indexOf("template");
    // The first stays, because some directives must come before any code.
    const isRoot = ({ start, fingerprint, names }: Declaration): boolean =>
      start === 0 || !verdicts.has(fingerprint) || entryPoints.includes(spellings[names[0]]);
    markKept(declarations, tokens, isRoot);
    dropUnkept(declarations, tokens, directives);
    this.checked = declarations.filter(({ isKept }) => isKept);
    this.hasDropped = tokens.count < count;
  }

  /** The declarations that nothing was said about. It adds the warnings that it finds to `found`. */
  cleanDeclarations(warned: ReadonlySet<Position>, found: Set<Position>): Declaration[] {
    const { words, positions } = this;
    /** The names that lead to a warning in a template or a default argument, which any use may cause. */
    const suspects = new Set<number>();
    const clean: Declaration[] = [];
    for (const declaration of this.checked) {
      const { start, end, names, methods } = declaration;
      const warnings: number[] = [];
      let isSuspect = false;
      for (let i = start; i < end && warned.size > 0; i++) {
        if (warned.has(positions[i])) warnings.push(i);
        isSuspect ||= suspects.size > 0 && suspects.has(words[i]);
      }
      for (const index of warnings) found.add(positions[index]);
      isSuspect ||= warnings.length > 0 && words.subarray(start, end).includes(this.templateWord);
      isSuspect ||= warnings.some((i) =>
        [declaration, ...methods].some((each) => each.isInHead(i)),
      );
      if (isSuspect) {
        for (const name of names) suspects.add(name);
        continue;
      }
      if (warnings.length === 0) clean.push(declaration);
      // A method can call a later one, and so decide the order of the warnings.
      clean.push(...methods.filter((method) => warnings.every((i) => i < method.start)));
    }
    return clean;
  }
}
