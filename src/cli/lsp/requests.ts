// Answers each request with one call of the service.
import {
  CodeActionKind,
  type Connection,
  DocumentHighlightKind,
  type DocumentSymbol,
  ErrorCodes,
  LSPErrorCodes,
  MarkupKind,
  type Position,
  RequestType,
  ResponseError,
  type ServerCapabilities,
  type TextDocumentIdentifier,
  TextDocumentSyncKind,
  type WorkspaceEdit,
} from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { OutputLanguage } from "../../api/compile-options.js";
import { EVERYTHING } from "../../api/compile.js";
import type * as Service from "../../service/interface.js";
import { languageOfName } from "../../service/project/recognition.js";
import { type Documents, nameOf, rangeIn } from "./documents.js";
import { ITEM_KINDS, SYMBOL_KINDS } from "./kinds.js";
import { diagnosticOf } from "./publisher.js";
import { LEGEND, semanticTokens } from "./semantic-tokens.js";

const TARGETS = Object.keys(EVERYTHING.backEnds);

export const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  documentHighlightProvider: true,
  renameProvider: { prepareProvider: true },
  completionProvider: { triggerCharacters: [".", ":", "#", "@", '"', "<", "/"] },
  signatureHelpProvider: { triggerCharacters: ["(", ","] },
  documentSymbolProvider: true,
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  semanticTokensProvider: { legend: LEGEND, full: true },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
  experimental: { targets: TARGETS },
};

interface Params {
  readonly textDocument: TextDocumentIdentifier;
  readonly position?: Position;
}

/** The shader as a target's text, or the errors that keep it from being that. */
const OUTPUT = new RequestType<
  Params & { to: OutputLanguage },
  { text?: string; errors?: string } | null,
  void
>("spirant/output");

interface Asked {
  readonly document: TextDocument;
  readonly fileName: string;
  readonly offset: number;
}

/** A shader's own text must not become links or markup. */
const plain = (text: string): string =>
  text
    .replace(/[!-/:-@[-`{-~]/g, (mark) => (/[,.;:?'"()/%]/.test(mark) ? mark : `\\${mark}`))
    .replaceAll("\n", "  \n");

function markdownOf({ code, facts, comment }: Service.Hover, language: string): string {
  const fence = "`".repeat(
    Math.max(2, ...(code.match(/`+/g) ?? []).map(({ length }) => length)) + 1,
  );
  return [`${fence}${language}\n${code}\n${fence}`, plain(facts.join("\n")), plain(comment ?? "")]
    .filter(Boolean)
    .join("\n\n");
}

function symbolOf(symbol: Service.DocumentSymbol, document: TextDocument): DocumentSymbol {
  const { name, detail, kind, extent, children } = symbol;
  return {
    name,
    detail,
    kind: SYMBOL_KINDS[kind],
    range: rangeIn(document, extent),
    selectionRange: rangeIn(document, symbol),
    children: children.map((child) => symbolOf(child, document)),
  };
}

/** Most of the characters that start a completion are operators too. */
function isOperator(before: string, character: string | undefined): boolean {
  if (character === ":") return !before.endsWith("::");
  return (
    character !== undefined &&
    '"</'.includes(character) &&
    !/^\s*#\s*include\s*["<][^">]*$/.test(before)
  );
}

function unlessRefused<T extends object | string>(answer: T | Service.Refusal): T {
  if (typeof answer === "object" && "refusal" in answer)
    throw new ResponseError(LSPErrorCodes.RequestFailed, answer.refusal);
  return answer;
}

export function answerRequests(
  connection: Connection,
  service: Service.LanguageService,
  documents: Documents,
): void {
  /** A request about a file that is not open has no answer. */
  const about =
    <P extends Params, R>(answer: (asked: Asked, params: P) => R) =>
    (params: P): R | null => {
      const fileName = nameOf(params.textDocument.uri);
      const document = documents.open.get(fileName);
      if (!document) return null;
      return answer(
        { document, fileName, offset: params.position ? document.offsetAt(params.position) : 0 },
        params,
      );
    };

  function workspaceEdit(edits: readonly Service.Edit[]): WorkspaceEdit {
    const changes: NonNullable<WorkspaceEdit["changes"]> = {};
    for (const edit of edits) {
      const { uri, range } = documents.locationOf(edit);
      (changes[uri] ??= []).push({ range, newText: edit.text });
    }
    return { changes };
  }

  connection.onHover(
    about(({ document, fileName, offset }) => {
      const hover = service.hover(fileName, offset);
      if (!hover) return undefined;
      const value = markdownOf(hover, languageOfName(fileName) ?? "c");
      return { contents: { kind: MarkupKind.Markdown, value }, range: rangeIn(document, hover) };
    }),
  );

  connection.onDefinition(
    about(({ fileName, offset }) => {
      const place = service.definition(fileName, offset);
      return place && documents.locationOf(place);
    }),
  );

  connection.onReferences(
    about(({ fileName, offset }, { context }) =>
      service
        .references(fileName, offset)
        .filter(({ isDeclaration }) => context.includeDeclaration || !isDeclaration)
        .map((place) => documents.locationOf(place)),
    ),
  );

  connection.onDocumentHighlight(
    about(({ document, fileName, offset }) =>
      service
        .references(fileName, offset, { inFile: true })
        .map((place) => ({ range: rangeIn(document, place), kind: DocumentHighlightKind.Text })),
    ),
  );

  connection.onPrepareRename(
    about(({ document, fileName, offset }) =>
      rangeIn(document, unlessRefused(service.renameSpan(fileName, offset))),
    ),
  );

  connection.onRenameRequest(
    about(({ fileName, offset }, { newName }) =>
      workspaceEdit(unlessRefused(service.rename(fileName, offset, newName))),
    ),
  );

  connection.onCompletion(
    about(({ document, fileName, offset }, { position, context }) => {
      const before = document.getText({
        start: { line: position.line, character: 0 },
        end: position,
      });
      const found = isOperator(before, context?.triggerCharacter)
        ? undefined
        : service.completions(fileName, offset);
      if (!found) return undefined;
      const range = rangeIn(document, found);
      const items = found.items.map(({ name, kind, detail }, i) => ({
        label: name,
        kind: ITEM_KINDS[kind],
        detail,
        sortText: String(i).padStart(4, "0"),
        textEdit: { range, newText: name },
      }));
      return { items, isIncomplete: found.isIncomplete };
    }),
  );

  connection.onSignatureHelp(
    about(({ fileName, offset }) => {
      const help = service.signatureHelp(fileName, offset);
      if (!help) return undefined;
      const signatures = help.signatures.map(({ label, parameters }) => ({
        label,
        parameters: parameters.map(({ start, end }) => ({
          label: [start, end] as [number, number],
        })),
      }));
      return { ...help, signatures };
    }),
  );

  connection.onDocumentSymbol(
    about(({ document, fileName }) =>
      service.symbols(fileName).map((each) => symbolOf(each, document)),
    ),
  );

  connection.onCodeAction(
    about(({ document, fileName }, { range }) =>
      service.diagnostics(fileName).flatMap((problem) => {
        const { fix } = problem;
        const { line } = document.positionAt(problem.start);
        if (!fix || line < range.start.line || line > range.end.line) return [];
        const diagnostics = [diagnosticOf(problem, document, documents)];
        return [
          {
            title: `Change to '${fix.text}'`,
            kind: CodeActionKind.QuickFix,
            isPreferred: true,
            diagnostics,
            edit: workspaceEdit([fix]),
          },
        ];
      }),
    ),
  );

  const tokens = about(({ document, fileName }) =>
    semanticTokens(document, service.tokens(fileName), service.inactiveRegions(fileName)),
  );
  connection.languages.semanticTokens.on((params) => tokens(params) ?? { data: [] });

  connection.onRequest(
    OUTPUT,
    about(({ fileName }, { to }) => {
      if (!TARGETS.includes(to))
        throw new ResponseError(
          ErrorCodes.InvalidParams,
          `"to" must be one of ${TARGETS.join(", ")}`,
        );
      const output = service.output(fileName, to);
      return typeof output === "string" ? { text: output } : { errors: output.refusal };
    }),
  );
}
