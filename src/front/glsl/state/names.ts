// Reading a name that is being declared, and complaining of one that is not.
import { fail, Fault } from "../../../base/diagnostics.js";
import { NOWHERE, type Position } from "../../../base/sources.js";
import { didYouMean } from "../../../base/suggest.js";
import type { Type } from "../../../ir/types.js";
import { Token } from "../../preprocess/tokens.js";
import { INTRINSICS } from "../language/features.js";
import { Meaning, type Name, PARAMETERIZED } from "../syntax/binding.js";
import { keywordNames, whyNoKeyword } from "../syntax/keywords.js";
import type { Unit } from "./unit.js";

/** The code of a Fault that only follows from an earlier one, and is not reported. */
export const CONSEQUENCE = "consequence";

/** Reserved words that are features of OpenGL, and have no counterpart in SPIR-V for Vulkan. */
const OPENGL_ONLY: Record<string, string | undefined> = {
  subroutine: "subroutines",
  atomic_uint: "atomic counters",
};

export function failReserved({ cursor, language, catalog }: Unit): never {
  const { text, position } = cursor;
  const feature = OPENGL_ONLY[text];
  if (feature) fail("unsupported-feature", `${feature} are not supported`, position);
  const hint = whyNoKeyword(text, language, catalog);
  return fail("reserved-word", `'${text}' is a reserved word`, position, { hint });
}

/** Any word but a keyword. */
export function parseName(unit: Unit): Name {
  const { cursor } = unit;
  const meaning = unit.meaning();
  if (meaning === Meaning.Reserved) failReserved(unit);
  if (meaning === Meaning.None) cursor.unexpected("a name");
  if (meaning >= Meaning.Type) cursor.unexpected("a name", "this is a keyword");
  return { text: cursor.text, word: cursor.word, position: cursor.advance() };
}

const UNDERSCORE = 95;

export const hasGlPrefix = (name: string): boolean =>
  name.length > 2 && name.charCodeAt(2) === UNDERSCORE && name.startsWith("gl");

function failReservedName(which: string, position: Position): never {
  return fail("reserved-word", `names that ${which} are reserved`, position);
}

export function checkNotReserved({ language }: Unit, { text, position }: Name): void {
  if (hasGlPrefix(text) && !language.allows(INTRINSICS))
    failReservedName("start with 'gl_'", position);
  if (!language.isWebGl) return;
  if (/^_?webgl_/.test(text)) failReservedName("start with 'webgl_' or '_webgl_'", position);
  if (language.version === 100 && text.includes("__")) failReservedName("contain '__'", position);
}

/** For the word at the cursor. `builtIns` are further names that it may be a slip for. */
export function failUndeclared(unit: Unit, what: string, builtIns: readonly string[] = []): never {
  const { cursor, language, scopes, catalog } = unit;
  const { text, position } = cursor;
  if (unit.suspects?.has(cursor.word)) throw new Fault(CONSEQUENCE, "", position);
  const why = whyNoKeyword(text, language, catalog);
  if (why) fail("not-available", why, position);
  const hint = didYouMean(text, [
    ...scopes.names().reverse(),
    ...builtIns,
    ...keywordNames(language, catalog),
  ]);
  return fail("undeclared-identifier", `undeclared ${what} '${text}'`, position, { hint });
}

/** Whether the cursor is at two words in a row, which only a declaration can start with. */
export const isAtTwoWords = ({ cursor }: Unit): boolean =>
  cursor.at(Token.Identifier) && cursor.peek(1) === Token.Identifier;

/** The cursor is at the name of a type. */
export function parseTypeName(unit: Unit): Type {
  const { cursor, scopes } = unit;
  const binding = scopes.lookUp(cursor.word);
  const { type } = binding;
  unit.diagnostics.observer?.used(cursor.position, binding);
  if (type !== PARAMETERIZED) {
    cursor.advance();
    return type;
  }
  const keyword = cursor.text;
  unit.tree.position = cursor.advance();
  return unit.hooks?.type(unit, keyword) as Type;
}

/** A WebGL 2 context allows as many in ESSL 1.00 too. */
const MAX_WEBGL_TOKEN_LENGTH = 1024;

/** It holds for the words in macros that are never used, too. */
export function checkWebGlTokens({ cursor }: Unit): void {
  const word = cursor.spellings.findIndex(({ length }) => length > MAX_WEBGL_TOKEN_LENGTH);
  if (word < 0) return;
  while (!cursor.at(Token.End) && cursor.word !== word) cursor.advance();
  fail(
    "limit-exceeded",
    `WebGL allows names of ${MAX_WEBGL_TOKEN_LENGTH} characters`,
    cursor.at(Token.End) ? NOWHERE : cursor.position,
  );
}
