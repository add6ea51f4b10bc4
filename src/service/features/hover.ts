// What is shown of a name, and where it is defined.
import type { FileView } from "../analysis/file-view.js";
import type { Names } from "../analysis/names.js";
import type { Hover, Place } from "../interface.js";
import type { Entity } from "../languages/entity.js";
import { findInclude, includeFolders } from "../project/files.js";
import { includeLines } from "../text/paths.js";
import { declaringLine, lineEnd, lineStart } from "../text/phrases.js";
import { isInside, type Word } from "../text/words.js";

const MAX_OVERLOADS_SHOWN = 12;
const MAX_TOKENS_SHOWN = 400;

/** The text that declares an entity, and the offset of its name there. */
function sourceOf(names: Names, { position }: Entity): [text: string, offset: number] | undefined {
  if (!position) return undefined;
  const written = names.written(position);
  const { text, base } = names.fileOf(written);
  return [text, written - base];
}

/** Its declaration, from the compiler or else from the source. */
function codeOf(names: Names, entity: Entity): string | undefined {
  if (entity.code) return entity.code();
  const [text, offset = 0] = sourceOf(names, entity) ?? [];
  return text && declaringLine(text, offset);
}

/** The first line of that. */
export const summaryOf = (names: Names, entity: Entity): string | undefined =>
  codeOf(names, entity)?.replace(/(?: [{\\])?\r?\n[^]*/, "");

/** The comment that ends the declaration's line, or else those that stand directly above it. */
function commentOf(names: Names, entity: Entity): string | undefined {
  const [text, offset = 0] = sourceOf(names, entity) ?? [];
  if (!text || entity.kind === "parameter") return undefined;
  const trailing = /\/\/[/!<]*(.*)/.exec(text.slice(offset, lineEnd(text, offset)))?.[1].trim();
  if (trailing) return entity.kind === "macro" ? undefined : trailing;
  const start = lineStart(text, offset);
  // The comment is about what the line starts with.
  if (/[{;]/.test(text.slice(start, offset))) return undefined;
  const lines: string[] = [];
  for (let end = start, isInBlock = false; end > 0;) {
    const from = lineStart(text, end - (text.startsWith("\r\n", end - 2) ? 2 : 1));
    const line = text.slice(from, end).trim();
    end = from;
    if (lines.length === 0 && /^(?:@|\[|template\b)[^;{]*$/.test(line)) continue;
    isInBlock ||= line.endsWith("*/") && !/^[^/].*\/\*/.test(line);
    if (!isInBlock && !line.startsWith("//")) break;
    lines.unshift(line.replace(/\s*\*+\/$/, "").replace(/^(?:\/\/[/!]*|\/\*+|\*(?= |$)) ?/, ""));
    if (line.includes("/*")) isInBlock = false;
  }
  return lines.join("\n").trim() || undefined;
}

/** Whether people write no space between two tokens. */
const isTight = (left: string, right: string): boolean =>
  /^(?:[([.!~]|::)$/.test(left) ||
  /^(?:[)\].,;]|::)$/.test(right) ||
  (/^[([]$/.test(right) && /[\w)\]]$/.test(left));

/** The tokens that the parser got in the place of a macro's use. */
function expansionAt(view: FileView, word: Word, takesArguments: boolean): string | undefined {
  const { names } = view;
  const { tokens } = names.recorder;
  if (!tokens || word.directive || word.isInactive) return undefined;
  const start = view.positionOf(word.start);
  const end = view.positionOf((takesArguments && word.next?.partner?.end) || word.end);
  const { positions, words, spellings } = tokens;
  const isOwn = (position: number): boolean =>
    position < 0
      ? names.sources.expansions(position).some(({ usedAt }) => usedAt >= start && usedAt < end)
      : position >= start && position < end;
  const first = positions.findIndex(isOwn);
  if (first < 0) return undefined;
  let text = "";
  for (let i = first; i < tokens.count - 1 && isOwn(positions[i]); i++) {
    if (i - first === MAX_TOKENS_SHOWN) return `${text} …`;
    const spelling = spellings[words[i]];
    text += i === first || isTight(spellings[words[i - 1]], spelling) ? spelling : ` ${spelling}`;
  }
  return text;
}

export function hoverAt(view: FileView, offset: number): Hover | undefined {
  const word = view.words.nameAt(offset);
  const entity = word && view.entityAt(word);
  let code = entity && codeOf(view.names, entity);
  if (!word || !entity || !code) return undefined;
  const facts = entity.facts?.() ?? [];
  const signatures = entity.signatures?.() ?? [];
  if (entity.kind === "macro") {
    const expansion = expansionAt(view, word, signatures.length > 0);
    if (expansion && !code.endsWith(` ${expansion}`)) code += `\n// Expands to\n${expansion}`;
  } else if (signatures.length > 1) {
    const shown = signatures.slice(0, entity.position ? 1 : MAX_OVERLOADS_SHOWN);
    const rest = signatures.length - shown.length;
    code = shown.map(({ label }) => label).join("\n");
    if (rest > 0) facts.push(`and ${rest} more overload${rest === 1 ? "" : "s"}`);
  }
  return { start: word.start, end: word.end, code, facts, comment: commentOf(view.names, entity) };
}

export function definitionAt(view: FileView, offset: number): Place | undefined {
  const { analysis, names, words } = view;
  const line = includeLines(view.text).find((each) => isInside(each, offset));
  if (line) {
    const folders = includeFolders(view.fileName, line.isSystem, analysis.shader.options);
    const found = findInclude(line.name, folders, (name) => analysis.read(name));
    return found && { fileName: found.fileName, start: 0, end: 0 };
  }
  const word = words.nameAt(offset);
  const entity = word && view.entityAt(word);
  const place = entity && names.placeOf(entity);
  return place && { fileName: place.fileName, start: place.start, end: place.end };
}
