// Supplies the arguments of an entry point, and delivers what it gives.
import { isRayStage } from "../../../ir/stages.js";
import { Decoration, ExecutionMode, StorageClass } from "../../../spirv/grammar/enums.generated.js";
import { Passing } from "../../shared/signatures.js";
import type { Expression } from "../../shared/tree.js";
import { callFunction } from "../check/arguments.js";
import { declareExternal } from "../check/externals.js";
import type { Context } from "../state/context.js";
import type { Port } from "../state/stage.js";
import { placeOf, Typed } from "../state/typed.js";
import { Form, type HlslType } from "../state/types.js";
import type { UserFunction } from "../state/user-function.js";
import { type Direction, INPUT } from "../state/varyings.js";
import { type Declarator, Modifier } from "../syntax/ast.js";
import { Family, type ObjectKind } from "../syntax/objects.js";
import { ticketFor } from "../values/tickets.js";
import { openPort } from "./interface.js";
import { meshOutput } from "./mesh.js";
import { readAll } from "./ports.js";

/** An argument, in two steps: no varying is read before all are declared. */
type Supply = () => Typed;

type Primitive = readonly [Modifier, ExecutionMode, vertices: number];

const PRIMITIVES: readonly Primitive[] = [
  [Modifier.Point, ExecutionMode.InputPoints, 1],
  [Modifier.Line, ExecutionMode.InputLines, 2],
  [Modifier.Triangle, ExecutionMode.Triangles, 3],
  [Modifier.LineAdjacency, ExecutionMode.InputLinesAdjacency, 4],
  [Modifier.TriangleAdjacency, ExecutionMode.InputTrianglesAdjacency, 6],
];

const MAX_VERTICES = 6;

/** Vulkan gives a geometry shader no patches, so one comes as the primitive of as many vertices. */
const primitiveOf = (modifiers: Modifier, { object, count }: HlslType): Primitive | undefined =>
  PRIMITIVES.find(
    ([modifier, , vertices]) =>
      modifiers & modifier || (object?.family === Family.Patch && count === vertices),
  );

const STREAM_MODES: Record<string, ExecutionMode> = {
  PointStream: ExecutionMode.OutputPoints,
  LineStream: ExecutionMode.OutputLineStrip,
  TriangleStream: ExecutionMode.OutputTriangleStrip,
};

export class EntryCall {
  private readonly deliveries: (() => void)[] = [];

  constructor(
    private readonly c: Context,
    private readonly fn: UserFunction,
    /** Where its results go. */
    private readonly output: Direction,
    /** For a hull shader: which control point is its own. */
    private readonly vertex?: Expression,
    /** For a patch constant function: what the control points have written. */
    private readonly controlPoints?: Port,
  ) {}

  /** Appends the call to the current block. Gives the port of the function's result. */
  run(): Port | undefined {
    const { c, fn } = this;
    const { tree } = c;
    const { head, parameters } = fn.syntax;
    const givesValue = fn.result !== c.types.void;
    const port = givesValue ? openPort(c, head, fn.result, this.output, "result") : undefined;
    const supplies = parameters.map((parameter, i) => {
      tree.position = parameter.name.position;
      return this.supply(parameter, fn.parameters[i], fn.passing[i]);
    });
    tree.position = head.name.position;
    const args = supplies.map((supply) => supply());
    const { node } = callFunction(c, fn, args);
    c.evaluate(port ? tree.bind(node, (value) => port.write(value, this.vertex)) : node);
    for (const deliver of this.deliveries) deliver();
    return port;
  }

  private supply(parameter: Declarator, type: HlslType, passing: Passing): Supply {
    const { c } = this;
    const { stage } = c.stage;
    const { modifiers } = parameter.type;
    if (modifiers & Modifier.Uniform || type.holdsResources)
      return declareExternal(c, parameter, type);
    if (type.form === Form.Stream) return this.stream(parameter, type);
    if (isRayStage(stage)) return this.exchanged(parameter, type, rayStorage(c, passing));
    if (stage === "mesh" && modifiers & Modifier.Payload)
      return this.exchanged(parameter, type, StorageClass.TaskPayloadWorkgroupEXT);
    if (stage === "mesh" && passing !== Passing.In) return meshOutput(c, parameter, type);
    const primitive = stage === "geometry" ? primitiveOf(modifiers, type) : undefined;
    if (primitive) return this.primitive(parameter, type, primitive);
    if (type.object?.family === Family.Patch) return this.vertices(parameter, type, type.count);
    return this.plain(parameter, type, passing);
  }

  private primitive(parameter: Declarator, type: HlslType, [, mode, count]: Primitive): Supply {
    const { c } = this;
    const message = `this primitive is an array of ${count} vertices`;
    if (type.form !== Form.Array || type.count > MAX_VERTICES) c.fail("invalid-parameter", message);
    if (type.count !== count) c.warn("vertex-count", message);
    c.stage.agreeOn("kind of input primitive", mode);
    c.stage.addMode(mode);
    return this.vertices(parameter, type, count);
  }

  private plain(parameter: Declarator, type: HlslType, passing: Passing): Supply {
    const { c } = this;
    const direction: Direction =
      c.stage.stage === "tess-evaluation"
        ? { storage: StorageClass.Input, decoration: Decoration.Patch }
        : INPUT;
    const input = passing === Passing.Out ? undefined : openPort(c, parameter, type, direction);
    if (input && passing === Passing.In) return () => new Typed(type, input.read());
    const output = openPort(c, parameter, type, this.output);
    return () => {
      const copy = c.temporary(parameter.name.text, type.ir);
      if (input) c.evaluate(c.tree.assign(copy, input.read()));
      this.deliveries.push(() => c.evaluate(output.write(copy, this.vertex)));
      return placeOf(type, copy);
    };
  }

  private vertices(parameter: Declarator, type: HlslType, count: number): Supply {
    const { c, controlPoints } = this;
    const isWritten = controlPoints && type.object?.name === "OutputPatch";
    if (isWritten && count > c.stage.controlPoints)
      c.fail("invalid-parameter", `the patch has only ${c.stage.controlPoints} control points`);
    const direction: Direction = isWritten
      ? { storage: StorageClass.Output, count: c.stage.controlPoints, isReadBack: true }
      : { storage: StorageClass.Input, count };
    const isSame = isWritten && controlPoints.type === type.element;
    const port = isSame ? controlPoints : openPort(c, parameter, type.element, direction);
    return () => new Typed(type, readAll(c, port, type, count));
  }

  private stream(parameter: Declarator, type: HlslType): Supply {
    const { c } = this;
    const { streams } = c.stage;
    const stream = streams.length;
    c.stage.require("a stream", ["geometry"]);
    const mode = STREAM_MODES[(type.object as ObjectKind).name];
    c.stage.agreeOn("kind of stream", mode);
    c.stage.addMode(mode);
    streams.push(openPort(c, parameter, type.element, { storage: StorageClass.Output, stream }));
    return () => new Typed(type, ticketFor(c, stream));
  }

  private exchanged(
    { name, type: declared }: Declarator,
    type: HlslType,
    storage: StorageClass,
  ): Supply {
    const { c } = this;
    if (type.form > Form.Struct)
      c.fail("invalid-parameter", `another shader cannot pass ${type.name}`);
    const variable = c.global(name.text, type.ir, storage);
    const role = storage === StorageClass.HitAttributeKHR ? "a hit's attributes" : "a payload";
    c.stage.agreeOn(`parameter for ${role}`, variable);
    const readOnly = declared.modifiers & Modifier.Out ? undefined : "it is an input";
    return () => placeOf(type, c.tree.variable(variable), readOnly);
  }
}

function rayStorage(c: Context, passing: Passing): StorageClass {
  const { stage } = c;
  if (passing === Passing.In) {
    stage.require("a parameter for a hit's attributes", ["any-hit", "closest-hit"]);
    return StorageClass.HitAttributeKHR;
  }
  stage.require("a payload parameter", ["any-hit", "closest-hit", "miss", "callable"]);
  return stage.stage === "callable"
    ? StorageClass.IncomingCallableDataKHR
    : StorageClass.IncomingRayPayloadKHR;
}
