// Spells how the entry point receives the globals, and how other functions take them.

import { Instruction } from "../../ir/instruction.js";
import { hasLayout, isResource } from "../../ir/resources.js";
import { childType, isRuntimeArray, TypeKind } from "../../ir/types.js";
import { StorageClass } from "../../spirv/grammar/enums.generated.js";
import type { Carrier } from "../text/context.js";
import { Names } from "../text/print/names.js";
import type { Marker } from "../text/print/source-map.js";
import { isInArgumentBuffer, placeOfResource, sizesIndexOf, type Table } from "./arguments.js";
import { MslContext } from "./context.js";
import { interpolantName } from "./interpolants.js";
import { MslExpressionPrinter } from "./print-expressions.js";
import { MslTypePrinter } from "./print-types.js";
import { attachmentIndexOf } from "./stages.js";
import { writableSpaceOf } from "./types.js";

/** For an argument of an argument buffer that this shader does not use. */
const PLACEHOLDERS: Record<Table, string> = {
  buffer: "constant char*",
  texture: "texture2d<float>",
  sampler: "sampler",
};

/** What the entry point needs in order to have every global under its name. */
export interface Reception {
  /** The structs of argument buffers. */
  readonly structs: string;
  readonly parameters: readonly string[];
  /** The first statements of its body. */
  readonly locals: readonly string[];
}

export class MslGlobalPrinter {
  constructor(
    private readonly context: MslContext,
    private readonly names: Names,
    private readonly types: MslTypePrinter,
    private readonly expressions: MslExpressionPrinter,
    private readonly mark: Marker,
  ) {}

  /** As a function other than the entry point takes it. */
  parameter(global: Instruction): string {
    const { type } = global;
    const name = this.names.of(global);
    this.types.position = global.position;
    if (hasLayout(type.storage))
      return `${this.pointee(global)}${this.isPointer(global) ? "*" : "&"} ${name}`;
    if (type.storage === StorageClass.Input) return `thread ${interpolantName(global)}& ${name}`;
    if (this.context.passedByValue.has(global)) return `${this.types.name(type.element)} ${name}`;
    if (type.storage !== StorageClass.UniformConstant)
      return `${writableSpaceOf(type)} ${this.types.name(type.element)}& ${name}`;
    const handle = this.types.handle(global);
    if (type.element.kind !== TypeKind.Array) return `${handle} ${name}`;
    return `${this.context.options.mslArgumentBuffers ? "constant" : "const thread"} ${handle}& ${name}`;
  }

  reception(): Reception {
    const { context, mark } = this;
    const parameters: string[] = [];
    const locals: string[] = [];
    const owners = new Map<string, Instruction>();
    const members = new Map<number, Map<number, string>>();
    for (const global of context.handedOn.get(context.entry.fn) ?? []) {
      const at = mark((this.types.position = global.position));
      if (!isResource(global)) {
        locals.push(at + this.variable(global));
        continue;
      }
      const placed = placeOfResource(context, global);
      if (!placed) {
        parameters.push(`${at}${this.parameter(global)} [[${this.unnumbered(global)}]]`);
        continue;
      }
      const { argument, index } = placed;
      const key = `${argument.table} ${argument.group} ${index}`;
      const owner = owners.get(key);
      owners.set(key, owner ?? global);
      const name = this.names.of(global);
      if (owner) {
        locals.push(`${at}${this.parameter(global)} = ${this.view(global, owner)};`);
      } else if (isInArgumentBuffer(context, argument)) {
        const isBuffer = argument.table === "buffer";
        const type = isBuffer ? `${this.pointee(global)}*` : this.types.handle(global);
        members.set(
          argument.group,
          (members.get(argument.group) ?? new Map<number, string>()).set(index, `${type} ${name}`),
        );
        const source = `${isBuffer && !this.isPointer(global) ? "*" : ""}argument_buffer${argument.group}.${name}`;
        locals.push(`${at}${this.parameter(global)} = ${source};`);
      } else {
        const declared =
          argument.table === "buffer"
            ? this.parameter(global)
            : `${this.types.handle(global)} ${name}`;
        parameters.push(`${at}${declared} [[${argument.table}(${index})]]`);
      }
    }
    let structs = "";
    for (const [group, own] of [...members].sort(([a], [b]) => a - b)) {
      structs += this.argumentBuffer(group, own);
      parameters.push(
        `constant ArgumentBuffer${group}& argument_buffer${group} [[buffer(${group})]]`,
      );
    }
    return { structs, parameters, locals };
  }

  private variable(global: Instruction): string {
    const { type, operands } = global;
    const { context } = this;
    if (type.storage === StorageClass.Input) {
      const { struct, index } = context.carriers.get(global) as Exclude<Carrier, Instruction>;
      const inputs = context.entry.fn.operands.find(
        (parameter) => parameter.type === struct,
      ) as Instruction;
      return `${this.parameter(global)} = ${this.names.of(inputs)}.${this.types.member(struct, index)};`;
    }
    const isShared = type.storage === StorageClass.Workgroup;
    if (!isShared && type.storage !== StorageClass.Private)
      context.refuse(`memory like that of '${global.name}'`, global.position);
    const first = context.received.get(global) ?? operands.at(0);
    const value = first ? ` = ${this.expressions.initializer(first)}` : "";
    return `${isShared ? "threadgroup " : ""}${this.types.name(type.element)} ${this.names.of(global)}${value};`;
  }

  /** The attribute of the buffer of sizes, or of an input attachment. */
  private unnumbered(global: Instruction): string {
    const { context } = this;
    if (global === context.sizes) return `buffer(${sizesIndexOf(context)})`;
    return `color(${attachmentIndexOf(context, global)})`;
  }

  /** Whether it is a bare array without a size. */
  private isPointer(buffer: Instruction): boolean {
    return this.context.unwrapped.has(buffer) && isRuntimeArray(childType(buffer.type.element, 0));
  }

  /** With its address space. */
  private pointee(buffer: Instruction): string {
    const { unwrapped, written } = this.context;
    const { storage, element } = buffer.type;
    const held = unwrapped.has(buffer) ? childType(element, 0) : element;
    const space =
      storage !== StorageClass.StorageBuffer
        ? "constant"
        : written.has(buffer)
          ? "device"
          : "const device";
    return `${space} ${this.types.name(this.isPointer(buffer) ? held.element : held)}`;
  }

  /** For a resource that has the same index as an earlier one. */
  private view(global: Instruction, owner: Instruction): string {
    const name = this.names.of(owner);
    if (!hasLayout(global.type.storage)) return name;
    return `${this.isPointer(global) ? "" : "*"}(${this.pointee(global)}*)${this.isPointer(owner) ? "" : "&"}${name}`;
  }

  /** It has room for every resource of the group, so that all shaders can share one. */
  private argumentBuffer(group: number, used: ReadonlyMap<number, string>): string {
    const all = this.context.allArguments.filter((each) => each.group === group);
    let lines = "";
    for (const { table, index = 0, count } of all.sort(
      (a, b) => Number(a.index) - Number(b.index),
    )) {
      const isWhole =
        table !== "buffer" &&
        !Array.from({ length: count - 1 }).some((_, i) => used.has(index + i + 1));
      const first = used.get(index);
      const isArray = isWhole && count > 1 && (!first || first.startsWith("array<"));
      for (let id = index; id < index + (isArray ? 1 : count); id++) {
        const placeholder = isArray
          ? `array<${PLACEHOLDERS[table]}, ${count}>`
          : PLACEHOLDERS[table];
        lines += `  ${used.get(id) ?? `${placeholder} unused_${id}`} [[id(${id})]];\n`;
      }
    }
    return `struct ArgumentBuffer${group} {\n${lines}};\n\n`;
  }
}
