import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
/** It contains the allocator of the compiler that made it. */
const KERNEL = "engine/checker/explore/kernel-code.ts";
const NOTICE_FILE = /^(licen[cs]e|copying|notice|thirdpartynotice)/i;

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => NOTICE_FILE.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`==== ${name} ${version} (${license})`, ...texts].join("\n\n");
}

/** The licences of the packages that these bundled files belong to, which must travel with them. */
export function noticesFor(files: Iterable<string>): string {
  const folders = [...files].flatMap(
    (file) =>
      PACKAGE_FOLDER.exec(
        file.replaceAll("\\", "/").replace("\0", "").replace(KERNEL, "node_modules/assemblyscript"),
      )?.[0] ?? [],
  );
  return `${[...new Set(folders)].sort().map(noticeOf).join("\n\n")}\n`;
}
