// The protocol's URIs and positions, from the service's file names and offsets.
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Location, Range } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Place, Span } from "../../service/interface.js";
import { unlessUnreachable } from "../files.js";
import { type Disk, nameOfPath } from "./disk.js";

export function nameOf(uri: string): string {
  const path = uri.startsWith("file:") ? unlessUnreachable(() => fileURLToPath(uri)) : undefined;
  return path === undefined ? uri : nameOfPath(path);
}

export const rangeIn = (document: TextDocument, { start, end }: Span): Range => ({
  start: document.positionAt(start),
  end: document.positionAt(end),
});

export class Documents {
  /** By file name. */
  readonly open = new Map<string, TextDocument>();
  /** Places come file by file. */
  private lastRead: TextDocument | undefined = undefined;

  constructor(private readonly disk: Disk) {}

  uriOf(fileName: string): string {
    return this.open.get(fileName)?.uri ?? pathToFileURL(fileName).href;
  }

  locationOf(place: Place): Location {
    const document = this.open.get(place.fileName) ?? this.fromDisk(place.fileName);
    return { uri: document.uri, range: rangeIn(document, place) };
  }

  private fromDisk(fileName: string): TextDocument {
    const uri = this.uriOf(fileName);
    const text = this.disk.read(fileName) ?? "";
    if (this.lastRead?.uri !== uri || this.lastRead.getText() !== text)
      this.lastRead = TextDocument.create(uri, "", 0, text);
    return this.lastRead;
  }
}
