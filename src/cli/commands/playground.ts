import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { readBytes } from "../files.js";
import { examples } from "../help.js";
import { isSystemError, UsageError } from "../status.js";
import { writeStandardOutput } from "../streams.js";

const DEFAULT_PORT = 4180;

/** The whole site. */
const FILES = [
  { url: "/", name: "index.html", type: "text/html" },
  { url: "/main.js", name: "main.js", type: "text/javascript" },
  { url: "/style.css", name: "style.css", type: "text/css" },
];

function portNumber(argument: string): number {
  if (/^\d+$/.test(argument) && Number(argument) <= 65535) return Number(argument);
  throw new InvalidArgumentError("It must be a number from 0 to 65535.");
}

async function serve({ port }: { port: number }): Promise<void> {
  const files = FILES.map((file) => ({
    ...file,
    content: readBytes(join(__dirname, "../playground", file.name)),
  }));
  const { createServer } = await import("node:http");
  const server = createServer((request, response) => {
    const file = files.find(({ url }) => url === request.url?.split("?")[0]);
    if (!file) return response.writeHead(404).end();
    return response.setHeader("content-type", `${file.type}; charset=utf-8`).end(file.content);
  });
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    if (!isSystemError(error) || error.code !== "EADDRINUSE") throw error;
    throw new UsageError(`port ${port} is taken; name another with --port`);
  }
  const address = server.address() as AddressInfo;
  writeStandardOutput(`The playground is at http://127.0.0.1:${address.port}/\n`);
}

export function playgroundCommand(program: Command): void {
  program
    .command("playground")
    .description("serve a page that compiles as you type, to this machine only")
    .option("-p, --port <number>", "0 takes any free port", portNumber, DEFAULT_PORT)
    .addHelpText("after", examples({ playground: "then open the address that it prints" }))
    .action(serve);
}
