// The flags that go by a resource's register, where the library goes by its name.
import type { Options } from "../../../api/compile-options.js";
import { reflect } from "../../../api/index.js";
import { ShaderError } from "../../../base/shader-error.js";
import { aboutFile } from "../../diagnostics.js";
import type { DxcSettings } from "./flags.js";

/** Shifts that lie so far apart that a binding tells which register it came from, if any. */
const SPAN = 2 ** 28;
const LETTERS = ["b", "t", "s", "u"] as const;
const TELLING_SHIFTS = { b: SPAN, t: 2 * SPAN, s: 3 * SPAN, u: 4 * SPAN };

export const registerName = (register: string, space: number): string =>
  `register(${register}, space${space})`;

/** Of each resource that is used and has no place yet. Without a register, it is undefined. */
function registersOf(source: string, options: Options): [name: string, register?: string][] {
  const telling = { ...options, registerShifts: TELLING_SHIFTS, bindings: undefined };
  return reflect(source, { ...telling, from: "hlsl" })
    .resources.filter(({ name }) => !Object.hasOwn(options.bindings ?? {}, name))
    .flatMap(({ name, group = 0, binding }) => {
      if (binding === undefined) return [];
      const letter = LETTERS[Math.floor(binding / SPAN) - 1];
      return [[name, letter && registerName(letter + (binding % SPAN), group)] as const];
    });
}

/** The option `bindings`, with what -fvk-bind-register says. */
export function bindingsFor(
  source: string,
  options: Options & { fileName: string },
  { registers, shiftsOpenBindings }: DxcSettings,
): Options["bindings"] {
  const flag = registers.size > 0 ? "-fvk-bind-register" : "-fvk-auto-shift-bindings";
  if (registers.size === 0 && !(shiftsOpenBindings && options.registerShifts))
    return options.bindings;
  function refuse(message: string): never {
    throw new ShaderError([aboutFile(options.fileName, "invalid-register", message)]);
  }
  const bindings = new Map(Object.entries(options.bindings ?? {}));
  for (const [name, register] of registersOf(source, options)) {
    if (!register) refuse(`with ${flag}, '${name}' needs a register and no [[vk::binding]]`);
    if (registers.size === 0) continue;
    const place = registers.get(register);
    if (!place) refuse(`missing ${flag} for '${name}', at ${register}`);
    if ((bindings.get(name) ?? place) !== place)
      refuse(`${flag} cannot tell apart the two resources that are named '${name}'`);
    bindings.set(name, place);
  }
  return Object.fromEntries(bindings);
}
