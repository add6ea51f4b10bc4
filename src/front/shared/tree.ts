// The typed tree that every source language is checked into. It has no language flag: conversions
// are explicit, names are resolved, and operators and built-ins have become opcodes.
import { withChangingFields } from "../../base/changing-fields.js";
import { NOWHERE, type Position } from "../../base/sources.js";
import { type Annotated, type Annotation, NO_ANNOTATIONS } from "../../ir/annotations.js";
import type { Builder } from "../../ir/builder.js";
import type { Instruction, Value } from "../../ir/instruction.js";
import type { EntryPoint } from "../../ir/module.js";
import type { Opcode } from "../../ir/opcodes.js";
import { BOOL, type Type, VOID } from "../../ir/types.js";
import { type LinkageType, Op, StorageClass } from "../../spirv/grammar/enums.generated.js";

/** Operands are evaluated in order. */
export const enum Kind {
  Constant,
  /** An operand that is in the IR already: a literal, a string, an instruction set. */
  Verbatim,
  Variable,
  /** `[struct]` */
  Member,
  /** `[array, matrix or vector, index]` */
  Index,
  /** `[vector]` */
  Swizzle,
  /** `[pointer]`: the memory that it points to. */
  Dereference,
  /** `[place]`: a pointer to it, as atomics take. */
  Address,
  /** One instruction of the IR, with the same operands. */
  Operation,
  /** Whatever IR its `Emitter` makes of the operands, where one plain instruction will not do. */
  Emitted,
  Call,
  /** A function itself, for an instruction that calls it. Its parameters are passed by value. */
  Function,
  /**
   * An argument that is copied out: `[place, outbound, inbound?]`. The last two convert `Current`
   * from the parameter's type and to it. Without `inbound`, nothing is copied in.
   */
  Output,
  /** `[place, value]`, where the value may use `Current`. It gives the new value. */
  Assign,
  /** Like `Assign`, but it gives what `Current` read. */
  PostAssign,
  /** What the place of the nearest assignment holds. The place is found only once. */
  Current,
  /** `[condition, then, else]`: only one arm runs. */
  Conditional,
  /** `[left, right]`, with `op` LogicalAnd or LogicalOr: the right runs only if it decides. */
  ShortCircuit,
  /** Gives its last operand. */
  Sequence,
  /** `[value, body]`: `variable` stands for the value in the body. */
  Bind,
}

/** Facts about an expression that follow from its parts. */
export const enum Trait {
  None = 0,
  HasEffects = 1 << 0,
  /** It is made of constants and specialization constants alone, and has at least one of those. */
  Specialized = 1 << 1,
  /** It mentions a constant by the user's name. */
  Named = 1 << 2,
}

export const enum Precision {
  /** As for a literal, which takes the precision of what it meets. */
  None,
  Low,
  Medium,
  High,
}

/** What memory qualifiers say of a place. */
export const enum Access {
  None = 0,
  ReadOnly = 1 << 0,
  WriteOnly = 1 << 1,
  Restrict = 1 << 2,
  Volatile = 1 << 3,
  Nontemporal = 1 << 4,
  NonPrivate = 1 << 5,
  ShaderCallCoherent = 1 << 6,
  SubgroupCoherent = 1 << 7,
  WorkgroupCoherent = 1 << 8,
  QueueFamilyCoherent = 1 << 9,
  DeviceCoherent = 1 << 10,
  AnyCoherent = ShaderCallCoherent |
    SubgroupCoherent |
    WorkgroupCoherent |
    QueueFamilyCoherent |
    DeviceCoherent,
  /** What says how accesses are ordered or cached, and not whether they are allowed. */
  Ordering = Volatile | Nontemporal | NonPrivate | AnyCoherent,
  Any = ReadOnly | WriteOnly | Restrict | Ordering,
}

export type Emitter = (builder: Builder, operands: Instruction[]) => Instruction;

const NO_COMPONENTS: readonly number[] = [];

/** Where the small fields of an expression lie in its `facts`. */
const enum Field {
  TraitMask = 7,
  PrecisionShift = 3,
  PrecisionMask = 3 << PrecisionShift,
  AccessShift = 5,
  AccessMask = 0x7ff << AccessShift,
  DepthShift = 16,
}

/**
 * One class for every kind, so that code which reads the tree stays monomorphic. Much of a
 * compile's time goes to allocating these, so it has as few fields as it can.
 */
export class Expression {
  /** Set if it is known at compile time. The operands stay, so that text output can keep names. */
  value: Value | undefined = undefined;
  /** What its kind needs besides operands. */
  detail: number | readonly number[] | Variable | FunctionDefinition | Instruction | Emitter = 0;
  private facts = 0;

  constructor(
    readonly kind: Kind,
    readonly type: Type,
    readonly operands: readonly Expression[],
    readonly position: Position,
  ) {}

  get traits(): Trait {
    return this.facts & Field.TraitMask;
  }

  set traits(traits: Trait) {
    this.facts = (this.facts & ~Field.TraitMask) | traits;
  }

  get precision(): Precision {
    return (this.facts & Field.PrecisionMask) >> Field.PrecisionShift;
  }

  set precision(precision: Precision) {
    this.facts = (this.facts & ~Field.PrecisionMask) | (precision << Field.PrecisionShift);
  }

  get access(): Access {
    return (this.facts & Field.AccessMask) >> Field.AccessShift;
  }

  set access(access: Access) {
    this.facts = (this.facts & ~Field.AccessMask) | (access << Field.AccessShift);
  }

  /** The length of the longest path down from it. */
  get depth(): number {
    return this.facts >> Field.DepthShift;
  }

  /** Sets what follows from the operands of a new node. */
  summarize(): void {
    const { operands } = this;
    let traits = Trait.None;
    let precision = 0;
    let deepest = 0;
    let isFixed = true;
    for (let i = 0; i < operands.length; i++) {
      const { facts, value } = operands[i];
      traits |= facts & Field.TraitMask;
      if ((facts & Field.PrecisionMask) > precision) precision = facts & Field.PrecisionMask;
      // The depth has the highest bits.
      if (facts > deepest) deepest = facts;
      isFixed &&= value !== undefined || (facts & Trait.Specialized) !== 0;
    }
    if (!isFixed) traits &= ~Trait.Specialized;
    if (this.type.scalar === BOOL) precision = 0;
    this.facts = traits | precision | (((deepest >> Field.DepthShift) + 1) << Field.DepthShift);
  }

  get op(): Opcode {
    const hasOpcode = this.kind === Kind.Operation || this.kind === Kind.ShortCircuit;
    return hasOpcode ? (this.detail as Opcode) : Op.Nop;
  }

  get member(): number {
    return this.kind === Kind.Member ? (this.detail as number) : 0;
  }

  get components(): readonly number[] {
    return this.kind === Kind.Swizzle ? (this.detail as readonly number[]) : NO_COMPONENTS;
  }

  get variable(): Variable | undefined {
    const hasVariable = this.kind === Kind.Variable || this.kind === Kind.Bind;
    return hasVariable ? (this.detail as Variable) : undefined;
  }

  get callee(): FunctionDefinition | undefined {
    const hasCallee = this.kind === Kind.Call || this.kind === Kind.Function;
    return hasCallee ? (this.detail as FunctionDefinition) : undefined;
  }

  get verbatim(): Instruction | undefined {
    return this.kind === Kind.Verbatim ? (this.detail as Instruction) : undefined;
  }
}

export const enum Role {
  Global,
  /** It gets memory only if it needs it. Otherwise it is a name for its initializer. */
  Local,
  /** It has a `value`, or is a specialization constant that is `lowered` from the start. */
  Constant,
  /** Passed by value. */
  Parameter,
  /** A parameter that is passed as a pointer: an output, or a handle. */
  Reference,
}

export class Variable implements Annotated {
  static readonly sample = withChangingFields(
    new Variable(Role.Local, "", VOID, StorageClass.Function, NOWHERE),
  );

  value: Value | undefined = undefined;
  /** The type in memory, where it is not `type`: that of a buffer, with its layout. */
  storedType: Type | undefined = undefined;
  /** A global's. A local's is in its declaration. */
  initializer: Expression | undefined = undefined;
  precision: Precision = Precision.None;
  access: Access = Access.None;
  isPrecise = false;
  isNonUniform = false;
  /** Anywhere but in its declaration. */
  isWritten = false;
  /** Whether an array or matrix in it is indexed by something that is not constant. */
  isIndexed = false;
  annotations: readonly Annotation[] = NO_ANNOTATIONS;
  /** Its value or its pointer in the function that is being lowered. */
  lowered: Instruction | undefined = undefined;

  constructor(
    /** Whether a method's object must be a reference is known only after its body. */
    public role: Role,
    public name: string,
    /** An array's size can be settled after its uses. */
    public type: Type,
    public storage: StorageClass,
    readonly position: Position,
  ) {}
}

export const enum StatementKind {
  Evaluate,
  Declare,
  If,
  Loop,
  Switch,
  Break,
  Continue,
  Return,
}

/** SPIR-V's control mask and its parameters. */
export type Hints = readonly number[];

export interface SwitchCase {
  readonly values: Expression[];
  isDefault: boolean;
  readonly body: Statement[];
  /** Whether its end goes on to the next case, and not out of the switch. */
  readonly fallsThrough: boolean;
  readonly position: Position;
}

/** Scopes are resolved already, so a block is a plain list. Jumps go to the innermost target. */
export type Statement = { readonly position: Position } & (
  | { readonly kind: StatementKind.Evaluate; readonly expression: Expression }
  | {
      readonly kind: StatementKind.Declare;
      readonly variable: Variable;
      readonly initializer: Expression | undefined;
    }
  | {
      readonly kind: StatementKind.If;
      readonly condition: Expression;
      readonly then: Statement[];
      readonly otherwise: Statement[];
      readonly hints: Hints;
    }
  | {
      readonly kind: StatementKind.Loop;
      /** The loop goes on while these hold: one before each trip, and one after `continuing`. */
      readonly firstTest: Expression | undefined;
      readonly lastTest: Expression | undefined;
      readonly body: Statement[];
      /** It and `lastTest` see none of the body's variables. */
      readonly continuing: Statement[];
      readonly hints: Hints;
    }
  | {
      readonly kind: StatementKind.Switch;
      readonly selector: Expression;
      readonly cases: SwitchCase[];
      readonly hints: Hints;
    }
  | { readonly kind: StatementKind.Break | StatementKind.Continue }
  | { readonly kind: StatementKind.Return; readonly value: Expression | undefined }
);

export interface FunctionDefinition {
  name: string;
  readonly result: Type;
  precision: Precision;
  isPrecise: boolean;
  parameters: Variable[];
  body: Statement[];
  position: Position;
  /** SPIR-V's function control mask. */
  control: number;
  /** In a library. An imported function has parameters and no body. */
  linkage?: LinkageType;
}

export interface EntryDefinition extends Omit<EntryPoint, "fn" | "varyings"> {
  readonly definition: FunctionDefinition;
  readonly varyings: readonly Variable[];
}

export interface Program {
  readonly globals: readonly Variable[];
  /** In source order. Those that no entry point reaches are left out of the IR. */
  readonly functions: readonly FunctionDefinition[];
  readonly entryPoints: readonly EntryDefinition[];
}

export const isSelection = ({ kind }: Expression): boolean =>
  kind === Kind.Member || kind === Kind.Index || kind === Kind.Swizzle;

/** What a chain of members, indices and swizzles starts from. */
export function baseOf(expression: Expression): Expression {
  while (isSelection(expression)) expression = expression.operands[0];
  return expression;
}

export function rootVariable(expression: Expression): Variable | undefined {
  const base = baseOf(expression);
  return base.kind === Kind.Variable ? base.variable : undefined;
}

/** Whether it is known by the time that a pipeline is made. */
export const isConstantOrSpecialized = ({ value, traits }: Expression): boolean =>
  value !== undefined || (traits & Trait.Specialized) !== 0;

export function evaluation(expression: Expression): Statement {
  return { kind: StatementKind.Evaluate, position: expression.position, expression };
}
