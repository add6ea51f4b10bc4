import { type Diagnostic, ShaderError } from "../src/api/index.js";
import { Editor } from "./editor.js";
import { EXAMPLES } from "./examples.js";
import { Preview } from "./preview.js";
import { reflectionRows } from "./reflection-table.js";
import { type Choice, CHOICES, fromFragment, type State, toFragment } from "./state.js";
import { FILE_NAME, type Link, translate } from "./translate.js";

/** Browsers limit how often a page may change its address. */
const SAVE_DELAY = 400;

const element = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T;
const select = (id: Choice | "example"): HTMLSelectElement => element(id);
const CHOICE_NAMES = Object.keys(CHOICES) as Choice[];

const optimize = element<HTMLInputElement>("optimize");
const preview = new Preview(element("preview"), element("preview-message"), element("animate"));
const source = new Editor(element("source"), "Source", { onEdit: update, onMove: followSource });
const output = new Editor(element("output"), "Output", { onMove: followOutput });
let links: Link[] = [];
let saveTimer = 0;

function currentState(): State {
  const choices = Object.fromEntries(CHOICE_NAMES.map((name) => [name, select(name).value]));
  return { ...choices, optimize: optimize.checked, source: source.text } as State;
}

function load(state: State): void {
  for (const name of CHOICE_NAMES) select(name).value = state[name];
  optimize.checked = state.optimize;
  source.setText(state.source); // An edit like any other, so it compiles.
  source.rewind();
  output.rewind();
  applyLanguages();
}

function applyLanguages(): void {
  const { from, to } = currentState();
  source.setLanguage(from);
  output.setLanguage(to);
  select("stage").labels[0].hidden = from !== "glsl" && from !== "hlsl";
  select("dialect").labels[0].hidden = from !== "glsl";
}

function followSource(): void {
  const line = source.cursorLine;
  const lines = links.filter((link) => link.sourceLine === line).map((link) => link.outputLine);
  source.link(lines.length > 0 ? [line] : [], false);
  output.link(lines, true);
}

function followOutput(): void {
  const line = output.cursorLine;
  const lines = links.filter((link) => link.outputLine === line).map((link) => link.sourceLine);
  output.link(lines.length > 0 ? [line] : [], false);
  source.link(lines, true);
}

/** For a problem in an included file, the `#include` that leads there. */
const placeInSource = (diagnostic: Diagnostic): Diagnostic =>
  [diagnostic, ...diagnostic.notes].find(({ file }) => file === FILE_NAME) ?? diagnostic;

function problemItem(diagnostic: Diagnostic): HTMLElement {
  const { severity, file, line, column, message, hint } = diagnostic;
  const button = document.createElement("button");
  button.className = severity;
  const place = `${file === FILE_NAME ? "" : `${file}:`}${line}:${column}`;
  button.textContent = `${place} ${severity}: ${message}${hint ? `; ${hint}` : ""}`;
  button.onclick = () => source.goTo(placeInSource(diagnostic));
  const item = document.createElement("li");
  item.append(button);
  return item;
}

function report(status: string, hasFailed: boolean, diagnostics: readonly Diagnostic[]): void {
  element("status").textContent = status;
  document.body.classList.toggle("failed", hasFailed);
  element("problems").replaceChildren(...diagnostics.map(problemItem));
  source.underline(
    diagnostics.map((diagnostic) => {
      const { line, column, length } = placeInSource(diagnostic);
      return { ...diagnostic, line, column, length };
    }),
  );
}

function update(): void {
  const state = currentState();
  const example = Object.keys(EXAMPLES).find((name) => EXAMPLES[name].source === state.source);
  select("example").value = example ?? "";
  clearTimeout(saveTimer);
  saveTimer = window.setTimeout(save, SAVE_DELAY);
  links = [];
  try {
    const translation = translate(state);
    links = translation.links;
    output.setText(translation.text);
    element("reflection").replaceChildren(...reflectionRows(translation.reflection));
    report(`Compiled in ${translation.milliseconds.toFixed(1)} ms`, false, translation.warnings);
    void preview.show(state);
  } catch (error) {
    if (!(error instanceof ShaderError)) {
      report(`A bug in Spirant: ${String(error)}`, true, []);
      throw error;
    }
    const count = error.diagnostics.filter(({ severity }) => severity === "error").length;
    report(count === 1 ? "1 error" : `${count} errors`, true, error.diagnostics);
  }
  followSource();
}

async function save(): Promise<void> {
  history.replaceState(null, "", await toFragment(currentState()));
}

async function share(): Promise<void> {
  await save();
  const button = element("share");
  try {
    await navigator.clipboard.writeText(location.href);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy link"), 1500);
  } catch {
    notify("The browser keeps the clipboard closed. The link is in the address bar.");
  }
}

function notify(message: string): void {
  element("notice").textContent = message;
  element("notice").hidden = message === "";
}

async function openLink(): Promise<void> {
  let state = Object.values(EXAMPLES)[0];
  clearTimeout(saveTimer);
  notify("");
  try {
    if (location.hash) state = await fromFragment(location.hash);
  } catch (error) {
    notify((error as Error).message);
  }
  load(state);
  if (state.source === "") update(); // That was no edit.
}

for (const name of CHOICE_NAMES) {
  const options = Object.entries(CHOICES[name]).map(([value, text]) => new Option(text, value));
  select(name).append(...options);
  select(name).onchange = () => {
    applyLanguages();
    update();
  };
}
select("example").append(
  Object.assign(new Option("Your own", ""), { disabled: true }),
  ...Object.keys(EXAMPLES).map((name) => new Option(name)),
);
select("example").onchange = () => load(EXAMPLES[select("example").value]);
optimize.onchange = update;
element("share").onclick = share;
window.onhashchange = openLink;
await openLink();
