import type { DataType, Reflection, Resource, Varying } from "../../src/api/index.js";

function typeName(type: DataType): string {
  switch (type.kind) {
    case "scalar":
      return type.scalar;
    case "vector":
      return `vec${type.count}<${type.scalar}>`;
    case "matrix":
      return `mat${type.columns}x${type.rows}<${type.scalar}>`;
    case "array":
      return `${typeName(type.element)}[${type.count ?? ""}]`;
    case "address":
      return `address of ${type.pointee}`;
    case "texture":
      return `${type.dimension} ${type.format ?? type.sampleType}`;
    case "sampler":
      return type.comparison ? "comparison" : "sampler";
    default:
      return type.name;
  }
}

function row(cells: string[], className = ""): HTMLElement {
  const element = Object.assign(document.createElement("tr"), { className });
  for (const text of cells) element.insertCell().textContent = text;
  return element;
}

function varyingRow(
  { name, location, builtin, semantic, type }: Varying,
  kind: string,
): HTMLElement {
  return row([name, kind, semantic ?? builtin ?? `location ${location}`, typeName(type)]);
}

/** As the output's own API knows it. */
function placeOf({ group, binding, register, metal }: Resource): string {
  if (register) return register;
  if (metal) return `${metal.table} ${metal.index}`;
  return binding === undefined ? "" : `group ${group}, binding\u00a0${binding}`;
}

function resourceRows(resource: Resource): HTMLElement[] {
  const { name, kind, type } = resource;
  const where = placeOf(resource);
  const members = type.kind === "struct" ? type.members : [];
  return [
    row([name, kind.replaceAll("-", " "), where, typeName(type)]),
    ...members.map((m) => row([m.name, "", `offset ${m.offset}`, typeName(m.type)], "member")),
  ];
}

export function reflectionRows({ entryPoints, resources, overrides }: Reflection): HTMLElement[] {
  return [
    ...resources.flatMap(resourceRows),
    ...overrides.map(({ name, id, type }) =>
      row([name, "override", id === undefined ? "" : `id ${id}`, typeName(type)]),
    ),
    ...entryPoints.flatMap(({ name, stage, workgroupSize, inputs, outputs }) => [
      row([name, `${stage} entry`, workgroupSize?.join(" × ") ?? "", ""]),
      ...inputs.map((input) => varyingRow(input, "input")),
      ...outputs.map((output) => varyingRow(output, "output")),
    ]),
  ];
}
