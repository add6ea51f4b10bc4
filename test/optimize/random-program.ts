// Random GLSL compute shaders, heavy in what the passes get wrong most easily: jumps out of nested
// constructs, partial writes, calls, and memory that aliases. They end, and do nothing undefined.
import fc from "fast-check";
import { seeded } from "../support/random.js";

export const BUFFER_LENGTH = 16;

const PRELUDE = `#version 450
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer A { int a[]; };
layout(binding = 1) buffer B { int b[]; };
struct S { int n; ivec4 v; int row[4]; };
const int TABLE[4] = int[](3, 1, 4, 1);
int g = 5;
ivec4 gv = ivec4(1, 2, 3, 4);
shared int w[4];
`;

const TYPES = ["int", "int", "int", "bool", "ivec4", "int[4]", "S", "mat2"];
const SWIZZLES = ["xy", "zw", "yx", "wx", "zy"];

class Generator {
  private names = 0;
  private functions = [];
  /** The variables in scope. */
  private scope = [];
  private context = { result: "void", inLoop: false, canBreak: false };

  /** `below(n)` is a random number from 0 to n - 1. */
  constructor(private below: (count: number) => number) {}

  program() {
    let text = PRELUDE;
    for (let count = this.below(4); count > 0; count--) text += this.function();
    this.enter("void", []);
    const body = this.declarations() + this.statements(3, 3 + this.below(5));
    const results = this.scope.map(
      (variable, i) => `a[${i % BUFFER_LENGTH}] += ${this.digest(variable)};`,
    );
    return `${text}void main() {\nw = TABLE;\n${body}${results.join("\n")}\n}\n`;
  }

  private oneOf(choices) {
    const choice = choices[this.below(choices.length)];
    return typeof choice === "function" ? choice() : choice;
  }

  private enter(result, parameters) {
    this.context = { result, inLoop: false, canBreak: false };
    this.scope = [{ name: "g", type: "int" }, { name: "gv", type: "ivec4" }, ...parameters];
  }

  private digest({ name, type }) {
    const vector = (v) => `${v}[0] + 3 * ${v}[1] + 5 * ${v}[2] + 7 * ${v}[3]`;
    if (type === "S") return `${name}.n + ${vector(`${name}.v`)} + ${vector(`${name}.row`)}`;
    if (type === "mat2") return `int(${name}[0].x + 3.0 * ${name}[0].y + 5.0 * ${name}[1].x)`;
    return type === "int" || type === "bool" ? `int(${name})` : vector(name);
  }

  private function() {
    const name = `f${this.names++}`;
    const result = this.oneOf(["void", ...TYPES]);
    const parameters = Array.from({ length: this.below(4) }, () => ({
      name: `p${this.names++}`,
      type: this.oneOf(TYPES),
      way: this.oneOf(["in", "inout"]),
    }));
    this.enter(result, parameters);
    const body = this.declarations() + this.statements(2, 1 + this.below(4)) + this.return();
    this.functions.push({ name, result, parameters });
    const list = parameters.map(({ way, type, name }) => `${way} ${type} ${name}`);
    return `${result} ${name}(${list.join(", ")}) {\n${body}\n}\n`;
  }

  private declarations() {
    return Array.from({ length: 1 + this.below(3) }, () => this.declaration()).join("");
  }

  private declaration() {
    const variable = { name: `v${this.names++}`, type: this.oneOf(TYPES) };
    const text = `${variable.type} ${variable.name} = ${this.value(variable.type, 2)};\n`;
    this.scope.push(variable);
    return text;
  }

  private index(depth, count = 4) {
    if (depth <= 0 || this.below(3) > 0) return this.below(count);
    return `${this.value("int", depth - 1)} & ${count - 1}`;
  }

  /** Something of the type that can be assigned to, if there is any. */
  private place(type, depth) {
    const places = [];
    for (const { name, type: its, isCounter } of this.scope) {
      if (its === type && !isCounter) places.push(name, name);
      if (type === "int" && (its === "ivec4" || its === "int[4]")) {
        places.push(() => `${name}[${this.index(depth)}]`);
      }
      if (its !== "S") continue;
      if (type === "ivec4") places.push(`${name}.v`);
      if (type === "int[4]") places.push(`${name}.row`);
      if (type !== "int") continue;
      places.push(`${name}.n`, () => `${name}.${this.oneOf(["v", "row"])}[${this.index(depth)}]`);
    }
    if (type === "int") places.push(() => `${this.oneOf(["a", "b", "w"])}[${this.index(depth)}]`);
    return places.length > 0 ? this.oneOf(places) : undefined;
  }

  private call(result, depth) {
    const callees = this.functions.filter((fn) => result === undefined || fn.result === result);
    if (callees.length === 0) return undefined;
    const { name, parameters } = this.oneOf(callees);
    const args = parameters.map(({ way, type }) =>
      way === "in" ? this.value(type, depth - 1) : this.place(type, depth - 1),
    );
    return args.includes(undefined) ? undefined : `${name}(${args.join(", ")})`;
  }

  private value(type, depth) {
    const roll = this.below(10);
    const of = (other) => this.value(other, depth - 1);
    const found =
      (roll < 4 && this.place(type, depth)) ||
      (roll === 4 && depth > 0 && this.call(type, depth)) ||
      (roll === 5 && depth > 0 && `(${of("bool")} ? ${of(type)} : ${of(type)})`);
    if (found) return found;
    const four = () => [0, 1, 2, 3].map(() => of("int")).join(", ");
    const operator = () => this.oneOf(["+", "-", "*", "&", "|", "^"]);
    switch (type) {
      case "int": {
        const counters = this.scope.filter(({ isCounter }) => isCounter).map(({ name }) => name);
        if (depth <= 0) return this.oneOf(["0", "1", "2", "(-1)", "a[7]", ...counters]);
        return this.oneOf([
          () => `(${of("int")} ${operator()} ${of("int")})`,
          () => `(${of("int")} ${operator()} ${of("int")})`,
          () => `${of("ivec4")}[${this.index(depth)}]`,
          () => `TABLE[${this.index(depth)}]`,
          () => `${of("S")}.n`,
          () => `int(${of("mat2")}[${this.index(depth, 2)}][${this.index(depth, 2)}])`,
          () => `int(uint(${of("int")}) >> ${this.below(3)})`,
          () => `int(${of("bool")})`,
          () => `(${this.place("int", depth - 1)}++)`,
        ]);
      }
      case "bool":
        return this.oneOf([
          () => `(${of("int")} ${this.oneOf(["<", ">=", "==", "!="])} ${of("int")})`,
          () => `((${of("int")} & 1) == 0)`,
          () => (depth > 0 ? `(${of("bool")} ${this.oneOf(["&&", "||"])} ${of("bool")})` : "true"),
          () => (depth > 0 ? `(!${of("bool")})` : "false"),
        ]);
      case "ivec4":
        if (depth <= 0) return this.oneOf(["gv", "ivec4(1)", "ivec4(0, 1, 2, 3)"]);
        return this.oneOf([
          () => `ivec4(${four()})`,
          () => `ivec4(${of("int")})`,
          () => `ivec4(${of("int")}, ${of("ivec4")}.${this.oneOf(SWIZZLES)}, ${of("int")})`,
          () => `${of("ivec4")}.${this.oneOf(SWIZZLES)}${this.oneOf(SWIZZLES)}`,
          () => `(${of("ivec4")} ${operator()} ${of("ivec4")})`,
        ]);
      case "int[4]":
        return this.oneOf(["TABLE", () => `int[](${four()})`]);
      case "mat2":
        return `mat2(ivec4(${four()}) & 7)`;
      default:
        return `S(${of("int")}, ${of("ivec4")}, ${of("int[4]")})`;
    }
  }

  private return() {
    const { result } = this.context;
    return result === "void" ? "return;" : `return ${this.value(result, 1)};`;
  }

  private jump() {
    const { inLoop, canBreak } = this.context;
    const jumps = [() => this.return()];
    if (canBreak) jumps.push("break;", "break;");
    if (inLoop) jumps.push("continue;", "continue;");
    return this.oneOf(jumps);
  }

  private statements(depth, count) {
    return Array.from({ length: count }, () => `${this.statement(depth)}\n`).join("");
  }

  private block(depth, context = {}) {
    const { scope, context: outer } = this;
    this.scope = [...scope];
    this.context = { ...outer, ...context };
    const text = this.statements(depth, this.below(4)) + (this.below(4) === 0 ? this.jump() : "");
    this.scope = scope;
    this.context = outer;
    return `{\n${text}}`;
  }

  private statement(depth) {
    const type = this.oneOf(TYPES);
    const matrix = this.place("mat2", 1);
    const simple = [
      () => `${this.place("int", 2)} ${this.oneOf(["=", "+="])} ${this.value("int", 2)};`,
      () => `${this.place("int", 2)} ${this.oneOf(["=", "+="])} ${this.value("int", 1)};`,
      () => `${this.place(type, 1) ?? `${type} u${this.names++}`} = ${this.value(type, 2)};`,
      () => `${this.place("ivec4", 1)}.${this.oneOf(SWIZZLES)} = ${this.value("ivec4", 1)}.yz;`,
      () => `a[${this.below(BUFFER_LENGTH)}] ^= ${this.digest(this.oneOf(this.scope))};`,
      () => (matrix ? `${matrix}[${this.index(1, 2)}][${this.index(1, 2)}] = 2.0;` : "barrier();"),
      () => `${this.call(undefined, 2) ?? ""};`,
      () => `if (${this.value("bool", 1)}) ${this.jump()}`,
      () => this.declaration(),
    ];
    if (depth <= 0 || this.below(2) === 0) return this.oneOf(simple);
    const condition = () => `if (${this.value("bool", 2)}) ${this.block(depth - 1)}`;
    return this.oneOf([
      condition,
      () => `${condition()} else ${this.block(depth - 1)}`,
      () => this.loop(depth),
      () => this.loop(depth),
      () => this.switch(depth),
    ]);
  }

  private loop(depth) {
    const i = `i${this.names++}`;
    const bound = this.oneOf([() => this.below(4), () => `(${this.value("int", 1)} & 3)`]);
    const step = this.oneOf(["", "", () => `, ${this.value("int", 2)}`]);
    const hint = this.oneOf(["", "", "[[unroll]] "]);
    this.scope.push({ name: i, type: "int", isCounter: true });
    const body = this.block(depth - 1, { inLoop: true, canBreak: true });
    this.scope.pop();
    return this.oneOf([
      `${hint}for (int ${i} = 0; ${i} < ${bound}; ${i}++${step}) ${body}`,
      `${hint}for (int ${i} = ${bound}; ${i} >= 0; ${i}--${step}) ${body}`,
      `int ${i} = 0; ${hint}while (${i}++ < ${bound}) ${body}`,
      `int ${i} = 0; ${hint}do ${body} while (++${i} < ${bound});`,
      `int ${i} = 0; ${hint}do ${body} while (false);`,
      `int ${i} = 0; ${hint}for (;;) { if (++${i} > ${bound}) break; ${body} }`,
    ]);
  }

  private switch(depth) {
    const selector = this.value("int", 1);
    const labels = ["case 0:", "case 1: case 5:", "case 2:"].filter(() => this.below(4) > 0);
    if (this.below(3) > 0) labels.splice(this.below(labels.length + 1), 0, "default:");
    const cases = labels.map(
      (label) =>
        `${label} ${this.block(depth - 1, { canBreak: true })} ${this.oneOf(["", "break;"])}\n`,
    );
    return `switch (${selector} & 3) {\n${cases.join("")}}`;
  }
}

/** One seed is one program. It is not shrunk: most changes to its choices give another program. */
export function programFrom(seed: number): string {
  return new Generator(seeded(seed)).program();
}

export const programs = fc.noShrink(fc.noBias(fc.nat())).map(programFrom);

export const buffers = fc.array(fc.integer({ min: -4, max: 12 }), {
  minLength: BUFFER_LENGTH,
  maxLength: BUFFER_LENGTH,
});
