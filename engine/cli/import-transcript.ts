import { InputError } from "../core/diagnostics";
import type { Cli } from "./context";
import { readText, writeText } from "./files";

/** The scenario is written even if the lab cannot run all of it, so that it can be corrected. */
export async function importTranscript(cli: Cli, path: string, out: string = "-"): Promise<void> {
  const file = { name: path, text: readText(path) };
  cli.opened.set(path, { path, text: file.text });
  const text = await cli.engine.request("importTranscript", { file });
  writeText(out, text);
  const name = out === "-" ? `${path} (as a scenario)` : out;
  cli.opened.set(name, { path: name, text });
  const { diagnostics } = await cli.engine.request("diagnose", { scenario: { name, text } });
  if (diagnostics.length > 0) throw new InputError(diagnostics);
}
