// Files that the user opens or drops, and those that a shader includes.
import examples from "examples:files";
import { disassemble, type IncludeResolver } from "../../src/api/index.js";
import { BLANK, type State } from "../state/state.js";
import { withIncludes } from "./entry-points.js";
import { recognize } from "./recognize.js";

const MAX_FILE_MEGABYTES = 8;
const SPIRV_MAGIC = [0x07230203, 0x03022307];

const lastPart = (path: string): string => path.replace(/.*[\\/]/, "");

/** A browser tells a file's name and not its folder, so only the name has to match. */
export const includesOf =
  ({ files = {} }: State): IncludeResolver =>
  (name, from) => {
    const own = lastPart(name);
    if (Object.hasOwn(files, own)) return { fileName: own, source: files[own] };
    const fileName = [from.replace(/[^/]*$/, "") + name, name].find((each) =>
      Object.hasOwn(examples, each),
    );
    return fileName ? { fileName, source: examples[fileName] } : undefined;
  };

/** Binary SPIR-V becomes assembly. Throws an Error that can be shown to the user. */
async function textOf(file: File): Promise<string> {
  if (file.size > MAX_FILE_MEGABYTES * 2 ** 20)
    throw new Error(`${file.name} is larger than ${MAX_FILE_MEGABYTES} MB.`);
  const bytes = await file.arrayBuffer();
  if (bytes.byteLength >= 4 && SPIRV_MAGIC.includes(new DataView(bytes).getUint32(0)))
    return disassemble(bytes, { fileName: file.name });
  // Unlike `file.text()`, this follows a byte order mark.
  const reader = new FileReader();
  reader.readAsText(file);
  await new Promise((done) => (reader.onloadend = done));
  const text = String(reader.result);
  if (text.includes("\0")) throw new Error(`${file.name} is neither text nor SPIR-V.`);
  return text.replace(/\r\n?/g, "\n");
}

const includedBy = (text: string): string[] =>
  Array.from(text.matchAll(/^[ \t]*#[ \t]*include\s*["'<]?([^\s"'>;]+)/gm), ([, name]) =>
    lastPart(name),
  );

/** The first file that no other includes is the new shader. The others are there to be included. */
export async function withFiles(state: State, opened: readonly File[]): Promise<State> {
  const texts = await Promise.all(opened.map(async (file) => [file.name, await textOf(file)]));
  const known = [
    state.source,
    ...Object.values(state.files ?? {}),
    ...texts.map(([, text]) => text),
  ];
  const included = new Set(known.flatMap(includedBy));
  const main = texts.find(([name]) => !included.has(name));
  const files = Object.fromEntries(texts.filter((each) => each !== main));
  if (!main) return { ...state, files: { ...state.files, ...files } };
  const [name, source] = main;
  const { to, optimize } = state;
  return {
    ...BLANK,
    to,
    optimize,
    name,
    source,
    files,
    ...recognize(withIncludes(source, files), name),
  };
}

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
