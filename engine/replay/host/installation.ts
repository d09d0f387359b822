import { execFileSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import which from "which";
import { BASES } from "../../builds/releases";
import { ReplayError } from "../errors";

export interface Installation {
  bin: string;
  /** The server's executable, with links resolved. */
  postgres: string;
  /** As the server prints it: `18.6`, `19devel`. */
  version: string;
  major: number;
  /** The model build that stands for these binaries. */
  build: string;
  /** Whether the injection_points test module is installed. */
  injectionPoints: boolean;
}

const OLDEST_MAJOR = 17;

/** A name with a slash is taken as a path, and any other is sought on PATH. */
export function findProgram(name: string): string | null {
  const found = which.sync(name, { nothrow: true });
  return found && resolve(found);
}

export function findDebugger(): string | null {
  return findProgram(process.env.SLOTLAB_GDB || "gdb");
}

function output(program: string, argument: string): string {
  try {
    return execFileSync(program, [argument], { encoding: "utf8", stdio: "pipe", timeout: 30_000 });
  } catch (error) {
    throw new ReplayError(`could not run ${program}: ${(error as Error).message}`);
  }
}

function hasInjectionPoints(bin: string): boolean {
  const pgConfig = join(bin, "pg_config");
  const share = findProgram(pgConfig)
    ? output(pgConfig, "--sharedir").trim()
    : join(bin, "../share");
  return existsSync(join(share, "extension/injection_points.control"));
}

/** `folder` holds `postgres` and `initdb`, or is the prefix above such a `bin`. */
export function findInstallation(folder: string): Installation {
  if (process.platform !== "linux") {
    throw new ReplayError(
      "replay needs Linux: it watches processes in /proc and holds them by gdb",
    );
  }
  const bin = [resolve(folder), resolve(folder, "bin")].find((candidate) =>
    ["postgres", "initdb"].every((name) => findProgram(join(candidate, name))),
  );
  if (bin === undefined) {
    throw new ReplayError(
      `no PostgreSQL server in ${folder}: it must hold the programs postgres and initdb ` +
        "(`pg_config --bindir` prints such a directory)",
    );
  }
  const postgres = realpathSync(join(bin, "postgres"));
  const version = /\(PostgreSQL\) (\d+[\w.]*)/.exec(output(postgres, "--version"))?.[1];
  if (version === undefined) throw new ReplayError(`${postgres} is not a PostgreSQL server`);
  const major = parseInt(version, 10);
  if (major < OLDEST_MAJOR) {
    throw new ReplayError(
      `${bin} has PostgreSQL ${version}; the model starts at release ${OLDEST_MAJOR}.0`,
    );
  }
  const build = /^\d+\.\d+$/.test(version) || BASES.includes(version) ? version : "master";
  return { bin, postgres, version, major, build, injectionPoints: hasInjectionPoints(bin) };
}
