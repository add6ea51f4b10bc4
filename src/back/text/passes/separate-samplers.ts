// For a target whose textures and samplers are apart. It finds how each is used, and splits combined
// samplers, in parameters too. A sampler that both filters and compares becomes two.
import { Builder } from "../../../ir/builder.js";
import { cloneFunction } from "../../../ir/copier.js";
import { handleType } from "../../../ir/images.js";
import { bodyOf, type Instruction } from "../../../ir/instruction.js";
import { Module } from "../../../ir/module.js";
import { isAccessChain, rootOf } from "../../../ir/pointers.js";
import { bind, bindingOf, groupOf } from "../../../ir/resources.js";
import { has, OpTrait } from "../../../ir/traits.js";
import {
  COMPARISON_SAMPLER,
  isHandle,
  pointerTo,
  RAY_QUERY,
  SAMPLER,
  type Type,
  TypeKind,
  withoutArrays,
} from "../../../ir/types.js";
import { Use, useBy } from "../../../ir/uses.js";
import { reachedBy, rewrite, walk } from "../../../ir/walk.js";
import { Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { TextContext } from "../context.js";

/** The target's type for a texture. None for one that it has no type for, and that no code needs. */
export type TextureRule = (variable: Instruction, use: Use, isNeeded: boolean) => Type | undefined;

const enum Part {
  Texture,
  Sampler,
  Comparison,
}

/** What a global or a parameter becomes, by `Part`. */
type Parts = (Instruction | undefined)[];

/** What the type of a handle, or of an array of them, becomes with another type of element. */
function retyped(module: Module, declared: Type, handle: Type): Type {
  const inner = (type: Type): Type =>
    type.kind === TypeKind.Array ? module.arrayLike(type, inner(type.element)) : handle;
  return pointerTo(inner(declared.element), StorageClass.UniformConstant);
}

const elementType = (handle: Instruction): Type => withoutArrays(handleType(handle));

const isHandleName = (value: Instruction): boolean =>
  isHandle(elementType(value)) && elementType(value) !== RAY_QUERY;

/** To work out a level takes a sampler too. */
const wayOf = (use: Instruction): Use => (use.op === Op.ImageQueryLod ? Use.Sampled : useBy(use));

class HandleSplitter {
  private readonly uses = new Map<Instruction, Use>();
  private readonly parts = new Map<Instruction, Parts>();
  /** Each function's parameters from before the split. */
  private readonly signatures = new Map<Instruction, Instruction[]>();

  constructor(
    private readonly context: TextContext,
    private readonly textureTypeOf: TextureRule,
  ) {}

  /** Callees come before callers. */
  findUses(fn: Instruction): void {
    walk(bodyOf(fn), (instruction) => {
      const { op, operands } = instruction;
      if (op === Op.FunctionCall) {
        operands[0].operands.forEach((parameter, i) => {
          if (isHandleName(parameter))
            this.note(operands[i + 1], this.useOf(parameter) | Use.Queried);
        });
      } else if (has(op, OpTrait.Image)) {
        this.note(operands[0], wayOf(instruction));
      }
    });
  }

  splitGlobal(variable: Instruction): Instruction[] {
    const { module, changes } = this.context;
    const declared = elementType(variable);
    const { kind } = declared;
    if (kind === TypeKind.AccelerationStructure) return this.split(variable);
    const origin = changes.originOf(variable);
    const isNeeded = this.uses.has(variable);
    for (const entry of module.entryPoints) {
      const way = entry.uses?.wayOf(origin.source) ?? Use.None;
      if (changes.isDeclaredUse(entry, variable)) this.note(variable, way | Use.Queried);
    }
    const texture =
      kind === TypeKind.Sampler
        ? undefined
        : this.textureTypeOf(variable, this.useOf(variable), isNeeded);
    if (kind !== TypeKind.Sampler && !texture) return [];
    // A declared sampler has its binding, used or not.
    if (kind !== TypeKind.Image && !(this.useOf(variable) & (Use.Sampled | Use.Compared))) {
      const compares = texture ? texture.image?.depth === 1 : declared === COMPARISON_SAMPLER;
      this.note(variable, compares ? Use.Compared : Use.Sampled);
    }
    const parts = this.split(variable);
    if (texture) variable.type = retyped(module, variable.type, texture);
    if (kind === TypeKind.SampledImage) {
      changes.origins.set(variable, { ...origin, role: "texture" });
    }
    for (const part of parts.filter((each) => each !== variable)) {
      bind(part, groupOf(variable), bindingOf(variable));
      changes.origins.set(part, { ...origin, role: "sampler", texture: texture && variable });
    }
    return parts;
  }

  splitFunction(fn: Instruction): void {
    this.signatures.set(fn, fn.operands);
    fn.operands = fn.operands.flatMap((each) => (isHandleName(each) ? this.split(each) : each));
    rewrite(this.context.module, fn, (instruction, builder) => {
      const { op, operands } = instruction;
      if (op === Op.SampledImage || op === Op.Image) return null;
      if (isAccessChain(instruction) && isHandleName(instruction)) return null;
      if (op === Op.FunctionCall) instruction.operands = this.splitArguments(builder, operands);
      const use = wayOf(instruction);
      if (use === Use.None) {
        // The elements of arrays, for atomics on texels and for tracing rays.
        operands.forEach((each, i) => {
          if (op !== Op.FunctionCall && isAccessChain(each) && isHandleName(each))
            operands[i] = this.partOf(builder, each, Part.Texture);
        });
        return undefined;
      }
      const texture = this.partOf(builder, operands[0], Part.Texture);
      const sampler =
        use & Use.Sampled ? Part.Sampler : use & Use.Compared ? Part.Comparison : undefined;
      operands[0] = sampler
        ? builder.emit(Op.SampledImage, SAMPLER, [
            texture,
            this.partOf(builder, operands[0], sampler),
          ])
        : texture;
      return undefined;
    });
  }

  private useOf(handle: Instruction): Use {
    return this.uses.get(handle) ?? Use.None;
  }

  private note(handle: Instruction, use: Use): void {
    const { op, operands } = handle;
    if (op === Op.SampledImage || op === Op.Image) operands.forEach((each) => this.note(each, use));
    else this.uses.set(rootOf(handle), this.useOf(rootOf(handle)) | use);
  }

  /** The handle itself becomes its first part. */
  private split(handle: Instruction): Instruction[] {
    const { module } = this.context;
    const { kind } = elementType(handle);
    const use = kind === TypeKind.Image ? Use.None : this.useOf(handle);
    const parts: Parts = [];
    const list: Instruction[] = [];
    const addSampler = (type: Type, suffix: string): Instruction => {
      const { op, name, position } = handle;
      const part = list.length === 0 ? handle : module.create(op, type, [], position);
      part.type = retyped(module, handle.type, type);
      if (part !== handle) part.name = `${name || "texture"}_${suffix}`;
      list.push(part);
      return part;
    };
    if (kind !== TypeKind.Sampler) list.push((parts[Part.Texture] = handle));
    if (use & Use.Sampled) parts[Part.Sampler] = addSampler(SAMPLER, "sampler");
    if (use & Use.Compared) {
      parts[Part.Comparison] = addSampler(
        COMPARISON_SAMPLER,
        parts[Part.Sampler] ? "comparison" : "sampler",
      );
    }
    this.parts.set(handle, parts);
    return list;
  }

  private partOf(builder: Builder, handle: Instruction, part: Part): Instruction {
    const { op, operands, position } = handle;
    if (op === Op.Image) return this.partOf(builder, operands[0], part);
    if (op === Op.SampledImage)
      return this.partOf(builder, operands[part === Part.Texture ? 0 : 1], part);
    if (isAccessChain(handle)) {
      const element = builder.access(this.partOf(builder, operands[0], part), operands.slice(1));
      element.flags = handle.flags;
      return element;
    }
    return this.parts.get(handle)?.[part] ?? this.context.refuse("such resource", position);
  }

  private splitArguments(builder: Builder, [callee, ...args]: Instruction[]): Instruction[] {
    const split = [callee];
    this.signatures.get(callee)?.forEach((parameter, i) => {
      const parts = this.parts.get(parameter);
      if (!parts) split.push(args[i]);
      parts?.forEach((_, part) => split.push(this.partOf(builder, args[i], part)));
    });
    return split;
  }
}

/** Gives a function one instance for each list of texture types that it is called with. */
function instantiateByTextures({ module }: TextContext): void {
  const originals = new Map<Instruction, Instruction>();
  const instances = new Map<Instruction, Instruction[]>();
  // The set grows as calls are met.
  const reached = new Set(module.entryPoints.map(({ fn }) => fn));
  for (const fn of reached) {
    walk(bodyOf(fn), ({ op, operands }) => {
      if (op !== Op.FunctionCall) return;
      const original = originals.get(operands[0]) ?? operands[0];
      const known = instances.get(original) ?? [];
      const fits = (parameter: Instruction, i: number): boolean =>
        !isHandleName(parameter) || parameter.type === operands[i + 1].type;
      let callee = known.find((instance) => instance.operands.every(fits));
      if (!callee) {
        callee = known.length === 0 ? original : cloneFunction(module, original);
        callee.operands.forEach((parameter, i) => {
          if (isHandleName(parameter)) parameter.type = operands[i + 1].type;
        });
        originals.set(callee, original);
        instances.set(original, [...known, callee]);
      }
      reached.add((operands[0] = callee));
    });
  }
}

export function separateSamplers(context: TextContext, textureTypeOf: TextureRule): void {
  const { module } = context;
  const { functions } = reachedBy(module);
  const splitter = new HandleSplitter(context, textureTypeOf);
  for (const fn of functions) splitter.findUses(fn);
  module.globals = module.globals.flatMap((each) =>
    isHandleName(each) ? splitter.splitGlobal(each) : each,
  );
  for (const fn of functions) splitter.splitFunction(fn);
  if (functions.some(({ operands }) => operands.some(isHandleName))) instantiateByTextures(context);
}
