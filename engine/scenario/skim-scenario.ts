import { parse } from "yaml";
import * as z from "zod";
import type { ScenarioSummary } from "./read-scenario";

const header = z.object({
  title: z.string(),
  about: z.string().optional(),
  source: z.string().optional(),
  compare: z.array(z.string()).optional(),
  expect: z.record(z.string(), z.union([z.string(), z.array(z.string())])).optional(),
});

const BODY = /^(?:steps|nodes):\n(?: .*\n|\n)+/gm;

/**
 * A summary without reading the steps, which is most of the work and needs the SQL parser. Null where
 * the text is not laid out plainly enough for that.
 */
export function skimScenario(text: string): ScenarioSummary | null {
  const body = text.match(BODY)?.join("") ?? "";
  const orderings = body.match(/\b(?:race|schedule)["']?:/g) ?? [];
  const races = body.match(/^ {2}[- ] race:/gm) ?? [];
  if (!/^steps:/m.test(body) || orderings.length > races.length) return null;
  let written;
  try {
    written = header.parse(parse(text.replace(BODY, ""), { schema: "failsafe" }));
  } catch {
    return null;
  }
  const { title, about = "", source = "", compare = [], expect = {} } = written;
  return {
    title: title.replace(/\s+/g, " ").trim(),
    about: about.trim(),
    source: source.trim(),
    compare: compare.length > 0 ? compare : ["master"],
    expect: Object.fromEntries(
      Object.entries(expect).map(([build, words]) => [
        build,
        [words].flat().filter((word) => word !== "holds"),
      ]),
    ),
    races: races.length > 0,
  };
}
