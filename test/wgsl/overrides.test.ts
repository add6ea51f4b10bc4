import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, disassemble, reflect, validate } from "../../src/api/index.js";
import { errorsOf } from "../support/diagnostics.js";
import { computed } from "../support/ir.js";
import { seeded } from "../support/random.js";

const BUFFER = "@group(0) @binding(0) var<storage, read_write> data: array<i32, 2>;";
const entry = (name: string, body: string, size = "1") =>
  `@compute @workgroup_size(${size}) fn ${name}() { ${body} }`;

/** With `n` at 0, each is an error for the entry point `bad` alone. */
const WRONG_AT_ZERO: [message: RegExp, declarations: string][] = [
  [/division by zero/, entry("bad", "data[0] /= n;")],
  [/division by zero/, `fn share() -> i32 { return 8 % n; } ${entry("bad", "_ = share();")}`],
  [/not a finite f32/, `override inverse = 1 / f32(n); ${entry("bad", "_ = inverse;")}`],
  [/not a finite f32/, `var<private> logarithm = log(f32(n)); ${entry("bad", "_ = logarithm;")}`],
  [
    /must be positive/,
    `alias Row = array<i32, n>; var<workgroup> row: Row; ${entry("bad", "row[0] = 1;")}`,
  ],
  [/must be positive/, entry("bad", "", "n")],
  [/index 2 is outside/, `var<workgroup> row: array<i32, n + 2>; ${entry("bad", "row[2] = 1;")}`],
  [/index -1 is outside/, entry("bad", "data[n - 1] = 1;")],
  [/cannot shift/, entry("bad", "data[0] <<= u32(n + 32);")],
  [/low end/, entry("bad", "data[0] = clamp(data[1], 1, n);")],
];

for (const [message, declarations] of WRONG_AT_ZERO) {
  test(`only the entry point that reaches it evaluates ${declarations}`, () => {
    const source = `${BUFFER} override n = 1; ${declarations} ${entry("good", "data[0] = n + 5;")}`;
    const options = { from: "wgsl", specializations: { n: 0 } } as const;
    assert.deepEqual(computed(source, { ...options, entryPoint: "good" }, [1, 2]), [5, 2]);
    const { code } = compile(source, { ...options, to: "wgsl", entryPoint: "good" });
    assert.deepEqual(computed(code, { from: "wgsl" }, [1, 2]), [5, 2]);
    for (const entryPoint of ["bad", undefined]) {
      const errors = errorsOf(() => compile(source, { ...options, to: "spirv", entryPoint }));
      assert.equal(errors.length, 1);
      assert.match(errors[0].message, message);
    }
  });
}

test("an override that is given a value does not evaluate its initializer", () => {
  const source = `${BUFFER} override n = 1; override part = 8 / n; override rest = part + 1;
    ${entry("main", "data[0] = rest;")}`;
  for (const specializations of [
    { n: 0, part: 2 },
    { n: 0, rest: 3 },
  ])
    assert.deepEqual(computed(source, { from: "wgsl", specializations }, [1, 2]), [3, 2]);
});

test("an error among constants is one wherever it is", () => {
  for (const wrong of ["n / 0", "i32(n > 0 && 1 / 0 > 1)"]) {
    const source = `override n = 1; fn unused() { _ = ${wrong}; } ${entry("main", "")}`;
    const [error] = errorsOf(() => reflect(source, { from: "wgsl", specializations: { n: 0 } }));
    assert.match(error.message, /division by zero/);
  }
});

test("what SPIR-V cannot specialize stops only the entry point that needs it", () => {
  const source = `override scale = 2.0; @id(3) override twice = scale * 2;
    ${entry("sized", "", "u32(scale)")} ${entry("following", "_ = twice;")} ${entry("good", "")}`;
  const compiled = (entryPoint: string) =>
    compile(source, { from: "wgsl", to: "spirv", entryPoint });
  assert.doesNotMatch(disassemble(compiled("good").code), /twice/);
  assert.match(errorsOf(() => compiled("sized"))[0].message, /by float arithmetic/);
  assert.equal(errorsOf(() => compiled("following"))[0].code, "inexact-translation");
});

/** T is i32 or u32, `x` and `y` are overrides of it, and `at` and `count` make a field of bits. */
const INTEGER_EXPRESSIONS = [
  ...["min(x, y)", "max(x, y)", "clamp(x, min(y, 9), max(y, 9))", "abs(x)", "T(sign(i32(x)))"],
  ...["countOneBits(x)", "countLeadingZeros(x)", "countTrailingZeros(x)", "reverseBits(x)"],
  ...["firstLeadingBit(x)", "firstTrailingBit(x)", "extractBits(x, at, count)"],
  ...["insertBits(x, y, at, count)", "insertBits(vec2(x, y), vec2(y), at, count).y"],
  ...["extractBits(vec2(y, x), at, count).y", "max(vec2(x, 3), vec2(y)).x"],
  ...["T(all(vec2(x, y) > vec2(5)))", "T(any(vec3(x, y, 0) > vec3(5)))"],
  ...["dot(min(vec2(x, y), vec2(9)), vec2(2, 3))", "array<T, 3>(7, x, 9)[at % 3]"],
  ...["T(pack4xI8Clamp(vec4(i32(x), 1, i32(y), 2)))", "select(x, max(x, y), abs(y) > 3)"],
];

for (const expression of INTEGER_EXPRESSIONS) {
  test(`${expression} specializes to what it folds to`, () => {
    const below = seeded(expression.length);
    const edges = [0, 1, -1, 2 ** 31, 2 ** 31 - 1];
    for (let i = 0; i < 12; i++) {
      const word = (k: number) => (k < edges.length ? edges[k] : below(2 ** 32) >> below(32)) >>> 0;
      const count = [0, 32][i] ?? below(33);
      const text = `${BUFFER} alias T = ${i % 2 ? "i32" : "u32"};
        @@ x = T(${word(i >> 1)}u); @@ y = T(${word(below(10))}u);
        @@ at = ${below(33 - count)}u; @@ count = ${count}u;
        @@ result = ${expression};
        var<workgroup> sized: array<i32, (result & 1) + 1>;
        ${entry("main", "data[0] = i32(result) + sized[0];")}`;
      const [specialized, folded] = ["override", "const"].map((keyword) =>
        computed(text.replaceAll("@@", keyword), { from: "wgsl" }, [1, 2]),
      );
      assert.deepEqual(specialized, folded, text);
      if (i < 2)
        assert.deepEqual(
          validate(compile(text.replaceAll("@@", "override"), { from: "wgsl", to: "spirv" }).code),
          [],
        );
    }
  });
}

test("nested calls on overrides do not double the output", () => {
  const size = `${"max(n, abs(".repeat(40)}n${"))".repeat(40)}`;
  const source = `override n = 2; var<workgroup> row: array<i32, ${size}>; ${entry("main", "row[0] = 1;")}`;
  for (const to of ["spirv", "glsl"] as const)
    assert.ok(compile(source, { from: "wgsl", to }).code.length < 20_000);
});

test("a module without entry points may compute its variables from overrides", () => {
  const source = "override scale = 2.0; var<private> root = sqrt(scale);";
  const { overrides } = reflect(source, { from: "wgsl" });
  assert.deepEqual(
    overrides.map(({ name }) => name),
    ["scale"],
  );
});
