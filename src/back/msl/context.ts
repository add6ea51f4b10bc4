// What the Metal passes are asked for, and what they leave for the printer.

import { Diagnostics, unsupported } from "../../base/diagnostics.js";
import type { Position } from "../../base/sources.js";
import { Instruction } from "../../ir/instruction.js";
import { type EntryPoint, Module } from "../../ir/module.js";
import { TextContext, type TextOptions } from "../text/context.js";
import type { Argument, Table } from "./arguments.js";
import { MSL } from "./target.js";

export interface MslOptions extends TextOptions {
  readonly mslVersion?: string;
  readonly mslArgumentBuffers?: boolean;
  readonly mslBindings?: Readonly<Record<string, Partial<Record<Table, number>>>>;
  readonly mslBufferSizes?: number;
  /** Whether the source's language lets a loop run forever, and still keeps memory safe. */
  readonly boundsLoops?: boolean;
  /** Whether each division has been kept from zero and from overflow already. */
  readonly hasSafeDivisors?: boolean;
}

const OLDEST_VERSION = 2.1;

export class MslContext extends TextContext<MslOptions> {
  /** The oldest that has all that the output uses. */
  version = OLDEST_VERSION;
  /** By the source's variable. */
  readonly arguments = new Map<Instruction, Partial<Record<Table, Argument>>>();
  /** Those of the whole program, with the ones that only other stages have. */
  allArguments: readonly Argument[] = [];
  /** The buffer that tells the sizes of the others, if the code needs one. */
  sizes: Instruction | undefined = undefined;
  /** The storage buffers that the shader writes. */
  readonly written = new Set<Instruction>();
  readonly coherentTextures = new Set<Instruction>();
  /** The private variables that never change, and so can stand outside functions. */
  readonly constantGlobals = new Set<Instruction>();
  /** The private variables that start as an input of the entry point, each with that. */
  readonly received = new Map<Instruction, Instruction>();
  /** The private variables that keep their first value, and are small enough to pass as values. */
  readonly passedByValue = new Set<Instruction>();
  /** The inputs that are interpolated where they are read. */
  readonly interpolants = new Set<Instruction>();
  /** For each function: the globals that it or its callees use, and that are its last parameters. */
  readonly handedOn = new Map<Instruction, Instruction[]>();
  /** The functions that only Metal's own text can say. */
  readonly prelude = new Set<string>();

  constructor(
    module: Module,
    readonly entry: EntryPoint,
    options: MslOptions,
    diagnostics: Diagnostics,
  ) {
    super(module, MSL, options, diagnostics);
  }

  /** A pipeline has no layout that an unused resource would have to be in. */
  override canDeclare(): boolean {
    return false;
  }

  /** Notes that the output is going to use a version, if the options allow that. */
  mayUse(version: number): boolean {
    if (version > Number(this.options.mslVersion ?? Infinity)) return false;
    this.version = Math.max(this.version, version);
    return true;
  }

  /** `what` completes "Metal 2.1 has no ...". */
  need(version: number, what: string, position: Position): void {
    if (this.mayUse(version)) return;
    const hint = `it needs an mslVersion of ${version.toFixed(1)} or later`;
    unsupported(`Metal ${this.options.mslVersion} has no ${what}`, position, hint);
  }
}
