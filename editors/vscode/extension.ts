// Starts Spirant's language server, and shows a shader's output beside it. The server does the work.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";

const LANGUAGES = ["glsl", "hlsl", "wgsl"];
const OUTPUT_SCHEME = "spirant-output";
const PAUSE_MILLISECONDS = 300;

/** By which VS Code colours an output, where the target's own name does not serve. */
const SUFFIXES: Record<string, string | undefined> = { spirv: "spvasm", msl: "metal.cpp" };

/** A project's own version is the one that builds its shaders. It is code, so it needs trust. */
function serverPath(context: vscode.ExtensionContext): string {
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  const installed = folders.map(({ uri }) => join(uri.fsPath, "node_modules/spirant/dist/lsp.cjs"));
  return installed.find((path) => existsSync(path)) ?? context.asAbsolutePath("dist/lsp.cjs");
}

/** An output's URI has the source's as its query, and the target as its fragment. */
class Outputs implements vscode.TextDocumentContentProvider {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;
  private timer: NodeJS.Timeout | undefined = undefined;

  constructor(private readonly client: LanguageClient) {}

  async provideTextDocumentContent({ query, fragment }: vscode.Uri): Promise<string> {
    const request = { textDocument: { uri: query }, to: fragment };
    const output = await this.client.sendRequest<{ text?: string; errors?: string } | null>(
      "spirant/output",
      request,
    );
    return output?.text ?? output?.errors ?? "The shader is not open.";
  }

  /** Any shader's text may be a header of those that are shown. */
  refreshAfter({ uri, languageId }: vscode.TextDocument): void {
    if (uri.scheme === OUTPUT_SCHEME || !LANGUAGES.includes(languageId)) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      for (const each of vscode.workspace.textDocuments)
        if (each.uri.scheme === OUTPUT_SCHEME) this.changes.fire(each.uri);
    }, PAUSE_MILLISECONDS);
  }

  async show(): Promise<void> {
    const source = vscode.window.activeTextEditor?.document;
    if (!source || source.uri.scheme === OUTPUT_SCHEME || !LANGUAGES.includes(source.languageId))
      return void vscode.window.showInformationMessage("Open a GLSL, HLSL or WGSL file first.");
    const { targets } = this.client.initializeResult?.capabilities.experimental as {
      targets: string[];
    };
    const to = await vscode.window.showQuickPick(targets, { placeHolder: "The target" });
    if (!to) return;
    const uri = vscode.Uri.from({
      scheme: OUTPUT_SCHEME,
      path: `${source.uri.path}.${SUFFIXES[to] ?? to}`,
      query: source.uri.toString(),
      fragment: to,
    });
    await vscode.window.showTextDocument(uri, {
      viewColumn: vscode.ViewColumn.Beside,
      preserveFocus: true,
      preview: false,
    });
  }
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const documentSelector = LANGUAGES.flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ language, scheme })),
  );
  const client = new LanguageClient(
    "Spirant",
    { module: serverPath(context), transport: TransportKind.stdio },
    { documentSelector },
  );
  await client.start();
  const outputs = new Outputs(client);
  context.subscriptions.push(
    client,
    vscode.workspace.registerTextDocumentContentProvider(OUTPUT_SCHEME, outputs),
    vscode.workspace.onDidChangeTextDocument(({ document }) => outputs.refreshAfter(document)),
    vscode.commands.registerCommand("spirant.showOutput", () => outputs.show()),
  );
}
