// A release candidate, which only Debian's experimental suite has. It is unpacked and never installed.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { ReplayError } from "../../replay/errors";

const KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg";

function run(program: string, args: string[], cwd?: string): string {
  const { status, stdout, stderr, error } = spawnSync(program, args, { encoding: "utf8", cwd });
  if (status === 0) return stdout;
  throw new ReplayError(
    `${program} failed, so Debian's PostgreSQL cannot be unpacked: ${error?.message ?? stderr.trim()}`,
  );
}

/** The server, with the libraries that it names and theirs. Returns the files. */
function download(major: number, folder: string): string[] {
  const archive = run("apt-get", ["indextargets", "--no-release-info", "--format", "$(REPO_URI)"])
    .split("\n")
    .find((uri) => !uri.includes("security"));
  const sources = ["sid", "experimental"].map(
    (suite) => `deb [signed-by=${KEYRING}] ${archive} ${suite} main\n`,
  );
  mkdirSync(join(folder, "lists/partial"), { recursive: true });
  writeFileSync(join(folder, "sources.list"), sources.join(""));
  writeFileSync(join(folder, "status"), "");
  const options = [
    `APT::Sandbox::User=${userInfo().username}`,

    "Dir::Etc::sourceparts=-",
    `Dir::Etc::sourcelist=${folder}/sources.list`,
    `Dir::State::lists=${folder}/lists`,
    `Dir::State::status=${folder}/status`,
    `Dir::Cache=${folder}`,
  ].flatMap((option) => ["-o", option]);
  run("apt-get", ["-qq", ...options, "update"]);
  const own = [`postgresql-${major}`, `postgresql-client-${major}`, "libpq5"];
  const wanted = new Set(own.map((name) => `${name}/experimental`));
  for (let fresh = [...wanted]; fresh.length > 0; fresh.forEach((name) => wanted.add(name))) {
    const needs = run("apt-cache", [...options, "depends", "--important", ...fresh]);
    const libraries = needs.match(/(?<=^ {2}(?:Pre)?Depends: )z?lib(?!.*perl|c-)\S+/gm) ?? [];
    fresh = libraries.filter((name) => !wanted.has(name) && !own.includes(name));
  }
  run("apt-get", ["-qq", ...options, "download", ...wanted], folder);
  return readdirSync(folder)
    .filter((file) => file.endsWith(".deb"))
    .map((file) => join(folder, file));
}

export function debianPrefix(major: number, root: string): string {
  return join(root, `usr/lib/postgresql/${major}`);
}

/** Needs patchelf, to point the programs at the libraries beside them. */
export function unpackFromDebian(major: number, root: string): void {
  const scratch = mkdtempSync(`${root}-`);
  try {
    const files = join(scratch, "files");
    for (const file of download(major, scratch)) run("dpkg-deb", ["-x", file, files]);
    const system = readdirSync(join(files, "usr/lib")).find((name) => name.endsWith("-linux-gnu"))!;
    const loader = readdirSync(join(files, "usr/lib", system)).find((name) =>
      /^ld-linux/.test(name),
    )!;
    const libraries = join(root, "usr/lib", system);
    const linking = ["--set-interpreter", join(libraries, loader), "--force-rpath", "--set-rpath"];
    for (const program of ["postgres", "initdb", "pg_config"])
      run("patchelf", [...linking, libraries, join(debianPrefix(major, files), "bin", program)]);
    renameSync(files, root);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
