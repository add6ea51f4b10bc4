// What a debugger shows of optimized code is what it shows of the plain code, or else "unknown".
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { compile, optimize } from "../../src/api/index.js";
import { Ir } from "../../src/ir/opcodes.js";
import { uniformValue } from "../../src/ir/values.js";
import { Op, StorageClass } from "../../src/spirv/grammar/enums.generated.js";
import { load, run, withPart } from "../support/interpreter.js";
import { irOf } from "../support/ir.js";
import { valid } from "../support/spirv.js";
import { buffers, programs } from "./random-program.js";

const unknownLike = (value) => (Array.isArray(value) ? value.map(unknownLike) : undefined);

/** Unknown parts agree with anything. */
const agrees = (shown, truth) =>
  shown === undefined ||
  (Array.isArray(shown) ? shown.every((part, i) => agrees(part, truth?.[i])) : shown === truth);

function known({ op, operands, type }, value) {
  if (op === Op.Undef) return unknownLike(uniformValue(type, 0));
  if (op !== Op.CompositeConstruct || operands.length !== value.length) return value;
  return operands.map((part, i) => known(part, value[i]));
}

/** Stops at each store to a buffer, and notes its line and the variables of the scopes around it. */
function stepThrough(words: Uint32Array, numbers: number[]) {
  const module = irOf(valid(words), { from: "spirv" });
  const variables = new Map();
  const stops = [];
  const result = run(module, numbers, ({ op, operands, position }, [, value, , ...path]) => {
    const [node] = operands;
    if (op === Ir.DebugDeclare) variables.set(node, () => load(value));
    if (op === Ir.DebugValue) {
      const part = known(operands[1], value);
      const whole = path.length > 0 ? variables.get(node)() : undefined;
      const shown = withPart(whole, path, part);
      variables.set(node, () => shown);
    }
    if (op !== Op.Store || node.type.storage !== StorageClass.StorageBuffer) return;
    const { span, scope } = module.debug.siteOf(position);
    const scopes = [scope];
    while (scopes.at(-1).operands.length === 5) scopes.push(scopes.at(-1).operands[4]);
    const visible = [...variables].filter(([{ operands }]) => scopes.includes(operands[6]));
    stops.push({
      at: `${span[1].value}:${span[3].value} ${value}`,
      values: new Map(visible.map(([{ operands }, read]) => [operands[1].name, read()])),
    });
  });
  return { result, stops };
}

test("random programs show true values, whether the source or its SPIR-V is optimized", () => {
  let shownCount = 0;
  const property = (source, numbers) => {
    const options = { from: "glsl", to: "spirv", stage: "compute", debug: "source" } as const;
    const { code } = compile(source, options);
    const truth = stepThrough(code, numbers);
    for (const words of [compile(source, { ...options, optimize: true }).code, optimize(code)]) {
      const { result, stops } = stepThrough(words, numbers);
      assert.deepEqual(result, truth.result);
      for (const { at, values } of stops) {
        // A variable is in its scope before it is declared, but nothing looks at it there.
        const fits = (stop) =>
          stop.at === at &&
          [...values].every(
            ([name, x]) => !stop.values.has(name) || agrees(x, stop.values.get(name)),
          );
        assert.ok(truth.stops.some(fits), `at ${at}: ${JSON.stringify([...values])}`);
        shownCount += [...values.values()].filter((x) => x !== undefined).length;
      }
    }
  };
  fc.assert(fc.property(programs, buffers, property), {
    seed: 2,
    numRuns: 20,
    endOnFailure: true,
  });
  assert.ok(shownCount > 300, `only ${shownCount} values were shown`);
});
