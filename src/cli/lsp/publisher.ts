// Sends diagnostics. The file that was typed in gets its own at once. The other open files, and the
// targets of a large shader, wait for a pause.
import {
  type Connection,
  type Diagnostic,
  DiagnosticSeverity,
  MessageType,
  ShowMessageNotification,
} from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { LanguageService, Problem } from "../../service/interface.js";
import { traceOf } from "../stack.js";
import { type Documents, rangeIn } from "./documents.js";

const PAUSE_MILLISECONDS = 250;
/** Targets that took no longer are checked at each key press, so that their errors do not blink. */
const QUICK_MILLISECONDS = 10;

export function diagnosticOf(
  problem: Problem,
  document: TextDocument,
  documents: Documents,
): Diagnostic {
  const { severity, code, message, hint, notes } = problem;
  const placeless = notes.filter(({ place }) => !place).map((note) => note.message);
  return {
    range: rangeIn(document, problem),
    severity: severity === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    code,
    source: "spirant",
    message: [hint ? `${message}; ${hint}` : message, ...placeless].join("\n"),
    relatedInformation: notes.flatMap((note) =>
      note.place ? [{ location: documents.locationOf(note.place), message: note.message }] : [],
    ),
  };
}

export class Publisher {
  private readonly typedIn = new Set<string>();
  private readonly hasSlowTargets = new Set<string>();
  /** What each project file was last said to have wrong. */
  private readonly projectProblems = new Map<string, string | undefined>();
  /** What each open file was last sent. */
  private readonly sent = new Map<string, string>();
  private timer: NodeJS.Timeout | undefined = undefined;

  /** `onSettled` runs when every open file is up to date. */
  constructor(
    private readonly connection: Connection,
    private readonly service: LanguageService,
    private readonly documents: Documents,
    private readonly onSettled: () => void,
  ) {}

  /** Without a name, something on the disk has changed. */
  changed(fileName?: string): void {
    if (fileName !== undefined) this.typedIn.add(fileName);
    // Key presses that have queued up are all taken in first.
    this.after(0, () => {
      for (const name of this.typedIn) this.publish(name, !this.hasSlowTargets.has(name));
      this.typedIn.clear();
      this.after(PAUSE_MILLISECONDS, () => this.publishEach([...this.documents.open.keys()]));
    });
  }

  closed(fileName: string, uri: string): void {
    this.sent.delete(fileName);
    this.hasSlowTargets.delete(fileName);
    void this.connection.sendDiagnostics({ uri, diagnostics: [] });
    this.changed();
  }

  projectRead(fileName: string, problem: string | undefined): void {
    if (this.projectProblems.get(fileName) === problem) return;
    this.projectProblems.set(fileName, problem);
    const start = { line: 0, character: 0 };
    const diagnostics = problem
      ? [
          {
            range: { start, end: start },
            severity: DiagnosticSeverity.Error,
            source: "spirant",
            message: problem,
          },
        ]
      : [];
    void this.connection.sendDiagnostics({ uri: this.documents.uriOf(fileName), diagnostics });
    // The file is seldom open, and its shaders now lack their options.
    if (problem)
      void this.connection.sendNotification(ShowMessageNotification.type, {
        type: MessageType.Warning,
        message: `${fileName}: ${problem}`,
      });
  }

  private after(milliseconds: number, work: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(work, milliseconds);
  }

  /** One at a time, so that a request or a key press can come between. */
  private publishEach([first, ...others]: readonly string[]): void {
    if (first === undefined) return this.onSettled();
    this.publish(first, true);
    this.after(0, () => this.publishEach(others));
  }

  private publish(fileName: string, targets: boolean): void {
    const document = this.documents.open.get(fileName);
    if (!document) return;
    try {
      const diagnostics = this.problemsOf(fileName, targets).map((each) =>
        diagnosticOf(each, document, this.documents),
      );
      const message = { uri: document.uri, version: document.version, diagnostics };
      if (this.sent.get(fileName) === JSON.stringify(message)) return;
      this.sent.set(fileName, JSON.stringify(message));
      void this.connection.sendDiagnostics(message);
    } catch (error) {
      this.connection.console.error(
        `a bug in spirant stopped the check of ${fileName}: ${traceOf(error)}`,
      );
    }
  }

  private problemsOf(fileName: string, targets: boolean): Problem[] {
    const own = this.service.diagnostics(fileName);
    if (!targets) return own;
    const start = performance.now();
    const all = this.service.diagnostics(fileName, { targets });
    if (performance.now() - start > QUICK_MILLISECONDS) this.hasSlowTargets.add(fileName);
    else if (!this.typedIn.has(fileName)) this.hasSlowTargets.delete(fileName);
    return all;
  }
}
