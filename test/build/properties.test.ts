// Programs that a careless renaming of properties would break.
import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "esbuild";
import ts from "typescript";
import { rewriting } from "../../scripts/rewrite/plugin.js";
import { Properties } from "../../scripts/shrink/properties.js";
import { quotePinned, renamingOptions } from "../../scripts/shrink/rename-properties.js";
import { Workspace } from "../support/command.js";

/** Each is the body of a function, and what it must return. `Shown` is a type that users see. */
const CASES: Record<string, [string, unknown]> = {
  "a private type with a public one's names": [
    `class Secret { kind = 2; secret = 3 }
     const { kind, secret } = new Secret();
     return show({ kind: kind + secret });`,
    { kind: 5 },
  ],
  "a private value that is shown": [
    `class Inner { kind = 1 }
     return show([new Inner()].map((each): Shown => each)[0]).kind;`,
    1,
  ],
  "a public value in a generic function": [
    `const kindOf = <T extends { kind: number }>(value: T): number => value.kind;
     return kindOf(show({ kind: 4 }));`,
    4,
  ],
  "a public value in a callback": [
    `const read = (value: { kind: number }): number => value.kind;
     return [show({ kind: 6 })].map(read);`,
    [6],
  ],
  "either of a public and a private value": [
    `const inner = { kind: 7 };
     return [true, false].map((which) => (which ? show({ kind: 8 }) : inner).kind);`,
    [8, 7],
  ],
  "a map that is read as pairs": [
    `const pairs: Iterable<[string, { kind: number }]> = new Map([["", show({ kind: 9 })]]);
     return [...pairs][0][1].kind;`,
    9,
  ],
  "keys that are read": [
    `const table = { first: 1, second: 2 };
     const pick = (key: "first" | "second"): number => table[key];
     const record: Record<string, number> = { third: 3 };
     return [pick("second"), Object.keys({ fourth: 0 }), record["thi" + "rd"], "fifth" in { fifth: 0 }];`,
    [2, ["fourth"], 3, true],
  ],
  "a method named like a library's": [
    `class Stack { items: number[] = []; push(item: number) { this.items.push(item) } }
     const stack = new Stack();
     stack.push(1);
     return stack.items;`,
    [1],
  ],
  "an absent property of a value that has hidden ones": [
    `class Full { alpha = 1; beta = 2; gamma = 3; shared = 4 }
     const narrow: { shared: number } = new Full();
     const wide: { shared: number; absent?: number } = narrow;
     return wide.absent;`,
    undefined,
  ],
  "an absent property of one of two literals": [
    `return [true, false].map((which) => (which ? { left: 1 } : { right: 2 })).map(({ right }) => right);`,
    [undefined, 2],
  ],
  "a test for a key of one letter": [
    `const values: ({ e: number } | { lone: number })[] = [{ e: 1 }, { lone: 2 }];
     return values.map((value) => "e" in value);`,
    [true, false],
  ],
  "a public value in an assignment to a pattern": [
    `let kind = 0;
     ({ kind } = show({ kind: 3 }));
     return kind;`,
    3,
  ],
  "public values that are spread, yielded or a default": [
    `const sum = (...values: { kind: number }[]): number => values[0].kind + values[1].kind;
     function* all(): Generator<{ kind: number }> { yield show({ kind: 4 }); yield* [show({ kind: 5 })]; }
     const orElse = (value: { kind: number } = show({ kind: 6 })): number => value.kind;
     const shown = [show({ kind: 1 }), show({ kind: 2 })];
     return [sum(...shown), [...all()].map(({ kind }) => kind), orElse()];`,
    [3, [4, 5], 6],
  ],
  "a public value in a generic class": [
    `class Box<T extends { kind: number }> { items: T[] = []; first(): number { return this.items[0].kind; } }
     const box = new Box<Shown>();
     box.items.push(show({ kind: 2 }));
     return box.first();`,
    2,
  ],
  "an absent property that a generic function asks for": [
    `class Plain { only = 1; base = 2 }
     const extraOf = <T extends { base: number; extra?: number }>(value: T): unknown => value.extra;
     return extraOf(new Plain());`,
    undefined,
  ],
  "keys that a generic function reads": [
    `const get = <T, K extends keyof T>(value: T, key: K): T[K] => value[key];
     return get({ wanted: 1, other: 2 }, "wanted");`,
    1,
  ],
  "a spread of a value that has hidden properties": [
    `class Whole { one = 1; two = 2; three = 3; common = 4 }
     const part: { common: number } = new Whole();
     return [{ added: 5, ...part }.added, Object.assign({ own: 6 }, part).own];`,
    [5, 6],
  ],
};

const bodies = Object.values(CASES).map(([body]) => `() => { ${body} }`);
const entry = new Workspace({
  "entry.ts": `export interface Shown { kind: number }
    export const show = (value: Shown): Shown => value;
    export const cases: (() => unknown)[] = [${bodies.join(",\n")}];`,
}).path("entry.ts");

const program = ts.createProgram([entry], { strict: true, lib: ["lib.es2022.d.ts"], types: [] });
const properties = new Properties(program, [entry], [program.getSourceFile(entry)]);
const { outputFiles } = await build({
  entryPoints: [entry],
  bundle: true,
  format: "esm",
  write: false,
  plugins: [rewriting(program, [quotePinned(properties)])],
  ...renamingOptions(properties, new Set()),
});
const [{ text }] = outputFiles;
const { cases } = await import(`data:text/javascript,${encodeURIComponent(text)}`);

test("the programs are well typed", () => {
  assert.deepEqual(
    ts.getPreEmitDiagnostics(program).map((each) => each.messageText),
    [],
  );
});

Object.entries(CASES).forEach(([name, [, expected]], i) => {
  test(`renaming keeps ${name}`, () => assert.deepEqual(cases[i](), expected));
});

test("what users cannot see is renamed", () => {
  assert.match(text, /class Secret \{\s+\w = 2;\s+\w = 3;/);
});
