// File names, which have forward slashes on every system.

/** With its last slash, or empty. */
export const folderOf = (fileName: string): string =>
  fileName.slice(0, fileName.lastIndexOf("/") + 1);

/** The shortest name of what a path leads to from a folder. */
export function pathIn(folder: string, path: string): string {
  const name = path.replaceAll("\\", "/");
  const isWhole = folder === "" || /^(?:[a-z]:)?\//i.test(name);
  const whole = isWhole ? name : `${folder.replace(/\/$/, "")}/${name}`;
  const root = /^\/*/.exec(whole)?.[0] ?? "";
  const parts: string[] = [];
  for (const part of whole.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return root + parts.join("/");
}

/** An `#include`, whether or not it is active. The span is that of the name. */
export interface IncludeLine {
  readonly name: string;
  readonly isSystem: boolean;
  readonly start: number;
  readonly end: number;
}

export function includeLines(text: string): IncludeLine[] {
  const lines = text.matchAll(/^([ \t\uFEFF]*#[ \t]*include[ \t]*["'<])([^"'>\r\n]*)/gm);
  return Array.from(lines, ({ 0: whole, 1: head, 2: name, index }) => ({
    name,
    isSystem: head.endsWith("<"),
    start: index + head.length,
    end: index + whole.length,
  }));
}
