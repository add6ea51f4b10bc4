// What holds for every use of an id: it is defined, in time and in reach, and is the right sort of
// thing. After this, an operand of an ordinary instruction is known to be a value with a type.
import { Capability, Decoration, Op } from "../grammar/enums.generated.js";
import { checkGlobalUse } from "./instructions/variables.js";
import type { Instruction } from "./module.js";
import { Trait } from "./opcodes.js";
import { isInformative } from "./read.js";
import { Holds, type Type } from "./type.js";
import { opName, reject } from "./violation.js";

const isLogicalPointer = (type: Type): boolean =>
  (type.holds & Holds.LogicalPointer) !== 0 && type.isPointer;

function checkPointerRole(user: Instruction, traits: Trait, always: Trait, variable: Trait): void {
  const { module } = user;
  if (traits & always || module.hasFreePointers) return;
  if (traits & variable && module.hasVariablePointers) return;
  const verb = always === Trait.MakesPointer ? "give" : "take";
  const unless = traits & variable ? " without a variable pointers capability" : "";
  reject(user, `${opName(user)} cannot ${verb} a logical pointer${unless}`);
}

function checkResultType(instruction: Instruction, traits: Trait): void {
  const { type, typeId, module } = instruction;
  if (type.op === Op.Nop) {
    const { id, offset } = module.definition(typeId);
    const isLate = offset > instruction.offset;
    const problem = id === 0 ? "is not defined" : isLate ? "is defined later" : "is not a type";
    reject(instruction, `the result type %${typeId} ${problem}`);
  }
  if (type.op === Op.TypeFunction) reject(instruction, "a value cannot have a function type");
  if (isLogicalPointer(type)) {
    checkPointerRole(instruction, traits, Trait.MakesPointer, Trait.MakesVariablePointer);
  }
}

function checkNonValue(user: Instruction, traits: Trait, used: Instruction): void {
  if (used.op === Op.Label) {
    if (!(traits & Trait.TakesLabels)) reject(user, `${used} is a label, not a value`);
  } else if (used.declared.op !== Op.Nop) {
    if (!(traits & Trait.TakesTypes)) reject(user, `${used} is a type, not a value`);
    if (used.op !== Op.TypeFunction || user.op === Op.Function) return;
    if (user.op === Op.TypePointer && user.module.has(Capability.FunctionPointersINTEL)) return;
    reject(user, `only OpFunction can use the function type ${used}`);
  } else if (used.op !== Op.ExtInstImport || user.op !== Op.ExtInst) {
    if (user.op < Op.AsmTargetINTEL) reject(user, `${used} is an ${opName(used)}, not a value`);
  }
}

function checkValue(user: Instruction, traits: Trait, used: Instruction): void {
  const { module } = user;
  const { type } = used;
  if (used.op === Op.ExtInst && isInformative(used)) {
    reject(user, `${used} is non-semantic, so only non-semantic instructions can use it`);
  }
  if (type.holds === Holds.Nothing) return;
  if (type.holds & module.storageOnly && !(traits & Trait.TakesNarrow)) {
    const needed = "the Int8, Int16 or Float16 capability";
    reject(user, `without ${needed}, ${used} can only be stored, copied or converted in width`);
  }
  if (isLogicalPointer(type)) {
    checkPointerRole(user, traits, Trait.TakesPointers, Trait.TakesVariablePointers);
  }
  if (used.op === Op.SampledImage && used.block !== user.block) {
    reject(user, `the sampled image ${used} must be used in the block that makes it`);
  }
}

function mayComeLater(user: Instruction, traits: Trait, used: Instruction): boolean {
  if (traits & Trait.LooksAhead || used.op === Op.Label) return true;
  if (used.op === Op.Function && traits & Trait.TakesFunctions) return true;
  if (traits & Trait.Type) return used.declared.isAnnounced;
  return isInformative(user) && !user.module.imports.get(user.word(0))?.isNonSemantic;
}

/** Keeps, once for each function, the globals that interfaces and built-ins have rules about. */
function noteGlobal(user: Instruction, used: Instruction): void {
  const { routine } = user;
  if (!routine || used.mark === -routine.start) return;
  if (!used.isVariable && !used.has(Decoration.BuiltIn)) return;
  used.mark = -routine.start;
  routine.globals.push(used);
  if (used.isVariable) checkGlobalUse(user, used);
}

export function checkReferences(user: Instruction): void {
  const { module, traits } = user;
  if (user.typeId !== 0) checkResultType(user, traits);
  const describes = (traits & Trait.Describes) !== 0 || isInformative(user);
  for (let i = user.firstReference; i < user.endReference; i++) {
    const id = module.references[i];
    const used = module.definitions[id];
    if (!used) reject(user, `%${id} is not defined`);
    if (used.offset >= user.offset && !mayComeLater(user, traits, used)) {
      reject(user, `${used} is used before its definition`);
    }
    if (used.op === Op.Function) {
      const isPointedTo = module.has(Capability.FunctionPointersINTEL);
      if (describes || traits & Trait.TakesFunctions || isPointedTo) continue;
      reject(user, `${used} is a function, not a value`);
    }
    if (!used.routine) noteGlobal(user, used);
    else if (user.routine && used.routine !== user.routine) {
      reject(user, `${used} belongs to another function, ${used.routine.definition}`);
    }
    if (describes) continue;
    if (used.typeId === 0) checkNonValue(user, traits, used);
    else checkValue(user, traits, used);
  }
}
