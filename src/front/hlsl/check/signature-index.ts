// Finds a function among its overloads by the types of its parameters, without trying them all.
import type { HlslType } from "../types.js";
import type { UserFunction } from "./functions.js";

/** The functions whose parameters begin with one list of types. */
class Branch {
  count = 0;
  /** The first that has no further parameters. */
  fn: UserFunction | undefined = undefined;
  next: Map<HlslType, Branch> | undefined = undefined;

  after(type: HlslType): Branch {
    let branch = this.next?.get(type);
    if (!branch) (this.next ??= new Map()).set(type, (branch = new Branch()));
    return branch;
  }
}

/** Up to here, it is faster to try each. */
const FEW = 16;

export class SignatureIndex {
  private root: Branch | undefined = undefined;
  private indexed = 0;

  /** The list may grow. */
  constructor(private readonly overloads: readonly UserFunction[]) {}

  withSignatureOf(fn: UserFunction): UserFunction | undefined {
    if (this.overloads.length <= FEW)
      return this.overloads.find((other) => other.hasSignatureOf(fn));
    return this.branchFor(fn.parameters)?.fn;
  }

  /** A shortcut to a function that no other can rival. Undefined means that all must be ranked. */
  exactMatch(args: readonly { readonly type: HlslType }[]): UserFunction | undefined {
    if (this.overloads.length <= FEW) return undefined;
    const branch = this.branchFor(args.map(({ type }) => type));
    return branch?.count === 1 ? branch.fn : undefined;
  }

  private branchFor(types: readonly HlslType[]): Branch | undefined {
    while (this.indexed < this.overloads.length) this.add(this.overloads[this.indexed++]);
    let branch = this.root;
    for (const type of types) branch = branch?.next?.get(type);
    return branch;
  }

  private add(fn: UserFunction): void {
    let branch = (this.root ??= new Branch());
    branch.count++;
    for (const type of fn.parameters) {
      branch = branch.after(type);
      branch.count++;
    }
    branch.fn ??= fn;
  }
}
