// A file's declarations as a tree, and the kind of each of its names.
import type { FileView } from "../analysis/file-view.js";
import type { DocumentSymbol, NameKind, NameToken } from "../interface.js";
import { extentOf, isTemplateParameter } from "../text/phrases.js";
import { summaryOf } from "./hover.js";

const WITH_BODY: readonly NameKind[] = ["function", "method", "struct", "namespace"];

export function symbolsOf(view: FileView): DocumentSymbol[] {
  const outermost: DocumentSymbol[] = [];
  const open: (DocumentSymbol & { children: DocumentSymbol[] })[] = [];
  for (const word of view.words.all) {
    const { text: name, start, end, directive } = word;
    while (open.length > 0 && open[open.length - 1].extent.end <= start) open.pop();
    const owner = open.at(-1);
    const isLocal =
      owner?.kind === "function" ||
      owner?.kind === "method" ||
      word.parent?.text === "(" ||
      isTemplateParameter(word);
    const entity =
      word.isName && !word.isInactive && !isLocal && view.isDeclaration(word)
        ? view.entityAt(word)
        : undefined;
    if (!entity) continue;
    const { kind } = entity;
    const extent = directive
      ? { start: directive.start, end: directive.reach }
      : WITH_BODY.includes(kind)
        ? extentOf(word)
        : { start, end };
    const detail = summaryOf(view.names, entity) ?? "";
    const symbol = { name, kind, detail, start, end, extent, children: [] };
    (owner?.children ?? outermost).push(symbol);
    open.push(symbol);
  }
  return outermost;
}

export function tokensOf(view: FileView): NameToken[] {
  const tokens: NameToken[] = [];
  for (const word of view.words.all) {
    const entity = word.isInactive ? undefined : view.entityAt(word);
    if (!entity) continue;
    const { start, end } = word;
    tokens.push({
      start,
      end,
      kind: entity.kind,
      isDeclaration: view.isDeclaration(word),
      isBuiltIn: !entity.position,
    });
  }
  return tokens;
}
