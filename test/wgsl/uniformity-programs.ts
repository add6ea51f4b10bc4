// Random WGSL whose only possible fault is uniformity: every kind of control flow, over values
// that are mostly uniform, around calls that need it.
import { assemble, compile, disassemble, reflect, ShaderError } from "../../src/api/index.js";
import { LANGUAGE_FEATURES } from "../../src/front/wgsl/features.js";
import { seeded } from "../support/random.js";

export const DEMANDS = {
  barrier: "workgroupBarrier();",
  subgroup: "result[1] += subgroupMax(a);",
  derivative: "result[1] += u32(dpdx(f32(a)));",
};
export type Demand = keyof typeof DEMANDS;

const DECLARATIONS = `
struct Pair { x: u32, y: vec2u }
override chosen = 3u;
@group(0) @binding(0) var<uniform> fixed: array<vec4u, 4>;
@group(0) @binding(1) var<storage> given: array<u32>;
@group(0) @binding(2) var<storage, read_write> result: array<u32>;
@group(0) @binding(3) var sampled: texture_2d<u32>;
@group(0) @binding(4) var readable: texture_storage_2d<r32uint, read>;
@group(0) @binding(5) var writable: texture_storage_2d<r32uint, read_write>;
var<private> own: u32;
var<workgroup> pooled: array<vec2u, 4>;
fn through(p: ptr<storage, u32>) -> u32 { return *p; }
`;

const COMPUTE = `@compute @workgroup_size(8) fn main(
  @builtin(local_invocation_index) lane: u32, @builtin(global_invocation_id) place: vec3u,
  @builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
  @builtin(subgroup_size) width: u32, @builtin(subgroup_id) part: u32,
  @builtin(num_subgroups) parts: u32)`;
const FRAGMENT = `@fragment fn main(
  @builtin(sample_index) lane: u32, @builtin(subgroup_size) width: u32)`;

/** A star stands for any value. */
const UNIFORM = [
  ...["a", "a", "b", "b", "s.x", "s.y[* & 1]", "2u", "chosen", "fixed[* & 3].y", "given[*]"],
  ...["(* + *)", "select(*, *, * > 1)", "arrayLength(&result)", "through(&given[*])"],
  ...["textureDimensions(sampled).x", "textureDimensions(writable).y"],
  ...["textureLoad(sampled, vec2(*), 0).x", "textureLoad(readable, vec2(*)).x"],
];
const VARYING = ["own", "result[*]", "textureLoad(writable, vec2(*)).x"];

interface Place {
  readonly depth: number;
  readonly canBreak?: boolean;
  readonly canContinue?: boolean;
  readonly isContinuing?: boolean;
}

/** `call` is what stands for the demand, if not its usual text. */
export function uniformityProgram(seed: number, demand: Demand, call = DEMANDS[demand]): string {
  const below = seeded(seed);
  const pick = <T>(choices: T[]) => choices[below(choices.length)];
  const isCompute = demand !== "derivative";
  let [uniform, varying, exit, helpers, names] = [UNIFORM, VARYING, "", 0, 0];

  function value(depth = 0): string {
    if (depth > 1) return pick(["a", "b", "chosen"]);
    if (helpers > 0 && below(12) === 0) return helperCall(depth);
    return pick(below(14) === 0 ? varying : uniform).replace(/\*(?!p)/g, () => value(depth + 1));
  }
  const helperCall = (depth: number) =>
    `helper${below(helpers)}(${value(depth + 1)}, &${pick(["a", "b", "s.x"])})`;
  const condition = () =>
    below(5) > 0 ? `${value()} > 1` : `${value()} > 1 ${pick(["&&", "||"])} ${value()} > 2`;

  function statements(place: Place): string {
    const list = Array.from({ length: below(place.depth === 0 ? 4 : 3) }, () => statement(place));
    const jumps = [
      ...(place.canBreak ? ["break;"] : []),
      ...(place.canContinue ? ["continue;"] : []),
      ...(place.isContinuing || place.depth === 0 ? [] : [exit]),
    ];
    if (jumps.length > 0 && below(4) === 0) list.push(pick(jumps));
    return list.join("\n");
  }

  function statement(outer: Place): string {
    const inner = { ...outer, depth: outer.depth + 1 };
    const block = (more = {}) => `{\n${statements({ ...inner, ...more })}\n}`;
    const inLoop = { canBreak: true, canContinue: true };
    const name = `n${names++}`;
    const simple = [
      () => call,
      () => `${pick(["a", "b"])} = ${value()};`,
      () => `${pick(["a", "b", "s.x", "s.y.x", "own"])} ${pick(["=", "+="])} ${value()};`,
      () => `s = Pair(${value()}, vec2(b));`,
      () => `let ${name} = &s.y; (*${name})[${value()} & 1] = ${value()};`,
      () => (helpers > 0 ? `${helperCall(0)};` : `b = ${value()};`),
      () => (exit === "return;" ? `a = ${value()};` : `*p = ${value()};`),
    ];
    const compound = [
      () => `if ${condition()} ${block()}`,
      () => `if ${condition()} ${block()} else ${block()}`,
      () => `if ${condition()} ${block()} else if ${condition()} ${block()}`,
      () =>
        `switch ${value()} { case 1 ${block({ canBreak: true })} default ${block({ canBreak: true })} }`,
      () => `while ${condition()} ${block(inLoop)}`,
      () => `for (var ${name} = ${value()}; ${name} < ${value()}; ${name}++) ${block(inLoop)}`,
      () => `loop {\nif ${condition()} { break; }\n${statements({ ...inner, ...inLoop })}\n}`,
      () => {
        const last = statements({ depth: inner.depth, isContinuing: true });
        const body = statements({ ...inner, ...inLoop });
        return `loop {\n${body}\ncontinuing {\n${last}\nbreak if ${condition()};\n}\n}`;
      },
    ];
    return pick(outer.depth < 3 && below(2) === 0 ? compound : simple)();
  }

  const body = () => `var a = 1u; var b = fixed[0].x; var s: Pair;\n${statements({ depth: 0 })}`;
  let source = `enable subgroups;${DECLARATIONS}`;
  const shared = demand === "barrier" ? ["workgroupUniformLoad(&pooled[* & 3]).y"] : [];
  const memory = isCompute ? [...VARYING, "pooled[1].x"] : VARYING;
  for (const count = below(3); helpers < count; helpers++) {
    [uniform, varying] = [[...UNIFORM, ...shared, "x", "x", "(*p)", "(*p)"], memory];
    exit = `return ${pick(["a", "x", "1"])};`;
    source += `fn helper${helpers}(x: u32, p: ptr<function, u32>) -> u32 {\n${body()}\nreturn ${value()};\n}\n`;
  }
  uniform = isCompute ? [...UNIFORM, ...shared, "group.x", "groups.y", "width", "parts"] : UNIFORM;
  varying = [...memory, "lane", "lane", ...(isCompute ? ["place.x", "part"] : ["width"])];
  exit = "return;";
  return `${source}${isCompute ? COMPUTE : FRAGMENT} {\n${body()}\nif ${condition()} { ${call} }\n}\n`;
}

/** A program with barriers as SPIR-V, whatever the checker would say of them. */
export function barriersAsSpirv(seed: number): Uint32Array {
  const marked = uniformityProgram(seed, "barrier", "atomicStore(&marker, 1);");
  const source = `${marked.replaceAll("workgroupUniformLoad(&", "(")}
    @group(1) @binding(0) var<storage, read_write> marker: atomic<u32>;`;
  const { code } = compile(source, { from: "wgsl", to: "spirv", target: "vulkan1.1" });
  const constants = "%scope = OpConstant %uint 2\n%order = OpConstant %uint 264\n";
  return assemble(
    disassemble(code)
      .replace(/OpAtomicStore.*/g, "OpControlBarrier %scope %scope %order")
      .replace(/^.*OpFunction /m, `${constants}$&`),
  );
}

/** Gives undefined if `work` fails with one kind of error. */
function unless<T>(message: RegExp, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof ShaderError && message.test(error.message)) return undefined;
    throw error;
  }
}

/** The writer does not count on the scope of a subgroup. */
const WORKGROUP_SCOPE = LANGUAGE_FEATURES.filter((name) => name !== "subgroup_uniformity");

/** The checker's verdict. */
export const isUniform = (source: string, wgslFeatures: string[] = WORKGROUP_SCOPE) =>
  unless(/must be (called in )?uniform/, () => reflect(source, { from: "wgsl", wgslFeatures })) !==
  undefined;

/** What the writer makes of WGSL or SPIR-V, or undefined if it refuses a barrier. */
export function written(input: string | Uint32Array, optimize = false) {
  const from = typeof input === "string" ? "wgsl" : "spirv";
  return unless(/reach a barrier/, () => compile(input, { from, to: "wgsl", optimize }).code);
}
