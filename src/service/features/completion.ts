// What can be typed at a place.
import { type FileView, isAboutMacros, isDefinedName, isInDefine } from "../analysis/file-view.js";
import type { Visible } from "../analysis/scopes.js";
import type { Completion, Completions } from "../interface.js";
import { builtIn, type Entity, type Shape } from "../languages/entity.js";
import { type Files, includeFolders } from "../project/files.js";
import { isHeaderName, languageOfName } from "../project/recognition.js";
import { folderOf, includeLines, pathIn } from "../text/paths.js";
import { operandStart } from "../text/phrases.js";
import { isInside, type Word } from "../text/words.js";
import { summaryOf } from "./hover.js";

/** More would only be slow to send. The next letter asks again. */
const MAX_ITEMS = 300;

const C_DIRECTIVES = "include define undef if ifdef ifndef elif else endif pragma line error";
const DIRECTIVES = {
  glsl: `${C_DIRECTIVES} version extension`,
  hlsl: `${C_DIRECTIVES} warning`,
  wgsl: "include",
};

const asVisible = (entities: readonly Entity[]): Visible[] =>
  entities.map((entity) => [entity.name, () => entity]);
const asKeywords = (words: readonly string[]): Visible[] =>
  asVisible(words.map((word) => builtIn(word, "keyword")));

/** Asks the compiler for an operand's type, in a statement of its own that is sure to parse. */
function probedShape(view: FileView, dot: Word): Shape | undefined {
  const { text, fileName, analysis, names } = view;
  if (!dot.previous || dot.directive || dot.isInactive) return undefined;
  const operand = text.slice(operandStart(dot.previous).start, dot.end);
  const { start } = dot.previous.first;
  const probe = names.recorder.probe(`${operand}x`);
  const changed = new Map([[fileName, text.slice(0, start) + probe + text.slice(dot.end)]]);
  const probed = analysis.withTexts(changed).viewOf(fileName);
  const newDot = probed?.words.from(start + probe.lastIndexOf("."));
  return newDot && probed?.shapeBefore(newDot);
}

function membersAfter(view: FileView, dot: Word, typed: string): Visible[] {
  const shape = view.shapeBefore(dot) ?? probedShape(view, dot);
  if (!shape) return [];
  const members = shape.members();
  // A swizzle can go on with any component.
  const longer = typed
    ? ["", ...members.map(({ name }) => name)].flatMap((letter) =>
        letter.length > 1 ? [] : (shape.member(typed + letter) ?? []),
      )
    : [];
  return asVisible([...longer, ...members]);
}

function candidatesAt(view: FileView, start: number, typed: string): Iterable<Visible> {
  const { words, names, analysis } = view;
  const previous = words.before(start);
  if (!previous) return view.scopes().visible(start);
  if (previous === previous.directive)
    return asKeywords(DIRECTIVES[analysis.shader.language].split(" "));
  if (previous.text === ".") return membersAfter(view, previous, typed);
  if (isAboutMacros(previous)) return view.scopes().macros(start);
  const fixed = isInDefine(previous) ? undefined : names.recorder.fixedWordsAfter(previous);
  if (fixed) return asKeywords(fixed);
  if (previous.directive && (!isInDefine(previous) || previous === previous.directive.next))
    return [];
  if (previous.text === "::" && !isDefinedName(previous))
    return asVisible(view.namesAfter(previous));
  return view.scopes().visible(start);
}

function holdsInOrder(name: string, letters: string): boolean {
  let at = 0;
  for (const letter of letters) if ((at = name.indexOf(letter, at) + 1) === 0) return false;
  return true;
}

/** Those that start with the letters, and then those that only hold them. */
function ranked(candidates: Iterable<Visible>, typed: string): Visible[] {
  const letters = typed.toLowerCase();
  const starting: Visible[] = [];
  const holding: Visible[] = [];
  for (const candidate of candidates) {
    const name = candidate[0].toLowerCase();
    if (name.startsWith(letters)) starting.push(candidate);
    else if (holdsInOrder(name, letters)) holding.push(candidate);
  }
  return [...starting, ...holding];
}

function pathsAt(view: FileView, files: Files, offset: number): Completions | undefined {
  const line = includeLines(view.text).find((each) => isInside(each, offset));
  if (!line) return undefined;
  const typed = folderOf(view.text.slice(line.start, offset).replaceAll("\\", "/"));
  const isWanted = (name: string): boolean =>
    !name.startsWith(".") &&
    (name.endsWith("/") || isHeaderName(name) || languageOfName(name) !== undefined);
  const names = includeFolders(view.fileName, line.isSystem, view.analysis.shader.options).flatMap(
    (start) => {
      const folder = pathIn(start, typed);
      return files
        .list(folder)
        .filter((name) => isWanted(name) && pathIn(folder, name) !== view.fileName);
    },
  );
  const items = [...new Set(names)]
    .sort()
    .map((name): Completion => ({ name, kind: name.endsWith("/") ? "folder" : "file" }));
  return { start: line.start + typed.length, end: offset, items, isIncomplete: false };
}

export function completionsAt(
  view: FileView,
  files: Files,
  offset: number,
): Completions | undefined {
  const { words, text } = view;
  if (words.isInComment(offset)) return undefined;
  const paths = pathsAt(view, files, offset);
  if (paths) return paths;
  const last = words.from(offset - 1);
  const isInWord = last !== undefined && last.end >= offset;
  if (isInWord && /^(?:\.?\d|")/.test(last.text)) return undefined;
  const start = isInWord && last.isName ? last.start : offset;
  const typed = text.slice(start, offset);

  const items = new Map<string, Completion>();
  let isIncomplete = words.before(start)?.text === ".";
  for (const [name, entityOf] of ranked(candidatesAt(view, start, typed), typed)) {
    const entity = items.has(name) ? undefined : entityOf();
    if (!entity) continue;
    if (items.size === MAX_ITEMS) {
      isIncomplete = true;
      break;
    }
    // No one overload speaks for a built-in function.
    const hasDetail = entity.position || entity.kind !== "function";
    items.set(name, {
      name,
      kind: entity.kind,
      detail: hasDetail ? summaryOf(view.names, entity) : undefined,
    });
  }
  return { start, end: offset, items: [...items.values()], isIncomplete };
}
