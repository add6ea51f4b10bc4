// Where each instruction may stand, and what its ids may name.
import { lazy } from "../../base/lazy.js";
import { ValueTable } from "../binary/value-table.js";
import { OperandKind } from "../grammar/enums.generated.js";
import { type GrammarEntry, instructionTable } from "../grammar/grammar.js";
import { SpirvVersion } from "../version.js";

/** The parts of a module, in the order that they must come. */
export const enum Section {
  Capabilities,
  Extensions,
  Imports,
  MemoryModel,
  AddressingMode,
  EntryPoints,
  ExecutionModes,
  Sources,
  Names,
  Processes,
  Annotations,
  Declarations,
  Functions,
}

export const enum Trait {
  None = 0,
  Type = 1 << 0,
  Constant = 1 << 1,
  Terminator = 1 << 2,
  /** May stand in a function as well as among the declarations. */
  AlsoLocal = 1 << 3,
  /** Says something about its operands without using them, so they may be anything. */
  Describes = 1 << 4,
  TakesTypes = 1 << 5,
  TakesLabels = 1 << 6,
  TakesFunctions = 1 << 7,
  /** Its operands may be defined after it. */
  LooksAhead = 1 << 8,
  /** Of logical pointers, always. */
  TakesPointers = 1 << 9,
  MakesPointer = 1 << 10,
  /** Of logical pointers, given a variable pointers capability. */
  TakesVariablePointers = 1 << 11,
  MakesVariablePointer = 1 << 12,
  /** May take the 8- and 16-bit numbers that a storage capability alone allows. */
  TakesNarrow = 1 << 13,
  /** Every module has it, whatever its version and capabilities. */
  Universal = 1 << 14,
}

export interface OpcodeFacts {
  readonly section: Section;
  readonly traits: Trait;
}

// Patterns match the grammar's names whole, so that a new extension's instructions find their place.
const TYPES = "Type.*";
const CONSTANTS = "(Spec)?Constant(?!FunctionPointer).*|GraphConstantARM";
const ANNOTATIONS = "(Group)?(Member)?Decorate.*|DecorationGroup";
const ALSO_LOCAL = "Variable|UntypedVariableKHR|Undef|PoisonKHR|Line|NoLine|ExtInst.*";

const SECTIONS: readonly (readonly [Section, string])[] = [
  [Section.Capabilities, "(Conditional)?Capability.*"],
  [Section.Extensions, "(Conditional)?Extension.*"],
  [Section.Imports, "ExtInstImport"],
  [Section.MemoryModel, "MemoryModel"],
  [Section.AddressingMode, "SamplerImageAddressingModeNV"],
  [Section.EntryPoints, "(Conditional)?EntryPoint.*"],
  [Section.ExecutionModes, "ExecutionMode.*"],
  [Section.Sources, "Source.*|String"],
  [Section.Names, "Name|MemberName"],
  [Section.Processes, "ModuleProcessed"],
  [Section.Annotations, ANNOTATIONS],
  [Section.Declarations, `${TYPES}|${CONSTANTS}|${ALSO_LOCAL}|(Alias|Asm[TI]).*|ConstantFunc.*`],
];

const TRAITS: readonly (readonly [Trait, string])[] = [
  [Trait.Type | Trait.TakesTypes | Trait.TakesNarrow, TYPES],
  [Trait.Constant, CONSTANTS],
  [
    Trait.Terminator,
    "Branch.*|Switch|Return.*|Kill|Unreachable|Terminate(Invocation|RayKHR)|" +
      "IgnoreIntersectionKHR|EmitMeshTasksEXT|AbortKHR",
  ],
  [Trait.AlsoLocal, ALSO_LOCAL],
  [Trait.Describes, "Source|Line"],
  [Trait.Describes | Trait.LooksAhead, `${ANNOTATIONS}|(Member)?Name|EntryPoint|ExecutionMode.*`],
  [Trait.LooksAhead, "Phi|TypeForwardPointer|ExtInstWithForwardRefsKHR"],
  [
    Trait.TakesTypes,
    "Function|Untyped.*|CooperativeMatrixLength.*|SpecConstantOp|ConstantSizeOfEXT|AbortKHR|" +
      "IsNodePayloadValidAMDX|.*INTEL",
  ],
  [Trait.TakesLabels, "Branch.*|Switch|Phi|LoopMerge|SelectionMerge"],
  [
    Trait.TakesFunctions,
    "FunctionCall|EnqueueKernel|GetKernel.*|CooperativeMatrix(PerElementOp|Reduce|LoadTensor)NV|" +
      ".*INTEL",
  ],
  [
    Trait.TakesPointers,
    "Load|Store|(InBounds)?AccessChain|FunctionCall|ImageTexelPointer|CopyMemory.*|CopyObject|" +
      "ArrayLength|Atomic.*|ExtInst.*|Variable|SpecConstantOp|.*(KHR|EXT|NV|AMDX?|ARM|QCOM|INTEL)",
  ],
  [Trait.TakesVariablePointers, "ReturnValue|Ptr.*|Select|Phi"],
  [
    Trait.MakesPointer,
    "(Untyped)?(Variable|(InBounds)?AccessChain|ImageTexelPointer)(KHR|EXT)?|FunctionParameter|" +
      "CopyObject|Undef|RawAccessChainNV|AllocateNodePayloadsAMDX|BufferPointerEXT",
  ],
  [
    Trait.MakesVariablePointer,
    "Select|Phi|Function|FunctionCall|(Untyped)?PtrAccessChain(KHR)?|Load|ConstantNull",
  ],
  [Trait.TakesNarrow, "CopyObject|Store|[FSU]Convert"],
];

const isUniversal = ({ capabilities, version, lastVersion }: GrammarEntry): boolean =>
  capabilities.length === 0 && version === SpirvVersion.V1_0 && lastVersion === SpirvVersion.Never;

function classify(entry: GrammarEntry): OpcodeFacts {
  const { name, operands } = entry;
  const matches = (pattern: string): boolean => new RegExp(`^(?:${pattern})$`).test(name);
  let traits = isUniversal(entry) ? Trait.Universal : Trait.None;
  for (const [trait, pattern] of TRAITS) if (matches(pattern)) traits |= trait;
  if (operands[0]?.kind !== OperandKind.IdResult) traits &= ~Trait.Type;
  const section = SECTIONS.find(([, pattern]) => matches(pattern))?.[0] ?? Section.Functions;
  return { section, traits };
}

/** For the opcodes that the grammar has. */
export const opcodeFacts = lazy(
  () => new ValueTable((op) => classify(instructionTable().get(op) as GrammarEntry)),
);

export const hasTrait = ({ traits }: { readonly traits: Trait }, trait: Trait): boolean =>
  (traits & trait) !== 0;
