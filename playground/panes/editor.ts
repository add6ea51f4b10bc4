import { search, searchKeymap } from "@codemirror/search";
import { type Diagnostic as Mark, setDiagnostics } from "@codemirror/lint";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import {
  type ChangeSet,
  Compartment,
  EditorState,
  type Extension,
  StateEffect,
  type StateEffectType,
  StateField,
} from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { minimalSetup } from "codemirror";
import type { Diagnostic } from "../../src/api/index.js";
import { highlighting } from "./highlight.js";

const THEME = EditorView.theme({
  "&": { height: "100%", fontSize: "var(--code-size)" },
  "&.cm-focused": { outline: "1px solid var(--accent)", outlineOffset: "-1px" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55", fontVariantLigatures: "none" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "40px", paddingRight: "8px", opacity: "0.7" },
  ".cm-cursor": { borderLeftColor: "var(--text)" },
  ".cm-selectionBackground": { background: "#8878ff55 !important" },
  ".cm-tooltip": { background: "var(--control)", border: "1px solid var(--border)" },
  ".cm-panels": {
    background: "var(--control)",
    color: "var(--text)",
    borderColor: "var(--border)",
  },
  ".cm-button": { background: "var(--surface)", border: "1px solid var(--border)" },
  ".cm-textfield": { background: "var(--surface)" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-diagnostic": { fontFamily: "var(--mono)" },
  ".cm-completionDetail": { color: "var(--muted)", fontStyle: "normal" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "#8878ff55", color: "inherit" },
  ".hover": {
    maxWidth: "min(60ch, 90vw)",
    maxHeight: "40vh",
    padding: "2px 8px",
    overflow: "auto",
  },
  ".hover pre": { margin: "4px 0", fontFamily: "var(--mono)", whiteSpace: "pre-wrap" },
  ".hover p": { margin: "4px 0", color: "var(--muted)" },
  ".inactive": { opacity: "0.5" },
  ".linked": { background: "var(--linked)", boxShadow: "inset 2px 0 var(--accent)" },
});

/** Decorations that follow the edits until they are set again. */
function layer(): { set: StateEffectType<DecorationSet>; field: Extension } {
  const set = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (old, { effects, changes }) =>
      effects.find((effect) => effect.is(set))?.value ?? old.map(changes),
    provide: (own) => EditorView.decorations.from(own),
  });
  return { set, field };
}

const linked = layer();
const dimmed = layer();
const DIMMED = Decoration.mark({ class: "inactive" });
const LINKED = Decoration.line({ class: "linked" });

interface Settings {
  readonly label: string;
  /** What the pane shows when it has no text. */
  readonly placeholder: string;
  /** Without it, the text cannot be edited. `isAnother` says that most of the text came in at once. */
  readonly onEdit?: (isAnother: boolean) => void;
  readonly onMove: () => void;
  readonly extensions?: Extension;
}

/** Typing into an empty pane brings in most of the text too, but little of it. */
const SHORTEST_SHADER = 12;

function bringsAnotherText(changes: ChangeSet): boolean {
  let inserted = 0;
  changes.iterChanges((_from, _to, start, end) => (inserted += end - start));
  return inserted >= SHORTEST_SHADER && inserted > changes.newLength * 0.8;
}

/** One pane's text. Lines count from 1. */
export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;
  private readonly highlighter = new Compartment();
  private language = "";
  /** Where the text was scrolled to before it was emptied. */
  private scrolledTo = 0;

  constructor(parent: HTMLElement, settings: Settings) {
    const { label, onEdit, onMove, extensions = [] } = settings;
    const listener = EditorView.updateListener.of(({ docChanged, selectionSet, changes }) => {
      // A view takes no transaction while it tells of one.
      if (docChanged && onEdit) queueMicrotask(() => onEdit(bringsAnotherText(changes)));
      else if (selectionSet) queueMicrotask(onMove);
    });
    this.extensions = [
      [minimalSetup, lineNumbers(), bracketMatching(), indentOnInput(), THEME],
      [search({ top: true }), keymap.of(searchKeymap), placeholder(settings.placeholder)],
      [linked.field, dimmed.field, listener, extensions],
      matchMedia("(max-width: 600px)").matches ? EditorView.lineWrapping : [],
      EditorState.readOnly.of(!onEdit),
      EditorView.contentAttributes.of({ "aria-label": label }),
      // The page opens a file that is dropped, where the editor would paste it.
      EditorView.domEventHandlers({
        drop: ({ dataTransfer }) => Boolean(dataTransfer?.files.length),
      }),
    ];
    this.view = new EditorView({ parent });
    this.open("");
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  get cursorLine(): number {
    const { doc, selection } = this.view.state;
    return doc.lineAt(selection.main.head).number;
  }

  /** Starts afresh, so that Undo does not lead to the text before. It is no edit. */
  open(doc: string): void {
    const extensions = [this.extensions, this.highlighter.of(highlighting(this.language))];
    this.view.setState(EditorState.create({ doc, extensions }));
    this.view.scrollDOM.scrollTo(0, (this.scrolledTo = 0));
  }

  /** Changes only the part that differs, so that the cursor and the view stay where they are. */
  setText(text: string): void {
    const old = this.text;
    const { scrollDOM } = this.view;
    if (text === old) return;
    const shorter = Math.min(text.length, old.length);
    let [head, tail] = [0, 0];
    while (head < shorter && text[head] === old[head]) head++;
    while (head + tail < shorter && text.at(-1 - tail) === old.at(-1 - tail)) tail++;
    if (text === "") this.scrolledTo = scrollDOM.scrollTop;
    const insert = text.slice(head, text.length - tail);
    this.view.dispatch({ changes: { from: head, to: old.length - tail, insert } });
    if (old === "")
      this.view.requestMeasure({ read() {}, write: () => scrollDOM.scrollTo(0, this.scrolledTo) });
  }

  setLanguage(language: string): void {
    if (language === this.language) return;
    this.language = language;
    this.view.dispatch({ effects: this.highlighter.reconfigure(highlighting(language)) });
  }

  /** Marks lines, and with `reveal` brings the first of them into view. */
  link(lines: readonly number[], reveal: boolean): void {
    const { doc } = this.view.state;
    const starts = [...new Set(lines)]
      .filter((line) => line <= doc.lines)
      .map((line) => doc.line(line).from)
      .sort((a, b) => a - b);
    this.view.dispatch({
      effects: linked.set.of(Decoration.set(starts.map((s) => LINKED.range(s)))),
    });
    if (reveal && starts.length > 0) this.reveal(starts[0]);
  }

  dim(spans: readonly { start: number; end: number }[]): void {
    const ranges = spans
      .filter(({ start, end }) => end > start)
      .map(({ start, end }) => DIMMED.range(start, end));
    this.view.dispatch({ effects: dimmed.set.of(Decoration.set(ranges, true)) });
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

  focus(): void {
    this.view.focus();
  }

  goTo(diagnostic: Diagnostic): void {
    this.view.dispatch({ selection: { anchor: this.offsetOf(diagnostic) }, scrollIntoView: true });
    this.view.focus();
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
