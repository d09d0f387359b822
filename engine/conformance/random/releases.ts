import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { ReplayError } from "../../replay/errors";
import { findProgram } from "../../replay/host/installation";

import { debianPrefix, unpackFromDebian } from "./debian";

export const RELEASES = ["18.6", "18.0", "17.10", "17.5", "19rc1"];

/** Root's own cache is closed to the user that servers then run as. */
function cacheFolder(): string {
  if (process.getuid?.() === 0) return "/var/cache/slotlab";
  return join(process.env.XDG_CACHE_HOME ?? join(homedir() || tmpdir(), ".cache"), "slotlab");
}

const isCandidate = (release: string): boolean => /^\d+rc\d$/.test(release);
const folderOf = (release: string): string => join(cacheFolder(), `postgresql-${release}`);

function prefixOf(release: string): string {
  return isCandidate(release)
    ? debianPrefix(parseInt(release), folderOf(release))
    : folderOf(release);
}

function install(release: string): string {
  const prefix = prefixOf(release);
  if (existsSync(join(prefix, "bin/postgres"))) return prefix;
  if (isCandidate(release)) {
    mkdirSync(cacheFolder(), { recursive: true });
    unpackFromDebian(parseInt(release), folderOf(release));
    return prefix;
  }
  const micromamba = findProgram("micromamba");
  if (micromamba === null) {
    throw new ReplayError(
      "there is no micromamba to install PostgreSQL with, and SLOTLAB_PG_BIN names no servers",
    );
  }
  const channel = ["--override-channels", "-c", "conda-forge"];
  const args = ["create", "-y", "-q", "-p", prefix, ...channel, `postgresql=${release}`];
  if (spawnSync(micromamba, args, { stdio: "inherit" }).status !== 0) {
    throw new ReplayError(`micromamba could not install PostgreSQL ${release}`);
  }
  return prefix;
}

function chosenFolders(): string[] {
  return (process.env.SLOTLAB_PG_BIN ?? "").split(delimiter).filter(Boolean);
}

/** Those of SLOTLAB_PG_BIN, or else these releases from conda-forge and Debian. */
export function obtainServers(releases: string[]): string[] {
  return chosenFolders().length > 0 ? chosenFolders() : releases.map(install);
}

/** A server that is there without installing anything. */
export function serverAtHand(): string | undefined {
  return chosenFolders()[0] ?? RELEASES.map(prefixOf).find((prefix) => existsSync(prefix));
}
