// The page. Every change makes a new state, from which all the panes are drawn again.
//
//   state     what a link holds, and how it stays in the browser's history
//   source    what can be told from a text: its language, entry points, files and remedies
//   panes     the editors, lists and controls
//   preview   the picture
import { type Diagnostic, ShaderError } from "../src/api/index.js";
import { connectTabs, element, make, notify } from "./dom.js";
import { EXAMPLES } from "./examples.js";
import { Assistance } from "./panes/assistance.js";
import { Choices } from "./panes/choices.js";
import { Editor } from "./panes/editor.js";
import { copy, Output } from "./panes/output.js";
import { Problems } from "./panes/problems.js";
import { controlsFor } from "./preview/controls.js";
import { Preview } from "./preview/index.js";
import type { Uniform } from "./preview/uniforms.js";
import { withFiles } from "./source/files.js";
import { recognize } from "./source/recognize.js";
import { Address } from "./state/address.js";
import { BLANK, type State } from "./state/state.js";
import { type Link, translate } from "./translate.js";

/** A long shader that is slow to show waits for a pause in the typing. */
const LONG_SOURCE = 10_000;
const SLOW_MILLISECONDS = 50;
const PAUSE_MILLISECONDS = 250;

let state = BLANK;
let links: Link[] = [];
let isQuick = true;
let pauseTimer = 0;

const address = new Address();
const assistance = new Assistance(() => state);
const source = new Editor(element("source"), {
  label: "Source",
  placeholder: "Paste a shader in GLSL, HLSL, WGSL or SPIR-V, or drop a file here.",
  onEdit,
  onMove: followSource,
  extensions: assistance.extensions,
});
const output = new Output(followOutput);
const choices = new Choices(change, () => state);
const problems = new Problems(source, change);
const preview = new Preview(showControls);
const examples = element<HTMLSelectElement>("example");

/** Empty for the user's own shader. */
const exampleName = (): string =>
  Object.keys(EXAMPLES).find((name) => EXAMPLES[name].source === state.source) ?? "";

function followSource(): void {
  const line = source.cursorLine;
  const lines = links.filter((link) => link.sourceLine === line).map((link) => link.outputLine);
  source.link(lines.length > 0 ? [line] : [], false);
  output.editor.link(lines, true);
}

function followOutput(): void {
  const line = output.editor.cursorLine;
  const lines = links.filter((link) => link.outputLine === line).map((link) => link.sourceLine);
  output.editor.link(lines.length > 0 ? [line] : [], false);
  source.link(lines, true);
}

function showControls(uniforms: readonly Uniform[]): void {
  const controls = controlsFor(uniforms, state.uniforms, (path, values) => {
    state = { ...state, uniforms: { ...state.uniforms, [path]: values } };
    preview.setUniforms(state.uniforms);
    address.replace(state);
  });
  element("uniforms").replaceChildren(...controls);
  element("uniforms-tab").textContent =
    `Uniforms${controls.length > 0 ? ` (${controls.length})` : ""}`;
}

function showFiles(): void {
  const entries = Object.entries(state.files ?? {});
  const buttons = entries.map(([name]) => {
    const files = Object.fromEntries(entries.filter(([other]) => other !== name));
    return make(
      "button",
      { ariaLabel: `Remove ${name}`, onclick: () => change({ files }) },
      `${name} ×`,
    );
  });
  element("files").replaceChildren(...buttons);
}

function showFailure(status: string, diagnostics: readonly Diagnostic[]): void {
  output.show(state, status);
  problems.show(state, diagnostics);
  preview.stop("There is no picture until the shader compiles.");
}

function compileAndShow(): void {
  if (state.source.trim() === "") return showFailure("", []);
  try {
    const translation = translate(state);
    links = translation.links;
    output.show(state, `Compiled in ${translation.milliseconds.toFixed(1)} ms`, translation);
    problems.show(state, translation.warnings);
    void preview.show(state);
  } catch (error) {
    if (error instanceof ShaderError) {
      const count = error.diagnostics.filter(({ severity }) => severity === "error").length;
      return showFailure(count === 1 ? "1 error" : `${count} errors`, error.diagnostics);
    }
    // Options that do not go together.
    showFailure((error as Error).message, []);
    if (!(error instanceof TypeError)) throw error;
  }
}

function render(): void {
  const start = performance.now();
  clearTimeout(pauseTimer);
  examples.value = exampleName();
  choices.show(state);
  source.setLanguage(state.from);
  showFiles();
  links = [];
  compileAndShow();
  source.dim(assistance.inactiveRegions(state.source));
  followSource();
  isQuick = performance.now() - start < SLOW_MILLISECONDS || state.source.length < LONG_SOURCE;
}

function change(changes: Partial<State>): void {
  state = { ...state, ...changes };
  source.setText(state.source);
  notify("");
  address.replace(state);
  render();
}

function onEdit(isAnother: boolean): void {
  const { text } = source;
  if (text === state.source) return;
  if (isAnother || isQuick)
    return change({ source: text, ...(isAnother && { name: undefined, ...recognize(text) }) });
  state = { ...state, source: text };
  address.replace(state);
  clearTimeout(pauseTimer);
  pauseTimer = window.setTimeout(render, PAUSE_MILLISECONDS);
}

function open(opened: State): void {
  source.open(opened.source);
  state = { ...opened, source: source.text };
  output.editor.open("");
  preview.restart();
  render();
}

/** In a new entry of the history. */
function openAnother(opened: State): void {
  const wasOwn = !exampleName() && state.source.trim() !== "";
  address.push(opened);
  open(opened);
  notify(wasOwn ? "The browser's Back button returns to your shader." : "");
}

async function openAddress(): Promise<void> {
  let opened: State | undefined;
  try {
    opened = await address.read();
    notify("");
  } catch (error) {
    notify((error as Error).message);
  }
  open(opened ?? Object.values(EXAMPLES)[0]);
}

async function openFiles(files: readonly File[]): Promise<void> {
  const image = files.find(({ type }) => type.startsWith("image/"));
  const others = files.filter(({ type }) => !type.startsWith("image/"));
  try {
    if (image) preview.setImage(await createImageBitmap(image));
    const next = await withFiles(state, others);
    if (next.source === state.source) change(next);
    else openAnother(next);
  } catch (error) {
    notify((error as Error).message);
  }
}

examples.append(
  Object.assign(new Option("Your own", ""), { disabled: true }),
  ...Object.keys(EXAMPLES).map((name) => new Option(name)),
);
examples.onchange = () => openAnother(EXAMPLES[examples.value]);

const picker = element<HTMLInputElement>("picker");
element("open").onclick = () => picker.click();
picker.onchange = () => void openFiles([...(picker.files ?? [])]).then(() => (picker.value = ""));
element("new").onclick = () => {
  openAnother({ ...BLANK, to: state.to });
  source.focus();
};
element("share").onclick = async () =>
  copy(await address.linkTo(state), element("share"), "The link is in the address bar.");
element("restart").onclick = () => preview.restart();
element("enlarge").hidden = !document.fullscreenEnabled;
element("enlarge").onclick = () => void element("stage-area").requestFullscreen();
connectTabs(element("tabs"));

for (const type of ["dragover", "dragleave", "drop"] as const) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") void openFiles([...event.dataTransfer.files]);
  });
}

window.onpopstate = openAddress;
await openAddress();
