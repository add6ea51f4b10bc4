// What each id of the module stands for, and the operands of the instruction that is being read.
import { fail } from "../../base/diagnostics.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { type Type, VOID } from "../../ir/types.js";
import { type Decoder, isIdKind } from "../../spirv/binary/decoder.js";
import { denseIdCount } from "../../spirv/binary/id-table.js";
import { Op } from "../../spirv/grammar/enums.generated.js";

const TAKE_FUNCTIONS = [
  Op.CooperativeMatrixReduceNV,
  Op.CooperativeMatrixPerElementOpNV,
  Op.CooperativeMatrixLoadTensorNV,
];

export class Symbols {
  readonly types: (Type | undefined)[];
  readonly values: (Instruction | undefined)[];

  constructor(
    readonly module: Module,
    readonly decoder: Decoder,
  ) {
    const count = denseIdCount(decoder.module);
    this.types = new Array<Type | undefined>(count).fill(undefined);
    this.values = new Array<Instruction | undefined>(count).fill(undefined);
  }

  type(id: number): Type {
    return this.types[id] ?? this.refuse(`needs a type declared before it, and %${id} is not one`);
  }

  value(id: number): Instruction {
    const value = this.values[id] ?? this.typeOperand(id);
    if (value.op === Op.Function && !this.takesFunction)
      this.refuse(`cannot use the function %${id} as a value`);
    return value;
  }

  /** A function can be named before it is defined. */
  function(id: number): Instruction {
    return (this.values[id] ??= this.module.create(Op.Function, VOID, [], this.decoder.position));
  }

  private get takesFunction(): boolean {
    return TAKE_FUNCTIONS.includes(this.decoder.op);
  }

  /** The current instruction's operands from `first` on, in the IR's form. */
  operands(first: number): Instruction[] {
    const { words, kinds, starts, operandCount } = this.decoder;
    const operands: Instruction[] = [];
    for (let i = first; i < operandCount; i++) {
      if (isIdKind(kinds[i])) operands.push(this.value(words[starts[i]]));
      else for (let at = starts[i]; at < starts[i + 1]; at++) operands.push(this.literal(at));
    }
    return operands;
  }

  /** Blames the current instruction. */
  refuse(problem: string, code = "invalid-module"): never {
    fail(code, `Op${this.decoder.entry.name} ${problem}`, this.decoder.position);
  }

  unsupported(feature: string): never {
    fail("unsupported-feature", `${feature} is not supported`, this.decoder.position);
  }

  private literal(offset: number): Instruction {
    return this.module.literal(this.decoder.words[offset]);
  }

  private typeOperand(id: number): Instruction {
    const type = this.types[id];
    if (!type && this.takesFunction) return this.function(id);
    if (!type) this.refuse(`needs a value defined before it, and %${id} is not one`, "invalid-id");
    return (this.values[id] = this.module.typeOperand(type));
  }
}
