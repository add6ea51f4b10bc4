// A mesh shader's outputs. Its threads write parts of the same arrays, so nothing can be copied out
// at the end: each assignment goes straight to the varying that it means.
import { fail } from "../../../base/diagnostics.js";
import { walkModule } from "../../../ir/walk.js";
import {
  BuiltIn,
  Decoration,
  ExecutionMode,
  StorageClass,
} from "../../../spirv/grammar/enums.generated.js";
import { type Expression, isSelection } from "../../shared/tree.js";
import { attributeChoice } from "../check/attributes.js";
import type { Context, Redirection } from "../state/context.js";
import type { Port } from "../state/stage.js";
import { placeOf, type Typed } from "../state/typed.js";
import { Form, hasBitFields, type HlslType, isNumeric } from "../state/types.js";
import { type Attribute, type Declarator, findAttribute, Modifier } from "../syntax/ast.js";
import { reselect, upTo } from "../values/places.js";
import { openPort } from "./interface.js";
import { StructPort, VaryingPort } from "./ports.js";

/** By the number of indices in a primitive. */
const TOPOLOGIES: readonly (readonly [BuiltIn, ExecutionMode])[] = [
  [BuiltIn.PrimitivePointIndicesEXT, ExecutionMode.OutputPoints],
  [BuiltIn.PrimitiveLineIndicesEXT, ExecutionMode.OutputLinesEXT],
  [BuiltIn.PrimitiveTriangleIndicesEXT, ExecutionMode.OutputTrianglesEXT],
];

const INDEX_COUNTS = { point: 1, line: 2, triangle: 3 };

/** The type of the indices has given the mode, and the attribute must say the same. */
export function checkTopology({ stage, types }: Context, attributes: readonly Attribute[]): void {
  const attribute = findAttribute(attributes, "outputtopology");
  if (!attribute) return;
  const count = attributeChoice(attribute, INDEX_COUNTS);
  const [, wanted] = TOPOLOGIES[count - 1];
  if (stage.modes.some(({ mode }) => mode === wanted)) return;
  const message = `this topology needs indices of type ${types.lanes(types.uint, count).name}`;
  fail("invalid-attribute", message, attribute.position);
}

function refusePart(c: Context): never {
  return c.fail("unsupported-feature", "this output of a mesh shader can only be written whole");
}

function redirectionTo(c: Context, whole: Port): Redirection {
  const { tree } = c;
  return (place, value) => {
    const path: Expression[] = [];
    for (let node = place; isSelection(node); node = node.operands[0]) path.unshift(node);
    const vertex = path.shift()?.operands[1];
    if (!vertex) {
      const each = (all: Expression, i: number): Expression =>
        whole.write(tree.part(all, i), tree.int(i));
      return tree.bind(value, (all) =>
        tree.discarded(upTo(all.type.count).map((i) => each(all, i))),
      );
    }
    let port = whole;
    while (port instanceof StructPort && path.length > 0) {
      const { member } = path.shift() as Expression;
      if (hasBitFields(port.type) || port.type.fields[member].stored) refusePart(c);
      port = port.fields[member];
    }
    if (path.length === 0) return tree.bind(value, (held) => port.write(held, vertex));
    if (!(port instanceof VaryingPort) || port.stored.ir !== port.type.ir) refusePart(c);
    return tree.assign(
      path.reduce((base, selection) => reselect(tree, selection, base), port.place(vertex)),
      value,
    );
  };
}

function indexPort(c: Context, { name }: Declarator, { element, count }: HlslType): Port {
  const { stage } = c;
  const topology =
    isNumeric(element) && element.scalar === c.types.uint
      ? TOPOLOGIES[element.size - 1]
      : undefined;
  const [builtIn, mode] =
    topology ?? c.fail("invalid-parameter", "indices are an array of uint2 or uint3");
  stage.agreeOn("kind of primitive", mode);
  stage.addMode(mode);
  stage.addMode(ExecutionMode.OutputPrimitivesEXT, count);
  const variable = stage.varyings.builtIn(
    builtIn,
    element.ir,
    { storage: StorageClass.Output, count },
    name.text,
  );
  return new VaryingPort(c, element, variable, element);
}

export function meshOutput(c: Context, parameter: Declarator, type: HlslType): () => Typed {
  const { stage } = c;
  const { modifiers } = parameter.type;
  if (
    type.form !== Form.Array ||
    !(modifiers & (Modifier.Vertices | Modifier.Indices | Modifier.Primitives))
  ) {
    c.fail(
      "invalid-parameter",
      "a mesh shader's output is an array of vertices, indices or primitives",
    );
  }
  stage.agreeOn(
    `count of ${modifiers & Modifier.Vertices ? "vertices" : "primitives"}`,
    type.count,
  );
  if (modifiers & Modifier.Vertices) stage.addMode(ExecutionMode.OutputVertices, type.count);
  const decoration = modifiers & Modifier.Primitives ? Decoration.PerPrimitiveEXT : undefined;
  const port =
    modifiers & Modifier.Indices
      ? indexPort(c, parameter, type)
      : openPort(c, parameter, type.element, {
          storage: StorageClass.Output,
          count: type.count,
          decoration,
        });
  const standIn = c.global(parameter.name.text, type.ir, StorageClass.Private);
  (c.redirections ??= new Map()).set(standIn, redirectionTo(c, port));
  return () => placeOf(type, c.tree.variable(standIn));
}

/** After lowering, only a read can still name a stand-in. */
export function refuseOutputReads({ redirections, module }: Context): void {
  const standIns = [...(redirections?.keys() ?? [])].map(({ lowered }) => lowered);
  walkModule(module, ({ operands, position }) => {
    if (standIns.includes(operands[0]))
      fail("invalid-read", "a mesh shader cannot read its outputs", position);
  });
}
