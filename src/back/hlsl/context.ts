// What the HLSL passes are asked for, and what they leave for the printer.

import { Diagnostics } from "../../base/diagnostics.js";
import type { Position } from "../../base/sources.js";
import { Instruction } from "../../ir/instruction.js";
import { type EntryPoint, Module } from "../../ir/module.js";
import { Member, Type } from "../../ir/types.js";
import type { Conventions } from "../../lower/program/conventions.js";
import type { BindingPoint } from "../../reflect/reflection.js";
import { TextContext, type TextOptions } from "../text/context.js";
import type { Packing } from "./packing.js";
import { Program, programOf } from "./program.js";
import type { Register } from "./registers.js";
import { hlslTarget, modelName } from "./target.js";

export interface HlslOptions extends TextOptions {
  /** Of the API that the source was written for. */
  readonly conventions: Conventions;
  readonly shaderModel?: string;
  readonly hlslVersion?: number;
  readonly hlslVulkanAttributes?: boolean;
  readonly hlslByteBuffers?: boolean;
  readonly hlslSemantics?: Readonly<Record<string, string>>;
  readonly drawsFromZero?: boolean;
  readonly patchSize?: number;
  readonly pushConstants?: BindingPoint;
}

export const enum BufferKind {
  /** A `cbuffer` whose members are globals. */
  Members,
  /** A constant buffer that holds one struct. */
  Constants,
  /** A structured buffer of the elements of the block's only member. */
  Elements,
  /** A structured buffer whose one element is the block. */
  Single,
  Bytes,
}

export interface BufferForm {
  readonly kind: BufferKind;
  /** Of a structured buffer. */
  readonly stride?: number;
  /** The struct around each element that needs padding or an orientation. */
  readonly wrapper?: Type;
}

/**
 * A global that the entry point has as a parameter or as a local. It is handed on to the functions
 * that need it.
 */
export interface Port {
  /** What the entry point's parameter starts with. None for a local. */
  readonly keywords?: string;
  /** What other functions' parameters start with. */
  readonly direction: "" | "inout " | "out ";
  /** Such as `InputPatch`, if the declared type is that template of the variable's. */
  readonly template?: string;
}

/** What stands before and after the declaration of a stage's input or output. */
export interface Labels {
  readonly qualifiers: string;
  readonly semantic: string;
}

export class HlslContext extends TextContext<HlslOptions> {
  /** 51 for Shader Model 5.1. */
  readonly model: number;
  /** Whether `&&`, `||` and `?:` take vectors and run every operand, as before HLSL 2021. */
  readonly hasEagerLogic: boolean;
  readonly program: Program;
  readonly buffers = new Map<Instruction, BufferForm>();
  /** By the struct that stands for a declaration. */
  readonly packings = new Map<Type, Packing>();
  readonly registers = new Map<Instruction, Register>();
  /** The arrays of resources whose indices may differ between invocations. */
  readonly nonUniform = new Set<Instruction>();
  /** In the order of the entry point's parameters. */
  readonly ports = new Map<Instruction, Port>();
  readonly labels = new Map<Instruction | Member, Labels>();
  /** The entry point's, without their brackets. */
  readonly attributes: string[] = [];
  /** The loops that FXC must not try to unroll. */
  readonly rolledLoops = new Set<Instruction>();
  /** Stand-ins under which the printer names what the IR has no declaration for. */
  readonly extraNames = new Map<string, Type>();
  /** Whether the output has the macro that chooses by the API. */
  choosesByApi = false;
  /** Whether what it writes is ordered as its primitives are. */
  ordersPixels = false;
  /** The structs that are declared as the payloads of rays. */
  readonly rayPayloads = new Set<Type>();
  /** The second function of a hull shader. */
  patchFunction: Instruction | undefined = undefined;

  constructor(
    module: Module,
    readonly entry: EntryPoint,
    options: HlslOptions,
    diagnostics: Diagnostics,
  ) {
    const model = Number((options.shaderModel ?? "6.6").replace(".", ""));
    const isBefore2021 = model < 60 || options.hlslVersion === 2018;
    super(module, hlslTarget(model, isBefore2021), options, diagnostics);
    this.hasEagerLogic = isBefore2021;
    this.model = model;
    this.program = programOf(module, options.programBindings, model);
  }

  /** Whether the output is for FXC, and not for DXC. */
  get isForFxc(): boolean {
    return this.model < 60;
  }

  get hasVulkanAttributes(): boolean {
    return this.options.hlslVulkanAttributes === true && !this.isForFxc;
  }

  /** Whether the source's system values and hints mean what Direct3D's do. */
  get isFromHlsl(): boolean {
    return this.options.from === "hlsl";
  }

  /** OpenGL's instances count from zero, and its tessellation domain is the mirror image of the others'. */
  get isFromOpenGl(): boolean {
    return !this.options.conventions.showsFirstRowAtTop;
  }

  override canDeclare(resource: Instruction): boolean {
    return this.registers.has(resource);
  }

  /** Notes the use of something that came with a shader model. */
  need(model: number, what: string, position: Position): void {
    if (this.model >= model) return;
    this.refuse(what, position, `set the option shaderModel to "${modelName(model)}" or later`);
  }
}
