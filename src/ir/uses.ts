// What an entry point uses, and how. As in Vulkan and WebGPU, a use is static: any mention in a
// function that the entry point can call. A host builds its layouts on that, so `declareUses` notes
// it before any pass can remove a mention.
import { mapped } from "../base/lists.js";
import { Dim, Op } from "../spirv/grammar/enums.generated.js";
import { decodeImageOptions, isComparison, isWholeNumber } from "./images.js";
import { bodyOf, type Instruction, numberOf } from "./instruction.js";
import type { EntryPoint, Module } from "./module.js";
import { Ir } from "./opcodes.js";
import { fixedIndex, isAccessChain } from "./pointers.js";
import { isResource } from "./resources.js";
import { has, isSpecialization, OpTrait } from "./traits.js";
import { isHandle, type Type, TypeKind, withoutArrays } from "./types.js";
import { reachableFrom, walk } from "./walk.js";

export const enum Use {
  None = 0,
  Queried = 1 << 0,
  Sampled = 1 << 1,
  Compared = 1 << 2,
  Read = 1 << 3,
  Written = 1 << 4,
  /** With more than one channel. */
  WrittenWide = 1 << 5,
  /** In a way that a depth texture of WGSL's cannot be. */
  SampledFreely = 1 << 6,
}

export function useBy(instruction: Instruction): Use {
  const { op, operands } = instruction;
  if (!has(op, OpTrait.Image)) return Use.None;
  if (has(op, OpTrait.ImageQuery)) return Use.Queried;
  if (op === Op.ImageWrite) return Use.Written | (operands[2].type.count > 1 ? Use.WrittenWide : 0);
  if (has(op, OpTrait.Texel)) return Use.Read;
  if (isComparison(op)) return Use.Compared;
  const { bias, gradientX, lod } = decodeImageOptions(instruction);
  const isFree =
    bias ||
    gradientX ||
    (lod && !isWholeNumber(lod)) ||
    (has(op, OpTrait.Gathers) && operands[2].value !== 0);
  return Use.Sampled | (isFree ? Use.SampledFreely : 0);
}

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

function selectedElements(user: Instruction, array: Instruction): string {
  let path = "";
  let type = array.type.element;
  for (const index of isAccessChain(user) ? user.operands.slice(1) : []) {
    if (type.kind !== TypeKind.Array || fixedIndex(index, type.count) === undefined) break;
    path += `${numberOf(index) || 0} `;
    type = type.element;
  }
  return path;
}

const isBufferTexel = ({ op, operands }: Instruction): boolean =>
  (op === Op.ImageFetch || op === Op.ImageRead) && operands[0].type.image?.dim === Dim.Buffer;

function channelsTaken({ op, operands }: Instruction): number {
  if (op === Op.CompositeExtract) return numberOf(operands[1]) + 1;
  const isSwizzle = op === Op.VectorShuffle && operands[0] === operands[1];
  return isSwizzle ? Math.min(Math.max(...operands.slice(2).map(numberOf)) + 1, 4) : 4;
}

export class Uses {
  /** How each texture and sampler is used. */
  private readonly ways = new Map<Instruction, Use>();
  /** For each texel buffer, how many of its channels are used. */
  private readonly channels = new Map<Instruction, number>();
  /** For each texture, the samplers that it is used with. */
  readonly samplers = new Map<Instruction, Set<Instruction>>();

  private readonly members = new Map<Instruction, Set<number>>();
  /** For each array of resources: the constant indices that its uses start with. */
  private readonly elements = new Map<Instruction, Set<string>>();
  private readonly specializations = new Set<Instruction>();
  private readonly seenTypes = new Set<Type>();
  /** The handles that go into each parameter, local variable, function result or `If`. */
  private readonly inflows = new Map<Instruction, Set<Instruction>>();
  private readonly globals: Set<Instruction>;

  constructor(
    module: Module,
    readonly entry: EntryPoint,
  ) {
    this.globals = new Set(module.globals);
    const imageUses: Instruction[] = [];
    const texelUses: Instruction[] = [];
    for (const size of entry.workgroupSize ?? []) this.noteConstant(size);
    for (const fn of reachableFrom(module, [entry.fn]).functions) {
      walk(bodyOf(fn), (instruction) => {
        const { op } = instruction;
        this.note(instruction, fn);
        if (instruction.operands.some(isBufferTexel)) texelUses.push(instruction);
        if (op === Op.SampledImage || op === Ir.Intrinsic || has(op, OpTrait.Image))
          imageUses.push(instruction);
      });
    }
    for (const use of imageUses) this.noteImageUse(use);
    for (const use of texelUses)
      for (const texel of use.operands.filter(isBufferTexel))
        this.noteChannels(texel, channelsTaken(use));
  }

  wayOf(handle: Instruction): Use {
    return this.ways.get(handle) ?? Use.None;
  }

  channelsOf(buffer: Instruction): number {
    return this.channels.get(buffer) ?? 0;
  }

  /** Of a global variable or a specialization constant. */
  uses(thing: Instruction): boolean {
    return this.members.has(thing) || this.specializations.has(thing);
  }

  usesElement(array: Instruction, indices: readonly number[]): boolean {
    const path = mapped(indices, (index) => `${index} `).join("");
    return (
      this.uses(array) &&
      [...(this.elements.get(array) ?? [""])].some((start) => path.startsWith(start))
    );
  }

  /** For a block whose members have become these variables. */
  split(block: Instruction, variables: readonly Instruction[]): void {
    variables.forEach(
      (variable, i) => this.usesMember(block, i) && addTo(this.members, variable, WHOLE),
    );
  }

  /** For a global that the user lets go. */
  forget(variable: Instruction): void {
    this.members.delete(variable);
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
      if (operand.type.element.kind === TypeKind.Array && isResource(operand))
        addTo(this.elements, operand, selectedElements(instruction, operand));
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

  private noteChannels({ operands }: Instruction, count: number): void {
    for (const buffer of this.sourcesOf(operands[0]))
      this.channels.set(buffer, Math.max(this.channelsOf(buffer), count));
  }

  private noteImageUse(use: Instruction): void {
    if (use.op === Op.ImageWrite) this.noteChannels(use, use.operands[2].type.count);
    const [image, sampler] = use.operands.filter(({ type }) => holdsHandle(type));
    const sources = image ? this.sourcesOf(image) : [];
    for (const source of sources) this.ways.set(source, this.wayOf(source) | useBy(use));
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

export function declareUses(module: Module): void {
  for (const entry of module.entryPoints) entry.uses ??= new Uses(module, entry);
}
