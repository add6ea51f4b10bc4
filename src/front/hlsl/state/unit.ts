// What every part of the checker writes to: the module, its globals and the diagnostics.
import type { Approximation } from "../../../base/approximations.js";
import { type Details, type Diagnostics, fail } from "../../../base/diagnostics.js";
import type { Position } from "../../../base/sources.js";
import { Module } from "../../../ir/module.js";
import type { Type } from "../../../ir/types.js";
import type { StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { TreeBuilder } from "../../shared/tree-builder.js";
import { Role, Variable } from "../../shared/tree.js";
import type { HlslOptions } from "../options.js";
import { Layouts } from "./layouts.js";
import { TypeTable } from "./type-table.js";
import type { Needs } from "./types.js";

export class Unit {
  readonly module = new Module();
  readonly tree = new TreeBuilder(this.module);
  readonly types: TypeTable;
  readonly layouts: Layouts;
  readonly globals: Variable[] = [];
  /** False while the functions that the entry point does not call are checked. */
  isReachable = true;

  constructor(
    readonly options: HlslOptions,
    readonly diagnostics: Diagnostics,
    /** The warnings that the file has had. */
    private readonly warned: Set<string>,
  ) {
    this.types = new TypeTable(this.module, options.has16BitTypes, options.edition < 2021);
    this.layouts = new Layouts(this.module, options);
  }

  /** At the position that the tree is being built for. */
  fail(code: string, message: string, details?: Details): never {
    return fail(code, message, this.tree.position, details);
  }

  warn(code: string, message: string, position = this.tree.position): void {
    if (this.isNews(message, position)) this.diagnostics.warning(code, message, position);
  }

  inexact(name: Approximation, difference: string, position: Position, exactWay?: string): void {
    if (this.isNews(name, position)) this.diagnostics.inexact(name, difference, position, exactWay);
  }

  need(needs: Needs): void {
    for (const each of this.isReachable ? needs : []) {
      if (typeof each === "string") this.module.extensions.add(each);
      else this.module.capabilities.add(each);
    }
  }

  global(name: string, type: Type, storage: StorageClass): Variable {
    const variable = new Variable(Role.Global, name, type, storage, this.tree.position);
    this.globals.push(variable);
    return variable;
  }

  /** A body can be checked several times. */
  private isNews(message: string, position: Position): boolean {
    const { warned } = this;
    const { size } = warned;
    return warned.add(`${position} ${message}`).size > size;
  }
}
