// Gives everything an identifier: the user's, unless the target reserves it or it would hide one.
import type { Instruction } from "../../../ir/instruction.js";
import type { Module } from "../../../ir/module.js";
import { Ir } from "../../../ir/opcodes.js";
import { rootOf } from "../../../ir/pointers.js";
import { Member, type Type, TypeKind } from "../../../ir/types.js";
import { Op } from "../../../spirv/grammar/enums.generated.js";
import type { TextTarget } from "../target.js";
import { Form, type Statement } from "./statements.js";
import type { Mentions } from "./usage.js";

const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

function shortName(number: number): string {
  const letter = LETTERS[number % LETTERS.length];
  return number < LETTERS.length
    ? letter
    : shortName(Math.floor(number / LETTERS.length) - 1) + letter;
}

/** Without what compilers add to a name in SPIR-V, as in `shade(vf3;` and `in.var.COLOR`. */
function undecorated(name: string): string {
  const isDecorated = name.includes("(") || name.includes(".");
  return isDecorated ? name.replace(/\(.*|^(?:(?:in|out|param)\.var|type|src)\./g, "") : name;
}

function lowerCamelCase(name: string): string {
  return name.replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (head) => head.toLowerCase());
}

/** A name for what has none, from where its value comes from. */
function suggestion(declared: Instruction): string {
  const { op, type, operands } = declared;
  switch (op) {
    case Op.Function:
      return "func";
    case Op.FunctionParameter:
      return "arg";
    case Op.SpecConstant:
      return "setting";
    case Op.Variable:
      if (type.element.image) return "image";
      return lowerCamelCase(undecorated(type.element.name)) || "variable";
    case Op.Load: {
      const [pointer] = operands;
      const owner = pointer.op === Op.AccessChain && pointer.operands.length === 2;
      const member =
        owner && pointer.operands[0].type.element.members[Number(pointer.operands[1].value)];
      const source = member ? member.name : rootOf(pointer).name;
      return source ? `${source}_value` : "value";
    }
    case Op.FunctionCall:
    case Ir.If:
      return "result";
    case Ir.Intrinsic:
      if (/^(?:texture|texel)(?:Sample|Load|Gather|Fetch|$)/.test(operands[0].name)) return "texel";
  }
  return type.kind === TypeKind.Bool ? "condition" : "temp";
}

/** The names that are taken in some scope. */
class Scope {
  readonly taken = new Set<string>();
  /** The last suffix that was tried for a name, so that many temporaries take linear time. */
  private readonly suffixes = new Map<string, number>();

  constructor(private readonly isReserved: (name: string) => boolean) {}

  isFree(name: string): boolean {
    return !this.taken.has(name) && !this.isReserved(name);
  }

  /** `wanted` if it is free. The "" gives the shortest free name. */
  claim(wanted: string): string {
    let name = wanted;
    if (wanted === "" || !this.isFree(name)) {
      const stem = wanted.endsWith("_") ? wanted : `${wanted}_`;
      let suffix = this.suffixes.get(wanted) ?? 0;
      do name = wanted === "" ? shortName(suffix++) : stem + ++suffix;
      while (!this.isFree(name));
      this.suffixes.set(wanted, suffix);
    }
    this.taken.add(name);
    return name;
  }

  release(names: readonly string[]): void {
    for (const name of names) this.taken.delete(name);
    if (names.length > 0 && this.taken.size < 100) this.suffixes.clear();
  }
}

export class Names {
  private readonly names: (string | undefined)[];
  private readonly structs = new Map<Type, string>();
  private readonly members = new Map<Member, string>();
  private readonly globals: Scope;
  private readonly everyLocal = new Set<string>();
  private readonly visibleEverywhere = new Set<string>();

  constructor(
    module: Module,
    private readonly target: TextTarget,
    /** The target's functions that anything calls. A global of the same name would hide one. */
    builtIns: ReadonlySet<string>,
    private readonly minify: boolean,
  ) {
    this.names = new Array<string | undefined>(module.instructionCount);
    this.globals = new Scope(
      (name) => builtIns.has(name) || this.everyLocal.has(name) || this.isReserved(name),
    );
  }

  of({ index }: Instruction): string {
    return this.names[index] as string;
  }

  /** Gives a name whatever the target's rules say of it. */
  fix(named: Instruction | Member, name: string): void {
    if (named instanceof Member) this.members.set(named, name);
    else this.globals.taken.add((this.names[named.index] = name));
  }

  /** Globals come before any function's locals. Minifying leaves the interface's names alone. */
  nameGlobal(declared: Instruction, isInterface: boolean, wanted = ""): void {
    this.names[declared.index] ??= this.globals.claim(
      this.identifier(wanted) || this.wantedBy(declared, isInterface),
    );
  }

  /** For a struct whose members are declared as globals. */
  nameAsGlobals({ members }: Type): void {
    for (const member of members) {
      this.members.set(member, this.globals.claim(this.identifier(member.name) || "member"));
      this.visibleEverywhere.add(this.members.get(member) as string);
    }
  }

  /** Keeps every local from hiding a global. */
  keepVisible(declared: Instruction): void {
    this.visibleEverywhere.add(this.of(declared));
  }

  /** A struct is named when it is first printed, so that one which never is takes no name. */
  ofStruct(struct: Type): string {
    let name = this.structs.get(struct);
    if (name !== undefined) return name;
    name = this.globals.claim(this.identifier(struct.name) || "Struct");
    this.structs.set(struct, name);
    return name;
  }

  ofMember(struct: Type, index: number): string {
    const known = this.members.get(struct.members[index]);
    if (known !== undefined) return known;
    const scope = new Scope(this.target.isKeyword);
    struct.members.forEach((member, i) => {
      this.members.set(member, scope.claim(this.identifier(member.name) || `member${i}`));
    });
    return this.ofMember(struct, index);
  }

  /** No local hides another, or anything that its function mentions. Siblings share names. */
  nameLocals(fn: Instruction, body: Statement[], mentions: Mentions, isEntry: boolean): void {
    const scope = new Scope(
      (name) =>
        mentions.builtIns.has(name) || this.visibleEverywhere.has(name) || this.isReserved(name),
    );
    for (const declared of mentions.declarations) scope.taken.add(this.of(declared));
    const claimed: string[] = [];
    const declare = (declared: Instruction, wanted = this.wantedBy(declared, false)): void => {
      const name = (this.names[declared.index] = scope.claim(wanted));
      this.everyLocal.add(name);
      claimed.push(name);
    };

    const nested = (statements: readonly Statement[]): void => {
      const mark = claimed.length;
      statements.forEach(visit);
      if (claimed.length > mark) scope.release(claimed.splice(mark));
    };
    const visit = (statement: Statement): void => {
      switch (statement.form) {
        case Form.Variable:
        case Form.Value:
          return declare(statement.declared);
        case Form.If:
          nested(statement.then);
          return nested(statement.otherwise);
        case Form.Loop: {
          const { start, body, continuing } = statement;
          if (start && this.target.countersOutliveLoops) visit(start);
          const own = start && !this.target.countersOutliveLoops ? [start] : [];
          return nested([...own, ...body, ...continuing]);
        }
        case Form.Switch:
          for (const clause of statement.cases) nested(clause.body);
      }
    };

    for (const parameter of fn.operands) {
      // The variable that a parameter is copied to gets the name, as it has most of the uses.
      const isCopied = body.some(
        (first) =>
          first.form === Form.Variable &&
          first.initializer === parameter &&
          first.declared.name === parameter.name,
      );
      const wanted = this.wantedBy(parameter, isEntry);
      declare(parameter, isCopied && wanted !== "" ? `${wanted}_in` : wanted);
    }
    body.forEach(visit);
  }

  private isReserved(name: string): boolean {
    return this.target.isKeyword(name) || this.target.isPredeclared(name);
  }

  private identifier(name: string): string {
    return this.target.identifierOf(undecorated(name));
  }

  private wantedBy(declared: Instruction, isInterface: boolean): string {
    if (this.minify && !isInterface) return "";
    return this.identifier(declared.name) || this.identifier(suggestion(declared)) || "value";
  }
}
