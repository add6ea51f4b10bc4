import fc from "fast-check";
import assert from "node:assert/strict";
import { test } from "node:test";
import { collecting, Diagnostics } from "../../src/base/diagnostics.js";
import { Preprocessor } from "../../src/front/preprocess/preprocessor.js";
import { printTokens } from "../../src/front/preprocess/print.js";
import { hashStep } from "../../src/front/preprocess/words.js";

const RULES = {
  predefinedPrefixes: ["GL_"],
  reservedPrefix: "GL_",
  undefinedInConditionIsError: false,
  lineNumbersNextLine: true,
  allowsPasting: true,
  directives: ["version", "pragma"],
};

function run(source, { files = {}, defines = {}, ...rules } = {}) {
  const diagnostics = new Diagnostics();
  const calls = [];
  const language = {
    start: (version) => (calls.push(version?.operands[0].text), { ...RULES, ...rules }),
    predefined: (name) => (calls.push(name), name === "GL_ES" ? "1" : undefined),
  };
  const include = (name, _from, { system }) => {
    const fileName = system ? `system/${name}` : name;
    return fileName in files ? { fileName, source: files[fileName] } : undefined;
  };
  const options = { fileName: "main", defines, include };
  const result = collecting(diagnostics, () =>
    new Preprocessor(source, options, language, diagnostics).run(),
  );
  const { count, words, spellings, positions } = result.tokens;
  const texts = Array.from(words.subarray(0, count - 1), (word) => spellings[word]);
  const places = texts.map((_, i) => {
    const { fileName, line, column } = diagnostics.sources.locate(positions[i]);
    return `${fileName}:${line}:${column}`;
  });
  const print = () => printTokens(result, diagnostics.sources);
  return { ...result, text: texts.join(" "), places, calls, print, warnings: diagnostics.list };
}

const gives = (source, text, options) => assert.equal(run(source, options).text, text);
const rejects = (source, message, options) => assert.throws(() => run(source, options), message);
const holds = (condition, options) => gives(`#if ${condition}\nyes\n#endif`, "yes", options);

test("cuts tokens", () => {
  gives("a<<=b>>c<=d^^e::f+++g", "a <<= b >> c <= d ^^ e :: f ++ + g");
  gives("1.5e-3f .5 0xE+1 1.0.x 1u", "1.5e-3f .5 0xE + 1 1.0 . x 1u");
  gives('"a\\"//" @ 😀 /*é*/ x // é', '"a\\"//" @ 😀 x');
  rejects("a\n /* b", /2:2: error: this comment has no end/);
});

test("cuts any text as the longest match of a token's pattern does", () => {
  const NUMBER = /(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?)?\w*/;
  const PUNCTUATOR = /(?:<<|>>)=?|([-+&|^:])\1|[-+*%&|^<>=!]=|\S/;
  const token = new RegExp(`[a-zA-Z_]\\w*|${NUMBER.source}|${PUNCTUATOR.source}`, "gu");
  const character = fc.constantFrom(..."aeEx_Z019..+-*%&|^<>=!~?:;,()[]{}@$é😀 \t\v\f\r\n");
  fc.assert(
    fc.property(fc.string({ unit: character, maxLength: 40, size: "max" }), (source) =>
      gives(source, (source.match(token) ?? []).join(" ")),
    ),
    { seed: 1, numRuns: 1000 },
  );
});

test("tells apart spellings that share a hash", () => {
  const hashOf = (text: string) =>
    [...text].reduce((hash, character) => hashStep(hash, character.charCodeAt(0)), 0) << 3;
  for (const [a, b] of [
    ['"aé"', '"bf"'],
    ["ofeEM", "RPfci"],
  ]) {
    assert.equal(hashOf(a), hashOf(b));
    gives(`${a} ${b} ${a}`, `${a} ${b} ${a}`);
  }
});

test("expands as the C standard's examples do", () => {
  const macros = `#define x 2\n#define f(a) f(x * (a))\n#define g f\n#define z z[0]
    #define h g(~\n#define m(a) a(w)\n#define w 0,1\n#define t(a) a\n#define r(x,y) x ## y\n`;
  gives(macros + "f(y+1) + f(f(z))", "f ( 2 * ( y + 1 ) ) + f ( 2 * ( f ( 2 * ( z [ 0 ] ) ) ) )");
  gives(macros + "t(t(g)(0) + t)(1)", "f ( 2 * ( 0 ) ) + t ( 1 )");
  gives(macros + "h 5) & m\n(f)", "f ( 2 * ( ~ 5 ) ) & f ( 2 * ( 0 , 1 ) )");
  gives(macros + "r(2,3) r(4,) r(,5) r(,) r(x,x)", "23 4 5 xx");
  gives("#define t(x,y,z) a x ## y ## z\nt(1,,3) t(,,3) t(,2,3)", "a 13 a 3 a 23");
  gives('#define s(x) #x\n#define A 1\ns( A  +"\\n")', '"A +\\"\\\\n\\""');
  gives("#define f(a, ...) g(a, ## __VA_ARGS__)\nf(1) f(1,2,3)", "g ( 1 ) g ( 1 , 2 , 3 )");
  gives("#define f(a) a\nf\n#define b 1\nb f(\n#if 0\n1\n#else\n2\n#endif\n)", "f 1 2");
  gives("A B F(2)", "1 x 2", { defines: { A: true, B: "x", "F(a)": "a" } });
});

test("refuses bad macros", () => {
  rejects("#define A 1+2\n#define A 1 + 2", /2:9: error: macro 'A' is redefined/);
  rejects("#define f(a,a)", /named twice/);
  rejects("#define f(a) a\nf(1,2)", /takes 1 argument, not 2/);
  rejects("#define f(a) a\nf(1", /have no '\)'/);
  rejects("#define GL_X", /reserved/);
  rejects("#undef __LINE__", /predefined/);
  rejects("#define A + ## /\nA", /does not give one token/);
  rejects("#define A a ## b\nA", /no '##' operator/, { allowsPasting: false });
  rejects("#defin A", /unknown directive '#defin'/);
  rejects("#error no  way", /1:1: error: #error no way/);
  assert.equal(run("#define A 1\n#define A 2", { followsCpp: true }).warnings.length, 1);
});

test("evaluates conditions", () => {
  holds("1 + 2 * 3 == 7 && -7 / 2 == -3 && 010 == 8 && (1 << 31) < 0 && -8 >> 1 == -4");
  holds("-1 > 0u && 0x7fffffff + 1 < 0 && !X && defined GL_ES && !defined(GL_X)");
  holds("1 || 1 / 0 || X", { undefinedInConditionIsError: true });
  holds("true ? 1 : 0", { followsCpp: true });
  gives("#define AB 1\n#define C A##B\n#if C\nyes\n#endif", "yes");
  gives("#if 0\n#if (\n#else\n'/*\n#endif*/\n#endif\n#elif 1\na\n#elif 1/0\n#else\nb\n#endif", "a");
  rejects("#if X\n#endif", /'X' is not defined/, { undefinedInConditionIsError: true });
  rejects("#if 1 % 0\n#endif", /division by zero/);
  rejects("#if 1.0\n#endif", /not an integer/);
  rejects("#if 1\n#else\n#else\n#endif", /3:1: error: #else after #else/);
  rejects("\n#if 0", /2:1: error: this #if has no #endif/);
  rejects("#endif", /has no #if/);
});

test("numbers lines", () => {
  gives("__LINE__ __FILE__\n#line 10 3\n__LINE__ __FILE__", "1 0 10 3");
  gives("#line 10\n__LINE__", "11", { lineNumbersNextLine: false });
  gives("#define f(a) a __LINE__\nf(__LINE__\n)", "2 3");
  assert.deepEqual(run('#line 7 "x"\r\n\r\n a').places, ["x:8:2"]);
  assert.deepEqual(run("\ufeffa\\\r\nb c\rd").places, ["main:1:1", "main:2:3", "main:3:1"]);
});

test("includes files", () => {
  const files = { a: "#pragma once\n x", "system/b": '#include "a"\ny', loop: '#include "loop"' };
  const result = run('#define A "a"\n#include A\n#include <b>\nz', { files });
  assert.deepEqual(result.places, ["a:2:2", "system/b:2:1", "main:4:1"]);
  assert.deepEqual(result.includes, ["a", "system/b"]);
  rejects('#include "c"', /1:10: error: cannot find the included file 'c'/);
  rejects('#include "loop"', /nested more than 200 deep/, { files });
});

test("asks the language once, and passes directives on", () => {
  const result = run("// c\n#version 450\nGL_A GL_A\n#pragma x(y)\nGL_ES");
  assert.deepEqual(result.calls, ["450", "GL_A", "GL_ES"]);
  assert.deepEqual(
    result.directives.map(({ name, tokenIndex }) => `${name} ${tokenIndex}`),
    ["version 0", "pragma 2"],
  );
  assert.deepEqual(run("a\n#version 450").calls, [undefined]);
});

test("stops runaway macros", () => {
  const doubling = Array.from({ length: 40 }, (_, i) => `#define A${i} A${i + 1} A${i + 1}\n`);
  rejects(doubling.join("") + "A0", /more than 4000000 tokens/);
  rejects(`#define f(a) a\n${"f(".repeat(600)}${")".repeat(600)}`, /nested more than 500 deep/);
});

test("prints on the original lines", () => {
  const source = "#version 450\n#define N -1\nvoid f() {\n  g(N, -N);\n}\n#pragma a(b)\nx";
  assert.equal(
    run(source).print(),
    "#version 450\n\nvoid f() {\n  g(-1, - -1);\n}\n#pragma a(b)\nx\n",
  );
});

test("continuations and printing change no token", () => {
  const piece = fc.constantFrom(..."a M 1 1. e .5 + ++ = < / . ( ) ;".split(" "), " ", "\n");
  const property = fc.property(fc.array(piece), fc.nat(), (pieces, cut) => {
    const source = `#define M + 1\n${pieces.join("")}`;
    const at = cut % source.length;
    const result = run(source);
    gives(`${source.slice(0, at)}\\\r\n${source.slice(at)}`, result.text);
    gives(result.print(), result.text);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
