// Gives each import its definition, by the names in LinkageAttributes.
import type { Diagnostics } from "../../base/diagnostics.js";
import { readString } from "../binary/strings.js";
import { Decoration, LinkageType, Op } from "../grammar/enums.generated.js";
import { Section } from "../validate/opcodes.js";
import { describeType } from "./describe.js";
import { matchTypes } from "./equality.js";
import type { Item, Pool } from "./pool.js";

export interface Linkable {
  readonly name: string;
  readonly linkage: LinkageType;
  readonly decoration: Item;
  readonly definition: Item;
  /** A function's type, or a variable's pointer. */
  readonly type: number;
}

function linkablesIn(pool: Pool): Linkable[] {
  return pool.sections[Section.Annotations].flatMap((decoration) => {
    const { op, words } = decoration;
    if (op !== Op.Decorate || words[2] !== Decoration.LinkageAttributes) return [];
    const definition = pool.definitions[words[1]];
    const isFunction = definition.op === Op.Function;
    if (definition.id !== words[1] || !(isFunction || definition.op === Op.Variable))
      decoration.refuse("invalid-decoration", "only a function or a global variable has linkage");
    // The device defines a built-in.
    if (pool.decoration(definition.id, Decoration.BuiltIn)) return [];
    const type = definition.words[isFunction ? 4 : 1];
    return {
      name: readString(words, 3),
      linkage: words[words.length - 1],
      decoration,
      definition,
      type,
    };
  });
}

class Resolver {
  /** By name. glslang exports overloads under one, so a type may have to choose among them. */
  private readonly offered = new Map<string, Linkable[]>();

  constructor(
    private readonly pool: Pool,
    private readonly diagnostics: Diagnostics,
  ) {}

  offer(symbol: Linkable): void {
    const known = this.offered.get(symbol.name);
    if (known) known.push(symbol);
    else this.offered.set(symbol.name, [symbol]);
  }

  /** Gives false if nothing has that name. */
  resolve(wanted: Linkable): boolean {
    const { pool, diagnostics } = this;
    const { name, decoration } = wanted;
    const named = this.offered.get(name);
    if (!named) return false;
    const fitting = named.filter(({ type }) => matchTypes(pool, type, wanted.type));
    if (fitting.length === 0) {
      const message = `'${name}' is declared as ${describeType(pool, wanted.type)}, and no definition has that type`;
      const notes = named.map((each) => ({
        message: this.difference(each, wanted),
        position: each.decoration.position,
      }));
      diagnostics.error("symbol-mismatch", message, decoration.position, { notes });
    } else if (fitting.length > 1) {
      const notes = fitting.map((each) => ({
        message: "it is exported here",
        position: each.decoration.position,
      }));
      diagnostics.error(
        "duplicate-symbol",
        `'${name}' is imported, and has ${fitting.length} definitions`,
        decoration.position,
        { notes },
      );
    } else {
      for (const [a, b] of matchTypes(pool, fitting[0].type, wanted.type) ?? []) pool.merge(a, b);
      pool.replace(wanted.definition.id, fitting[0].definition.id);
    }
    return true;
  }

  private difference(offered: Linkable, wanted: Linkable): string {
    const [has, wants] = [offered, wanted].map(({ type }) => describeType(this.pool, type));
    return has === wants
      ? "this one differs in its members, sizes or layout"
      : `this one is ${has}`;
  }
}

/** Gives the symbols that the linked module still has. */
export function resolveSymbols(
  pool: Pool,
  allowsUnresolved: boolean,
  diagnostics: Diagnostics,
): Linkable[] {
  const symbols = linkablesIn(pool);
  const having = (linkage: LinkageType): Linkable[] =>
    symbols.filter((each) => each.linkage === linkage);
  const resolver = new Resolver(pool, diagnostics);
  for (const symbol of having(LinkageType.Export)) resolver.offer(symbol);
  for (const symbol of having(LinkageType.LinkOnceODR))
    if (!resolver.resolve(symbol)) resolver.offer(symbol);
  const open = new Set<string>();
  for (const symbol of having(LinkageType.Import)) {
    const { name, decoration } = symbol;
    if (open.has(name) || resolver.resolve(symbol) || allowsUnresolved) continue;
    open.add(name);
    diagnostics.error(
      "unresolved-symbol",
      `'${name}' is imported, and no module exports it`,
      decoration.position,
    );
  }
  diagnostics.check();
  return symbols.filter(({ definition }) => pool.isKept(definition.id));
}
