// The language server. It takes the protocol's messages on standard input, and leaves the answers of
// src/service on standard output. Loading this file starts it. It is built into a file of its own,
// so that no other command pays for it and an editor's extension can carry it alone.
import { TextDocument } from "vscode-languageserver-textdocument";
import {
  type ClientCapabilities,
  createConnection,
  DidChangeWatchedFilesNotification,
  StreamMessageReader,
  TextDocuments,
} from "vscode-languageserver/node";
import { createLanguageService, type SourceLanguage } from "../../service/index.js";
import { isHeaderName, languageOfName } from "../../service/project/recognition.js";
import { PROJECT_FILE } from "../project/index.js";
import { Disk } from "./disk.js";
import { Documents, nameOf } from "./documents.js";
import { Publisher } from "./publisher.js";
import { answerRequests, CAPABILITIES } from "./requests.js";
import { Writer } from "./writer.js";
import manifest from "../../../package.json" with { type: "json" };

const LANGUAGES: readonly SourceLanguage[] = ["glsl", "hlsl", "wgsl"];

const writer = new Writer(process.stdout);
const connection = createConnection(new StreamMessageReader(process.stdin), writer);
const disk = new Disk((fileName, problem) => publisher.projectRead(fileName, problem));
const documents = new Documents(disk);
const service = createLanguageService(disk);
const publisher: Publisher = new Publisher(connection, writer, service, documents, refreshColours);
let client: ClientCapabilities = {};
/** Whether a file may look different although it has not been typed in. */
let areColoursStale = false;

function refreshColours(): void {
  if (areColoursStale && client.workspace?.semanticTokens?.refreshSupport)
    void connection.languages.semanticTokens.refresh();
  areColoursStale = false;
}

function diskChanged(): void {
  areColoursStale = true;
  service.refresh();
  publisher.changed();
}

const concernsShaders = (fileName: string): boolean =>
  fileName.endsWith(PROJECT_FILE) ||
  isHeaderName(fileName) ||
  languageOfName(fileName) !== undefined;

connection.onInitialize(({ capabilities, workspaceFolders, rootUri }) => {
  client = capabilities;
  for (const uri of workspaceFolders?.map((folder) => folder.uri) ?? [rootUri])
    if (uri) disk.folders.add(nameOf(uri));
  return { capabilities: CAPABILITIES, serverInfo: { name: "spirant", version: manifest.version } };
});

connection.onInitialized(() => {
  if (client.workspace?.didChangeWatchedFiles?.dynamicRegistration)
    void connection.client.register(DidChangeWatchedFilesNotification.type, {
      watchers: [{ globPattern: "**/*" }],
    });
  if (!client.workspace?.workspaceFolders) return;
  connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
    for (const { uri } of removed) disk.folders.delete(nameOf(uri));
    for (const { uri } of added) disk.folders.add(nameOf(uri));
    diskChanged();
  });
});

connection.onDidChangeWatchedFiles(({ changes }) => {
  if (changes.some(({ uri }) => concernsShaders(nameOf(uri)))) diskChanged();
});

const texts = new TextDocuments(TextDocument);

texts.onDidChangeContent(({ document }) => {
  const fileName = nameOf(document.uri);
  documents.open.set(fileName, document);
  if (disk.cover(fileName)) service.refresh();
  service.update(
    fileName,
    document.getText(),
    LANGUAGES.find((language) => language === document.languageId),
  );
  areColoursStale ||= documents.open.size > 1;
  publisher.changed(fileName);
});

// Not every client watches files.
texts.onDidSave(diskChanged);

texts.onDidClose(({ document: { uri } }) => {
  const fileName = nameOf(uri);
  documents.open.delete(fileName);
  service.close(fileName);
  publisher.closed(fileName, uri);
});

answerRequests(connection, service, documents);
texts.listen(connection);
// An editor that has crashed sends no `exit`.
process.stdin.on("end", () => process.exit());
connection.listen();
