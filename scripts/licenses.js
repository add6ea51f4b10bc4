import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The licences of the packages that went into a bundle, which ask to travel with it. */
export function licenseNotices(paths) {
  const folders = paths.flatMap(
    (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path.replaceAll("\\", "/")) ?? [],
  );
  return [...new Set(folders)].sort().map(noticeOf).join("\n\n");
}

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder);
  // A package with no licence file has the text in its README.
  const file = files.find((f) => /^licen[cs]e/i.test(f)) ?? files.find((f) => /^readme/i.test(f));
  return `== ${name} ${version} (${license}) ==\n\n${readFileSync(join(folder, file), "utf8")}`;
}
