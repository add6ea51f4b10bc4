// Spells expressions. Whatever reaches it has an operator or a function in GLSL.
import { float32Bits } from "../../base/floats.js";
import { Flag, type Instruction } from "../../ir/instruction.js";
import { Ir } from "../../ir/opcodes.js";
import { isAccessChain } from "../../ir/pointers.js";
import { F32, isScalar, type Type, TypeKind, withoutArrays } from "../../ir/types.js";
import { Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { FIRST_ARGUMENT, intrinsicName } from "../text/intrinsics.js";
import type { Analysis } from "../text/print/analysis.js";
import { swizzleStore } from "../text/print/c-statements.js";
import {
  Expressions,
  isConversionOfBool,
  partsOfConstant,
  type Speller,
} from "../text/print/expressions.js";
import type { Marker } from "../text/print/source-map.js";
import type { GlslContext } from "./context.js";
import { type GlslTypePrinter, WRAPPED } from "./print-types.js";
import { bitcastName } from "./types.js";
import { glslFunctionOf } from "./vocabulary.js";

/** By width. A narrower integer is written as a conversion. */
const FLOAT_SUFFIXES: Record<number, string> = { 16: "hf", 32: "", 64: "lf" };

/** The functions whose later arguments may be scalars beside a vector, and from which one on. */
const SCALAR_TAILS = new Map([
  ["min", 1],
  ["max", 1],
  ["clamp", 1],
  ["mod", 1],
  ["mix", 2],
]);

/** With an escape for a space too, which minifying would take out. */
const stringText = (text: string, escaped: RegExp): string =>
  `"${text.replace(escaped, (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`)}"`;

export class GlslExpressionPrinter implements Speller {
  readonly common: Expressions;

  constructor(
    private readonly context: GlslContext,
    private readonly analysis: Analysis,
    private readonly types: GlslTypePrinter,
    private readonly mark: Marker,
  ) {
    this.common = new Expressions(analysis, mark, this);
  }

  value(value: Instruction): string {
    return this.common.value(value);
  }

  member(struct: Type, index: number): string {
    return this.types.member(struct, index);
  }

  afterIndex(array: Type): string {
    return this.types.wrapperOf(array) ? `.${WRAPPED}` : "";
  }

  definition(value: Instruction): string {
    const { common } = this;
    const { op, type, operands, position } = value;
    const [first] = operands;
    switch (op) {
      case Op.SpecConstant:
        return first ? common.value(first) : this.constant(value);
      case Op.Constant:
        return this.constant(value);
      case Op.String:
        return stringText(
          value.name,
          this.context.options.minify ? /[^!#-+\--[\]-~\P{ASCII}]/gu : /[^ !#-[\]-~\P{ASCII}]/gu,
        );
      case Op.Load:
        return common.base(first);
      case Op.AccessChain:
        return this.access(value);
      case Op.ArrayLength:
        return common.primary(
          `${common.selection(common.base(first), first.type.element, value)}.length()`,
        );
      case Ir.StoreSwizzle:
        return swizzleStore(common, this.analysis.inlining, value);
      case Op.CompositeConstruct:
        return this.mark(position) + this.construct(type, operands);
      case Op.Select:
        if (!isConversionOfBool(value)) return common.conditional(...operands);
        return this.call(this.types.name(type), [first]);
    }
    return common.operation(value) ?? this.mark(position) + this.callOf(value);
  }

  private access(chain: Instruction): string {
    const { operands, flags } = chain;
    const { common } = this;
    const [base, index] = operands;
    const { element, storage } = base.type;
    const text = common.base(base);
    const isDescriptors =
      element.kind === TypeKind.Array &&
      (storage === StorageClass.UniformConstant || withoutArrays(element).isBlock);
    if (!isDescriptors || !(flags & Flag.NonUniform) || !this.context.has("descriptor sets"))
      return common.selection(text, element, chain);
    return common.selection(
      `${text}[${this.nonUniform(common.value(index))}]`,
      element.element,
      chain,
      2,
    );
  }

  private nonUniform(text: string): string {
    this.context.extensions.add("EXT_nonuniform_qualifier");
    return `nonuniformEXT(${text})`;
  }

  private callOf(value: Instruction): string {
    const { op, type, operands } = value;
    switch (op) {
      case Op.FunctionCall:
        return this.call(this.value(operands[0]), operands.slice(1));
      case Ir.Intrinsic:
        return this.call(intrinsicName(value), operands.slice(FIRST_ARGUMENT));
      case Op.Bitcast:
        if (isAccessChain(operands[0])) this.context.refuse("address of a member", value.position);
        return this.call(
          bitcastName(operands[0].type.scalar, type.scalar) ?? this.types.name(type),
          operands,
        );
      case Op.SampledImage: {
        const combined = this.call(this.types.name(type), operands);
        return operands.some(({ flags }) => flags & Flag.NonUniform)
          ? this.nonUniform(combined)
          : combined;
      }
    }
    // What is left is a built-in function, a conversion or a splat.
    const name = glslFunctionOf(op);
    if (!name) return this.call(this.types.name(type), operands);
    const first = SCALAR_TAILS.get(name) ?? operands.length;
    const scalars = operands.slice(first).flatMap((operand) => this.common.scalarOf(operand) ?? []);
    return this.call(
      name,
      first + scalars.length === operands.length
        ? [...operands.slice(0, first), ...scalars]
        : operands,
    );
  }

  private call(name: string, args: readonly Instruction[]): string {
    return this.common.primary(`${name}(${args.map((arg) => this.value(arg)).join(", ")})`);
  }

  private construct(type: Type, parts: readonly Instruction[]): string {
    const wrapper = this.types.wrapperOf(type);
    const spell = (part: Instruction): string =>
      wrapper ? this.call(wrapper, [part]) : this.value(part);
    return this.common.construct(
      this.types.name(type),
      type,
      parts,
      (all) => (all.length > 0 ? all.map(spell) : ["0"]),
      "",
    );
  }

  private constant(constant: Instruction): string {
    const { common, types } = this;
    const { type, value } = constant;
    if (!isScalar(type)) return this.construct(type, partsOfConstant(constant));
    const name = types.name(type);
    if (typeof value === "number" && !Number.isFinite(value)) {
      this.context.need("operations on bits", types.position);
      const float = `uintBitsToFloat(0x${float32Bits(value).toString(16)}u)`;
      return common.primary(type === F32 ? float : `${name}(${float})`);
    }
    const text = common.scalar(constant);
    if (type.kind !== TypeKind.Int) return text + (FLOAT_SUFFIXES[type.width] ?? "");
    if (type.width < 32) return common.primary(`${name}(${text})`);
    return type.width === 64 ? `${text}l` : text;
  }
}
