// Renames a thing everywhere, or says why that would change what a shader means.
import { Analysis } from "../analysis/analysis.js";
import type { FileView } from "../analysis/file-view.js";
import type { Edit, Refusal, Span } from "../interface.js";
import type { Entity } from "../languages/entity.js";
import type { Shader } from "../project/shader.js";
import type { Workspace } from "../project/workspace.js";
import { scopeEnd } from "../text/phrases.js";
import { isName } from "../text/words.js";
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

/** What no compiler would report: a name that quietly comes to mean something else. */
function objection({ view, word }: Occurrence, { kind }: Entity, name: string): string | undefined {
  const { names, words } = view;
  if (new Set(view.entitiesAt(word).map((each) => names.keyOf(each))).size > 1)
    return `a macro or a template uses '${word.text}' for several things`;
  if (names.macros().has(name)) return `'${name}' is a macro`;
  const taken = `'${name}' already means something where '${word.text}' is used`;
  if (kind === "macro")
    return view.analysis
      .fileNames()
      .some((file) => new RegExp(`\\b${name}\\b`).test(view.analysis.read(file) ?? ""))
      ? taken
      : undefined;
  if (word.previous?.text === ".") return view.shapeBefore(word.previous)?.member(name) && taken;
  if (view.isDeclaration(word) && word.parent && kind !== "function") {
    // It may hide an outer name, as long as nothing in its reach uses that.
    const end =
      kind === "member" && view.analysis.shader.language !== "hlsl" ? word.end : scopeEnd(word);
    const isHidden = words.all.some(
      (each) =>
        each.text === name &&
        each.start > word.start &&
        each.start <= end &&
        each.previous?.text !== ".",
    );
    return isHidden ? taken : undefined;
  }
  const other = view.scopes().lookUp(name, word);
  const isLocal =
    words.from(names.placeOf(view.entityAt(word) as Entity)?.start ?? -1)?.parent !== undefined;
  return other && (!isLocal || other.position > (view.entityAt(word) as Entity).position)
    ? taken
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
  const shaders: [Shader, errorCount: number][] = [];
  for (const [analysis, found] of search(workspace, view, target.entity)) {
    shaders.push([analysis.shader, analysis.errorCount]);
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
  for (const [shader, errorCount] of shaders) {
    const after = new Analysis(shader, read);
    if (after.errorCount <= errorCount) continue;
    const errors = after.found.filter(({ severity }) => severity === "error");
    const { message } = errors.find((each) => each.message.includes(name)) ?? errors[0];
    return { refusal: `that would break ${shader.fileName.replace(/.*\//, "")}: ${message}` };
  }
  return edits;
}
