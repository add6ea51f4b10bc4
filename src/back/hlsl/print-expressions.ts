// Spells expressions and single statements. Whatever reaches it has an operator or a function in HLSL.

import { float32Bits } from "../../base/floats.js";
import type { Position } from "../../base/sources.js";
import { Flag, Instruction, numberOf } from "../../ir/instruction.js";
import { Ir, type Opcode } from "../../ir/opcodes.js";
import { rootOf } from "../../ir/pointers.js";
import { isResource } from "../../ir/resources.js";
import {
  BOOL,
  F32,
  I32,
  isAggregate,
  isScalar,
  Type,
  TypeKind,
  withoutArrays,
} from "../../ir/types.js";
import { fitScalar } from "../../ir/values.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { FIRST_ARGUMENT, intrinsicName } from "../text/intrinsics.js";
import type { Analysis } from "../text/print/analysis.js";
import { type StatementSpeller, swizzleStore } from "../text/print/c-statements.js";
import { Expressions, isConversionOfBool, type Speller } from "../text/print/expressions.js";
import { Precedence } from "../text/print/operators.js";
import type { Marker } from "../text/print/source-map.js";
import { castName } from "./bit-casts.js";
import { BufferKind, HlslContext } from "./context.js";
import { HlslTypePrinter } from "./print-types.js";

/** By width. */
const FLOAT_SUFFIXES: Record<number, string> = { 16: "h", 32: "f", 64: "L" };

/** The arguments of these that are all one scalar can be written as that scalar, from this one on. */
const SCALAR_TAILS = new Map([
  ["min", 1],
  ["max", 1],
  ["clamp", 1],
  ["pow", 1],
  ["fmod", 1],
  ["lerp", 2],
]);

const MAY_BE_LITERAL: readonly Opcode[] = [Op.Constant, Op.Select, Ir.If];

const JUMPS: Partial<Record<Opcode, string>> = {
  [Ir.Break]: "break",
  [Ir.Continue]: "continue",
  [Op.DemoteToHelperInvocation]: "discard",
};

/** By the lowest bits of a construct's control mask. */
const LOOP_HINTS = ["", "[unroll] ", "[loop] ", ""];
const BRANCH_HINTS = ["", "[flatten] ", "[branch] ", ""];

const scalarCount = (type: Type): number =>
  type.kind === TypeKind.Array ? type.count * type.element.count : type.count;

export class HlslExpressionPrinter implements Speller, StatementSpeller {
  readonly common: Expressions;

  constructor(
    private readonly context: HlslContext,
    private readonly analysis: Analysis,
    private readonly types: HlslTypePrinter,
    /** The ports that each function takes. */
    private readonly passed: ReadonlyMap<Instruction, readonly Instruction[]>,
    private readonly mark: Marker,
  ) {
    this.common = new Expressions(analysis, mark, this);
  }

  member(struct: Type, index: number): string {
    return this.types.member(struct, index);
  }

  moveTo(position: Position): void {
    this.types.position = position;
  }

  declaration(declared: Instruction): string {
    const { op, type, flags } = declared;
    const qualifier = flags & Flag.Precise ? "precise " : "";
    return (
      qualifier +
      this.types.declaration(op === Op.Variable ? type.element : type, this.common.value(declared))
    );
  }

  run(instruction: Instruction): string {
    return JUMPS[instruction.op] ?? this.definition(instruction);
  }

  selector(value: Instruction): string {
    const text = this.common.value(value);
    return value.type.width < 32 ? `${value.type.signed ? "int" : "uint"}(${text})` : text;
  }

  /** HLSL's hints are demands, so only `[loop]` is taken from another language. */
  attributes(construct: Instruction): string {
    const { rolledLoops, isFromHlsl } = this.context;
    const { op, operands } = construct;
    const mask = operands.at(op === Ir.Loop ? 0 : 1);
    const hint = mask ? (op === Ir.Loop ? LOOP_HINTS : BRANCH_HINTS)[numberOf(mask) & 3] : "";
    if (hint && (isFromHlsl || hint === "[loop] ")) return hint;
    return rolledLoops.has(construct) ? "[loop] " : "";
  }

  definition(value: Instruction): string {
    const { common, context } = this;
    const { op, type, operands, position } = value;
    const [first] = operands;
    switch (op) {
      case Op.SpecConstant:
      case Op.Constant:
        return isScalar(type) ? this.scalar(value) : this.construct(type, operands, true);
      case Op.ConstantNull:
      case Op.Undef:
        return isScalar(type)
          ? this.scalar({ type, value: fitScalar(0, type) })
          : this.cast(type, "0");
      case Op.Load:
        return common.base(first);
      case Op.AccessChain:
        return this.access(value);
      case Op.ImageTexelPointer: {
        const sample = operands[2] ? `.sample[${common.value(operands[2])}]` : "";
        return common.primary(`${common.base(first)}${sample}[${common.value(operands[1])}]`);
      }
      case Ir.StoreSwizzle:
        return swizzleStore(common, this.analysis.inlining, value);
      case Op.CompositeConstruct:
        return this.mark(position) + this.construct(type, operands);
      case Ir.Splat:
        return this.cast(type, common.base(first));
      case Op.Select: {
        if (isConversionOfBool(value)) return this.call(this.types.name(type), [first]);
        const condition = common.scalarOf(first) ?? first;
        if (condition.type !== BOOL && !context.hasEagerLogic) return this.call("select", operands);
        return common.conditional(condition, operands[1], operands[2]);
      }
      case Op.LogicalAnd:
      case Op.LogicalOr:
        if (type !== BOOL && !context.hasEagerLogic)
          return this.call(op === Op.LogicalAnd ? "and" : "or", operands);
    }
    return common.operation(value) ?? this.mark(position) + this.callOf(value);
  }

  private cast(type: Type, operand: string): string {
    const text = `(${this.types.name(type)})${operand}`;
    this.common.precedence = Precedence.Unary;
    return text;
  }

  /** The indices that choose among resources, and those that lead into a buffer, have forms of their own. */
  private access(chain: Instruction): string {
    const { common, context } = this;
    const { operands } = chain;
    let text = common.base(operands[0]);
    let type = operands[0].type.element;
    if (!isResource(chain) && chain.type.storage !== StorageClass.ShaderRecordBufferKHR)
      return common.selection(text, type, chain);

    const root = rootOf(chain);
    const contents = withoutArrays(root.type.element);
    const form = context.buffers.get(root);
    let at = 1;
    for (
      ;
      at < operands.length && type.kind === TypeKind.Array && withoutArrays(type) === contents;
      at++
    ) {
      const index = common.value(operands[at]);
      const differs =
        operands[at].op !== Op.Constant &&
        context.nonUniform.has(context.changes.originOf(root).source);
      text += differs ? `[NonUniformResourceIndex(${index})]` : `[${index}]`;
      type = type.element;
    }
    if (at < operands.length && type === contents) {
      if (form?.kind === BufferKind.Single) text += "[0]";
      if (form?.kind === BufferKind.Members) text = this.member(type, numberOf(operands[at]));
      if (form?.kind === BufferKind.Members || form?.kind === BufferKind.Elements)
        type = type.members[numberOf(operands[at++])].type;
    }
    if (at < operands.length && form?.wrapper && type === contents.members[0].type) {
      text += `[${common.value(operands[at++])}].${this.member(form.wrapper, 0)}`;
      type = type.element;
    }
    return common.selection(text, type, chain, at);
  }

  private callOf(value: Instruction): string {
    const { common } = this;
    const { op, type, operands } = value;
    if (op === Op.FunctionCall) {
      const [callee, ...args] = operands;
      return this.call(common.value(callee), [...args, ...(this.passed.get(callee) ?? [])]);
    }
    if (op === Op.Bitcast && type.scalar.kind !== operands[0].type.scalar.kind)
      return this.call(castName(type.scalar), operands);
    const isIntrinsic = op === Ir.Intrinsic;
    const name = isIntrinsic ? intrinsicName(value) : this.analysis.target.functionOf(op);
    // What has no name is a conversion.
    if (!name && type.kind === TypeKind.Matrix) return this.cast(type, common.base(operands[0]));
    if (!name) return this.call(this.types.name(type), operands);
    const args = isIntrinsic ? operands.slice(FIRST_ARGUMENT) : operands;
    if (name.startsWith(".")) return this.call(common.base(args[0]) + name, args.slice(1));
    // DXC takes an integer that is made of literals alone to have 64 bits.
    if (
      name.startsWith("Wave") &&
      args[0]?.type === I32 &&
      MAY_BE_LITERAL.includes(args[0].op) &&
      !args[0].name
    ) {
      const [first, ...rest] = args.map((arg) => common.value(arg));
      return common.primary(`${name}(${[`int(${first})`, ...rest].join(", ")})`);
    }
    const tail = SCALAR_TAILS.get(name) ?? Infinity;
    return this.call(
      name,
      args.map((arg, i) => (i >= tail && common.scalarOf(arg)) || arg),
    );
  }

  private call(name: string, args: readonly Instruction[]): string {
    return this.common.primary(`${name}(${args.map((arg) => this.common.value(arg)).join(", ")})`);
  }

  /** An array or a struct is a list in braces, which has only a declaration's initializer for a place. */
  private construct(type: Type, parts: readonly Instruction[], isConstant = false): string {
    const { common, types } = this;
    const spell = (all: readonly Instruction[]): string[] => all.map((part) => common.value(part));
    if (type.kind === TypeKind.Vector && isConstant && parts.every((part) => part === parts[0]))
      return this.cast(type, common.value(parts[0]));
    if (!isAggregate(type)) return common.construct(types.name(type), type, parts, spell, "");
    const fillers = type.kind === TypeKind.Struct ? types.packingOf(type)?.fillers : undefined;
    const zeros = (i: number): string[] =>
      (fillers?.[i] ?? []).flatMap((each) => Array<string>(scalarCount(each)).fill("0"));
    const padded = (all: readonly Instruction[]): string[] =>
      all.length === 0
        ? ["0"]
        : [...spell(all).flatMap((part, i) => [...zeros(i), part]), ...zeros(all.length)];
    const list = common.construct("", type, parts, padded, "").slice(1, -1);
    return list.startsWith("\n") ? `{${list}}` : `{ ${list} }`;
  }

  private scalar(constant: Pick<Instruction, "type" | "value">): string {
    const { common, types } = this;
    const { type, value } = constant;
    const name = types.name(type);
    if (typeof value === "number" && !Number.isFinite(value)) {
      const float = `asfloat(0x${float32Bits(value).toString(16)}u)`;
      return common.primary(type === F32 ? float : `${name}(${float})`);
    }
    // The least integer is no literal, because its magnitude is none.
    if (
      type.kind === TypeKind.Int &&
      type.width >= 32 &&
      BigInt(value as number) === -(1n << BigInt(type.width - 1))
    )
      return common.primary(
        `${name}(0x8${"0".repeat(type.width / 4 - 1)}u${type.width === 64 ? "ll" : ""})`,
      );
    const text = common.scalar(constant);
    if (type.kind !== TypeKind.Int) return text + (FLOAT_SUFFIXES[type.width] ?? "");
    if (type.width < 32) return common.primary(`${name}(${text})`);
    return type.width === 64 ? `${text}ll` : text;
  }
}
