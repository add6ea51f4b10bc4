// A project in memory. In a file's text, `^` marks a place and is no part of the text.
import { createLanguageService, type FileOptions, type Place } from "../../src/service/index.js";

export class Project {
  readonly disk = new Map<string, string>();
  readonly marks: [fileName: string, offset: number][] = [];
  readonly service;

  constructor(
    files: Record<string, string>,
    options: FileOptions | ((fileName: string) => FileOptions) = {},
  ) {
    for (const [name, marked] of Object.entries(files)) {
      const parts = marked.split("^");
      for (let i = 1; i < parts.length; i++)
        this.marks.push([name, parts.slice(0, i).join("").length]);
      this.disk.set(name, parts.join(""));
    }
    this.service = createLanguageService({
      read: (name) => this.disk.get(name),
      files: () => this.disk.keys(),
      list: (folder) => {
        const prefix = folder && `${folder}/`;
        return [...this.disk.keys()]
          .filter((name) => name.startsWith(prefix))
          .map((name) => name.slice(prefix.length).replace(/\/.*/, "/"));
      },
      optionsFor: typeof options === "function" ? options : () => options,
    });
  }

  /** As "lit.frag:3 normal". */
  show({ fileName, start, end }: Place) {
    const text = this.disk.get(fileName);
    return `${fileName}:${text.slice(0, start).split("\n").length} ${text.slice(start, end)}`.trim();
  }

  problems(fileName: string, thorough = false) {
    return this.service
      .diagnostics(fileName, { thorough })
      .map((each) => `${this.show({ ...each, fileName })}: ${each.code}`);
  }

  /** One for each mark, with its facts after a bar. */
  hovers() {
    return this.marks.map((mark) => {
      const hover = this.service.hover(...mark);
      return hover && [hover.code, ...hover.facts].join(" | ");
    });
  }

  definitions() {
    return this.marks.map((mark) => {
      const place = this.service.definition(...mark);
      return place && this.show(place);
    });
  }

  completions(mark = 0) {
    return this.service.completions(...this.marks[mark])?.items.map(({ name }) => name) ?? [];
  }

  references(mark = 0) {
    return this.service
      .references(...this.marks[mark])
      .map((each) => this.show(each).split(" ")[0])
      .sort();
  }

  /** The texts afterwards, or the refusal. */
  renamed(name: string, mark = 0) {
    const edits = this.service.rename(...this.marks[mark], name);
    if ("refusal" in edits) return edits.refusal;
    const texts = Object.fromEntries(this.disk);
    for (const { fileName, start, end, text } of edits.sort((a, b) => b.start - a.start))
      texts[fileName] = texts[fileName].slice(0, start) + text + texts[fileName].slice(end);
    return texts;
  }
}

export const glsl = (text: string, options?: FileOptions) =>
  new Project({ "a.frag": `#version 450\n${text}` }, options);
export const hlsl = (text: string, options?: FileOptions) =>
  new Project({ "a.hlsl": text }, options);
export const wgsl = (text: string, options?: FileOptions) =>
  new Project({ "a.wgsl": text }, options);
