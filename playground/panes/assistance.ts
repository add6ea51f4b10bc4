// Hover and completion in the source, and the lines that `#if` leaves out, from the language service.
import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import type { EditorState, Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { type Completion, createLanguageService, type Span } from "../../src/service/index.js";
import { make } from "../dom.js";
import { includesOf } from "../source/files.js";
import type { State } from "../state/state.js";
import { compileOptionsOf, FILE_NAME } from "../translate.js";

/** The editor's icons, where it has another name for a kind. */
const ICONS: Partial<Record<Completion["kind"], string>> = {
  parameter: "variable",
  member: "property",
  struct: "class",
  macro: "constant",
  file: "text",
  folder: "namespace",
};

export class Assistance {
  private readonly service = createLanguageService({
    read: (fileName) => includesOf(this.current())(fileName, "", { system: false })?.source,
    optionsFor: () => ({
      ...compileOptionsOf(this.current()),
      include: undefined,
      fileName: undefined,
    }),
  });

  constructor(private readonly current: () => State) {}

  get extensions(): Extension {
    const hover = hoverTooltip(({ state }, offset) => {
      const found = this.knows(state) && this.service.hover(FILE_NAME, offset);
      if (!found) return null;
      const { start, end, code, facts, comment } = found;
      const remarks = [...facts, ...(comment ? [comment] : [])].map((line) => make("p", {}, line));
      const dom = make("div", { className: "hover" }, make("pre", {}, code), ...remarks);
      return { pos: start, end, above: true, create: () => ({ dom }) };
    });
    return [hover, autocompletion({ override: [this.complete] })];
  }

  inactiveRegions(source: string): Span[] {
    return /^[ \t]*#[ \t]*if/m.test(source) && this.tell(source)
      ? this.service.inactiveRegions(FILE_NAME)
      : [];
  }

  private readonly complete: CompletionSource = (context) => {
    // Unasked, only a name or a member that is being typed is completed. A number is not.
    const isWanted = context.explicit || context.matchBefore(/(?:\b[a-z_]\w*\.?|[)\]]\.)$/i);
    const found =
      isWanted && this.knows(context.state) && this.service.completions(FILE_NAME, context.pos);
    if (!found) return null;
    const options = found.items.map(({ name, kind, detail }) => ({
      label: name,
      type: ICONS[kind] ?? kind,
      detail,
    }));
    return { from: found.start, options, filter: false };
  };

  private knows({ doc }: EditorState): boolean {
    return this.tell(doc.toString());
  }

  private tell(source: string): boolean {
    const { from } = this.current();
    if (from !== "spirv") this.service.update(FILE_NAME, source, from);
    return from !== "spirv";
  }
}
