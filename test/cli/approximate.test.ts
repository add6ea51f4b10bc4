// Each way to compile a file can allow an inexact translation, and says how.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Loader } from "../../src/plugin/loader.js";
import { Workspace } from "../support/command.js";

const NAME = "stream-system-value";
const SOURCE = `struct Corner { float4 at : SV_Position; };
[maxvertexcount(2)]
void main(point Corner given[1], inout PointStream<Corner> one, inout PointStream<Corner> two) {
  one.Append(given[0]);
  two.Append(given[0]);
}`;

for (const tool of ["compile", "glslc", "glslang -V"]) {
  test(`${tool} takes --approximate, and names it`, () => {
    const workspace = new Workspace({ "a.geom.hlsl": SOURCE });
    const run = (more = "") => workspace.spirant(`${tool} a.geom.hlsl -o a.spv${more}`);
    assert.match(run().stderr, new RegExp(`allow "${NAME}" with --approximate`));
    assert.match(run(" --approximate everything").stderr, /point-size/);
    assert.notEqual(run(" --approximate point-size").status, 0);
    assert.deepEqual(workspace.list(), ["a.geom.hlsl"]);
    for (const names of [`point-size,${NAME}`, "all"]) {
      const { status, stderr } = run(` --approximate ${names}`);
      assert.match(stderr, /warning: .*allowed as/i);
      assert.equal(status, 0);
    }
  });
}

test("the plugin takes the option", async () => {
  const fileName = new Workspace({ "a.geom.hlsl": SOURCE }).path("a.geom.hlsl");
  const severities = async (approximate) => {
    const loader = new Loader({ to: "spirv", approximate });
    const { diagnostics } = await loader.load({ fileName, query: "" }, async () => undefined);
    return diagnostics.map(({ severity }) => severity);
  };
  assert.deepEqual([await severities(false), await severities([NAME])], [["error"], ["warning"]]);
});
