// WebGPU's points are one pixel wide. Here each point becomes an instance of two triangles, which the
// vertex shader spreads around the point's position.
import { unsupported } from "../../base/diagnostics.js";
import { decorate, Note, undecorate } from "../../ir/annotations.js";
import type { Builder } from "../../ir/builder.js";
import { accessPath } from "../../ir/emit/paths.js";
import { type Term, term } from "../../ir/emit/term.js";
import type { Instruction } from "../../ir/instruction.js";
import type { EntryPoint, Module } from "../../ir/module.js";
import { F32, U32, vectorOf } from "../../ir/types.js";
import { builtInIn, builtInInput } from "../../ir/varyings.js";
import { BuiltIn, Decoration, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { replaceInput } from "../shared/derived-inputs.js";
import { adjustPosition, type Conventions, findOutput } from "./conventions.js";
import { DRAW, readHostValue } from "./host-blocks.js";
import { endOfLocations } from "./varying-slots.js";

export const VERTICES_PER_POINT = 6;

/** The last that every device has for triangles. Stages that are compiled apart agree on it. */
const LONE_LOCATION = 14;

/** A bit for each vertex: whether it is at the right, and whether it is at the bottom. */
const RIGHT = 0b110010;
const BOTTOM = 0b101100;

const inputsOf = ({ varyings }: EntryPoint, ...builtIns: BuiltIn[]): Instruction[] =>
  varyings.filter((each) => builtIns.includes(builtInIn(each) as BuiltIn));

/** The point is WebGPU's instance, and the source's instances follow one another in the vertices. */
function renumber(module: Module, entry: EntryPoint): Instruction {
  const points = inputsOf(entry, BuiltIn.VertexIndex, BuiltIn.VertexId);
  const instances = inputsOf(entry, BuiltIn.InstanceIndex, BuiltIn.InstanceId);
  entry.varyings = entry.varyings.filter((each) => ![...points, ...instances].includes(each));
  const vertex = builtInInput(module, entry, BuiltIn.VertexIndex, U32);
  const read = (builder: Builder, input: Instruction): Term => term(builder, builder.load(input));
  for (const input of points) {
    const instance = builtInInput(module, entry, BuiltIn.InstanceIndex, U32);
    replaceInput(module, input, (builder) => read(builder, instance).as(input.type.element).value);
  }
  for (const input of instances)
    replaceInput(
      module,
      input,
      (builder) => read(builder, vertex).over(VERTICES_PER_POINT).as(input.type.element).value,
    );
  return vertex;
}

function spread(module: Module, entry: EntryPoint, location: number, from: Conventions): void {
  const vec2 = vectorOf(F32, 2);
  const size = findOutput(entry, BuiltIn.PointSize);
  const vertex = renumber(module, entry);
  const coordinate = module.addGlobal("pointCoord", vec2, StorageClass.Output, entry.fn.position);
  decorate(coordinate, Decoration.Location, location);
  entry.varyings.push(coordinate);
  entry.verticesPerPoint = VERTICES_PER_POINT;
  const topY = (from.firstRowY === 1) === from.showsFirstRowAtTop ? 1 : -1;

  adjustPosition(
    module,
    (builder, component) => {
      const read = (pointer: Instruction): Term => term(builder, builder.load(pointer));
      const index = read(vertex).rem(VERTICES_PER_POINT);
      const sides = term(builder, module.constant(vectorOf(U32, 2), [RIGHT, BOTTOM]));
      const corner = sides.shr(index).and(1).to(F32).named("corner");
      builder.store(coordinate, corner.value);
      const pixels = size
        ? read(
            accessPath(
              builder,
              size.variable,
              size.path.map((i) => module.int(i)),
            ),
          ).max(1)
        : 1;
      const viewport = readHostValue(builder, DRAW, "viewport");
      const offset = corner
        .times(2)
        .minus(1)
        .times(pixels)
        .over(viewport)
        .times(read(component(3)))
        .named("offset");
      builder.store(component(0), read(component(0)).plus(offset.at(0)).value);
      const y = read(component(1));
      builder.store(component(1), (topY > 0 ? y.minus(offset.at(1)) : y.plus(offset.at(1))).value);
    },
    [entry],
  );
}

function receive(module: Module, entry: EntryPoint, location: number): void {
  for (const input of inputsOf(entry, BuiltIn.PointCoord)) {
    undecorate(input, Decoration.BuiltIn);
    decorate(input, Decoration.Location, location);
    input.name = "pointCoord";
  }
  // A point has no back.
  for (const input of inputsOf(entry, BuiltIn.FrontFacing))
    replaceInput(module, input, () => module.constant(input.type.element, true));
}

/** For one shader, or for the stages of a program. */
export function drawPointsAsQuads(modules: readonly Module[], from: Conventions): void {
  const entries = modules.flatMap(({ entryPoints }) => entryPoints);
  const ends = entries.map((entry) =>
    endOfLocations(entry, entry.stage === "vertex" ? StorageClass.Output : StorageClass.Input),
  );
  const location = entries.length > 1 ? Math.max(...ends) : LONE_LOCATION;
  for (const module of modules) {
    for (const entry of module.entryPoints) {
      const { stage, fn } = entry;
      if (stage === "compute") continue;
      if (Math.max(...ends) > location)
        unsupported(
          `a point's coordinate needs location ${location}`,
          fn.position,
          "compile both stages with link",
        );
      if (module.entryPoints.some((other) => other !== entry && other.stage === stage))
        unsupported(
          `points can be drawn as quads with only one ${stage} shader`,
          fn.position,
          "use the option entryPoint",
        );
      if (stage === "vertex") spread(module, entry, location, from);
      else receive(module, entry, location);
      // Every corner has the same value.
      for (const varying of entry.varyings) decorate(varying, Note.EitherVertex);
    }
  }
}
