// Finds a function among its overloads by the types of its parameters, without trying them all.
import { youngList } from "../../../base/lists.js";
import { Passing } from "../../shared/signatures.js";
import { Family } from "../syntax/objects.js";
import { Form, type HlslType } from "./types.js";
import type { UserFunction } from "./user-function.js";

/** The functions whose parameters begin with one list of types. */
class Branch {
  count = 0;
  /** Those that have no further parameters, which differ in their outputs. */
  readonly functions = youngList<UserFunction>();
  next: Map<HlslType, Branch> | undefined = undefined;

  after(type: HlslType): Branch {
    let branch = this.next?.get(type);
    if (!branch) (this.next ??= new Map()).set(type, (branch = new Branch()));
    return branch;
  }
}

/** What an argument must have for some parameters to take it: a struct, or so many scalars. */
type Mark = HlslType | number;

function marksOf(argument: HlslType): Mark[] {
  if (argument.object?.family === Family.Constants) return marksOf(argument.element);
  return [argument, argument.size, ...(argument.base ? marksOf(argument.base) : [])];
}

/** Up to here, it is faster to try each. */
const FEW = 16;

export class SignatureIndex {
  private root: Branch | undefined = undefined;
  private indexed = 0;
  /** By the place and the mark of the first parameter that has one. */
  private marked: (Map<Mark, UserFunction[]> | undefined)[] | undefined = undefined;
  private unmarked: UserFunction[] | undefined = undefined;

  /** The list may grow. */
  constructor(
    private readonly overloads: readonly UserFunction[],
    private readonly convertsStructs: boolean,
  ) {}

  withSignatureOf(fn: UserFunction): UserFunction | undefined {
    const { overloads } = this;
    const alike = overloads.length <= FEW ? overloads : this.branchFor(fn.parameters)?.functions;
    return alike?.find((other) => other.hasSignatureOf(fn));
  }

  /** A shortcut to a function that no other can rival. Undefined means that all must be ranked. */
  exactMatch(args: readonly { readonly type: HlslType }[]): UserFunction | undefined {
    if (this.overloads.length <= FEW) return undefined;
    const branch = this.branchFor(args.map(({ type }) => type));
    return branch?.count === 1 ? branch.functions[0] : undefined;
  }

  /** All that may take the arguments, and few others. */
  candidates(args: readonly { readonly type: HlslType }[]): readonly UserFunction[] {
    if (this.overloads.length <= FEW) return this.overloads;
    this.update();
    const lists = (this.marked ?? []).flatMap((byMark, i) => {
      if (!byMark) return [];
      // A parameter that has no argument may have a default.
      if (i >= args.length) return [...byMark.values()];
      return [...new Set(marksOf(args[i].type))].map((mark) => byMark.get(mark) ?? []);
    });
    return [this.unmarked ?? [], ...lists].flat();
  }

  private update(): void {
    while (this.indexed < this.overloads.length) this.add(this.overloads[this.indexed++]);
  }

  private branchFor(types: readonly HlslType[]): Branch | undefined {
    this.update();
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
    branch.functions.push(fn);
    this.listFor(fn).push(fn);
  }

  private listFor({ parameters, passing }: UserFunction): UserFunction[] {
    for (let i = 0; i < parameters.length; i++) {
      // An output is converted the other way.
      const type = parameters[i];
      if (passing[i] === Passing.Out || (type.form !== Form.Array && type.form !== Form.Struct))
        continue;
      const mark = type.form === Form.Struct && !this.convertsStructs ? type : type.size;
      const byMark = ((this.marked ??= [])[i] ??= new Map<Mark, UserFunction[]>());
      let list = byMark.get(mark);
      if (!list) byMark.set(mark, (list = []));
      return list;
    }
    return (this.unmarked ??= []);
  }
}
