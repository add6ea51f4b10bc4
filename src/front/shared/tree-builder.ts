// Makes the typed tree's expressions, folding constants and deriving traits as it goes. It checks
// nothing: a front end has done that, in its own language's terms.
import { fail } from "../../base/diagnostics.js";
import { appended, mapped } from "../../base/lists.js";
import { NOWHERE, type Position, type Sources } from "../../base/sources.js";
import { hasDecoration } from "../../ir/annotations.js";
import { evaluate, type Hazard } from "../../ir/evaluate/index.js";
import type { Instruction, Value } from "../../ir/instruction.js";
import type { Module } from "../../ir/module.js";
import { Ir, type Opcode } from "../../ir/opcodes.js";
import { Effect, effectOf, isSpecialization } from "../../ir/traits.js";
import {
  BOOL,
  childType,
  I32,
  isScalarOrVector,
  type Type,
  TypeKind,
  U32,
  vectorOf,
  VOID,
} from "../../ir/types.js";
import { uniformValue } from "../../ir/values.js";
import { Decoration, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { MAX_EXPRESSION_DEPTH } from "./limits.js";
import { canSpecialize } from "./lower/specialize.js";
import {
  Expression,
  type FunctionDefinition,
  isConstantOrSpecialized,
  Kind,
  Precision,
  Role,
  rootVariable,
  Trait,
  Variable,
} from "./tree.js";

const NO_OPERANDS: readonly Expression[] = [];

function areKnown(operands: readonly Expression[]): boolean {
  for (let i = 0; i < operands.length; i++) if (operands[i].value === undefined) return false;
  return true;
}

const pick = <T>(parts: readonly T[], lanes: readonly number[]): T[] =>
  mapped(lanes, (i) => parts[i]);

export class TreeBuilder {
  /** Where the next expressions are. A front end sets it after it has parsed their operands. */
  position: Position = NOWHERE;
  /** By the place of the number. One without a type can be used with several. */
  private macroConstants: Map<Position, Variable[]> | undefined = undefined;

  constructor(
    readonly module: Module,
    /** Told when folding meets a hazard, since the language decides whether that is an error. */
    private readonly onHazard?: (hazard: Hazard, op: Opcode, type: Type) => void,
  ) {}

  constant(type: Type, value: Value): Expression {
    const constant = new Expression(Kind.Constant, type, NO_OPERANDS, this.position);
    constant.value = value;
    return constant;
  }

  /** A number that is all of a macro becomes a constant of that name, which text output keeps. */
  namedAfterMacro(number: Expression, position: Position, sources: Sources): Expression {
    const macro = position < 0 && sources.macroOfToken(position);
    if (!macro) return number;
    const { type, value } = number;
    const known =
      (this.macroConstants ??= new Map<Position, Variable[]>()).get(macro.spelledAt) ?? [];
    let constant = known.find((each) => each.type === type);
    if (!constant) {
      constant = new Variable(
        Role.Constant,
        macro.macroName,
        type,
        StorageClass.Private,
        macro.spelledAt,
      );
      constant.value = value;
      this.macroConstants.set(macro.spelledAt, appended(known, constant));
    }
    return this.variable(constant);
  }

  int(value: number): Expression {
    return this.constant(I32, value);
  }

  uint(value: number): Expression {
    return this.constant(U32, value);
  }

  filled(type: Type, number: number): Expression {
    return this.constant(type, uniformValue(type, number));
  }

  /** The same without the user's names, for where the IR needs a constant itself. */
  folded(expression: Expression): Expression {
    const { type, value } = expression;
    return value === undefined ? expression : this.constant(type, value);
  }

  verbatim(instruction: Instruction): Expression {
    const verbatim = new Expression(Kind.Verbatim, instruction.type, NO_OPERANDS, this.position);
    verbatim.detail = instruction;
    verbatim.value = instruction.value;
    return verbatim;
  }

  literal(word: number): Expression {
    return this.verbatim(this.module.literal(word));
  }

  variable(variable: Variable): Expression {
    const use = new Expression(Kind.Variable, variable.type, NO_OPERANDS, this.position);
    use.detail = variable;
    use.precision = variable.precision;
    use.access = variable.access;
    if (variable.role === Role.Constant) {
      use.value = variable.value;
      use.traits = variable.value === undefined ? Trait.Specialized : Trait.Named;
    }
    return use;
  }

  member(struct: Expression, index: number): Expression {
    const member = struct.type.members[index];
    const selection = this.selection(Kind.Member, member.type, [struct]);
    selection.detail = index;
    selection.value = (struct.value as Value[] | undefined)?.[index];
    const isRelaxed = hasDecoration(member, Decoration.RelaxedPrecision);
    selection.precision = isRelaxed ? Precision.Medium : Precision.High;
    return selection;
  }

  index(base: Expression, index: Expression): Expression {
    if (base.type.kind === TypeKind.Vector) {
      if (index.value !== undefined) return this.swizzle(base, [Number(index.value)]);
      if (base.kind === Kind.Swizzle) {
        const lanes = this.constant(vectorOf(I32, base.type.count), base.components);
        return this.index(base.operands[0], this.index(lanes, index));
      }
    }
    const selection = this.selection(Kind.Index, base.type.element, [base, index]);
    if (index.value !== undefined) {
      selection.value = (base.value as Value[] | undefined)?.[Number(index.value)];
      return selection;
    }
    selection.traits &= ~Trait.Specialized;
    const root = rootVariable(base);
    if (root && base.type.kind !== TypeKind.Vector) root.isIndexed = true;
    return selection;
  }

  /** For a swizzle that the source spells, at the current position. */
  noteLetters(letters: string): void {
    // All other letters for components come after `r`.
    if (letters < "s") this.module.colourSwizzles.add(this.position);
  }

  swizzle(base: Expression, components: readonly number[]): Expression {
    if (base.type.kind !== TypeKind.Vector) return this.splat(base, components.length);
    if (base.kind === Kind.Swizzle) {
      return this.swizzle(base.operands[0], pick(base.components, components));
    }
    const selection = this.selection(Kind.Swizzle, vectorOf(base.type.scalar, components.length), [
      base,
    ]);
    selection.detail = components;
    const parts = base.value as Value[] | undefined;
    if (parts) {
      selection.value = components.length === 1 ? parts[components[0]] : pick(parts, components);
    }
    return selection;
  }

  /** `count` components from `first` on. */
  slice(vector: Expression, first: number, count: number): Expression {
    if (count === vector.type.count) return vector;
    return this.swizzle(
      vector,
      Array.from({ length: count }, (_, i) => first + i),
    );
  }

  /** A member, element, column or component. */
  part(composite: Expression, index: number): Expression {
    if (composite.type.kind === TypeKind.Struct) return this.member(composite, index);
    return this.index(composite, this.int(index));
  }

  dereference(pointer: Expression): Expression {
    return this.runtime(Kind.Dereference, pointer.type.element.logical, [pointer]);
  }

  address(place: Expression): Expression {
    this.markWritten(place);
    return this.runtime(Kind.Address, place.type, [place]);
  }

  operation(op: Opcode, type: Type, operands: readonly Expression[]): Expression {
    const operation = this.node(Kind.Operation, type, operands);
    operation.detail = op;
    if (operands.length > 0 && areKnown(operands)) operation.value = this.fold(op, type, operands);
    if (operation.value !== undefined) return operation;
    if (effectOf(op) & Effect.Writes) operation.traits |= Trait.HasEffects;
    if (operation.traits & Trait.Specialized && !canSpecialize(op, type, operands[0].type)) {
      operation.traits &= ~Trait.Specialized;
    }
    return operation;
  }

  function(definition: FunctionDefinition): Expression {
    const named = this.runtime(Kind.Function, VOID, NO_OPERANDS);
    named.detail = definition;
    return named;
  }

  splat(scalar: Expression, count: number): Expression {
    if (count === 1) return scalar;
    return this.operation(Ir.Splat, vectorOf(scalar.type, count), [scalar]);
  }

  construct(type: Type, parts: readonly Expression[]): Expression {
    return this.operation(Op.CompositeConstruct, type, parts);
  }

  /** Builds a composite from a function of each part of another. */
  mapParts(
    whole: Expression,
    type: Type,
    f: (part: Expression, to: Type) => Expression,
  ): Expression {
    return this.bind(whole, (bound) => {
      const parts: Expression[] = [];
      for (let i = 0; i < type.count; i++) parts.push(f(this.part(bound, i), childType(type, i)));
      return this.construct(type, parts);
    });
  }

  call(callee: FunctionDefinition, args: readonly Expression[]): Expression {
    const call = this.runtime(Kind.Call, callee.result, args);
    call.detail = callee;
    call.precision = callee.precision;
    call.traits |= Trait.HasEffects;
    return call;
  }

  output(place: Expression, outbound: Expression, inbound: Expression | undefined): Expression {
    this.markWritten(place);
    return this.runtime(
      Kind.Output,
      place.type,
      inbound ? [place, outbound, inbound] : [place, outbound],
    );
  }

  assign(place: Expression, value: Expression, kind = Kind.Assign): Expression {
    this.markWritten(place);
    const assignment = this.runtime(kind, place.type, [place, value]);
    assignment.precision = place.precision;
    assignment.traits |= Trait.HasEffects;
    return assignment;
  }

  current(type: Type, precision: Precision): Expression {
    const current = new Expression(Kind.Current, type, NO_OPERANDS, this.position);
    current.precision = precision;
    return current;
  }

  conditional(condition: Expression, then: Expression, otherwise: Expression): Expression {
    const conditional = this.node(Kind.Conditional, then.type, [condition, then, otherwise]);
    if (areKnown(conditional.operands)) {
      conditional.value = condition.value ? then.value : otherwise.value;
    }
    if (!isScalarOrVector(then.type)) conditional.traits &= ~Trait.Specialized;
    return conditional;
  }

  shortCircuit(op: Op.LogicalAnd | Op.LogicalOr, left: Expression, right: Expression): Expression {
    const logical = this.node(Kind.ShortCircuit, BOOL, [left, right]);
    logical.detail = op;
    if (areKnown(logical.operands)) logical.value = evaluate(op, BOOL, logical.operands);
    return logical;
  }

  sequence(operands: readonly Expression[]): Expression {
    const last = operands.at(-1);
    const sequence = this.runtime(Kind.Sequence, last?.type ?? VOID, operands);
    sequence.precision = last?.precision ?? Precision.None;
    return sequence;
  }

  /** Runs the operands for their effects, and gives nothing. */
  discarded(operands: readonly Expression[]): Expression {
    return this.runtime(Kind.Sequence, VOID, operands);
  }

  /** Evaluates `value` once, however often `use` mentions it. */
  bind(value: Expression, use: (value: Expression) => Expression): Expression {
    if (isConstantOrSpecialized(value)) return use(value);
    const variable = new Variable(
      Role.Local,
      "",
      value.type,
      StorageClass.Function,
      value.position,
    );
    variable.precision = value.precision;
    const body = use(this.variable(variable));
    const binding = this.runtime(Kind.Bind, body.type, [value, body]);
    binding.detail = variable;
    binding.precision = body.precision;
    return binding;
  }

  /** `bind` for each of several values, in order. */
  bindAll(values: readonly Expression[], use: (values: Expression[]) => Expression): Expression {
    const bindFrom = (bound: Expression[]): Expression =>
      bound.length === values.length
        ? use(bound)
        : this.bind(values[bound.length], (value) => bindFrom([...bound, value]));
    return bindFrom([]);
  }

  /** A specialization constant of the IR, such as an array's size. */
  specialized(instruction: Instruction): Expression {
    const verbatim = this.verbatim(instruction);
    if (!isSpecialization(instruction.op)) return verbatim;
    verbatim.value = undefined;
    verbatim.traits = Trait.Specialized;
    return verbatim;
  }

  private fold(op: Opcode, type: Type, operands: readonly Expression[]): Value | undefined {
    const { onHazard } = this;
    return evaluate(op, type, operands, onHazard && ((what) => onHazard(what, op, type)));
  }

  private markWritten(place: Expression): void {
    const root = rootVariable(place);
    if (root) root.isWritten = true;
  }

  private selection(kind: Kind, type: Type, operands: readonly Expression[]): Expression {
    const selection = this.node(kind, type, operands);
    selection.precision = operands[0].precision;
    selection.access = operands[0].access;
    return selection;
  }

  /** A node that is never a constant, whatever its operands are. */
  runtime(kind: Kind, type: Type, operands: readonly Expression[]): Expression {
    const node = this.node(kind, type, operands);
    node.traits &= Trait.HasEffects;
    return node;
  }

  private node(kind: Kind, type: Type, operands: readonly Expression[]): Expression {
    const node = new Expression(kind, type, operands, this.position);
    node.summarize();
    if (node.depth > MAX_EXPRESSION_DEPTH) {
      const message = `this expression is more than ${MAX_EXPRESSION_DEPTH} operations deep`;
      fail("limit-exceeded", message, this.position, { hint: "split it into several statements" });
    }
    return node;
  }
}
