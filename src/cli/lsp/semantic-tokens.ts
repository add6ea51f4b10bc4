// Colours. Inactive lines are sent as comments, which every editor dims.
import {
  type SemanticTokens,
  SemanticTokensBuilder,
  type SemanticTokensLegend,
} from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { NameKind, NameToken, Span } from "../../service/interface.js";

const TYPES: Record<NameKind | "inactive", string> = {
  variable: "variable",
  constant: "variable",
  parameter: "parameter",
  member: "property",
  function: "function",
  method: "method",
  type: "type",
  struct: "struct",
  namespace: "namespace",
  macro: "macro",
  keyword: "keyword",
  inactive: "comment",
};

const enum Modifier {
  Declaration = 1 << 0,
  ReadOnly = 1 << 1,
  BuiltIn = 1 << 2,
}

export const LEGEND: SemanticTokensLegend = {
  tokenTypes: [...new Set(Object.values(TYPES))],
  tokenModifiers: ["declaration", "readonly", "defaultLibrary"],
};

const modifiersOf = ({ kind, isDeclaration, isBuiltIn }: NameToken): number =>
  (isDeclaration ? Modifier.Declaration : 0) |
  (kind === "constant" ? Modifier.ReadOnly : 0) |
  (isBuiltIn ? Modifier.BuiltIn : 0);

export function semanticTokens(
  document: TextDocument,
  names: readonly NameToken[],
  inactive: readonly Span[],
): SemanticTokens {
  const tokens = names.map((name) => ({
    start: name.start,
    length: name.end - name.start,
    type: TYPES[name.kind],
    modifiers: modifiersOf(name),
  }));
  // Few clients take a token of several lines.
  for (const { start, end } of inactive)
    for (const line of document
      .getText()
      .slice(start, end)
      .matchAll(/[^\r\n]+/g))
      tokens.push({
        start: start + line.index,
        length: line[0].length,
        type: TYPES.inactive,
        modifiers: 0,
      });
  const builder = new SemanticTokensBuilder();
  for (const { start, length, type, modifiers } of tokens.sort((a, b) => a.start - b.start)) {
    const { line, character } = document.positionAt(start);
    builder.push(line, character, length, LEGEND.tokenTypes.indexOf(type), modifiers);
  }
  return { data: builder.build().data };
}
