// The buffers whose members are declared one by one.
import { decorate } from "../../../ir/annotations.js";
import { type Member, structOf } from "../../../ir/types.js";
import { Decoration, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import type { Expression, Variable } from "../../shared/tree.js";
import type { BindingWishes, Bound } from "./resources.js";
import type { Unit } from "./unit.js";

/** A `cbuffer`, a `tbuffer` or `$Globals`. It exists only once it has a member. */
export class ConstantBlock {
  private readonly members: Member[] = [];
  private variable: Variable | undefined = undefined;

  constructor(
    private readonly unit: Unit,
    private readonly bound: Bound[],
    private readonly name: string,
    readonly storage: StorageClass,
    private readonly wishes: BindingWishes,
  ) {}

  add(member: Member): () => Expression {
    const { tree } = this.unit;
    const variable = (this.variable ??= this.declare());
    const index = this.members.push(member) - 1;
    return () => tree.member(tree.variable(variable), index);
  }

  /** It takes its binding after the resources that are declared in it. */
  close(): void {
    const { bound } = this;
    if (!this.variable) return;
    let at = bound.length - 1;
    while (at >= 0 && bound[at].variable !== this.variable) at--;
    if (at >= 0 && at < bound.length - 1) bound.push(...bound.splice(at, 1));
  }

  finish(): void {
    const { variable } = this;
    if (variable) variable.storedType = this.unit.layouts.constants(variable.type, this.storage);
  }

  private declare(): Variable {
    const { unit, name, storage, wishes } = this;
    const variable = unit.global(name, structOf(`${name}Block`, this.members), storage);
    if (storage !== StorageClass.Uniform && storage !== StorageClass.StorageBuffer) return variable;
    if (storage === StorageClass.StorageBuffer) decorate(variable, Decoration.NonWritable);
    this.bound.push({ variable, wishes });
    return variable;
  }
}
