// A declaration's fingerprint covers its tokens and, for each word among them, the fingerprints of the
// earlier declarations of that word. So two are equal only if all that they name is equal too.

import type { Rules } from "../language.js";
import { Output } from "../output.js";
import type { Directive } from "../tokens.js";
import { Words } from "../words.js";
import { Declaration, Shape } from "./outline.js";

/** Two lanes of 32 bits. */
class Hash {
  low = 0;
  high = 0;

  add(low: number, high: number): void {
    const a = Math.imul(this.low ^ low, 0x9e3779b1);
    const b = Math.imul(this.high ^ high, 0x85ebca77);
    this.low = (a << 13) | (a >>> 19);
    this.high = (((b << 17) | (b >>> 15)) + a) | 0;
  }

  addText(text: string): void {
    for (let i = 0; i < text.length; i++) this.add(text.charCodeAt(i), text.length);
  }

  /** As many of its bits as a number holds exactly. */
  get value(): number {
    return (this.low >>> 0) * 2 ** 21 + (this.high >>> 11);
  }
}

/** What a word brings to a declaration that mentions it. */
const enum Trait {
  None = 0,
  /** It may change the module, so whatever leads to it stays. */
  FarReaching = 1,
  /** It names something other than a constant or a struct, so an initializer with it may have to run. */
  Running = 2,
  /** It names a specialization constant. */
  Specialized = 4,
  /** It may make a name or an array's size of an expression. */
  Fixing = 8,
  /** The module keeps such a name or size, wherever it was made. */
  FixingSpecialized = Specialized | Fixing,
}

const WORD_TRAITS = new Map([
  ["constant_id", Trait.Specialized],
  ["const", Trait.Fixing],
  ["[", Trait.Fixing],
]);

export interface Setting {
  /** The options that bear on checking. */
  readonly options: string;
  readonly directives: Directive[];
  readonly rules: Rules;
}

export function takeFingerprints(
  declarations: readonly Declaration[],
  tokens: Output,
  words: Words,
  { options, directives, rules }: Setting,
): void {
  const { spellings } = words;
  const lows = new Int32Array(spellings.length);
  const highs = new Int32Array(spellings.length);
  const traits = new Uint8Array(spellings.length);
  for (let word = 0; word < spellings.length; word++) {
    lows[word] = words.keyOf(word);
    highs[word] = spellings[word].length;
    const isFarReaching = rules.farReachingWords.test(spellings[word]);
    traits[word] = isFarReaching
      ? Trait.FarReaching
      : (WORD_TRAITS.get(spellings[word]) ?? Trait.None);
  }

  // Some directives apply wherever they stand, and others from there on.
  const setting = new Hash();
  setting.addText(options);
  for (const { operands } of directives) for (const { text } of operands) setting.addText(text);
  for (const { isPervasive, start, end } of declarations)
    for (let i = start; isPervasive && i < end; i++)
      setting.add(lows[tokens.words[i]], highs[tokens.words[i]]);
  let passed = 0;

  const hash = new Hash();
  for (const declaration of declarations) {
    const { shape, start, end, names, methods } = declaration;
    let found = shape === Shape.Prototype ? Trait.FarReaching : Trait.None;
    for (; passed < directives.length && directives[passed].tokenIndex < end; passed++)
      if (directives[passed].tokenIndex > start) found = Trait.FarReaching;
    hash.low = setting.low;
    hash.high = setting.high ^ passed;
    for (let i = start; i < end; i++) {
      const word = tokens.words[i];
      hash.add(lows[word], highs[word]);
      found |= traits[word];
    }
    if (shape === Shape.Setting || declaration.isPervasive) setting.add(hash.low, hash.high);

    const isInert =
      shape === Shape.Struct || (shape === Shape.Constant && !(found & Trait.Running));
    const isData = shape === Shape.Other || shape === Shape.Constant;
    const fixesSpecialized = (found & Trait.FixingSpecialized) === Trait.FixingSpecialized;
    for (let i = 0; i < names.length; i++) {
      const name = names[i];
      lows[name] = hash.low;
      highs[name] = hash.high;
      traits[name] |= (found & Trait.FarReaching) | (isInert ? Trait.None : Trait.Running);
      if (isData && fixesSpecialized) traits[name] |= Trait.Specialized;
    }
    if (found & Trait.FarReaching || fixesSpecialized || (!isInert && shape !== Shape.Function))
      continue;
    declaration.fingerprint = hash.value;
    for (const method of methods) {
      hash.add(1, 1);
      method.fingerprint = hash.value;
    }
  }
}
