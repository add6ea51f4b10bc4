// The pane of the output, with its reflection, and the buttons that take it away.
import { element, notify } from "../dom.js";
import { download } from "../source/files.js";
import type { State } from "../state/state.js";
import type { Translation } from "../translate.js";
import { Editor } from "./editor.js";
import { reflectionRows } from "./reflection-table.js";

const SUFFIXES: Record<State["to"], string> = {
  wgsl: "wgsl",
  spirv: "spv",
  listing: "txt",
  glsl: "glsl",
  essl: "essl",
  hlsl: "hlsl",
  msl: "metal",
};

/** The button says for a moment that it has worked. */
export async function copy(text: string, button: HTMLElement, otherWay: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    return notify(`The browser keeps the clipboard closed. ${otherWay}`);
  }
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = label), 1500);
}

export class Output {
  readonly editor: Editor;

  constructor(onMove: () => void) {
    const placeholder = "The output appears here when the shader compiles.";
    this.editor = new Editor(element("output"), { label: "Output", placeholder, onMove });
  }

  /** Without a translation the pane is empty, so that nothing in it can be taken for current. */
  show({ to, name = "shader" }: State, status: string, translation?: Translation): void {
    this.editor.setLanguage(to);
    this.editor.setText(translation?.text ?? "");
    element("status").textContent = status;
    element("status").classList.toggle("failed", !translation);
    element("reflection").replaceChildren(
      ...(translation ? reflectionRows(translation.reflection) : []),
    );
    const [copier, saver] = ["copy", "save"].map(element<HTMLButtonElement>);
    copier.disabled = saver.disabled = !translation;
    if (!translation) return;
    const { text, code } = translation;
    const stem = name.replace(/\.(?:[gh]lsl|wgsl|essl|spv|spvasm)$/i, "");
    copier.onclick = () => copy(text, copier, "Select the output, and copy it yourself.");
    saver.onclick = () =>
      download(`${stem}.${SUFFIXES[to]}`, to === "spirv" ? (code as BlobPart) : text);
  }
}
