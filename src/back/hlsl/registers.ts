// Binding N of group G is register N of space G. A resource moves only where Direct3D leaves no
// choice: an array takes a register for each element, no two resources may share one, and Shader
// Model 5.0 has few registers and no spaces.

import { NOWHERE } from "../../base/sources.js";
import { hasDecoration } from "../../ir/annotations.js";
import { Instruction } from "../../ir/instruction.js";
import { Module } from "../../ir/module.js";
import {
  bind,
  bindingOf,
  bindingPointOf,
  groupOf,
  isBound,
  isResource,
  slotOf,
} from "../../ir/resources.js";
import { COMPARISON_SAMPLER, Type, TypeKind, withoutArrays } from "../../ir/types.js";
import { reachedBy } from "../../ir/walk.js";
import { endOfLocations } from "../../lower/program/varying-slots.js";
import type { Origin } from "../../reflect/changes.js";
import { Decoration, Dim, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { HlslContext } from "./context.js";

export interface Register {
  readonly letter: string;
  readonly space: number;
  readonly index: number;
  /** Infinity for an array without a size. */
  readonly count: number;
}

/** How many registers of each letter Direct3D 11.1 has. */
const LIMITS: Record<string, number> = { b: 14, t: 128, s: 16, u: 64 };
/** How far a resource moves among the spaces, so that its new one still shows its group. */
const SPACE_STEP = 100;

const ADDED_BINDINGS: Partial<Record<StorageClass, number>> = {
  [StorageClass.PushConstant]: 255,
  [StorageClass.ShaderRecordBufferKHR]: 251,
};

export const needsRegister = (variable: Instruction): boolean =>
  isResource(variable) || variable.type.storage === StorageClass.ShaderRecordBufferKHR;

export const saysOfAll = (buffer: Instruction, promise: Decoration): boolean =>
  hasDecoration(buffer, promise) ||
  withoutArrays(buffer.type.element).members.every((member) => hasDecoration(member, promise));

function lettersOf(variable: Instruction): string {
  const { storage, element } = variable.type;
  if (storage === StorageClass.StorageBuffer)
    return saysOfAll(variable, Decoration.NonWritable) ? "t" : "u";
  if (storage !== StorageClass.UniformConstant) return "b";
  const { kind, image } = withoutArrays(element);
  if (kind === TypeKind.Sampler) return "s";
  if (image?.storage && image.dim !== Dim.SubpassData) return "u";
  return kind === TypeKind.SampledImage && image?.dim !== Dim.Buffer ? "ts" : "t";
}

const countOf = (type: Type): number =>
  type.kind === TypeKind.Array ? (type.count || Infinity) * countOf(type.element) : 1;

const wantedBy = (variable: Instruction, letter: string): Register => ({
  letter,
  space: groupOf(variable),
  index: bindingOf(variable),
  count: countOf(variable.type.element),
});

const keyOf = ({ letter, space, index }: Register): string => `${letter}${index} ${space}`;

/** Gives every stage of a program the same answer. */
export class RegisterFile {
  private readonly given = new Map<string, Register>();
  private readonly taken: Register[] = [];

  constructor(
    modules: readonly Module[],
    private readonly model: number,
  ) {
    const used = (module: Module): Instruction[] => reachedBy(module).globals.filter(isBound);
    const pixel = modules.flatMap(({ entryPoints }) => entryPoints).at(-1);
    // In Direct3D 11 the render targets are the first of the registers that can be written.
    if (model === 50 && pixel?.stage === "fragment")
      this.taken.push({
        letter: "u",
        space: 0,
        index: 0,
        count: endOfLocations(pixel, StorageClass.Output),
      });
    if (modules.length === 1) return;
    const variables = modules.flatMap(used);
    this.place(
      variables.flatMap((each) => [...lettersOf(each)].map((letter) => wantedBy(each, letter))),
      false,
    );
  }

  /** With `areDistinct`, two that want one register are two resources, and else the same one. */
  place(wishes: readonly Register[], areDistinct: boolean): Register[] {
    const seen = new Map<string, number>();
    const requests = wishes.map((wish) => {
      const earlier = seen.get(keyOf(wish)) ?? 0;
      if (areDistinct) seen.set(keyOf(wish), earlier + 1);
      return { wish, key: `${keyOf(wish)} ${earlier}` };
    });
    // An array gives way to what lies inside it, and whatever can stay does so before any moves.
    const ordered = [...requests].sort(
      (a, b) => Number(a.wish.count > 1) - Number(b.wish.count > 1),
    );
    for (const mayMove of [false, true]) {
      for (const { wish, key } of ordered) {
        const known = this.given.get(key);
        if ((known && known.count >= wish.count) || (!mayMove && !this.isFree(wish))) continue;
        const register = mayMove ? this.move(wish) : wish;
        this.given.set(key, register);
        this.taken.push(register);
      }
    }
    return requests.map(({ key }) => this.given.get(key) as Register);
  }

  private isFree({ letter, space, index, count }: Register): boolean {
    if (this.model === 50 && (space > 0 || index + count > LIMITS[letter])) return false;
    return !this.taken.some(
      (other) =>
        other.letter === letter &&
        other.space === space &&
        other.index < index + count &&
        index < other.index + other.count,
    );
  }

  private move(wish: Register): Register {
    if (this.model > 50) {
      let moved = wish;
      while (!this.isFree(moved)) moved = { ...moved, space: moved.space + SPACE_STEP };
      return moved;
    }
    let moved = { ...wish, space: 0, index: 0 };
    while (moved.index < LIMITS[wish.letter] && !this.isFree(moved))
      moved = { ...moved, index: moved.index + 1 };
    return moved;
  }
}

/** Which element of the source's array a variable stands for, if that was split. */
function elementIndex({ source, element }: Origin): number {
  let type = source.type.element;
  return element.reduce((sum, index) => sum + index * countOf((type = type.element)), 0);
}

export function assignRegisters(context: HlslContext): false {
  const { changes, options, registers, diagnostics } = context;
  const resources = context.usedGlobals().filter(needsRegister);
  const wishes = new Map<string, Register>();
  const keys = resources.map((variable) => {
    const { storage, element } = variable.type;
    const origin = changes.originOf(variable);
    const added = ADDED_BINDINGS[storage];
    if (added !== undefined) {
      const chosen = storage === StorageClass.PushConstant ? options.pushConstants : undefined;
      bind(variable, chosen?.group ?? 0, chosen?.binding ?? added);
      if (isResource(variable))
        changes.origins.set(variable, { ...origin, role: "push-constants" });
    }
    const letter = lettersOf(variable);
    const key = `${origin.source.index} ${letter} ${withoutArrays(element) === COMPARISON_SAMPLER}`;
    wishes.set(key, wantedBy(origin.element.length > 0 ? origin.source : variable, letter));
    return key;
  });
  const placed = context.program.registers.place([...wishes.values()], true);
  const byKey = new Map([...wishes.keys()].map((key, i) => [key, placed[i]]));

  resources.forEach((variable, i) => {
    const { position } = variable;
    const origin = changes.originOf(variable);
    const first = byKey.get(keys[i]) as Register;
    const { letter, space } = first;
    const index = first.index + elementIndex(origin);
    if (context.model === 50 && index >= LIMITS[letter])
      context.need(51, `more than ${LIMITS[letter]} '${letter}' registers`, position);
    registers.set(variable, { ...first, index });
    if (space === groupOf(variable) && index === bindingOf(variable)) return;
    if (index === first.index && position !== NOWHERE && !ADDED_BINDINGS[variable.type.storage]) {
      const name = variable.name || variable.type.element.name;
      const message = `'${name}' cannot have the register of ${slotOf(variable)}, and has ${letter}${index} of space ${space}`;
      diagnostics.warning("moved-register", message, position, {
        hint: "the option bindings can choose another",
      });
    }
    changes.origins.set(variable, { ...origin, binding: bindingPointOf(variable) });
    bind(variable, space, index);
  });
  return false;
}
