// The rule in examples/bazel, under a real Bazel that may download nothing.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { disassemble } from "../../src/api/index.js";
import { COMMAND, ROOT, Workspace } from "../support/command.js";
import { bazelPath } from "../support/references.js";

test("Bazel builds with one warm worker, and with a process for each shader", (t) => {
  const folder = new Workspace({ "project/WORKSPACE": "", "bin/.keep": "" });
  cpSync(join(ROOT, "examples/bazel"), folder.path("project"), { recursive: true });
  symlinkSync(COMMAND, folder.path("bin/spirant"));
  const PATH = [folder.path("bin"), bazelPath("bin"), process.env.PATH].join(":");
  const bazel = (...args: string[]) =>
    spawnSync("bazel", [`--output_user_root=${folder.path("root")}`, ...args], {
      cwd: folder.path("project"),
      env: { ...process.env, PATH, JAVA_HOME: bazelPath("lib/jvm") },
      encoding: "utf8",
    });
  t.after(() => bazel("shutdown"));
  const build = (...flags: string[]) =>
    bazel(
      "build",
      "//:all",
      "--noenable_bzlmod",
      "--experimental_repository_disable_download",
      "--action_env=PATH",
      ...flags,
    );
  const text = (name: string) => disassemble(folder.words(`project/bazel-bin/${name}.spv`));
  const asWorker = ["--strategy=Spirant=worker", "--worker_max_instances=1", "--worker_verbose"];

  const first = build(...asWorker);
  assert.equal(first.status, 0, first.stderr);
  assert.match(first.stderr, /3 worker/);
  assert.equal(first.stderr.match(/Created new .*Spirant worker/g).length, 1);
  assert.match(text("scale_32"), /LocalSize 32 1 1/);
  assert.match(folder.text("project/bazel-bin/scale.wgsl"), /@workgroup_size\(64\)/);

  const header = folder.text("project/values.glsl");
  folder.write("project/values.glsl", header.replace("factor", "gain"));
  const broken = build(...asWorker);
  assert.match(broken.stderr, /scale.comp:7:\d+: error: .*'factor'/);
  assert.doesNotMatch(broken.stderr, /Created new/);

  folder.write("project/values.glsl", header.replace("float values", "float unit, values"));
  // conda-forge's build unpacks a helper that does not find its libraries by itself.
  const alone = build(
    "--strategy=Spirant=local",
    `--action_env=LD_LIBRARY_PATH=${bazelPath("lib")}`,
  );
  assert.match(alone.stderr, /3 local/);
  assert.match(text("scale_64"), /"unit"/);
});
