// A module's instructions in a form that a test can spell out without knowing any id.
import assert from "node:assert/strict";
import { disassemble } from "../../src/api/index.js";

const OWN_NAME = /^%(?!\d+$|_|v\d|mat\d|.*_\d+$)/;

/**
 * Each line is an opcode without its `Op`, and its operands without a result's id and type. A
 * constant stands as its value, a load or an access chain as its place, and any other operand that
 * has no name as its own instruction in parentheses: `Store d[0] (FAdd x 1)`.
 */
export function instructionsOf(words: Uint32Array): string[] {
  const lines = disassemble(words)
    .split("\n")
    .filter((line) => /\bOp[A-Z]/.test(line) && !/^\s*Op(Member)?Name\b/.test(line))
    .map((line) => {
      const tokens = line.match(/"[^"]*"|\S+/g);
      const id = tokens[1] === "=" ? tokens.splice(0, 2)[0] : undefined;
      const [op, ...operands] = tokens;
      const hasType = id && !/^Op(Type|Label|String|ExtInstImport)/.test(op);
      return { id, op: op.slice(2), operands: operands.slice(hasType ? 1 : 0) };
    });
  const byId = new Map(lines.map((line) => [line.id, line]));

  const whole = ({ op, operands }, depth: number) =>
    [op, ...operands.map((operand) => spelled(operand, depth + 1))].join(" ");

  function spelled(id: string, depth: number): string {
    const line = byId.get(id);
    if (!line) return id;
    const { op, operands } = line;
    if (op === "Constant" || op === "ExtInstImport") return operands[0];
    if (/^Constant(True|False)$/.test(op)) return op.slice(8).toLowerCase();
    if (op === "Load") return spelled(operands[0], depth);
    if (op === "AccessChain") {
      const [base, ...indices] = operands.map((operand) => spelled(operand, depth));
      return base + indices.map((index) => `[${index}]`).join("");
    }
    if (OWN_NAME.test(id) || /^Type(Vector|Matrix)$/.test(op)) return id.slice(1);
    // Phis and pointers can lead in a circle.
    if (/^(Variable|Label|Function)$/.test(op) || depth > 6) return "_";
    return `(${whole(line, depth)})`;
  }
  return lines.map((line) => whole(line, 0));
}

export function assertHolds(lines: string[], expected: string) {
  assert.ok(
    lines.some((line) => line.includes(expected)),
    `no instruction has: ${expected}`,
  );
}
