// What an entry point uses, and how. As in Vulkan and WebGPU, a use is static: any mention in a
// function that the entry point can call.
import { isComparison } from "../ir/images.js";
import { bodyOf, type Instruction, numberOf } from "../ir/instruction.js";
import type { EntryPoint, Module } from "../ir/module.js";
import { Ir } from "../ir/opcodes.js";
import { isAccessChain } from "../ir/pointers.js";
import { isSpecialization } from "../ir/traits.js";
import { isHandle, type Type, TypeKind, withoutArrays } from "../ir/types.js";
import { reachableFrom, walk } from "../ir/walk.js";
import { Op } from "../spirv/grammar/enums.generated.js";
import type { Changes } from "./changes.js";

/** Stands for every member, where the index of one could stand. */
const WHOLE = -1;

function addTo<Key, Item>(map: Map<Key, Set<Item>>, key: Key, item: Item): void {
  map.set(key, (map.get(key) ?? new Set<Item>()).add(item));
}

function holdsHandle(type: Type): boolean {
  return isHandle(withoutArrays(type.kind === TypeKind.Pointer ? type.element : type));
}

/** The member of a block, or of an array of blocks, that an instruction selects in `variable`. */
function selectedMember(user: Instruction, variable: Instruction): number {
  if (user.op === Op.ArrayLength) return numberOf(user.operands[1]);
  if (!isAccessChain(user)) return WHOLE;
  let at = 1;
  let type = variable.type.element;
  for (; type.kind === TypeKind.Array; type = type.element) at++;
  return type.kind === TypeKind.Struct && user.operands[at] ? numberOf(user.operands[at]) : WHOLE;
}

export class Usage {
  /** The textures and samplers that take part in a depth comparison. */
  readonly compared = new Set<Instruction>();
  /** For each texture, the samplers that it is used with. */
  readonly samplers = new Map<Instruction, Set<Instruction>>();

  private readonly members = new Map<Instruction, Set<number>>();
  private readonly specializations = new Set<Instruction>();
  private readonly seenTypes = new Set<Type>();
  /** The handles that go into each parameter, local variable, function result or `If`. */
  private readonly inflows = new Map<Instruction, Set<Instruction>>();
  private readonly globals: Set<Instruction>;

  /** The entry point's name in the output. */
  readonly name: string;

  constructor(
    module: Module,
    readonly entry: EntryPoint,
    changes: Changes | undefined,
  ) {
    this.name = changes?.outputNames.get(entry.fn) ?? entry.name;
    this.globals = new Set(module.globals);
    const imageUses: Instruction[] = [];
    for (const size of entry.workgroupSize ?? []) this.noteConstant(size);
    for (const fn of reachableFrom(module, [entry.fn]).functions) {
      walk(bodyOf(fn), (instruction) => {
        if (changes?.liveness?.isDead(instruction)) return;
        const { op } = instruction;
        this.note(instruction, fn);
        if (op === Op.SampledImage || op === Ir.Intrinsic || isComparison(op))
          imageUses.push(instruction);
      });
    }
    for (const use of imageUses) this.noteImageUse(use);
  }

  /** Of a global variable or a specialization constant. */
  uses(thing: Instruction): boolean {
    return this.members.has(thing) || this.specializations.has(thing);
  }

  usesMember(variable: Instruction, index: number): boolean {
    const members = this.members.get(variable);
    return members !== undefined && (members.has(index) || members.has(WHOLE));
  }

  private note(instruction: Instruction, fn: Instruction): void {
    const { op, type, operands, blocks } = instruction;
    if (op === Op.Variable) this.noteType(type.element);
    for (const operand of operands) {
      if (!this.globals.has(operand)) {
        this.noteConstant(operand);
        continue;
      }
      addTo(this.members, operand, selectedMember(instruction, operand));
      this.noteType(operand.type.element);
      for (const initializer of operand.operands) this.noteConstant(initializer);
    }
    if (op === Op.FunctionCall) {
      operands[0].operands.forEach((parameter, i) => this.flow(operands[i + 1], parameter));
    } else if (op === Op.Store) {
      this.flow(operands[1], operands[0]);
    } else if (op === Op.ReturnValue) {
      this.flow(operands[0], fn);
    }
    for (const arm of blocks) {
      const yielded = arm.at(-1)?.operands.at(0);
      if (yielded && holdsHandle(type)) this.flow(yielded, instruction);
    }
  }

  private noteConstant(value: Instruction): void {
    if (!isSpecialization(value.op) || this.specializations.has(value)) return;
    this.specializations.add(value);
    for (const operand of value.operands) this.noteConstant(operand);
  }

  private noteType(type: Type): void {
    if (this.seenTypes.has(type)) return;
    this.seenTypes.add(type);
    if (type.countValue) this.noteConstant(type.countValue);
    if (type.kind === TypeKind.Array) this.noteType(type.element);
    for (const member of type.members) this.noteType(member.type);
  }

  private flow(value: Instruction, into: Instruction): void {
    if (holdsHandle(value.type)) addTo(this.inflows, into, value);
  }

  private noteImageUse({ op, operands }: Instruction): void {
    const [image, sampler] = operands.filter(({ type }) => holdsHandle(type));
    const sources = image ? this.sourcesOf(image) : [];
    if (isComparison(op)) {
      for (const source of sources) this.compared.add(source);
      return;
    }
    for (const partner of sampler ? this.sourcesOf(sampler) : []) {
      for (const texture of sources) addTo(this.samplers, texture, partner);
    }
  }

  /** The globals that a handle may have come from. */
  private sourcesOf(handle: Instruction): Instruction[] {
    const reached = new Set([handle]);
    for (const value of reached) {
      for (const source of this.inflows.get(value) ?? []) reached.add(source);
      if (value.op === Op.Function) continue;
      const operands = value.op === Op.FunctionCall ? value.operands.slice(0, 1) : value.operands;
      for (const operand of operands) if (holdsHandle(operand.type)) reached.add(operand);
    }
    return [...reached].filter((value) => this.globals.has(value));
  }
}
