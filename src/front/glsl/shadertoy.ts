// What Shadertoy puts around a shader: the `i...` inputs before it, and a `main` after it.
import { fail } from "../../base/diagnostics.js";
import { NOWHERE } from "../../base/sources.js";
import { decorate, decorationValue } from "../../ir/annotations.js";
import { F32, vectorOf, VOID } from "../../ir/types.js";
import { Decoration, StorageClass } from "../../spirv/grammar/enums.generated.js";
import { Passing } from "../shared/signatures.js";
import { evaluation, type FunctionDefinition, Precision, Role, Variable } from "../shared/tree.js";
import { typeOfRow } from "./builtins/variable-table.js";
import { declareBuiltInVariable } from "./builtins/variables.js";
import { declareHandle } from "./interface/resources.js";
import { typeNamed } from "./language/type-names.js";
import type { Unit } from "./state/unit.js";
import { type UserFunction, variableBinding } from "./syntax/binding.js";
import { Qualifiers } from "./syntax/qualifiers.js";
import { GLOBAL_DEPTH } from "./syntax/scopes.js";

/** Every shader gets them all, so that one buffer serves any. */
export const INPUTS = [
  ["iResolution", "vec3"],
  ["iTime", "float"],
  ["iTimeDelta", "float"],
  ["iFrameRate", "float"],
  ["iFrame", "int"],
  ["iSampleRate", "float"],
  ["iMouse", "vec4"],
  ["iDate", "vec4"],
  ["iChannelTime", "float[4]"],
  ["iChannelResolution", "vec3[4]"],
];
const CHANNEL_COUNT = 4;

export function declareShadertoyInputs(unit: Unit): void {
  const { scopes, looseUniforms, cursor } = unit;
  const position = NOWHERE;
  for (const [text, type] of INPUTS) {
    const binding = looseUniforms.declare(
      { text, position },
      typeOfRow(unit, type),
      Precision.High,
    );
    const word = cursor.spellings.indexOf(text);
    if (word >= 0) scopes.declareOutermost(word, binding);
  }
  for (let channel = 0; channel < CHANNEL_COUNT; channel++) {
    const text = `iChannel${channel}`;
    const word = cursor.spellings.indexOf(text);
    if (word < 0) continue;
    const name = { text, word, position };
    const variable = declareHandle(unit, {
      qualifiers: new Qualifiers(),
      name,
      type: typeNamed("sampler2D"),
    });
    decorate(variable, Decoration.Binding, channel + 1);
    scopes.declareOutermost(word, variableBinding(variable));
  }
}

/** A shader's own `uniform samplerCube iChannel0;` takes that channel's place and its binding. */
export function replaceChannel({ scopes, globals }: Unit, word: number, own: Variable): void {
  const { variable: channel, depth, lastUse } = scopes.lookUp(word);
  if (channel?.storage !== own.storage || depth >= GLOBAL_DEPTH || lastUse >= 0) return;
  decorate(own, Decoration.Binding, decorationValue(channel, Decoration.Binding));
  globals.splice(globals.indexOf(channel), 1);
}

export function shadertoyMain(unit: Unit): UserFunction {
  const { tree } = unit;
  const vec4 = vectorOf(F32, 4);
  const image = unit.functions.find(
    ({ definition, parameters, passing }) =>
      definition.name === "mainImage" &&
      parameters.length === 2 &&
      parameters[0] === vec4 &&
      parameters[1] === vectorOf(F32, 2) &&
      passing[0] !== Passing.In &&
      passing[1] === Passing.In,
  );
  if (!image) {
    fail("missing-entry-point", "there is no 'void mainImage(out vec4, in vec2)'", NOWHERE);
  }
  const { position } = image.definition;
  const colour = new Variable(Role.Global, "fragColor", vec4, StorageClass.Output, position);
  decorate(colour, Decoration.Location, 0);
  unit.globals.push(colour);
  const fragCoord = declareBuiltInVariable(unit, "gl_FragCoord", position)?.variable as Variable;

  tree.position = position;
  const call = tree.call(image.definition, [
    // Many shaders add to the colour, and Shadertoy starts it at zero.
    tree.output(tree.variable(colour), tree.current(vec4, Precision.High), tree.filled(vec4, 0)),
    tree.slice(tree.variable(fragCoord), 0, 2),
  ]);
  const definition: FunctionDefinition = {
    ...image.definition,
    name: "main",
    result: VOID,
    parameters: [],
    body: [evaluation(call)],
  };
  // It shares the calls of `mainImage`, which is all that the call graph needs.
  const main = { ...image, definition };
  unit.functions.push(main);
  return main;
}
