// Blocks of random members under each of GLSL's layouts, and a shader that reads all their numbers.
import { seeded } from "../support/random.js";

const LAYOUTS = ["std140", "std430", "scalar"];
const BASIC = [
  "float",
  "vec2",
  "vec3",
  "vec4",
  "mat2",
  "mat3",
  "mat4",
  "mat2x3",
  "mat3x2",
  "mat4x2",
];

function scalarsOfBasic(type: string, path: string): string[] {
  const [, columns, rows = columns] = /(\d)(?:x(\d))?/.exec(type) ?? [];
  const each = (count, child) => Array.from({ length: Number(count) }, (_, i) => child(i)).flat();
  if (type.startsWith("mat"))
    return each(columns, (i) => scalarsOfBasic(`vec${rows}`, `${path}[${i}]`));
  return columns ? each(columns, (i) => `${path}[${i}]`) : [path];
}

export function randomLayout(seed: number) {
  const below = seeded(seed);
  const structs = new Map<string, { name: string; type: string; count: number }[]>();
  let names = 0;
  const members = (count: number) =>
    Array.from({ length: count }, () => {
      const types =
        structs.size > 0 && below(3) === 0
          ? [...structs.keys()]
          : BASIC.slice(0, below(3) ? 4 : 10);
      return {
        name: `m${names++}`,
        type: types[below(types.length)],
        count: below(4) ? 0 : 2 + below(2),
      };
    });
  const spell = (list) =>
    list.map(({ name, type, count }) => `${type} ${name}${count ? `[${count}]` : ""};`).join(" ");
  const scalarsOf = (list, prefix: string): string[] =>
    list.flatMap(({ name, type, count }) =>
      (count
        ? Array.from({ length: count }, (_, i) => `${prefix}${name}[${i}]`)
        : [prefix + name]
      ).flatMap((path) =>
        structs.has(type) ? scalarsOf(structs.get(type), `${path}.`) : scalarsOfBasic(type, path),
      ),
    );
  for (const name of ["A", "B"]) structs.set(name, members(1 + below(3)));

  const reads: string[] = [];
  const blocks = ["uniform", "uniform", "buffer", "buffer"].map((storage, i) => {
    const list = members(1 + below(3));
    const instance = i % 2 ? `block${i}` : "";
    reads.push(...scalarsOf(list, instance && `${instance}.`));
    const layout = `binding = ${i + 1}, ${LAYOUTS[below(3)]}${below(3) ? "" : ", row_major"}`;
    return `layout(${layout}) ${storage} Block${i} { ${spell(list)} } ${instance};`;
  });
  const source = [
    ...[...structs].map(([name, list]) => `struct ${name} { ${spell(list)} };`),
    "layout(binding = 0) buffer Results { float results[]; };",
    ...blocks,
    `void main() {\n${reads.map((read, i) => `results[${i}] = ${read};`).join("\n")}\n}`,
  ].join("\n");
  return { source, count: reads.length };
}
