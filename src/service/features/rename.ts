// Renames a thing everywhere, or says why that would change what a shader means.
import { Analysis } from "../analysis/analysis.js";
import type { FileView } from "../analysis/file-view.js";
import type { Edit, Refusal, Span } from "../interface.js";
import type { Entity } from "../languages/entity.js";
import type { Shader } from "../project/shader.js";
import type { Workspace } from "../project/workspace.js";
import { scopeEnd } from "../text/phrases.js";
import { isInside, isName, Word } from "../text/words.js";
import { type Occurrence, search } from "./references.js";

function targetAt(view: FileView, offset: number): (Span & { entity: Entity }) | Refusal {
  const word = view.words.nameAt(offset);
  const entity = word && view.entityAt(word);
  if (!word || !entity) return { refusal: "there is nothing to rename here" };
  const place = view.names.placeOf(entity);
  if (!place) return { refusal: `'${entity.name}' is not declared in a file` };
  if (!place.isSpelled) return { refusal: `a macro puts the name '${entity.name}' together` };
  return { start: word.start, end: word.end, entity };
}

export function renameSpanAt(view: FileView, offset: number): Span | Refusal {
  const target = targetAt(view, offset);
  return "refusal" in target ? target : { start: target.start, end: target.end };
}

const mentions = (text: string | undefined, name: string): boolean =>
  new RegExp(`(?<!\\w)${name}(?!\\w)`).test(text ?? "");

/** Whether a declaration under the new name would hide an outer one from a word that uses it. */
function wouldHide({ view, word }: Occurrence, { kind }: Entity, name: string): boolean {
  // Only HLSL has code among a struct's members.
  if (kind === "member" && view.analysis.shader.language !== "hlsl") return false;
  const end = scopeEnd(word);
  return view.words.all.some(
    ({ text, start, previous }) =>
      text === name && start > word.start && start <= end && previous?.text !== ".",
  );
}

/** Whether the new name would mean something else at a word. */
function wouldBeHidden({ view, word }: Occurrence, entity: Entity, name: string): boolean {
  const other = view.scopes().lookUp(name, word);
  if (!other) return false;
  const declarationOf = (each: Entity): Word | undefined => {
    const place = view.names.placeOf(each);
    return place?.fileName === view.fileName ? view.words.from(place.start) : undefined;
  };
  const own = declarationOf(entity);
  if (!own?.parent) return true;
  // A local wins over all that is declared outside its braces.
  const reach = { start: own.parent.start, end: scopeEnd(own) };
  return !isInside(reach, word.start) || isInside(reach, declarationOf(other)?.start ?? -1);
}

function isTaken(occurrence: Occurrence, entity: Entity, name: string): boolean {
  const { view, word } = occurrence;
  const { analysis } = view;
  if (entity.kind === "macro")
    return analysis.fileNames().some((file) => mentions(analysis.read(file), name));
  if (word.previous?.text === ".")
    return view.shapeBefore(word.previous)?.member(name) !== undefined;
  const isInner = view.isDeclaration(word) && word.parent && entity.kind !== "function";
  return (isInner ? wouldHide : wouldBeHidden)(occurrence, entity, name);
}

/** What no compiler would report: a name that quietly comes to mean something else. */
function objection(occurrence: Occurrence, entity: Entity, name: string): string | undefined {
  const { view, word } = occurrence;
  if (new Set(view.entitiesAt(word).map((each) => view.names.keyOf(each))).size > 1)
    return `a macro or a template uses '${word.text}' for several things`;
  if (view.names.macros().has(name)) return `'${name}' is a macro`;
  // The entity's position is of the shader in which the search began.
  const own = view.entityAt(word) ?? entity;
  return isTaken(occurrence, own, name)
    ? `'${name}' already means something where '${word.text}' is used`
    : undefined;
}

function edited(text: string, edits: readonly Edit[]): string {
  let result = "";
  let from = 0;
  for (const edit of edits) {
    result += text.slice(from, edit.start) + edit.text;
    from = edit.end;
  }
  return result + text.slice(from);
}

export function renameAt(
  workspace: Workspace,
  view: FileView,
  offset: number,
  name: string,
): Edit[] | Refusal {
  const target = targetAt(view, offset);
  if ("refusal" in target) return target;
  if (!isName(name)) return { refusal: `'${name}' is not a name` };
  if (name === target.entity.name) return [];
  const edits: Edit[] = [];
  const shaders = new Map<string, readonly [Shader, errorCount: number]>();
  const note = ({ shader, errorCount }: Analysis): unknown =>
    shaders.set(shader.fileName, [shader, errorCount]);
  for (const [analysis, found] of search(workspace, view, target.entity)) {
    note(analysis);
    for (const each of found) {
      const refusal = objection(each, target.entity, name);
      if (refusal) return { refusal };
      edits.push({
        fileName: each.view.fileName,
        start: each.word.start,
        end: each.word.end,
        text: name,
      });
    }
  }
  // A shader that never used the old name may have its own use for the new one.
  const declaring = view.names.placeOf(target.entity)?.fileName ?? view.fileName;
  for (const fileName of workspace.graph.around(declaring)) {
    const analysis =
      mentions(workspace.files.read(fileName), name) && workspace.analysisOf(fileName, true);
    if (analysis) note(analysis);
  }
  // The compiler has the last word on keywords, redeclarations, and names that macros paste.
  const read = (fileName: string): string | undefined => {
    const text = workspace.files.read(fileName);
    return (
      text &&
      edited(
        text,
        edits.filter((edit) => edit.fileName === fileName),
      )
    );
  };
  for (const [shader, errorCount] of shaders.values()) {
    const after = new Analysis(shader, read);
    if (after.errorCount <= errorCount) continue;
    const errors = after.found.filter(({ severity }) => severity === "error");
    const { message } = errors.find((each) => each.message.includes(name)) ?? errors[0];
    return { refusal: `that would break ${shader.fileName.replace(/.*\//, "")}: ${message}` };
  }
  return edits;
}
