import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { EXPECTED, snapshots } from "./snapshots.js";

const ADVICE = "if the change is meant, run `npm run snapshots`";

for (const { path, make } of snapshots) {
  test(`${path} is as recorded (${ADVICE})`, () => {
    assert.equal(make(), readFileSync(join(EXPECTED, path), "utf8"));
  });
}

test(`no snapshot is left over (${ADVICE})`, () => {
  const recorded = readdirSync(EXPECTED).flatMap((shader) =>
    readdirSync(join(EXPECTED, shader)).map((name) => `${shader}/${name}`),
  );
  assert.deepEqual(recorded.sort(), snapshots.map(({ path }) => path).sort());
});
