// The IR as text, for tests and for debugging. Nothing reads it back.
import { Op, OperandKind } from "../spirv/grammar/enums.generated.js";
import { enumerantTable, instructionTable } from "../spirv/grammar/grammar.js";
import type { Annotated } from "./annotations.js";
import { type Block, Flag, type Instruction, type Value } from "./instruction.js";
import { Ir, type Opcode, stdNumberOf } from "./opcodes.js";
import { isFloating } from "./traits.js";
import { type Type, TypeKind, VOID } from "./types.js";

const IR_NAMES: Record<Ir, string> = {
  [Ir.Literal]: "Literal",
  [Ir.TypeOperand]: "TypeOperand",
  [Ir.ForeignConstant]: "ForeignConstant",
  [Ir.DebugNode]: "DebugNode",
  [Ir.DebugDeclare]: "DebugDeclare",
  [Ir.DebugValue]: "DebugValue",
  [Ir.If]: "If",
  [Ir.Loop]: "Loop",
  [Ir.Switch]: "Switch",
  [Ir.Case]: "Case",
  [Ir.Break]: "Break",
  [Ir.Continue]: "Continue",
  [Ir.Fallthrough]: "Fallthrough",
  [Ir.Yield]: "Yield",
  [Ir.Splat]: "Splat",
  [Ir.StoreSwizzle]: "StoreSwizzle",
  [Ir.ExtractDynamic]: "ExtractDynamic",
  [Ir.MatrixAdd]: "MatrixAdd",
  [Ir.MatrixSubtract]: "MatrixSubtract",
  [Ir.Intrinsic]: "Intrinsic",
};

const FLAG_NAMES: readonly (readonly [Flag, string])[] = [
  [Flag.Relaxed, "relaxed"],
  [Flag.Precise, "precise"],
  [Flag.NonUniform, "nonuniform"],
  [Flag.DefaultCase, "default"],
];

export function opcodeName(op: Opcode): string {
  if (stdNumberOf(op)) return `Std${stdNumberOf(op)}`;
  return IR_NAMES[op as Ir] ?? instructionTable().get(op)?.name ?? `Op${op}`;
}

const enumerantName = (kind: OperandKind, value: number): string =>
  enumerantTable(kind).get(value)?.name ?? String(value);

function dumpType(type: Type): string {
  switch (type.kind) {
    case TypeKind.Void:
      return "void";
    case TypeKind.Bool:
      return "bool";
    case TypeKind.Int:
      return `${type.signed ? "i" : "u"}${type.width}`;
    case TypeKind.Float:
      return `f${type.width}`;
    case TypeKind.Vector:
    case TypeKind.Matrix:
      return `${dumpType(type.element)}x${type.count}`;
    case TypeKind.Array:
      return `${dumpType(type.element)}[${type.count || ""}${type.stride ? ` by ${type.stride}` : ""}]`;
    case TypeKind.Pointer:
      return `${enumerantName(OperandKind.StorageClass, type.storage)} ${dumpType(type.element)}*`;
    case TypeKind.Image:
      return `image${enumerantName(OperandKind.Dim, type.image?.dim ?? 0)}`;
    case TypeKind.SampledImage:
      return `sampled ${dumpType(type.element)}`;
    case TypeKind.Sampler:
      return "sampler";
    default:
      return type.name || "opaque";
  }
}

const dumpValue = (value: Value | undefined): string =>
  typeof value === "object" ? `(${value.map(dumpValue).join(", ")})` : String(value);

class Dumper {
  text = "";
  private readonly names = new Map<Instruction, string>();
  private readonly timesUsed = new Map<string, number>();

  /** Names are the user's where there is one, and otherwise count up in order of appearance. */
  name(instruction: Instruction): string {
    let name = this.names.get(instruction);
    if (name) return name;
    const count = this.timesUsed.get(instruction.name) ?? 0;
    this.timesUsed.set(instruction.name, count + 1);
    const stem = instruction.name;
    name = stem ? `%${stem}${count > 0 ? `.${count}` : ""}` : `%${count + 1}`;
    this.names.set(instruction, name);
    return name;
  }

  operand(operand: Instruction): string {
    if (!isFloating(operand.op) || operand.op === Op.SpecConstant) return this.name(operand);
    if (operand.op === Ir.Literal || operand.op === Op.Constant) return dumpValue(operand.value);
    const parts = operand.operands.map((part) => this.operand(part)).join(", ");
    return `${opcodeName(operand.op)}(${operand.name || parts})`;
  }

  marks(target: Annotated, flags: Flag): string {
    const marks = FLAG_NAMES.filter(([flag]) => flags & flag).map(([, name]) => name);
    for (const { decoration, operands } of target.annotations) {
      const values = operands.map((x) => (typeof x === "object" ? this.operand(x) : x));
      marks.push([enumerantName(OperandKind.Decoration, decoration), ...values].join(" "));
    }
    return marks.length > 0 ? ` [${marks.join(", ")}]` : "";
  }

  block(block: Block, indent: string): void {
    for (const instruction of block) {
      const { op, type, operands, blocks } = instruction;
      const isTarget = op === Ir.Loop || op === Ir.Switch || op === Op.Function;
      this.text += indent;
      if (type !== VOID) this.text += `${this.name(instruction)}: ${dumpType(type)} = `;
      else if (isTarget) this.text += `${this.name(instruction)} = `;
      this.text += `${opcodeName(op)} ${operands.map((x) => this.operand(x)).join(", ")}`.trim();
      this.text += this.marks(instruction, instruction.flags);
      blocks.forEach((nested, i) => {
        if (i > 0 && nested.length === 0) return;
        this.text += i === 0 ? " {\n" : op === Ir.If ? " else {\n" : " continuing {\n";
        this.block(nested, `${indent}  `);
        this.text += `${indent}}`;
      });
      this.text += "\n";
    }
  }
}

export function dump(instructions: Block): string {
  const dumper = new Dumper();
  dumper.block(instructions, "");
  return dumper.text;
}
