// The list under the source: its errors and warnings, and what could put them right.
import type { Diagnostic } from "../../src/api/index.js";
import { element, make, setText } from "../dom.js";
import { remediesOf } from "../source/remedies.js";
import type { State } from "../state/state.js";
import { FILE_NAME } from "../translate.js";
import type { Editor } from "./editor.js";

/** A screen reader should not speak of each error that typing passes through. */
const SPEAKING_DELAY = 700;

/** For a problem in an included file, the `#include` that leads there. */
const placeInSource = (diagnostic: Diagnostic): Diagnostic =>
  [diagnostic, ...diagnostic.notes].find(({ file }) => file === FILE_NAME) ?? diagnostic;

/** The library's advice names its own options, and the page has other ways. */
function describe({ severity, code, file, line, column, message, hint }: Diagnostic): string {
  const place = `${file === FILE_NAME ? "" : `${file}:`}${line}:${column}`;
  const advice = code === "include-not-found" ? "drop that file on the page" : hint;
  return `${place} ${severity}: ${message}${advice ? `; ${advice}` : ""}`
    .replace("with the option approximate", "under Options")
    .replace("with the entryPoint option", "under Entry");
}

export class Problems {
  private timer = 0;
  private hadErrors = false;

  constructor(
    private readonly source: Editor,
    private readonly apply: (changes: Partial<State>) => void,
  ) {}

  show(state: State, diagnostics: readonly Diagnostic[]): void {
    const items = diagnostics.map((diagnostic) => {
      const onclick = (): void => this.source.goTo(placeInSource(diagnostic));
      return make(
        "li",
        {},
        make("button", { className: diagnostic.severity, onclick }, describe(diagnostic)),
      );
    });
    element("problems").replaceChildren(...items);
    const remedies = remediesOf(state, diagnostics).map(({ label, changes }) =>
      make("button", { className: "primary", onclick: () => this.apply(changes) }, label),
    );
    element("remedies").replaceChildren(...remedies);
    this.source.underline(
      diagnostics.map((diagnostic) => {
        const { line, column, length } = placeInSource(diagnostic);
        return { ...diagnostic, line, column, length };
      }),
    );
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.speak(diagnostics), SPEAKING_DELAY);
  }

  private speak(diagnostics: readonly Diagnostic[]): void {
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    const more = errors.length > 1 ? `, and ${errors.length - 1} more` : "";
    this.hadErrors ||= errors.length > 0;
    if (this.hadErrors)
      setText(element("spoken"), errors[0] ? describe(errors[0]) + more : "No errors");
  }
}
