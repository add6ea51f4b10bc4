// Uniforms outside any block, which become the members of one.
import { fail } from "../../../base/diagnostics.js";
import { NOWHERE } from "../../../base/sources.js";
import { decorate, findAnnotation, Note } from "../../../ir/annotations.js";
import type { Instruction } from "../../../ir/instruction.js";
import { STD140 } from "../../../ir/layout.js";
import { haveSameShape, Member, structOf, type Type } from "../../../ir/types.js";
import { Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Access, type Precision, Role, Variable } from "../../shared/tree.js";
import { typeName } from "../language/type-names.js";
import { type Binding, memberBinding, type Name } from "../syntax/binding.js";
import type { BufferLayouts } from "./buffer-layouts.js";
import { decoratePrecision } from "./precisions.js";
import type { Shader } from "./shader.js";

/** The members by name, in order. The stages of one program share it, and so agree on offsets. */
export type ProgramUniforms = Map<string, { readonly index: number; readonly member: Member }>;

const BLOCK_NAME = "Uniforms";

export class LooseUniforms {
  /** Until the end it has gaps, for the members that only other stages declare. */
  private readonly members: Member[] = [];
  block: Variable | undefined = undefined;

  constructor(
    private readonly shader: Shader,
    private readonly layouts: BufferLayouts,
    private readonly program: ProgramUniforms,
  ) {}

  declare(
    { text, position }: Omit<Name, "word">,
    type: Type,
    precision: Precision,
    initializer?: Instruction,
  ): Binding {
    const member = new Member(text, type, position);
    decoratePrecision(member, precision);
    const slot = this.program.get(text) ?? { index: this.program.size, member };
    if (!haveSameShape(slot.member.type, type)) {
      const message = `the uniform '${text}' is ${typeName(type)} here, and another type elsewhere`;
      const note = `it is ${typeName(slot.member.type)} here`;
      fail("link-mismatch", message, position, {
        notes: [{ message: note, position: slot.member.position }],
      });
    }
    // One stage may give the value for all.
    if (initializer) decorate(slot.member, Note.Initializer, initializer);
    this.program.set(text, slot);
    this.members[slot.index] = member;
    return memberBinding((this.block ??= this.createBlock(position)), slot.index, position);
  }

  /** Once every stage has been parsed. */
  finish(): void {
    const { block, shader } = this;
    if (!block) return;
    for (const { index, member } of this.program.values()) {
      const initializer = findAnnotation(member, Note.Initializer)?.operands[0];
      this.members[index] ??= member;
      if (initializer) decorate(this.members[index], Note.Initializer, initializer as Instruction);
    }
    this.layouts.store(block, { rules: STD140, rowMajor: false });
    shader.globals.unshift(block);
  }

  private createBlock(position = NOWHERE): Variable {
    const type = structOf(BLOCK_NAME, []);
    type.members = this.members;
    type.isBlock = true;
    const block = new Variable(Role.Global, "", type, StorageClass.Uniform, position);
    block.access = Access.ReadOnly;
    decorate(block, Decoration.DescriptorSet, 0);
    return block;
  }
}
