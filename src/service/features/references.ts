// Every place that names the same thing, in all the shaders that can see it.
import type { Analysis } from "../analysis/analysis.js";
import type { FileView } from "../analysis/file-view.js";
import type { Reference } from "../interface.js";
import type { Entity } from "../languages/entity.js";
import type { Workspace } from "../project/workspace.js";
import type { Word } from "../text/words.js";

export interface Occurrence {
  readonly view: FileView;
  readonly word: Word;
}

export function occurrencesIn(view: FileView, { name }: Entity, key: string): Occurrence[] {
  const names = (word: Word): boolean =>
    word.text === name && view.entitiesAt(word).some((each) => view.names.keyOf(each) === key);
  return view.words.all.filter(names).map((word) => ({ view, word }));
}

/** Gives each shader that mentions the name, with what it holds. It reads them one at a time. */
export function* search(
  workspace: Workspace,
  start: FileView,
  entity: Entity,
): Generator<[Analysis, Occurrence[]]> {
  const key = start.names.keyOf(entity);
  const mentions = (text: string | undefined): boolean => text?.includes(entity.name) === true;
  // A built-in is everywhere, and a parameter in one function.
  const isShared = entity.position !== 0 && entity.kind !== "parameter";
  const waiting = new Set([start.fileName]);
  const searched = new Set<string>();
  const widened = new Set<string>();
  // The set grows as it is read.
  for (const fileName of waiting) {
    if (searched.has(fileName) || !mentions(workspace.files.read(fileName))) continue;
    const analysis =
      fileName === start.fileName ? start.analysis : workspace.analysisOf(fileName, true);
    if (!analysis) continue;
    const found = [...new Set([fileName, ...analysis.fileNames()])].flatMap((name) => {
      const view = !searched.has(name) && mentions(analysis.read(name)) && analysis.viewOf(name);
      searched.add(name);
      return view ? occurrencesIn(view, entity, key) : [];
    });
    yield [analysis, found];
    for (const { view } of isShared ? found : []) {
      if (widened.has(view.fileName)) continue;
      widened.add(view.fileName);
      for (const name of workspace.graph.around(view.fileName)) waiting.add(name);
    }
  }
}

const referenceOf = ({ view, word }: Occurrence): Reference => ({
  fileName: view.fileName,
  start: word.start,
  end: word.end,
  isDeclaration: view.isDeclaration(word),
});

export function referencesAt(
  workspace: Workspace,
  view: FileView,
  offset: number,
  inFile: boolean,
): Reference[] {
  const word = view.words.nameAt(offset);
  const entity = word && view.entityAt(word);
  if (!entity || entity.kind === "keyword") return [];
  if (inFile) return occurrencesIn(view, entity, view.names.keyOf(entity)).map(referenceOf);
  return Array.from(search(workspace, view, entity), ([, found]) => found.map(referenceOf)).flat();
}
