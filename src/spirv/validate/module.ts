// A module as the rules see it. Look-ups never give `undefined`: an absent operand is an OpNop
// without a type, which no rule accepts, so rules can follow operands without guarding each step.
import type { BinaryModule } from "../binary/module.js";
import { readString } from "../binary/strings.js";
import {
  AddressingModel,
  type Capability,
  type Decoration,
  type ExecutionMode,
  type ExecutionModel,
  MemoryModel,
  Op,
} from "../grammar/enums.generated.js";
import type { ExtendedSet } from "../grammar/extended.js";
import type { SpirvVersion } from "../version.js";
import type { Models } from "./models.js";
import { opcodeFacts, Trait } from "./opcodes.js";
import { IMPLIED, type Limit, LIMITS, type Relaxation, type Settings } from "./settings.js";
import { Kind, Type } from "./type.js";

export interface AppliedDecoration {
  readonly kind: Decoration;
  /** Its first parameter. */
  readonly value: number;
  readonly source: Instruction;
}

/** At most one of each kind, so that a search is short. */
export type Decorations = readonly AppliedDecoration[];

export const UNDECORATED: Decorations = [];
const NO_MEMBERS: Decorations[] = [];

export function findDecoration(list: Decorations, kind: Decoration): AppliedDecoration | undefined {
  for (let i = 0; i < list.length; i++) if (list[i].kind === kind) return list[i];
  return undefined;
}

export class Instruction {
  type: Type;
  /** The type that this instruction declares. */
  declared: Type;
  routine: Routine | undefined = undefined;
  block: Block | undefined = undefined;
  decorations = UNDECORATED;
  memberDecorations = NO_MEMBERS;
  /** For a pointer: what the access chains and copies that made it started from. */
  root: Instruction = this;
  /** The ids that it uses, bar its result type, are this range of `Module.references`. */
  firstReference = 0;
  endReference = 0;
  /** The latest walk to meet this instruction. See `Module.newMark`. */
  mark = 0;

  constructor(
    readonly module: Module,
    readonly op: Op,
    readonly traits: Trait,
    readonly offset: number,
    readonly id: number,
    readonly typeId: number,
    /** The offset of word 0: the first after the result type and the result. */
    readonly start: number,
    /** The number of words from there on. */
    readonly length: number,
  ) {
    this.type = this.declared = module.noType;
  }

  word(index: number): number {
    return index < this.length ? this.module.words[this.start + index] : 0;
  }

  string(index: number): string {
    return readString(this.module.words, this.start + index);
  }

  /** The definition of the id in a word. */
  operand(index: number): Instruction {
    return this.module.definition(this.word(index));
  }

  /** The type of the value in a word. */
  typeOf(index: number): Type {
    return this.operand(index).type;
  }

  has(kind: Decoration): boolean {
    return findDecoration(this.decorations, kind) !== undefined;
  }

  decoration(kind: Decoration): number | undefined {
    return findDecoration(this.decorations, kind)?.value;
  }

  member(index: number): Decorations {
    return index < this.memberDecorations.length ? this.memberDecorations[index] : UNDECORATED;
  }

  get isVariable(): boolean {
    return this.op === Op.Variable || this.op === Op.UntypedVariableKHR;
  }

  /** The value of an integer constant that specialization cannot change. */
  get integer(): number | undefined {
    const { type } = this;
    if (!type.isScalar(Kind.Int)) return undefined;
    if (this.op === Op.ConstantNull) return 0;
    if (this.op !== Op.Constant) return undefined;
    const isSigned = type.kind === Kind.Signed;
    if (type.width <= 32) return isSigned ? this.word(0) | 0 : this.word(0);
    return (isSigned ? this.word(1) | 0 : this.word(1)) * 2 ** 32 + this.word(0);
  }

  /** The instruction that an OpSpecConstantOp performs. */
  wrapped(): Instruction {
    const { module, offset, id, typeId, start, length } = this;
    const op = this.word(0);
    const { traits } = opcodeFacts().get(op);
    const inner = new Instruction(module, op, traits, offset, id, typeId, start + 1, length - 1);
    inner.type = this.type;
    return inner;
  }

  /** Messages hold ids in this form, and get friendly names when they are reported. */
  toString(): string {
    return `%${this.id}`;
  }
}

export class Block {
  terminator: Instruction;
  merge: Instruction | undefined = undefined;
  /** Each listed once. */
  readonly successors: Block[] = [];
  readonly predecessors: Block[] = [];

  constructor(
    readonly label: Instruction,
    /** In its function. */
    readonly index: number,
  ) {
    this.terminator = label;
  }

  toString(): string {
    return `%${this.label.id}`;
  }
}

/** An instruction that some entry points may not reach. */
export interface Restriction {
  readonly instruction: Instruction;
  readonly forbidden: Models;
  readonly subject: string;
}

/** An OpFunction with its body. */
export class Routine {
  readonly parameters: Instruction[] = [];
  readonly blocks: Block[] = [];
  /** Each listed once. */
  readonly callees: Routine[] = [];
  /** The first and the latest of the calls to it. */
  firstCall: Instruction | undefined = undefined;
  lastCall: Instruction | undefined = undefined;
  /** Its OpSetMeshOutputsEXT instructions. */
  readonly meshOutputs: Instruction[] = [];
  /** The module-scope variables that the body names, and constants that are built-ins. */
  readonly globals: Instruction[] = [];
  readonly restrictions: Restriction[] = [];
  /** Of the entry points that reach it. */
  models = 0 as Models;
  /** Its range of `Module.instructions`. */
  end = 0;

  constructor(
    readonly definition: Instruction,
    readonly start: number,
  ) {}
}

/** The modes that are given for each float width have a string as their key. */
export type Modes = Map<ExecutionMode | string, Instruction>;

export interface EntryPoint {
  readonly instruction: Instruction;
  readonly model: ExecutionModel;
  readonly routine: Routine;
  readonly name: string;
  readonly variables: readonly Instruction[];
  /** Shared by the entry points of one function. */
  readonly modes: Modes;
}

const SCALAR_LAYOUTS: readonly Relaxation[] = [
  "scalar-block-layout",
  "workgroup-scalar-block-layout",
];

export class Module {
  readonly words: Uint32Array;
  readonly version: SpirvVersion;
  readonly isVulkan: boolean;
  /**
   * Whether those of Vulkan's rules apply that every shading language has too: on recursion, the
   * types and stages of built-ins, shared locations, and stores to uniforms.
   */
  readonly hasShaderRules: boolean;
  readonly nothing: Instruction;
  readonly noType: Type;

  readonly instructions: Instruction[] = [];
  /** By id. The engine makes it a dictionary if ids are sparse. */
  readonly definitions: (Instruction | undefined)[];
  readonly references: number[] = [];
  readonly routines: Routine[] = [];
  readonly variables: Instruction[] = [];
  readonly entryPoints: EntryPoint[] = [];
  /** Whatever has a decoration, on itself or on a member. */
  readonly decorated: Instruction[] = [];

  /** With those that they imply. */
  readonly capabilities = new Set<Capability>();
  readonly extensions = new Set<string>();
  readonly imports = new Map<number, ExtendedSet>();
  /** The types that may be declared only once, by a hash of their words. */
  readonly uniqueTypes = new Map<number, Instruction[]>();
  /** Pairs of types that OpCopyLogical has found alike. */
  readonly logicalMatches = new Set<string>();
  addressing = AddressingModel.Logical;
  memoryModel = MemoryModel.Simple;
  isShader = false;
  hasVariablePointers = false;
  /** The narrow numbers that the module may store and convert, but not compute with. */
  storageOnly = 0;

  readonly limits: Record<Limit, number>;

  private readonly relaxations: ReadonlySet<Relaxation>;
  private marks = 0;

  constructor(
    readonly binary: BinaryModule,
    readonly settings: Settings,
  ) {
    this.words = binary.words;
    this.version = binary.version;
    this.isVulkan = settings.vulkan !== undefined;
    this.hasShaderRules = this.isVulkan || settings.isForText === true;
    const { relax = [], scalarBlockLayout, limits } = settings;
    const scalar = scalarBlockLayout ? SCALAR_LAYOUTS : [];
    this.relaxations = new Set([
      ...relax,
      ...scalar,
      ...relax.flatMap((name) => IMPLIED[name] ?? []),
    ]);
    this.limits = { ...LIMITS, ...limits };
    this.definitions = new Array(Math.min(binary.bound, binary.words.length));
    this.nothing = new Instruction(this, Op.Nop, Trait.None, 0, 0, 0, 0, 0);
    this.noType = this.nothing.type = this.nothing.declared = new Type(Op.Nop, this.nothing);
  }

  /** Whether every pointer is an address, so that the limits on logical pointers do not apply. */
  get hasAddresses(): boolean {
    const { addressing } = this;
    return addressing === AddressingModel.Physical32 || addressing === AddressingModel.Physical64;
  }

  /** Whether a logical pointer may be kept in a variable, returned and passed as any other value. */
  get hasFreePointers(): boolean {
    return this.hasAddresses || this.allows("relax-logical-pointer");
  }

  allows(relaxation: Relaxation): boolean {
    return this.relaxations.has(relaxation);
  }

  definition(id: number): Instruction {
    return this.definitions[id] ?? this.nothing;
  }

  has(capability: Capability): boolean {
    return this.capabilities.has(capability);
  }

  /** A number that no instruction is marked with yet, which spares a walk its visited set. */
  newMark(): number {
    return ++this.marks;
  }
}
