import { type Diagnostic as Mark, setDiagnostics } from "@codemirror/lint";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { Compartment, EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, lineNumbers } from "@codemirror/view";
import { minimalSetup } from "codemirror";
import type { Diagnostic } from "../src/api/index.js";
import { highlighting } from "./highlight.js";

const THEME = EditorView.theme({
  "&": { height: "100%", fontSize: "12.5px" },
  "&.cm-focused": { outline: "1px solid var(--accent)", outlineOffset: "-1px" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55", fontVariantLigatures: "none" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "40px", paddingRight: "8px", opacity: "0.7" },
  ".cm-cursor": { borderLeftColor: "var(--text)" },
  ".cm-selectionBackground": { background: "#8878ff55 !important" },
  ".cm-tooltip": { background: "var(--control)", border: "1px solid var(--border)" },
  ".cm-diagnostic": { fontFamily: "var(--mono)" },
  ".linked": { background: "var(--linked)", boxShadow: "inset 2px 0 var(--accent)" },
});

const setLinked = StateEffect.define<DecorationSet>();
const linkedLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (lines, { effects, changes }) =>
    effects.find((effect) => effect.is(setLinked))?.value ?? lines.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});
const LINKED = Decoration.line({ class: "linked" });

interface Listeners {
  /** Without it, the text cannot be edited. */
  onEdit?: () => void;
  onMove: () => void;
}

/** One pane's text. Lines count from 1. */
export class Editor {
  private readonly view: EditorView;
  private readonly language = new Compartment();

  constructor(parent: HTMLElement, label: string, { onEdit, onMove }: Listeners) {
    const listener = EditorView.updateListener.of(({ docChanged, selectionSet }) => {
      // A view takes no transaction while it tells of one.
      if (docChanged && onEdit) queueMicrotask(onEdit);
      else if (selectionSet) queueMicrotask(onMove);
    });
    this.view = new EditorView({
      parent,
      extensions: [
        [minimalSetup, lineNumbers(), bracketMatching(), indentOnInput(), THEME],
        [linkedLines, listener, this.language.of([])],
        EditorState.readOnly.of(!onEdit),
        EditorView.contentAttributes.of({ "aria-label": label }),
      ],
    });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  get cursorLine(): number {
    const { doc, selection } = this.view.state;
    return doc.lineAt(selection.main.head).number;
  }

  setText(text: string): void {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text } });
  }

  setLanguage(language: string): void {
    this.view.dispatch({ effects: this.language.reconfigure(highlighting(language)) });
  }

  /** Marks lines, and with `reveal` brings the first of them into view. */
  link(lines: readonly number[], reveal: boolean): void {
    const { doc } = this.view.state;
    const starts = [...new Set(lines)]
      .filter((line) => line <= doc.lines)
      .map((line) => doc.line(line).from)
      .sort((a, b) => a - b);
    this.view.dispatch({
      effects: setLinked.of(Decoration.set(starts.map((s) => LINKED.range(s)))),
    });
    if (reveal && starts.length > 0) this.reveal(starts[0]);
  }

  underline(diagnostics: readonly Diagnostic[]): void {
    const marks = diagnostics.map((diagnostic): Mark => {
      const from = this.offsetOf(diagnostic);
      const notes = diagnostic.notes.map((note) => note.message);
      return {
        from,
        to: Math.min(from + diagnostic.length, this.view.state.doc.length),
        severity: diagnostic.severity === "error" ? "error" : "warning",
        message: [diagnostic.message, diagnostic.hint, ...notes].filter(Boolean).join("\n"),
      };
    });
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  goTo(diagnostic: Diagnostic): void {
    this.view.dispatch({ selection: { anchor: this.offsetOf(diagnostic) }, scrollIntoView: true });
    this.view.focus();
  }

  rewind(): void {
    this.view.scrollDOM.scrollTo(0, 0);
  }

  /** Scrolls this pane alone. CodeMirror's own way would also move the page, on a phone. */
  private reveal(offset: number): void {
    const { top, bottom } = this.view.lineBlockAt(offset);
    const scroller = this.view.scrollDOM;
    if (top >= scroller.scrollTop && bottom <= scroller.scrollTop + scroller.clientHeight) return;
    scroller.scrollTop = top - scroller.clientHeight / 2;
  }

  /** `#line` can put a diagnostic on a line that is not there. */
  private offsetOf({ line, column }: Diagnostic): number {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.min(Math.max(line, 1), doc.lines));
    return Math.min(from + Math.max(column - 1, 0), to);
  }
}
