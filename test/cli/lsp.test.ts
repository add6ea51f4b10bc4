// What a client can do to the server that Neovim's test does not.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test, type TestContext } from "node:test";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-languageserver/node";
import { COMMAND, Workspace } from "../support/command.js";

async function start(t: TestContext, files: Record<string, string> = {}) {
  const workspace = new Workspace(files);
  const server = spawn(process.execPath, [COMMAND, "lsp", "--stdio"]);
  const client = createMessageConnection(server.stdout, server.stdin);
  t.after(() => server.kill());
  const waiting = new Map<string, (messages: string[]) => void>();
  client.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) =>
    waiting.get(uri)?.(diagnostics.map(({ message }) => message)),
  );
  client.listen();
  await client.sendRequest("initialize", { capabilities: {}, rootUri: null });
  const next = (uri: string) => new Promise<string[]>((done) => waiting.set(uri, done));
  return {
    workspace,
    server,
    client,
    next,
    uriOf: (name: string) => pathToFileURL(workspace.path(name)).href,
    open(uri: string, text: string, languageId = "") {
      client.sendNotification("textDocument/didOpen", {
        textDocument: { uri, languageId, version: 1, text },
      });
      return next(uri);
    },
    ask: (method: string, uri: string, line: number, character: number, more = {}) =>
      client.sendRequest(`textDocument/${method}`, {
        textDocument: { uri },
        position: { line, character },
        ...more,
      }),
  };
}

test("a text that has no file is served, and so are odd requests, until the client says to end", async (t) => {
  const { open, ask, client, server } = await start(t);
  const uri = "untitled:Untitled-1";
  const text = "// [a](command:x) <b> `c`\nstatic float level = 1 / lost;\nstatic float other;";
  assert.deepEqual(await open(uri, text, "hlsl"), ["undeclared identifier 'lost'"]);
  const { contents } = await ask("hover", uri, 1, 14);
  assert.match(contents.value, /\n\\\[a\\\]\(command:x\) \\<b\\> \\`c\\`$/);
  assert.equal(await ask("hover", uri, 999, 999), null);
  assert.equal(await ask("hover", "file:///never/opened.frag", 0, 0), null);
  assert.equal(
    await ask("completion", uri, 1, 24, { context: { triggerKind: 2, triggerCharacter: "/" } }),
    null,
  );
  await assert.rejects(ask("rename", uri, 2, 14, { newName: "level" }), /already means something/);
  await assert.rejects(
    client.sendRequest("spirant/output", { textDocument: { uri }, to: "wasm" }),
    /must be one of/,
  );
  await client.sendRequest("shutdown");
  client.sendNotification("exit");
  assert.deepEqual(await once(server, "exit"), [0, null]);
});

test("a bad project file is reported, and changes on the disk are taken up", async (t) => {
  const { workspace, client, open, next, uriOf } = await start(t, {
    "spirant.json": '{ "define": {} }',
    "node_modules/noise/a.hlsli": "",
  });
  const uri = uriOf("my shädérs/a.hlsl");
  const changed = (name: string, text: string) => {
    workspace.write(name, text);
    client.sendNotification("workspace/didChangeWatchedFiles", {
      changes: [{ uri: uriOf(name), type: 2 }],
    });
    return next(uri);
  };
  const ofProject = next(uriOf("spirant.json"));
  assert.equal(
    (await open(uri, '#include "noise/a.hlsli"\nstatic int a = SIZE + seed;')).length,
    1,
  );
  assert.match((await ofProject)[0], /unknown option "define"/);
  assert.match((await changed("spirant.json", '{ "defines": { "SIZE": 1 } }'))[0], /'seed'/);
  assert.deepEqual(await changed("node_modules/noise/a.hlsli", "static int seed;"), []);
});
