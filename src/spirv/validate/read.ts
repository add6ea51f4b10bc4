// The first pass. It decodes the module, and checks the order of its sections, the nesting of
// functions and blocks, and that each id is defined once.
import { isDebugInfo } from "../binary/debug-sets.js";
import { Decoder } from "../binary/decoder.js";
import { Op, OperandKind, StorageClass } from "../grammar/enums.generated.js";
import type { ExtendedSet } from "../grammar/extended.js";
import { versionText } from "../version.js";
import {
  checkCapabilities,
  checkEnumerants,
  checkOpcode,
  declareCapability,
} from "./capabilities.js";
import { Block, Instruction, type Module, Routine } from "./module.js";
import { opcodeFacts, Section, Trait } from "./opcodes.js";
import { Type } from "./type.js";
import { checkLimit, opName, reject } from "./violation.js";

const SECTION_NAMES: Readonly<Record<Section, string>> = {
  [Section.Capabilities]: "capabilities",
  [Section.Extensions]: "extensions",
  [Section.Imports]: "imports",
  [Section.MemoryModel]: "memory model",
  [Section.AddressingMode]: "image addressing mode",
  [Section.EntryPoints]: "entry points",
  [Section.ExecutionModes]: "execution modes",
  [Section.Sources]: "debug strings and sources",
  [Section.Names]: "debug names",
  [Section.Processes]: "OpModuleProcessed instructions",
  [Section.Annotations]: "decorations",
  [Section.Declarations]: "types, constants and global variables",
  [Section.Functions]: "functions",
};

/** Whether an instruction is of a set that only informs debuggers and other tools. */
export function isInformative(instruction: Instruction): boolean {
  const { op, module } = instruction;
  if (op !== Op.ExtInst && op !== Op.ExtInstWithForwardRefsKHR) return false;
  const set = module.imports.get(instruction.word(0));
  return set !== undefined && (set.isNonSemantic || isDebugInfo(set));
}

const describesSource = (instruction: Instruction): boolean =>
  isInformative(instruction) && isDebugInfo(instruction.module.imports.get(instruction.word(0)));

class Reader {
  private readonly decoder: Decoder;
  private section = Section.Capabilities;
  private hasMemoryModel = false;
  private hasDefinitions = false;
  private locals = 0;
  private routine: Routine | undefined = undefined;
  private block: Block | undefined = undefined;
  /** Whether the block has had only what may precede a phi or a variable. */
  private atBlockStart = false;

  constructor(private readonly module: Module) {
    this.decoder = new Decoder(module.binary);
  }

  read(): void {
    const { module, decoder } = this;
    const facts = opcodeFacts();
    while (decoder.next()) {
      const { section, traits } = facts.get(decoder.op);
      const instruction = this.decode(traits);
      if (traits & Trait.Type) instruction.declared = new Type(instruction.op, instruction);
      if (this.routine) this.placeInFunction(instruction, this.routine, section, traits);
      else this.placeInModule(instruction, section);
      module.instructions.push(instruction);
      if (section === Section.Capabilities) continue;
      if (!(traits & Trait.Universal)) checkOpcode(instruction, decoder.entry);
      if (decoder.hasEnumerants) checkEnumerants(instruction, decoder);
    }
    if (this.routine) reject(this.routine.definition, "this function has no OpFunctionEnd");
    if (!this.hasMemoryModel) reject(module.nothing, "the module has no OpMemoryModel");
  }

  private decode(traits: Trait): Instruction {
    const { module, decoder } = this;
    const { op, offset, end, resultId, typeId, kinds, operandCount } = decoder;
    const skipped = (typeId === 0 ? 0 : 1) + (resultId === 0 ? 0 : 1);
    const start = offset + 1 + skipped;
    const instruction = new Instruction(
      module,
      op,
      traits,
      offset,
      resultId,
      typeId,
      start,
      end - start,
    );
    instruction.firstReference = module.references.length;
    for (let i = skipped; i < operandCount; i++) {
      const isId = kinds[i] >= OperandKind.IdMemorySemantics && kinds[i] <= OperandKind.IdRef;
      if (isId) module.references.push(decoder.word(i));
    }
    instruction.endReference = module.references.length;
    if (typeId !== 0) instruction.type = module.definition(typeId).declared;
    if (resultId !== 0) this.define(instruction);
    return instruction;
  }

  private define(instruction: Instruction): void {
    const { definitions, binary } = this.module;
    const { id } = instruction;
    if (id >= binary.bound) {
      reject(instruction, `id ${id} is not below the header's bound of ${binary.bound}`);
    }
    if (definitions[id]) reject(instruction, `${instruction} is defined twice`);
    definitions[id] = instruction;
  }

  private placeInModule(instruction: Instruction, section: Section): void {
    const { module } = this;
    const { op } = instruction;
    if (this.section === Section.Functions) {
      if (op === Op.Line || op === Op.NoLine || isInformative(instruction)) return;
    }
    if (section < this.section) {
      const name = SECTION_NAMES[this.section];
      reject(instruction, `${opName(instruction)} must come before the ${name}`);
    }
    if (section > Section.MemoryModel && !this.hasMemoryModel) {
      reject(instruction, `${opName(instruction)} must come after an OpMemoryModel`);
    }
    this.section = section;
    switch (op) {
      case Op.Capability:
        return declareCapability(module, instruction.word(0));
      case Op.Extension:
        module.extensions.add(instruction.string(0));
        return;
      case Op.ExtInstImport:
        module.imports.set(instruction.id, this.decoder.importedSet(instruction.id) as ExtendedSet);
        return;
      case Op.MemoryModel:
        if (this.hasMemoryModel) reject(instruction, "a module has only one OpMemoryModel");
        this.hasMemoryModel = true;
        module.addressing = instruction.word(0);
        module.memoryModel = instruction.word(1);
        return checkCapabilities(module);
      case Op.Function:
        this.routine = instruction.routine = new Routine(instruction, module.instructions.length);
        module.routines.push(this.routine);
        return;
      case Op.Variable:
      case Op.UntypedVariableKHR:
        module.variables.push(instruction);
        return;
    }
    const isComputed = op === Op.ExtInst && !isInformative(instruction);
    if (section === Section.Functions || isComputed) {
      reject(instruction, `${opName(instruction)} must be inside a function`);
    }
  }

  private placeInFunction(
    instruction: Instruction,
    routine: Routine,
    section: Section,
    traits: Trait,
  ): void {
    if (section !== Section.Functions && !(traits & Trait.AlsoLocal)) {
      reject(instruction, `${opName(instruction)} cannot be inside a function`);
    }
    instruction.routine = routine;
    switch (instruction.op) {
      case Op.Function:
        return reject(instruction, `function ${routine.definition} has no OpFunctionEnd`);
      case Op.FunctionParameter:
        if (routine.blocks.length > 0) reject(instruction, "parameters must follow OpFunction");
        routine.parameters.push(instruction);
        return;
      case Op.Label:
        this.expectNoOpenBlock(instruction);
        this.block = instruction.block = new Block(instruction, routine.blocks.length);
        this.atBlockStart = true;
        routine.blocks.push(this.block);
        return;
      case Op.FunctionEnd:
        return this.endFunction(instruction, routine);
      default:
        return this.placeInBlock(instruction, traits);
    }
  }

  private placeInBlock(instruction: Instruction, traits: Trait): void {
    const { block } = this;
    const { op } = instruction;
    const isLine = op === Op.Line || op === Op.NoLine;
    if (!block) {
      if (isLine || describesSource(instruction)) return;
      reject(instruction, `${opName(instruction)} must be in a block, which starts with OpLabel`);
    }
    instruction.block = block;
    if (block.merge) this.checkFollowsMerge(instruction, block.merge);
    if (op === Op.Phi) {
      if (block.index === 0) reject(instruction, "a function's first block cannot have an OpPhi");
      if (!this.atBlockStart) reject(instruction, "OpPhi must be at the start of its block");
    } else if (instruction.isVariable) {
      const isLocal = instruction.word(0) === StorageClass.Function;
      if (!isLocal) reject(instruction, "a variable in a function must be in Function storage");
      checkLimit(instruction, ++this.locals, "local-variables", "local variables");
      if (block.index > 0 || !this.atBlockStart) {
        reject(instruction, "variables must be at the start of their function's first block");
      }
    } else if (this.atBlockStart && !isLine && !describesSource(instruction)) {
      this.atBlockStart = false;
    }
    if (op === Op.SelectionMerge || op === Op.LoopMerge) block.merge = instruction;
    if (traits & Trait.Terminator) {
      block.terminator = instruction;
      this.block = undefined;
    }
  }

  private checkFollowsMerge({ op }: Instruction, merge: Instruction): void {
    const other = merge.op === Op.LoopMerge ? Op.Branch : Op.Switch;
    if (op === Op.BranchConditional || op === other) return;
    const expected = `OpBranchConditional or ${opName({ op: other })}`;
    reject(merge, `${opName(merge)} must come directly before an ${expected}`);
  }

  private endFunction(instruction: Instruction, routine: Routine): void {
    this.expectNoOpenBlock(instruction);
    if (routine.blocks.length > 0) this.hasDefinitions = true;
    else if (this.hasDefinitions) {
      reject(routine.definition, "functions without a body must come before those with one");
    }
    this.locals = 0;
    routine.end = this.module.instructions.length + 1;
    this.routine = undefined;
  }

  private expectNoOpenBlock(instruction: Instruction): void {
    if (this.block) reject(instruction, `block ${this.block} must end with a branch or a return`);
  }
}

export function checkHeader({ binary, settings, nothing, words, limits }: Module): void {
  if (binary.version > settings.version) {
    const [found, newest] = [binary.version, settings.version].map(versionText);
    reject(nothing, `the module is SPIR-V ${found}, and the target takes ${newest} at most`);
  }
  if (binary.bound > limits["id-bound"]) {
    reject(
      nothing,
      `the id bound of ${binary.bound} is more than the limit of ${limits["id-bound"]}`,
    );
  }
  if (words[4] !== 0) reject(nothing, "the header's last word is reserved, and must be 0");
}

export function readInstructions(module: Module): void {
  new Reader(module).read();
}
