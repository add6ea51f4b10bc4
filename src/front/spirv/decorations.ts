// Names and decorations come before what they describe, so they wait here by id.
import { fail } from "../../base/diagnostics.js";
import type { Position } from "../../base/sources.js";
import type { Annotated, Annotation } from "../../ir/annotations.js";
import { Flag, type Instruction } from "../../ir/instruction.js";
import { type Member, type Type, VOID } from "../../ir/types.js";
import { isIdKind } from "../../spirv/binary/decoder.js";
import { Decoration, Op, OperandKind } from "../../spirv/grammar/enums.generated.js";
import type { Symbols } from "./symbols.js";

/** What the module says of one id or one member. */
class Description {
  name = "";
  readonly annotations: Annotation[] = [];
  members: Map<number, Description> | undefined = undefined;

  member(index: number): Description {
    let member = (this.members ??= new Map<number, Description>()).get(index);
    if (!member) this.members.set(index, (member = new Description()));
    return member;
  }

  add(annotation: Annotation): void {
    const { decoration, operands } = annotation;
    const isRepeated = this.annotations.some(
      (other) => other.decoration === decoration && other.operands[0] === operands[0],
    );
    if (!isRepeated) this.annotations.push(annotation);
  }
}

/** An operand that names an id, which is declared later. */
interface Reference {
  readonly operands: (number | string | Instruction)[];
  readonly index: number;
  readonly position: Position;
}

const FLAGS: Partial<Record<Decoration, Flag>> = {
  [Decoration.RelaxedPrecision]: Flag.Relaxed,
  [Decoration.NoContraction]: Flag.Precise,
  [Decoration.NonUniform]: Flag.NonUniform,
};

function annotate(target: Annotated, annotation: Annotation): void {
  target.annotations = [...target.annotations, annotation];
}

function describeMember(member: Member, description: Description | undefined): void {
  if (!description) return;
  member.name = description.name;
  for (const annotation of description.annotations) {
    const { decoration, operands } = annotation;
    if (decoration === Decoration.Offset) member.offset = operands[0] as number;
    else if (decoration === Decoration.MatrixStride) member.matrixStride = operands[0] as number;
    else if (decoration === Decoration.RowMajor) member.rowMajor = true;
    else if (decoration !== Decoration.ColMajor) annotate(member, annotation);
  }
}

export class Decorations {
  private readonly byId: (Description | undefined)[];
  private readonly references: Reference[] = [];

  constructor(private readonly symbols: Symbols) {
    this.byId = new Array<Description | undefined>(symbols.values.length).fill(undefined);
  }

  /** Takes the current instruction, if it gives a name or a decoration. */
  read(): boolean {
    const { decoder } = this.symbols;
    switch (decoder.op) {
      case Op.Name:
        this.target(0).name = decoder.string(1);
        return true;
      case Op.MemberName:
        this.target(0).member(decoder.word(1)).name = decoder.string(2);
        return true;
      case Op.Decorate:
      case Op.DecorateId:
      case Op.DecorateString:
        this.target(0).add(this.annotation(1));
        return true;
      case Op.MemberDecorate:
      case Op.MemberDecorateIdEXT:
      case Op.MemberDecorateString:
        this.target(0).member(decoder.word(1)).add(this.annotation(2));
        return true;
      case Op.GroupDecorate:
      case Op.GroupMemberDecorate:
        this.applyGroup();
        return true;
      default:
        return decoder.op === Op.DecorationGroup;
    }
  }

  nameOf(id: number): string {
    return this.byId[id]?.name ?? "";
  }

  isDecorated(id: number): boolean {
    return Boolean(this.byId[id]?.annotations.length);
  }

  find(id: number, decoration: Decoration): Annotation | undefined {
    return this.byId[id]?.annotations.find((annotation) => annotation.decoration === decoration);
  }

  /** The operand of a decoration such as ArrayStride. */
  valueOf(id: number, decoration: Decoration): number | undefined {
    return this.find(id, decoration)?.operands[0] as number | undefined;
  }

  describe(id: number, instruction: Instruction): void {
    const description = this.byId[id];
    if (!description) return;
    // Text would declare a named result, which a call that gives none cannot have.
    if (instruction.op !== Op.FunctionCall || instruction.type !== VOID)
      instruction.name = description.name;
    for (const annotation of description.annotations) {
      const flag = FLAGS[annotation.decoration as Decoration];
      if (flag) instruction.flags |= flag;
      else annotate(instruction, annotation);
    }
  }

  /** The type must be the module's own, and not one that every module shares. */
  describeType(id: number, type: Type): void {
    const description = this.byId[id];
    if (!description) return;
    type.name = description.name;
    for (const annotation of description.annotations) {
      const { decoration } = annotation;
      const isBlock = decoration === Decoration.Block || decoration === Decoration.BufferBlock;
      if (isBlock) type.isBlock = true;
      else annotate(type, annotation);
    }
    type.members.forEach((member, i) => describeMember(member, description.members?.get(i)));
  }

  /** Once every id is declared. */
  resolveReferences(): void {
    for (const { operands, index, position } of this.references) {
      const id = operands[index] as number;
      const message = `a decoration needs a constant or a variable, and %${id} is not one`;
      operands[index] = this.symbols.values[id] ?? fail("invalid-id", message, position);
    }
  }

  private target(operand: number): Description {
    return (this.byId[this.symbols.decoder.word(operand)] ??= new Description());
  }

  private annotation(first: number): Annotation {
    const { decoder } = this.symbols;
    const operands: Reference["operands"] = [];
    for (let i = first + 1; i < decoder.operandCount; i++) {
      const kind = decoder.kinds[i];
      if (isIdKind(kind)) {
        this.references.push({ operands, index: operands.length, position: decoder.position });
      }
      operands.push(kind === OperandKind.LiteralString ? decoder.string(i) : decoder.word(i));
    }
    const decoration: Decoration = decoder.word(first);
    // To the IR, a stride of 0 is none at all.
    if (
      (decoration === Decoration.ArrayStride || decoration === Decoration.MatrixStride) &&
      operands[0] === 0
    ) {
      fail("invalid-decoration", "a stride cannot be 0", decoder.position);
    }
    return { decoration, operands };
  }

  private applyGroup(): void {
    const { decoder } = this.symbols;
    const { annotations } = this.target(0);
    const isOfMembers = decoder.op === Op.GroupMemberDecorate;
    for (let i = 1; i < decoder.operandCount; i++) {
      const target = isOfMembers ? this.target(i).member(decoder.word(++i)) : this.target(i);
      for (const annotation of annotations) target.add(annotation);
    }
  }
}
