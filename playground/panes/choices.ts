// The controls that say how to compile: those in the two bars, and the panel of options.
import { element, make, optionsOf } from "../dom.js";
import { chosenEntryPoint, entryPointsOf, takesAll } from "../source/entry-points.js";
import { chosenOptions, type Setting, SETTINGS } from "../state/settings.js";
import { type Choice, CHOICES, type SettingValue, type State } from "../state/state.js";

const select = (id: Choice | "entry"): HTMLSelectElement => element(id);

interface Field {
  readonly node: HTMLElement;
  show(value: SettingValue | undefined): void;
}

function fieldFor(name: string, setting: Setting, set: (value: SettingValue) => void): Field {
  const { label, kind, choices = {}, help = "" } = setting;
  if (kind === "list") {
    const boxes = Object.keys(choices).map((value) => make("input", { type: "checkbox", value }));
    const labels = boxes.map((box) => make("label", {}, box, choices[box.value]));
    const node = make("fieldset", { id: name }, make("legend", {}, label), ...labels);
    node.onchange = () => set(boxes.filter(({ checked }) => checked).map(({ value }) => value));
    return {
      node,
      show: (value) => boxes.forEach((box) => (box.checked = [value].flat().includes(box.value))),
    };
  }
  if (kind === "flag") {
    const box = make("input", { id: name, type: "checkbox", onchange: () => set(box.checked) });
    return {
      node: make("label", { title: help }, box, label),
      show: (value) => (box.checked = value === true),
    };
  }
  const input =
    kind === "text"
      ? make("input", {
          id: name,
          type: "text",
          placeholder: help,
          spellcheck: false,
          autocapitalize: "off",
        })
      : make("select", { id: name, title: help }, new Option("Default", ""), ...optionsOf(choices));
  input.oninput = () => set(input.value);
  return {
    node: make("label", { className: kind }, label, input),
    show: (value = "") => (input.value = String(value)),
  };
}

export class Choices {
  private readonly fields: [name: string, setting: Setting, field: Field][];

  constructor(change: (changes: Partial<State>) => void, current: () => State) {
    for (const name of Object.keys(CHOICES) as Choice[]) {
      select(name).append(...optionsOf(CHOICES[name]));
      // Another stage asks for that stage's function.
      const forgotten = name === "stage" && { entryPoint: undefined };
      select(name).onchange = () => change({ [name]: select(name).value, ...forgotten });
    }
    select("entry").onchange = () => {
      const { value, dataset } = select("entry").selectedOptions[0];
      change({
        entryPoint: value || undefined,
        stage: (dataset.stage as State["stage"]) ?? current().stage,
      });
    };
    const optimize = element<HTMLInputElement>("optimize");
    optimize.onchange = () => change({ optimize: optimize.checked });

    this.fields = Object.entries(SETTINGS).map(([name, setting]) => [
      name,
      setting,
      fieldFor(name, setting, (value) =>
        change({ settings: { ...current().settings, [name]: value } }),
      ),
    ]);
    const panel = element("options");
    panel.append(...this.fields.map(([, , { node }]) => node));
    const toggle = element("show-options");
    toggle.onclick = () => {
      panel.hidden = !panel.hidden;
      toggle.ariaExpanded = String(!panel.hidden);
    };
  }

  show(state: State): void {
    const { from } = state;
    for (const name of Object.keys(CHOICES) as Choice[]) select(name).value = state[name];
    element<HTMLInputElement>("optimize").checked = state.optimize;
    select("stage").labels[0].hidden = from !== "glsl" && from !== "hlsl";
    select("dialect").labels[0].hidden = from !== "glsl";
    this.showEntryPoints(state);
    for (const [name, setting, field] of this.fields) {
      field.node.hidden = !setting.appliesTo(state);
      field.show(state.settings?.[name]);
    }
    const count = Object.keys(chosenOptions(state)).length;
    element("show-options").textContent = count > 0 ? `Options (${count})` : "Options";
  }

  private showEntryPoints(state: State): void {
    const all = entryPointsOf(state);
    const chosen = chosenEntryPoint(state);
    const options = all.map((entry) => {
      const option = new Option(entry.name, entry.name, false, entry === chosen);
      if (entry.stage) option.dataset.stage = entry.stage;
      return option;
    });
    const whole = takesAll(state) && all.length > 1 ? [new Option("All", "", false, !chosen)] : [];
    select("entry").replaceChildren(...whole, ...options);
    select("entry").labels[0].hidden = all.length === 0;
  }
}
