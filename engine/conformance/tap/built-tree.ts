import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { ReplayError } from "../../replay/errors";
import { findInstallation, type Installation } from "../../replay/host/installation";
import { Workspace } from "../../replay/host/workspace";

export interface TapOutcome {
  passed: number;
  /** The names of the assertions that failed. */
  failed: string[];
  /** Whether it came to its `done_testing`. */
  finished: boolean;
  log: string;
}

/** A PostgreSQL tree that was configured, built and installed in place. */
export class BuiltTree {
  readonly folder: string;
  readonly installation: Installation;

  constructor(folder: string) {
    this.folder = resolve(folder);
    const makefile = join(this.folder, "src/Makefile.global");
    const settings = existsSync(makefile) ? readFileSync(makefile, "utf8") : "";
    const prefix = /^prefix := (.*)/m.exec(settings)?.[1];
    if (!prefix || !/^enable_injection_points = yes/m.test(settings))
      throw new ReplayError(`${folder} was not configured with --enable-injection-points`);
    this.installation = findInstallation(prefix);
    if (!this.installation.injectionPoints)
      throw new ReplayError(`src/test/modules/injection_points is not installed in ${prefix}`);
  }

  /** Runs a test as `make installcheck` would. A wait that fails takes `patience` seconds. */
  async run(test: string, patience: number): Promise<TapOutcome> {
    const workspace = new Workspace();
    try {
      const { root } = workspace;
      workspace.writeFile(join(root, "test.pl"), test);
      const perl = workspace.spawn(
        "perl",
        ["-I", join(this.folder, "src/test/perl"), "test.pl"],
        ["ignore", "pipe", "ignore"],
        {
          PATH: `${this.installation.bin}${delimiter}${process.env.PATH}`,
          PG_REGRESS: join(this.folder, "src/test/regress/pg_regress"),
          PG_TEST_TIMEOUT_DEFAULT: String(patience),
          PGCTLTIMEOUT: String(patience),
          TESTDATADIR: root,
          TESTLOGDIR: root,
          enable_injection_points: "yes",
        },
      );
      let output = "";
      perl.stdout?.on("data", (chunk: Buffer) => (output += chunk.toString()));
      await once(perl, "close");
      const log = join(root, "regress_log_test");
      return {
        passed: output.match(/^ok /gm)?.length ?? 0,
        failed: [...output.matchAll(/^not ok \d+ - (.*)/gm)].map(([, name]) => name),
        finished: /^1\.\.[1-9]/m.test(output),
        log: existsSync(log) ? readFileSync(log, "utf8") : output,
      };
    } finally {
      await workspace.close();
    }
  }
}
