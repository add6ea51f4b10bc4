// A control for each uniform that the preview does not keep up to date itself.
import { make } from "../dom.js";
import type { State } from "../state/state.js";
import { fitted, isFloat, type Uniform } from "./uniforms.js";

const MAX_CONTROLS = 64;
/** An array has controls for its first four elements. */
const LATER_ELEMENT = /\[(?:[4-9]|\d\d+)\]/;
const COLOUR = /(colou?r|tint|albedo|diffuse|specular|ambient|emissi)\w*$/i;

const hexOf = (numbers: readonly number[]): string => {
  const bytes = numbers.slice(0, 3).map((x) => Math.round(Math.min(Math.max(x, 0), 1) * 255));
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
};
const rounded = (number: number): number => Number(number.toPrecision(4));

/** A slider or a colour well, beside the numbers. `show` moves it to where they say. */
function quickControl(
  { path, type }: Uniform,
  values: number[],
  changed: () => void,
): { input: HTMLInputElement; show: () => void } | undefined {
  if (type.scalar === "bool") return undefined;
  if (values.length === 1) {
    const step = isFloat(type) ? "any" : "1";
    const input = make("input", { type: "range", step, ariaLabel: `${path} slider` });
    input.oninput = () => {
      values[0] = rounded(input.valueAsNumber);
      changed();
    };
    function show(): void {
      const reach = Math.max(
        isFloat(type) ? 1 : 16,
        2 ** Math.ceil(Math.log2(Math.abs(values[0]) * 1.01)),
      );
      Object.assign(input, { min: values[0] < 0 ? -reach : 0, max: reach, value: values[0] });
    }
    return { input, show };
  }
  if (values.length < 3 || !isFloat(type) || !COLOUR.test(path)) return undefined;
  const input = make("input", { type: "color", ariaLabel: `${path} colour` });
  input.oninput = () => {
    input.value.match(/\w\w/g)?.forEach((hex, i) => (values[i] = rounded(parseInt(hex, 16) / 255)));
    changed();
  };
  return { input, show: () => (input.value = hexOf(values)) };
}

function row(uniform: Uniform, values: number[], onChange: () => void): HTMLElement {
  const { path, type } = uniform;
  const quick = quickControl(uniform, values, () => {
    fields.forEach((field, i) => (field.valueAsNumber = values[i]));
    onChange();
  });
  const fields = values.map((value, i) => {
    const ariaLabel = values.length > 1 ? `${path}.${"xyzw"[i]}` : path;
    const field =
      type.scalar === "bool"
        ? make("input", { type: "checkbox", checked: value !== 0, ariaLabel })
        : make("input", {
            type: "number",
            step: isFloat(type) ? "0.1" : "1",
            ariaLabel,
            value: String(rounded(value)),
          });
    field.oninput = () => {
      values[i] = type.scalar === "bool" ? Number(field.checked) : field.valueAsNumber || 0;
      quick?.show();
      onChange();
    };
    return field;
  });
  quick?.show();
  const inputs = make("div", {}, ...(quick ? [quick.input] : []), ...fields);
  return make("div", { className: "uniform" }, make("span", { title: path }, path), inputs);
}

export function controlsFor(
  uniforms: readonly Uniform[],
  chosen: State["uniforms"] = {},
  onChange: (path: string, values: number[]) => void,
): HTMLElement[] {
  return uniforms
    .filter(({ live, type, path }) => !live && type.kind !== "matrix" && !LATER_ELEMENT.test(path))
    .slice(0, MAX_CONTROLS)
    .map((uniform) => {
      const { path, type, initial } = uniform;
      const values = fitted(Object.hasOwn(chosen, path) ? chosen[path] : initial, type);
      return row(uniform, values, () => onChange(path, [...values]));
    });
}
