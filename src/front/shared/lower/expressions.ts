import { extended, mapped } from "../../../base/lists.js";
import type { Position } from "../../../base/sources.js";
import type { Builder } from "../../../ir/builder.js";
import { type Block, Flag, type Instruction, type Value } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { Ir } from "../../../ir/opcodes.js";
import { has, isTerminator, OpTrait } from "../../../ir/traits.js";
import { BOOL, isScalarOrVector, type Type, TypeKind, vectorOf, VOID } from "../../../ir/types.js";
import { Op, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import {
  Access,
  baseOf,
  type Emitter,
  type Expression,
  type FunctionDefinition,
  isSelection,
  Kind,
  Precision,
  Role,
  rootVariable,
  Trait,
  type Variable,
} from "../tree.js";
import { load, store } from "./memory.js";
import { SpecializingBuilder } from "./specialize.js";

/** What lowering an expression needs from the program around it. */
export interface Surroundings {
  /** Whether the output is text, which keeps the user's named constants unfolded. */
  readonly keepsConstants: boolean;
  /** The function's instance for these arguments. */
  callee(definition: FunctionDefinition, args: readonly { readonly type: Type }[]): Instruction;
}

/** Where an assignment goes. */
interface Place {
  readonly position: Position;
  readonly pointer: Instruction;
  readonly type: Type;
  readonly access: Access;
  /** If it is several components of the vector at `pointer`. */
  readonly components: readonly number[] | undefined;
  /** What `Current` last read from it. */
  lastRead: Instruction | undefined;
}

/** What happens to an output argument after the call. */
interface CopyOut {
  readonly from: Place;
  readonly to: Place;
  readonly outbound: Expression;
}

export const precisionFlag = (precision: Precision, type: Type): Flag =>
  (precision === Precision.Low || precision === Precision.Medium) && type.scalar.width === 32
    ? Flag.Relaxed
    : Flag.None;

/** Whether running it when the source would not have is harmless and costs next to nothing. */
function isTrivial(expression: Expression): boolean {
  const { kind, op, operands, value, depth, access } = expression;
  if (value !== undefined) return true;
  if (depth > 3 || access & Access.Volatile) return false;
  if (kind === Kind.Variable || kind === Kind.Member || kind === Kind.Swizzle) {
    return operands.every(isTrivial);
  }
  const isComparison = kind === Kind.Operation && (has(op, OpTrait.Logical) || op === Op.Select);
  return isComparison && operands.every(isTrivial);
}

const isWideSwizzle = ({ kind, type }: Expression): boolean =>
  kind === Kind.Swizzle && type.count > 1;

/** Of a member, or of a swizzle of one component. */
const fixedIndexOf = (selection: Expression): number =>
  selection.kind === Kind.Member ? selection.member : selection.components[0];

function isInMemory(expression: Expression): boolean {
  const { kind, variable } = baseOf(expression);
  if (kind !== Kind.Variable) return kind === Kind.Dereference;
  const { role, lowered } = variable as Variable;
  return role === Role.Reference || lowered?.op === Op.Variable;
}

export class ExpressionLowering {
  private currentPlace: Place | undefined = undefined;
  private specializing: ExpressionLowering | undefined = undefined;

  private readonly module: Module;

  constructor(
    readonly builder: Builder,
    private readonly surroundings: Surroundings,
  ) {
    this.module = builder.module;
  }

  value(expression: Expression): Instruction {
    const { kind, type, operands, value, traits } = expression;
    if (kind === Kind.Verbatim) return expression.verbatim as Instruction;
    if (value !== undefined && !(traits & Trait.Named && this.surroundings.keepsConstants)) {
      return this.module.constant(type, value);
    }
    if (traits & Trait.Specialized && !(this.builder instanceof SpecializingBuilder)) {
      this.specializing ??= specializingLowering(this.module);
      return this.specializing.value(expression);
    }
    switch (kind) {
      case Kind.Operation:
        return this.operation(expression);
      case Kind.Call:
        return this.call(expression);
      case Kind.Emitted: {
        const values = this.values(operands);
        this.builder.position = expression.position;
        return (expression.detail as Emitter)(this.builder, values);
      }
      case Kind.Function: {
        const definition = expression.callee as FunctionDefinition;
        return this.surroundings.callee(definition, definition.parameters);
      }
      case Kind.Assign:
      case Kind.PostAssign:
        return this.assign(expression);
      case Kind.Current:
        return this.read(this.currentPlace as Place, expression);
      case Kind.Address:
        return this.address(operands[0]);
      case Kind.Conditional:
        return this.conditional(expression);
      case Kind.ShortCircuit:
        return this.shortCircuit(expression);
      case Kind.Sequence:
        return this.values(operands)[operands.length - 1];
      case Kind.Bind:
        (expression.variable as Variable).lowered = this.value(operands[0]);
        return this.value(operands[1]);
      default:
        if (isInMemory(expression)) return this.load(expression);
        return isSelection(expression) ? this.selection(expression) : this.variable(expression);
    }
  }

  /** Ends the block. What follows cannot be reached, and goes to a block that nothing holds. */
  terminate(op: Op | Ir, operands: Instruction[]): Instruction {
    const terminator = this.builder.emit(op, VOID, operands);
    this.builder.block = [];
    return terminator;
  }

  private values(expressions: readonly Expression[]): Instruction[] {
    // A literal has the exact size, and most operations have one or two operands.
    if (expressions.length === 1) return [this.value(expressions[0])];
    if (expressions.length === 2) return [this.value(expressions[0]), this.value(expressions[1])];
    return mapped(expressions, (expression) => this.value(expression));
  }

  private variable(use: Expression): Instruction {
    const variable = use.variable as Variable;
    if (variable.lowered) return variable.lowered;
    const { op, type, operands, value } = this.module.constant(use.type, use.value as Value);
    const named = this.module.create(op, type, operands, variable.position);
    named.value = value;
    named.name = variable.name;
    return (variable.lowered = named);
  }

  /** A part of a value that is not in memory. */
  private selection(expression: Expression): Instruction {
    const { builder } = this;
    const { kind, operands } = expression;
    const base = this.value(operands[0]);
    if (kind === Kind.Index && operands[1].value === undefined) {
      const op = base.type.kind === TypeKind.Vector ? Op.VectorExtractDynamic : Ir.ExtractDynamic;
      return this.emit(expression, op, [base, this.value(operands[1])]);
    }
    builder.position = expression.position;
    if (isWideSwizzle(expression)) return builder.swizzle(base, expression.components);
    const index = kind === Kind.Index ? Number(operands[1].value) : fixedIndexOf(expression);
    return this.emit(expression, Op.CompositeExtract, [base, this.module.literal(index)]);
  }

  private operation(expression: Expression): Instruction {
    const operands = this.values(expression.operands);
    this.builder.position = expression.position;
    if (isTerminator(expression.op)) return this.terminate(expression.op as Op, operands);
    const instruction = this.emit(expression, expression.op, operands);
    // Nothing else in the tree copies a value.
    if (expression.op === Op.CopyObject) instruction.flags |= Flag.NonUniform;
    return instruction;
  }

  private emit(source: Expression, op: Instruction["op"], operands: Instruction[]): Instruction {
    this.builder.position = source.position;
    const instruction = this.builder.emit(op, source.type, operands);
    instruction.flags |= precisionFlag(source.precision, source.type);
    return instruction;
  }

  private address(expression: Expression): Instruction {
    if (expression.kind === Kind.Variable)
      return (expression.variable as Variable).lowered as Instruction;
    if (expression.kind === Kind.Dereference) return this.value(expression.operands[0]);
    const path = this.path(expression);
    this.builder.position = expression.position;
    return this.builder.accessChain(path);
  }

  /** The pointer that a selection starts from, and then its indices. */
  private path(expression: Expression): Instruction[] {
    const { kind, operands } = expression;
    if (!isSelection(expression)) return [this.address(expression)];
    return extended(
      this.path(operands[0]),
      kind === Kind.Index ? this.value(operands[1]) : this.module.int(fixedIndexOf(expression)),
    );
  }

  private place(expression: Expression): Place {
    const { type, access, position } = expression;
    const components = isWideSwizzle(expression) ? expression.components : undefined;
    const pointer = this.address(components ? expression.operands[0] : expression);
    return { position, pointer, type, access, components, lastRead: undefined };
  }

  /** Reads a place that nothing else needs. */
  private load(expression: Expression): Instruction {
    if (isWideSwizzle(expression)) return this.read(this.place(expression), expression);
    const { type, access, precision, position } = expression;
    const pointer = this.address(expression);
    this.builder.position = position;
    const value = load(this.builder, pointer, type, access);
    value.flags |= precisionFlag(precision, type);
    return value;
  }

  private read(place: Place, { position, precision }: Expression): Instruction {
    const { builder } = this;
    const { pointer, type, access, components } = place;
    builder.position = position;
    const whole = components ? vectorOf(type.scalar, pointer.type.element.count) : type;
    let value = load(builder, pointer, whole, access);
    if (components) value = builder.swizzle(value, components);
    value.flags |= precisionFlag(precision, type);
    return (place.lastRead = value);
  }

  private write(place: Place, value: Instruction): void {
    if (place.components) this.writeComponents(place, place.components, value);
    else store(this.builder, place.pointer, value, place.access);
  }

  private writeComponents(
    { position, pointer, type, access }: Place,
    components: readonly number[],
    value: Instruction,
  ): void {
    const { builder, module } = this;
    const { storage, element } = pointer.type;
    if (module.colourSwizzles.has(position)) module.colourSwizzles.add(builder.position);
    const isPlain = access < Access.Volatile && storage !== StorageClass.PhysicalStorageBuffer;
    if (isPlain && element.scalar === type.scalar) {
      builder.emit(Ir.StoreSwizzle, VOID, [
        pointer,
        value,
        ...components.map((i) => module.literal(i)),
      ]);
      return;
    }
    components.forEach((lane, i) => {
      store(
        builder,
        builder.access(pointer, [module.int(lane)]),
        builder.extract(value, i),
        access,
      );
    });
  }

  /** The value of an expression whose `Current` reads `place`. */
  private valueAt(place: Place, expression: Expression): Instruction {
    const outer = this.currentPlace;
    this.currentPlace = place;
    const value = this.value(expression);
    this.currentPlace = outer;
    return value;
  }

  private assign({ kind, operands, position }: Expression): Instruction {
    const place = this.place(operands[0]);
    const value = this.valueAt(place, operands[1]);
    this.builder.position = position;
    this.write(place, value);
    return kind === Kind.Assign ? value : (place.lastRead as Instruction);
  }

  private call(call: Expression): Instruction {
    const copies: CopyOut[] = [];
    const args = mapped(call.operands, (_, i) => this.argument(call, i, copies));
    const callee = this.surroundings.callee(call.callee as FunctionDefinition, args);
    const result = this.emit(call, Op.FunctionCall, [callee, ...args]);
    for (const { from, to, outbound } of copies) this.write(to, this.valueAt(from, outbound));
    return result;
  }

  private argument(call: Expression, index: number, copies: CopyOut[]): Instruction {
    const argument = call.operands[index];
    const { role, name, type } = (call.callee as FunctionDefinition).parameters[index];
    if (argument.kind !== Kind.Output) {
      return role === Role.Reference ? this.address(argument) : this.value(argument);
    }
    const [target, outbound, inbound] = argument.operands;
    if (needsNoCopy(call, index)) return this.address(target);
    const to = this.place(target);
    const pointer = this.builder.variable(name, type, inbound && this.valueAt(to, inbound));
    const from = { ...to, pointer, type, access: Access.None, components: undefined };
    copies.push({ from, to, outbound });
    return pointer;
  }

  private conditional(expression: Expression): Instruction {
    const [condition, then, otherwise] = expression.operands;
    const isEager =
      expression.traits & Trait.Specialized ||
      (isScalarOrVector(then.type) && isTrivial(then) && isTrivial(otherwise));
    if (!isEager) return this.branch(expression, this.value(condition), then, otherwise);
    return this.emit(expression, Op.Select, this.values(expression.operands));
  }

  private shortCircuit(expression: Expression): Instruction {
    const { op, operands, traits } = expression;
    const left = this.value(operands[0]);
    if (traits & Trait.Specialized || isTrivial(operands[1])) {
      return this.emit(expression, op, [left, this.value(operands[1])]);
    }
    if (op === Op.LogicalAnd) return this.branch(expression, left, operands[1], false);
    return this.branch(expression, left, true, operands[1]);
  }

  private branch(
    source: Expression,
    condition: Instruction,
    then: Expression | boolean,
    otherwise: Expression | boolean,
  ): Instruction {
    const construct = this.emit(source, Ir.If, [condition]);
    construct.blocks = [this.arm(then, source.type), this.arm(otherwise, source.type)];
    return construct;
  }

  private arm(arm: Expression | boolean, type: Type): Block {
    const { builder } = this;
    const outer = builder.block;
    const block: Block = (builder.block = []);
    const value = typeof arm === "boolean" ? this.module.constant(BOOL, arm) : this.value(arm);
    if (type !== VOID) builder.emit(Ir.Yield, VOID, [value]);
    builder.block = outer;
    return block;
  }
}

/**
 * Whether an output argument can be passed as it is. It must be a whole variable that the callee
 * cannot see in any other way, and that no later argument changes.
 */
function needsNoCopy({ operands: args }: Expression, index: number): boolean {
  const [target, outbound] = args[index].operands;
  const { variable } = target;
  if (target.kind !== Kind.Variable || outbound.kind !== Kind.Current) return false;
  if (variable?.storage !== StorageClass.Function) return false;
  return args.every((other, i) => {
    if (i === index) return true;
    if (other.kind === Kind.Output && rootVariable(other.operands[0]) === variable) return false;
    return i < index || !(other.traits & Trait.HasEffects);
  });
}

function specializingLowering(module: Module): ExpressionLowering {
  return new ExpressionLowering(new SpecializingBuilder(module), {
    keepsConstants: false,
    callee: () => {
      throw new Error("a call is never a specialization constant");
    },
  });
}

/** The IR for a constant or a specialized expression, which a type or a declaration needs early. */
export function lowerConstant(module: Module, expression: Expression): Instruction {
  return specializingLowering(module).value(expression);
}
