// The verdicts that the validator's own tests expect are spirv-val's, and so are the stand-in's.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assemble } from "../../src/api/index.js";
import { LIMIT_TRIALS, RELAXED, TWO_OF_EACH } from "../spirv/relaxations.js";
import { Workspace } from "../support/command.js";
import { referenceTool } from "../support/references.js";

function assertVerdict(workspace: Workspace, flags: string[], passes: boolean) {
  const args = ["a.spv", ...flags];
  const { status, stderr } = workspace.run(referenceTool("spirv-val"), args);
  assert.equal(status === 0, passes, `${flags.join(" ")}: ${stderr}`);
  if (passes) assert.equal(workspace.spirant(["spirv-val", ...args]).status, 0);
}

// spirv-val 2026.2 lets the members of a relaxed store differ, and lacks one flag that it lists.
const SHAPES = RELAXED.filter(({ name }) => name !== "a store of another struct");
const LIMITS = LIMIT_TRIALS.filter(({ limit }) => limit !== "struct-depth");

for (const { name, target, text, trials } of SHAPES) {
  test(name, () => {
    const workspace = new Workspace({ "a.spv": assemble(text, { target }) });
    for (const { relaxation, passes } of trials)
      assertVerdict(
        workspace,
        ["--target-env", target, ...(relaxation ? [`--${relaxation}`] : [])],
        passes,
      );
  });
}

test("limits", () => {
  const workspace = new Workspace({ "a.spv": assemble(TWO_OF_EACH) });
  for (const { limit, most, passes } of LIMITS)
    assertVerdict(workspace, [`--max-${limit}`, `${most}`], passes);
});
