import assert from "node:assert/strict";
import { test } from "node:test";
import { shrink } from "../../scripts/shrink/index.js";

const load = (code: string) => import(`data:text/javascript,${encodeURIComponent(code)}`);

const PROGRAMS = {
  "a table that calls a function which reads an earlier table": `
    var sizes = { small: 1, large: 20 };
    var doubled = /* @__PURE__ */ ["small", "large"].map((name) => twice(name));
    function twice(name) { return 2 * sizes[name]; }
    function run() { return [doubled, twice("large"), sizes]; }`,
  "classes that extend and name themselves": `
    var Base = class { count() { return 1; } };
    var Derived = class Self extends Base { copy() { return new Self(); } };
    function run(first, second) {
      class Local extends Derived { make() { return new Local(); } }
      return [new Local().make().copy().count(), new Local() instanceof Base, first, second];
    }`,
  "shorthands, defaults and closures": `
    function run({ e, t = e + 1, long: n = 5 } = { e: 1 }, ...rest) {
      const results = [];
      for (let array$1 = [e, t], index$1 = 0; index$1 < array$1.length; index$1++) {
        const outer = array$1[index$1];
        for (let array$2 = [n, outer], index$2 = 0; index$2 < array$2.length; index$2++) {
          const inner = array$2[index$2];
          results.push(({ e } = { e: 9 }) => ({ e, t, outer, inner, rest }));
        }
      }
      return results.map((result) => result());
    }`,
  generators: `
    function* upTo(last) { if (last > 0) yield* upTo(last - 1); yield last; }
    function run() { return [...upTo(2)]; }`,
};

for (const [name, body] of Object.entries(PROGRAMS)) {
  test(`shrinking keeps ${name}`, async () => {
    const code = `${body}\nexport { run };`;
    const small = shrink("test.js", code);
    assert.ok(small.length < code.length);
    assert.deepEqual((await load(small)).run(), (await load(code)).run());
  });
}

test("a statement that runs at import cannot be reordered", () => {
  const code = "var list = []; list.push(1); export { list };";
  assert.throws(() => shrink("test.js", code), /runs at import/);
});
