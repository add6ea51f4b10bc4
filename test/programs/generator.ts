// Random, well-defined programs in GLSL, HLSL and WGSL at once. Each node can print itself and run
// itself, so the expected result owes nothing to the compiler.
import { seeded } from "../support/random.js";

export const LANGUAGES = ["glsl", "hlsl", "wgsl"] as const;
export const LENGTH = 16;

type Language = (typeof LANGUAGES)[number];
type Frame = { locals: Record<string, number>; globals: Record<string, number>; data: number[] };
type Jump = "break" | "continue" | { result: number } | undefined;
type Node<Result> = { text(language: Language): string; run(frame: Frame): Result };
/** Running it finds the memory. */
type Place = Node<{ holder: Record<string, number> | number[]; key: string | number }>;
type Callee = { name: string; parameters: string[]; hasInout: boolean; body: Node<Jump> };

const PRELUDES = {
  glsl: `#version 450\nlayout(binding = 0) buffer Data { int data[${LENGTH}]; };\nint g = 5;\nint h = -3;\n`,
  hlsl: "RWStructuredBuffer<int> data;\nstatic int g = 5;\nstatic int h = -3;\n",
  wgsl: `@group(0) @binding(0) var<storage, read_write> data: array<i32, ${LENGTH}>;\nvar<private> g = 5;\nvar<private> h = -3;\n`,
};
const MAINS = {
  glsl: "void main()",
  hlsl: "[numthreads(1, 1, 1)] void main()",
  wgsl: "@compute @workgroup_size(1) fn main()",
};

const ARITHMETIC = {
  "+": (a, b) => (a + b) | 0,
  "-": (a, b) => (a - b) | 0,
  "*": Math.imul,
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
};
const COMPARISONS = {
  "<": (a, b) => a < b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
};

const declaration = (language, name, value) =>
  `${language === "wgsl" ? "var" : "int"} ${name} = ${value}`;
const constant = (value: number): Node<number> => ({ text: () => `${value}`, run: () => value });

const read = (place: Place): Node<number> => ({
  text: place.text,
  run(frame) {
    const { holder, key } = place.run(frame);
    return holder[key];
  },
});

const binary = (table, operator, a, b) => ({
  text: (language) => `(${a.text(language)} ${operator} ${b.text(language)})`,
  run: (frame) => table[operator](a.run(frame), b.run(frame)),
});

const sequence = (statements: Node<Jump>[]): Node<Jump> => ({
  text: (language) => `{\n${statements.map((each) => `${each.text(language)}\n`).join("")}}`,
  run(frame) {
    for (const statement of statements) {
      const jump = statement.run(frame);
      if (jump) return jump;
    }
  },
});

function invoke({ parameters, body }: Callee, args: number[], caller: Frame) {
  const locals = Object.fromEntries(parameters.map((name, i) => [name, args[i]]));
  const { result } = body.run({ ...caller, locals }) as { result: number };
  return { result, first: locals[parameters[0]] };
}

class Generator {
  private count = 0;
  private callees: Callee[] = [];
  /** Of the function that is being made. Inlining multiplies calls, and drivers are slow. */
  private callsLeft = 0;
  private scope = {
    variables: [],
    counters: [],
    inout: "",
    inLoop: false,
    canBreak: false,
    isMain: false,
  };

  constructor(private below: (count: number) => number) {}

  program() {
    for (let count = this.below(4); count > 0; count--) this.function();
    this.scope = { ...this.scope, variables: [], inout: "", isMain: true };
    this.callsLeft = 5;
    const statements = [this.declare(), ...this.statements(3, 4 + this.below(5))];
    const digests = ["g", "h", ...this.scope.variables].map((name, i) =>
      this.assign(this.element(constant(i)), "+", read(this.variable(name))),
    );
    const body = sequence([...statements, ...digests]);
    const input = Array.from({ length: LENGTH }, () => this.below(17) - 4);
    const expected = [...input];
    body.run({ locals: {}, globals: { g: 5, h: -3 }, data: expected });
    const source = (language: Language) =>
      `${PRELUDES[language]}${this.callees.map((each) => this.definition(each, language)).join("")}${MAINS[language]} ${body.text(language)}\n`;
    return { source, input, expected };
  }

  private oneOf<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }

  private function() {
    const parameters = Array.from({ length: 1 + this.below(3) }, () => `p${this.count++}`);
    const hasInout = this.below(2) === 0;
    this.callsLeft = 1;
    this.scope = {
      ...this.scope,
      variables: [...parameters],
      inout: hasInout ? parameters[0] : "",
    };
    const body = sequence([...this.statements(2, 1 + this.below(4)), this.return()]);
    this.callees.push({ name: `f${this.count++}`, parameters, hasInout, body });
  }

  private definition({ name, parameters, hasInout, body }: Callee, language: Language) {
    const isInout = (i) => hasInout && i === 0;
    if (language !== "wgsl")
      return `int ${name}(${parameters.map((p, i) => `${isInout(i) ? "inout " : ""}int ${p}`).join(", ")}) ${body.text(language)}\n`;
    const list = parameters.map((p, i) =>
      isInout(i) ? `${p}: ptr<function, i32>` : `${p}_in: i32`,
    );
    const copies = parameters.map((p, i) => (isInout(i) ? "" : `var ${p} = ${p}_in; `));
    return `fn ${name}(${list.join(", ")}) -> i32 { ${copies.join("")}${body.text(language)} }\n`;
  }

  private variable(name = this.oneOf(["g", "h", ...this.scope.variables])): Place {
    const isPointer = name === this.scope.inout;
    return {
      text: (language) => (isPointer && language === "wgsl" ? `(*${name})` : name),
      run: ({ locals, globals }) => ({ holder: name in globals ? globals : locals, key: name }),
    };
  }

  private element(index: Node<number>): Place {
    const masked = binary(ARITHMETIC, "&", index, constant(LENGTH - 1));
    return {
      text: (language) => `data[${masked.text(language)}]`,
      run: (frame) => ({ holder: frame.data, key: masked.run(frame) }),
    };
  }

  private place(index: () => Node<number>): Place {
    return this.below(3) === 0 ? this.element(index()) : this.variable();
  }

  /** It is never a constant, so nothing overflows at compile time. */
  private value(depth: number, mayCall = true): Node<number> {
    const callees = this.callees.filter(({ hasInout }) => !hasInout && mayCall);
    const inner = () => this.value(depth - 1, mayCall);
    const roll = depth > 0 ? this.below(8) : -1;
    if (roll < 0)
      return read(
        this.below(3) === 0 && this.scope.counters.length > 0
          ? this.variable(this.oneOf(this.scope.counters))
          : this.place(() => constant(this.below(LENGTH))),
      );
    if (roll === 0) return read(this.place(inner));
    if (roll > 2 || callees.length === 0 || this.callsLeft-- <= 0) {
      return binary(
        ARITHMETIC,
        this.oneOf(Object.keys(ARITHMETIC)),
        inner(),
        roll % 2 ? inner() : constant(this.below(7)),
      );
    }
    const callee = this.oneOf(callees);
    const args = callee.parameters.map(inner);
    return {
      text: (language) => `${callee.name}(${args.map((arg) => arg.text(language)).join(", ")})`,
      run: (frame) =>
        invoke(
          callee,
          args.map((arg) => arg.run(frame)),
          frame,
        ).result,
    };
  }

  private condition(depth: number): Node<boolean> {
    if (depth <= 0 || this.below(3) > 0) {
      const [a, b] = [0, 1].map(() => binary(ARITHMETIC, "&", this.value(1), constant(3)));
      return binary(COMPARISONS, this.oneOf(Object.keys(COMPARISONS)), a, b);
    }
    const [a, b, isAnd] = [
      this.condition(depth - 1),
      this.condition(depth - 1),
      this.below(2) === 0,
    ];
    return {
      text: (language) => `(${a.text(language)} ${isAnd ? "&&" : "||"} ${b.text(language)})`,
      run: (frame) => (isAnd ? a.run(frame) && b.run(frame) : a.run(frame) || b.run(frame)),
    };
  }

  private declare(): Node<Jump> {
    const [name, value] = [`v${this.count++}`, this.value(2)];
    this.scope.variables.push(name);
    return {
      text: (language) => `${declaration(language, name, value.text(language))};`,
      run: (frame) => void (frame.locals[name] = value.run(frame)),
    };
  }

  private assign(place: Place, operator: string, value: Node<number>): Node<Jump> {
    return {
      text: (language) => `${place.text(language)} ${operator}= ${value.text(language)};`,
      run(frame) {
        const { holder, key } = place.run(frame);
        const result = value.run(frame);
        holder[key] = operator ? ARITHMETIC[operator](holder[key], result) : result;
      },
    };
  }

  /** The argument may be a global that the callee changes too. WGSL spells the copies out. */
  private callWithInout(callee: Callee): Node<Jump> {
    const [shared, target] = [this.variable(), this.variable()];
    const rest = callee.parameters.slice(1).map(() => this.value(1, false));
    const call = (language, first) =>
      `${callee.name}(${[first, ...rest.map((arg) => arg.text(language))].join(", ")})`;
    return {
      text: (language) =>
        language === "wgsl"
          ? `{ var copy = ${shared.text(language)}; let result = ${call(language, "&copy")}; ${shared.text(language)} = copy; ${target.text(language)} = result; }`
          : `${target.text(language)} = ${call(language, shared.text(language))};`,
      run(frame) {
        const { result, first } = invoke(
          callee,
          [read(shared), ...rest].map((arg) => arg.run(frame)),
          frame,
        );
        this.store(shared, first, frame);
        this.store(target, result, frame);
      },
      store: (place, value, frame) => this.assign(place, "", constant(value)).run(frame),
    };
  }

  private return(): Node<Jump> {
    if (this.scope.isMain) return { text: () => "return;", run: () => ({ result: 0 }) };
    const value = this.value(1);
    return {
      text: (language) => `return ${value.text(language)};`,
      run: (frame) => ({ result: value.run(frame) }),
    };
  }

  private jump(): Node<Jump> {
    const { canBreak, inLoop } = this.scope;
    const word = this.oneOf([
      ...(canBreak ? ["break", "break"] : []),
      ...(inLoop ? ["continue", "continue"] : []),
      "return",
    ]);
    return word === "return" ? this.return() : { text: () => `${word};`, run: () => word as Jump };
  }

  private statements(depth: number, count: number): Node<Jump>[] {
    return Array.from({ length: count }, () => this.statement(depth));
  }

  private block(depth: number, changes = {}): Node<Jump> {
    const outer = this.scope;
    this.scope = { ...outer, variables: [...outer.variables], ...changes };
    const statements = this.statements(depth - 1, 1 + this.below(3));
    if (this.below(3) === 0) statements.push(this.if(sequence([this.jump()]), sequence([])));
    this.scope = outer;
    return sequence(statements);
  }

  private if(then: Node<Jump>, otherwise: Node<Jump>): Node<Jump> {
    const condition = this.condition(2);
    return {
      text: (language) =>
        `if ${condition.text(language)} ${then.text(language)} else ${otherwise.text(language)}`,
      run: (frame) => (condition.run(frame) ? then : otherwise).run(frame),
    };
  }

  private loop(depth: number): Node<Jump> {
    const i = `i${this.count++}`;
    const bound = binary(ARITHMETIC, "&", this.value(1), constant(3));
    const testsLast = this.below(3) === 0;
    const body = this.block(depth, {
      inLoop: true,
      canBreak: true,
      counters: [...this.scope.counters, i],
    });
    return {
      text(language) {
        const [start, limit, block] = [
          declaration(language, i, 0),
          bound.text(language),
          body.text(language),
        ];
        if (!testsLast) return `for (${start}; ${i} < ${limit}; ${i}++) ${block}`;
        if (language !== "wgsl") return `${start}; do ${block} while (++${i} < ${limit});`;
        return `${start}; loop { ${block} continuing { ${i}++; break if ${i} >= ${limit}; } }`;
      },
      run(frame) {
        for (
          frame.locals[i] = 0;
          (testsLast && frame.locals[i] === 0) || frame.locals[i] < bound.run(frame);
          frame.locals[i]++
        ) {
          const jump = body.run(frame);
          if (jump && jump !== "continue") return jump === "break" ? undefined : jump;
        }
      },
    };
  }

  /** WGSL has no fall-through, so there a case repeats the ones that it runs into. */
  private switch(depth: number): Node<Jump> {
    const selector = binary(ARITHMETIC, "&", this.value(1), constant(3));
    const labels = ["case 0", "case 2"];
    labels.splice(this.below(3), 0, "default");
    const cases = labels.map((label, i) => ({
      label,
      body: this.block(depth, { canBreak: true }),
      falls: i < 2 && this.below(3) === 0,
    }));
    const from = (i: number): Node<Jump>[] => [
      cases[i].body,
      ...(cases[i].falls ? from(i + 1) : []),
    ];
    return {
      text(language) {
        const clauses = cases.map(({ label, body, falls }, i) =>
          language === "wgsl"
            ? `${label} ${sequence(from(i)).text(language)}`
            : `${label}: ${body.text(language)}${falls ? "" : " break;"}`,
        );
        return `switch ${selector.text(language)} {\n${clauses.join("\n")}\n}`;
      },
      run(frame) {
        const label = `case ${selector.run(frame)}`;
        const jump = sequence(from(labels.indexOf(labels.includes(label) ? label : "default"))).run(
          frame,
        );
        return jump === "break" ? undefined : jump;
      },
    };
  }

  private statement(depth: number): Node<Jump> {
    const callees = this.callees.filter(({ hasInout }) => hasInout);
    const simple = [
      () => this.declare(),
      // Languages differ on whether the place or the value comes first, so only one has effects.
      () => this.assign(this.variable(), "", this.value(3)),
      () =>
        this.assign(
          this.place(() => this.value(1, false)),
          this.oneOf(["", "+", "^", "*"]),
          this.value(2, false),
        ),
      () =>
        callees.length > 0 && this.callsLeft-- > 0
          ? this.callWithInout(this.oneOf(callees))
          : this.declare(),
    ];
    const nested = [
      () => this.if(this.block(depth), this.block(depth)),
      () => this.loop(depth),
      () => this.switch(depth),
    ];
    return this.oneOf(depth > 0 && this.below(2) === 0 ? nested : simple)();
  }
}

export const randomProgram = (seed: number) => new Generator(seeded(seed)).program();
