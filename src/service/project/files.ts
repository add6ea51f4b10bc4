// The texts that the service sees: those that are open, and under them the host's.
import type { FileOptions, ServiceHost, SourceLanguage } from "../interface.js";
import { folderOf, pathIn } from "../text/paths.js";
import { languageOfName } from "./recognition.js";

export type Reader = (fileName: string) => string | undefined;

/** Beside the including file, unless the name is in `<>`, and then in the option's folders. */
export const includeFolders = (
  from: string,
  isSystem: boolean,
  { includeDirs = [] }: FileOptions,
): readonly string[] => (isSystem ? includeDirs : [folderOf(from), ...includeDirs]);

export function findInclude(
  name: string,
  folders: readonly string[],
  read: Reader,
): { fileName: string; source: string } | undefined {
  for (const folder of folders) {
    const fileName = pathIn(folder, name);
    const source = read(fileName);
    if (source !== undefined) return { fileName, source };
  }
  return undefined;
}

export class Files {
  readonly open = new Map<
    string,
    { readonly text: string; readonly language: SourceLanguage | undefined }
  >();

  constructor(private readonly host: ServiceHost) {}

  /** A byte order mark becomes a space, so that the compiler's offsets are the caller's. */
  readonly read: Reader = (fileName) => {
    const text = this.open.get(fileName)?.text ?? this.host.read?.(fileName);
    return text?.startsWith("\uFEFF") ? ` ${text.slice(1)}` : text;
  };

  isOnHost(fileName: string): boolean {
    return this.host.read?.(fileName) !== undefined;
  }

  optionsFor(fileName: string): FileOptions {
    return this.host.optionsFor?.(fileName) ?? {};
  }

  languageOf(fileName: string, { from } = this.optionsFor(fileName)): SourceLanguage | undefined {
    if (from === "spirv") return undefined;
    return from ?? this.open.get(fileName)?.language ?? languageOfName(fileName);
  }

  names(): Set<string> {
    return new Set([...this.open.keys(), ...(this.host.files?.() ?? [])]);
  }

  /** The names in a folder, of open files too. Those of folders end in a slash. */
  list(folder: string): string[] {
    const prefix = folder === "" || folder.endsWith("/") ? folder : `${folder}/`;
    const open = [...this.open.keys()]
      .filter((name) => name.startsWith(prefix))
      .map((name) => name.slice(prefix.length).replace(/\/.*/, "/"));
    return [...new Set([...(this.host.list?.(folder) ?? []), ...open])];
  }
}
