// What the protocol calls each kind of name.
import { CompletionItemKind, SymbolKind } from "vscode-languageserver/node";
import type { Completion, NameKind } from "../../service/interface.js";

export const ITEM_KINDS: Record<Completion["kind"], CompletionItemKind> = {
  variable: CompletionItemKind.Variable,
  constant: CompletionItemKind.Constant,
  parameter: CompletionItemKind.Variable,
  member: CompletionItemKind.Field,
  function: CompletionItemKind.Function,
  method: CompletionItemKind.Method,
  type: CompletionItemKind.Class,
  struct: CompletionItemKind.Struct,
  namespace: CompletionItemKind.Module,
  macro: CompletionItemKind.Constant,
  keyword: CompletionItemKind.Keyword,
  file: CompletionItemKind.File,
  folder: CompletionItemKind.Folder,
};

export const SYMBOL_KINDS: Record<NameKind, SymbolKind> = {
  variable: SymbolKind.Variable,
  constant: SymbolKind.Constant,
  parameter: SymbolKind.Variable,
  member: SymbolKind.Field,
  function: SymbolKind.Function,
  method: SymbolKind.Method,
  type: SymbolKind.Class,
  struct: SymbolKind.Struct,
  namespace: SymbolKind.Namespace,
  macro: SymbolKind.Constant,
  keyword: SymbolKind.Key,
};
