// Metal has no groups and bindings, but three tables: of buffers, of textures and of samplers. This
// gives each resource its index in one, or its id in the argument buffer of its group.

import { fail } from "../../base/diagnostics.js";
import { decorationValue, Note } from "../../ir/annotations.js";
import { Instruction } from "../../ir/instruction.js";
import { Module } from "../../ir/module.js";
import { bindingOf, groupOf, isBound, isResource } from "../../ir/resources.js";
import { TypeKind, withoutArrays } from "../../ir/types.js";
import { Use, Uses } from "../../ir/uses.js";
import { Dim, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { flatIndexOf, slotCount } from "../text/slots-of-arrays.js";
import { MslContext } from "./context.js";
import { isAttachment } from "./types.js";

export type Table = "buffer" | "texture" | "sampler";

const TABLE_SIZES: Record<Table, number> = { buffer: 31, texture: 128, sampler: 16 };
const DEFAULT_SIZES_INDEX = 30;

/** A resource, or one half of a combined sampler. The buffers at one binding share one. */
export interface Argument {
  readonly table: Table;
  readonly name: string;
  /** Infinity for push constants, which come last. */
  readonly group: number;
  readonly binding: number;
  count: number;
  isUsed: boolean;
  /** Of its first element, in its table or in its argument buffer. None if there is no room. */
  index: number | undefined;
  /** Of a buffer: where its size is. */
  sizeIndex: number;
}

/** The stages of a program number their resources together. */
const byProgram = /* @__PURE__ */ new WeakMap<object, Map<string, Argument>>();

export const sizesIndexOf = ({ options }: MslContext): number =>
  options.mslBufferSizes ?? DEFAULT_SIZES_INDEX;

function tablesOf(variable: Instruction): Table[] {
  const { kind, image } = withoutArrays(variable.type.element);
  if (variable.type.storage !== StorageClass.UniformConstant) return ["buffer"];
  if (kind === TypeKind.Sampler) return ["sampler"];
  if (!image || isAttachment(variable)) return [];
  const isCombined = kind === TypeKind.SampledImage && image.dim !== Dim.Buffer;
  return isCombined ? ["texture", "sampler"] : ["texture"];
}

/** Adds a module's resources to those that are known, and gives the arguments of each. */
function collect(module: Module, known: Map<string, Argument>): MslContext["arguments"] {
  const found: MslContext["arguments"] = new Map();
  const seen = new Set<string>();
  const [entry] = module.entryPoints;
  const uses = entry.uses ?? new Uses(module, entry);
  for (const variable of module.globals.filter(isResource)) {
    const { storage, element } = variable.type;
    const name = variable.name || withoutArrays(element).name;
    const group = storage === StorageClass.PushConstant ? Infinity : groupOf(variable);
    const binding = bindingOf(variable);
    const place = isBound(variable) ? `${group} ${binding}` : name;
    const own: Partial<Record<Table, Argument>> = {};
    for (const table of tablesOf(variable)) {
      let key = `${table} ${storage} ${decorationValue(variable, Note.Register)} ${place}`;
      // Only a buffer can be cast to another type.
      while (table !== "buffer" && seen.has(key)) key += "+";
      seen.add(key);
      const fresh = { table, name, group, binding, count: 0, isUsed: false, sizeIndex: 0 };
      const argument = (own[table] = known.get(key) ?? { ...fresh, index: undefined });
      const isIdleHalf =
        own.texture &&
        table === "sampler" &&
        !(uses.wayOf(variable) & (Use.Sampled | Use.Compared));
      argument.count = Math.max(argument.count, slotCount(element));
      argument.isUsed ||= uses.uses(variable) && !isIdleHalf;
      known.set(key, argument);
    }
    found.set(variable, own);
  }
  return found;
}

export const isInArgumentBuffer = ({ options }: MslContext, { group }: Argument): boolean =>
  options.mslArgumentBuffers === true && group !== Infinity;

function chosenIndex({ options }: MslContext, argument: Argument): number | undefined {
  const { name, group, binding, table } = argument;
  const { mslBindings } = options;
  if (!mslBindings) return undefined;
  const key = [name, `${binding}@${group}`].find((each) => Object.hasOwn(mslBindings, each));
  return key === undefined ? undefined : mslBindings[key][table];
}

/** Gives the first free indices to the arguments of one table that have none. */
function fill(list: readonly Argument[], reserved: readonly number[]): void {
  const ranges = list.flatMap(({ index, count }) =>
    index === undefined ? [] : [[index, index + count]],
  );
  for (const index of reserved) ranges.push([index, index + 1]);
  ranges.sort((a, b) => a[0] - b[0]);
  let next = 0;
  for (const argument of list) {
    if (argument.index !== undefined) continue;
    for (const [start, end] of ranges) if (start < next + argument.count && next < end) next = end;
    argument.index = next;
    next += argument.count;
  }
}

function giveIndices(context: MslContext, all: readonly Argument[]): void {
  const lists = new Map<Table | number, Argument[]>();
  for (const argument of all) {
    const key = isInArgumentBuffer(context, argument) ? argument.group : argument.table;
    if (!lists.has(key)) lists.set(key, []);
    lists.get(key)?.push(argument);
    argument.index ??= chosenIndex(context, argument);
  }
  const groups = [...lists.keys()].filter((key) => typeof key === "number");
  for (const [key, list] of lists) {
    const reserved = key === "buffer" ? [...groups, sizesIndexOf(context)] : [];
    const total = list.reduce((sum, { count }) => sum + count, reserved.length);
    // A header may declare more than Metal has room for.
    const isFull = typeof key === "string" && total > TABLE_SIZES[key];
    fill(isFull ? list.filter(({ isUsed }) => isUsed) : list, reserved);
  }
  let next = 0;
  for (const argument of all.filter(({ table }) => table === "buffer")) {
    argument.sizeIndex = groups.length > 0 ? next : (argument.index ?? 0);
    next += argument.count;
  }
}

export function assignIndices(context: MslContext): false {
  const { module, options } = context;
  const program = options.programBindings;
  let known = program && byProgram.get(program);
  if (!known) {
    known = new Map();
    for (const stage of program?.modules ?? []) collect(stage, known);
    if (program) byProgram.set(program, known);
  }
  for (const [variable, own] of collect(module, known)) context.arguments.set(variable, own);
  context.allArguments = [...known.values()].sort(
    (a, b) => (a.group === b.group ? 0 : a.group - b.group) || a.binding - b.binding,
  );
  giveIndices(context, context.allArguments);
  return false;
}

/** Where the host puts a resource of the output. */
export interface Placed {
  readonly argument: Argument;
  readonly index: number;
  readonly count: number;
  readonly sizeIndex: number;
}

export function placeOfResource(context: MslContext, variable: Instruction): Placed | undefined {
  const origin = context.changes.originOf(variable);
  const argument = context.arguments.get(origin.source)?.[tablesOf(variable)[0]];
  if (argument?.index === undefined) return undefined;
  const offset = flatIndexOf(origin);
  const count = slotCount(variable.type.element);
  return {
    argument,
    count,
    index: argument.index + offset,
    sizeIndex: argument.sizeIndex + offset,
  };
}

/** For the resources that the entry point takes in the end. */
export function checkIndices(context: MslContext, resources: readonly Instruction[]): void {
  const taken: { space: Table | number; start: number; end: number; owner: Argument | string }[] =
    [];
  const claim = (claimed: (typeof taken)[number], { position }: Instruction): void => {
    const { space, start, end, owner } = claimed;
    const nameOf = (each: Argument | string): string =>
      typeof each === "string" ? each : `'${each.name}'`;
    if (typeof space === "string" && end > TABLE_SIZES[space]) {
      const hint = "use the option mslArgumentBuffers";
      context.refuse(`room for more than ${TABLE_SIZES[space]} ${space}s`, position, hint);
    }
    const other = taken.find(
      (each) =>
        each.space === space && each.owner !== owner && each.start < end && start < each.end,
    );
    if (other) {
      const index = `${typeof space === "string" ? space : "id"} ${Math.max(start, other.start)}`;
      fail(
        "binding-clash",
        `${nameOf(owner)} and ${nameOf(other.owner)} both need ${index}`,
        position,
        {
          hint: "move one with the options mslBindings or mslBufferSizes",
        },
      );
    }
    taken.push(claimed);
  };
  const claimBuffer = (start: number, owner: string, variable: Instruction): void =>
    claim({ space: "buffer", start, end: start + 1, owner }, variable);

  for (const variable of resources) {
    if (variable === context.sizes) claimBuffer(sizesIndexOf(context), "the sizes", variable);
    if (variable === context.sizes || isAttachment(variable)) continue;
    const { argument, index, count } =
      placeOfResource(context, variable) ?? context.refuse("such resource", variable.position);
    const isInside = isInArgumentBuffer(context, argument);
    if (isInside) claimBuffer(argument.group, `group ${argument.group}`, variable);
    const space = isInside ? argument.group : argument.table;
    claim({ space, start: index, end: index + count, owner: argument }, variable);
  }
}
