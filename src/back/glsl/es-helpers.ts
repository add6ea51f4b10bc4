// Functions, written in ESSL 3.00, that stand in for the built-ins of later versions.
import type { Builder } from "../../ir/builder.js";
import type { Instruction } from "../../ir/instruction.js";
import type { Type } from "../../ir/types.js";
import { intrinsic } from "../text/intrinsics.js";
import { COMPONENTS } from "../text/print/expressions.js";
import type { Context } from "./context.js";
import { plainTypeName } from "./types.js";

interface Helper {
  readonly parameters: readonly string[];
  /** The statements, for the name of the first parameter's type. */
  readonly body: (type: string) => string[];
  /** It is written for scalars, and a vector is taken apart. */
  readonly isByLanes?: true;
}

const pack = (low: string, scale: string): Helper => ({
  parameters: ["v"],
  body: () => [
    `uvec4 bytes = uvec4(ivec4(floor(clamp(v, ${low}, 1.0) * ${scale} + 0.5))) & 0xffu;`,
    "return bytes.x | (bytes.y << 8) | (bytes.z << 16) | (bytes.w << 24);",
  ],
});

const unpack = (vector: string, scale: string): Helper => ({
  parameters: ["word"],
  body: () => [
    `return max(vec4((${vector}(word) << ivec4(24, 16, 8, 0)) >> 24) / ${scale}, -1.0);`,
  ],
});

const HELPERS: Record<string, Helper | undefined> = {
  bitCount: {
    parameters: ["value"],
    isByLanes: true,
    body: () => [
      "uint bits = uint(value);",
      "bits -= (bits >> 1) & 0x55555555u;",
      "bits = (bits & 0x33333333u) + ((bits >> 2) & 0x33333333u);",
      "return int((((bits + (bits >> 4)) & 0x0f0f0f0fu) * 0x01010101u) >> 24);",
    ],
  },
  findLSB: {
    parameters: ["value"],
    isByLanes: true,
    body: () => [
      "uint lowest = uint(value) & (0u - uint(value));",
      "return lowest == 0u ? -1 : (floatBitsToInt(float(lowest)) >> 23) - 127;",
    ],
  },
  findMSB: {
    parameters: ["value"],
    isByLanes: true,
    body: (type) => [
      `uint bits = ${type === "int" ? "uint(value ^ (value >> 31))" : "value"};`,
      "int found = bits == 0u ? -1 : 0;",
      "for (int width = 16; width > 0; width >>= 1) {",
      "  if ((bits >> width) != 0u) {",
      "    bits >>= width;",
      "    found += width;",
      "  }",
      "}",
      "return found;",
    ],
  },
  bitfieldExtract: {
    parameters: ["value", "offset", "count"],
    body: (type) => [
      `return count == 0 ? ${type}(0) : (value << (32 - offset - count)) >> (32 - count);`,
    ],
  },
  bitfieldInsert: {
    parameters: ["base", "field", "offset", "count"],
    body: (type) => [
      "if (count == 0) return base;",
      `${type} mask = ${type}((0xffffffffu >> (32 - count)) << offset);`,
      "return (base & ~mask) | ((field << offset) & mask);",
    ],
  },
  bitfieldReverse: {
    parameters: ["value"],
    isByLanes: true,
    body: (type) => [
      "uint bits = uint(value);",
      ...["55555555", "33333333", "0f0f0f0f", "00ff00ff"].map(
        (mask, i) =>
          `bits = ((bits >> ${1 << i}) & 0x${mask}u) | ((bits & 0x${mask}u) << ${1 << i});`,
      ),
      `return ${type}((bits >> 16) | (bits << 16));`,
    ],
  },
  fma: { parameters: ["a", "b", "c"], body: () => ["return a * b + c;"] },
  // In two steps, because 2 to the whole power may not be a float.
  ldexp: {
    parameters: ["x", "power"],
    isByLanes: true,
    body: () => [
      "int whole = clamp(power, -252, 254);",
      "int first = whole >> 1;",
      "return x * intBitsToFloat((first + 127) << 23) * intBitsToFloat((whole - first + 127) << 23);",
    ],
  },
  frexpExponent: {
    parameters: ["x"],
    isByLanes: true,
    body: () => ["return x == 0.0 ? 0 : ((floatBitsToInt(x) >> 23) & 0xff) - 126;"],
  },
  frexpFraction: {
    parameters: ["x"],
    isByLanes: true,
    body: () => [
      "return x == 0.0 ? x : uintBitsToFloat((floatBitsToUint(x) & 0x807fffffu) | 0x3f000000u);",
    ],
  },
  multiplyHigh: {
    parameters: ["a", "b"],
    body: (type) => [
      `${type} low = (a >> 16) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16);`,
      `${type} middle = (a & 0xffffu) * (b >> 16) + (low & 0xffffu);`,
      "return (a >> 16) * (b >> 16) + (low >> 16) + (middle >> 16);",
    ],
  },
  packUnorm4x8: /* @__PURE__ */ pack("0.0", "255.0"),
  packSnorm4x8: /* @__PURE__ */ pack("-1.0", "127.0"),
  unpackUnorm4x8: /* @__PURE__ */ unpack("uvec4", "255.0"),
  unpackSnorm4x8: /* @__PURE__ */ unpack("ivec4", "127.0"),
};

export const hasEsHelper = (name: string): boolean => Object.hasOwn(HELPERS, name);

function declareHelper(context: Context, name: string, result: Type, types: readonly Type[]): void {
  const { parameters, body, isByLanes } = HELPERS[name] as Helper;
  const list = parameters.map((parameter, i) => `${plainTypeName(types[i])} ${parameter}`);
  const signature = `${plainTypeName(result)} ${name}(${list.join(", ")})`;
  if (context.helpers.has(signature)) return;

  let lines = body(plainTypeName(types[0]));
  if (isByLanes && result.count > 1) {
    declareHelper(
      context,
      name,
      result.scalar,
      types.map(({ scalar }) => scalar),
    );
    const calls = [...COMPONENTS.slice(0, result.count)].map(
      (lane) => `${name}(${parameters.map((parameter) => `${parameter}.${lane}`).join(", ")})`,
    );
    lines = [`return ${plainTypeName(result)}(${calls.join(", ")});`];
  }
  context.helpers.set(
    signature,
    `${signature} {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`,
  );
}

export function callEsHelper(
  context: Context,
  builder: Builder,
  name: string,
  result: Type,
  args: readonly Instruction[],
): Instruction {
  declareHelper(
    context,
    name,
    result,
    args.map(({ type }) => type),
  );
  return intrinsic(builder, name, result, args);
}
