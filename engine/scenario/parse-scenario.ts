import { loadModule } from "libpg-query";
import { InputError, refuse, shorten } from "../core/diagnostics";
import { SymbolTable } from "./symbol-table";
import { Problems } from "./problems";
import { readNodes } from "./read-nodes";
import { readSteps } from "./read-steps";
import type { Expectation, Named, Scenario } from "./scenario";
import { document } from "./schema/document";
import { validate } from "./schema/validate";
import type { Field } from "./yaml/field";
import { blameDamage } from "./yaml/paste-damage";
import { readYaml } from "./yaml/read-yaml";
import { SourceText } from "./yaml/source-text";

const VERDICTS = ["holds", "violated", "incomplete"] as const;

/** Throws InputError, with as many of the file's faults as can be told apart. */
export async function parseScenario(text: string, file: string): Promise<Scenario> {
  await loadModule();
  const unmarked = text.replace(/^\ufeff+/, "");
  const source = new SourceText(unmarked, file);
  if (/^slotlab patch, format/.test(unmarked))
    refuse(
      source.range(0, 0),
      "this is a patch, not a scenario; name it in a build, as master+PATH",
    );
  try {
    const undecoded = /^(?! *#)(.*?)\ufffd/m.exec(unmarked);
    if (undecoded) {
      const at = undecoded.index + undecoded[1].length;
      refuse(
        source.range(at, at + 1),
        "the file has a character here that is not UTF-8; save it as UTF-8",
      );
    }
    return { file, text: unmarked, ...readScenario(readYaml(source), file) };
  } catch (error) {
    throw error instanceof InputError
      ? new InputError(blameDamage(source, error.diagnostics))
      : error;
  }
}

function readScenario(root: Field, file: string): Omit<Scenario, "file" | "text"> {
  if (root.value === null)
    refuse(root.source.range(0, 0), `this file is empty; a scenario needs "steps:"`);
  if (!root.isMapping) {
    const { start, end } = root.source.lineAround(root.start);
    const advice = Array.isArray(root.value)
      ? `put "steps:" above this list`
      : `SQL goes in a list under "steps:"`;
    refuse(
      root.source.range(start, end),
      `a scenario is a YAML mapping with "title:" and "steps:"; ${advice}`,
    );
  }
  const problems = new Problems();
  const field = (key: string): Field | undefined => root.children.get(key);
  const format = field("format");
  if (typeof format?.value === "number" && format.value > 1) {
    refuse(
      format.range,
      `this file is in format ${format.value}, and this slotlab reads format 1; it needs a newer slotlab`,
    );
  }
  problems.attempt(() => validate(document, root));
  for (const list of [field("compare"), field("expect")]) {
    if (list) problems.attempt(() => problems.count("builds", list.children.size, list.keyRange));
  }
  const compare = problems.each(
    field("compare")?.items.filter(({ text }) => text) ?? [],
    readBuild,
  );
  const expect = problems.each(
    [...(field("expect")?.children.values() ?? [])].filter(({ key }) => key),
    readExpectation,
  );
  const nodes = readNodes(root, problems);
  const symbols = new SymbolTable(nodes, problems);
  const builds = [...compare, ...expect.map(({ build }) => build)].map(({ name }) => name);
  const stepFields = Array.isArray(field("steps")?.value) ? root.at("steps").items : [];
  const steps = readSteps(stepFields, { symbols, problems, builds });
  symbols.finish();
  problems.throwIfAny();
  return {
    title:
      field("title")?.text.replace(/\s+/g, " ").trim() || file.replace(/^.*[\\/]|\.ya?ml$/gi, ""),
    about:
      field("about")
        ?.text.replace(/(?<![ \t])[ \t]+$/gm, "")
        .trim() || null,
    source: field("source")?.text.trim() || null,
    compare,
    nodes,
    steps,
    expect,
    sessions: symbols.sessions,
    clients: [...symbols.clients.keys()],
    watchedClients: [...symbols.watchedClients],
    subscriptions: symbols.subscriptions,
    databases: [...symbols.databases],
    references: symbols.references,
  };
}

/** Whether the build exists is for the builds' own code to say. */
function readBuild(field: Field): Named {
  if (/^[\u2018-\u201e]/.test(field.text))
    refuse(field.range, `"${shorten(field.text)}" is not a build`);
  if (/^(?:master|[\d.]+)(?:[+~][\w-]+)*,/.test(field.text)) {
    refuse(field.range, "several builds make a list, which needs [ ]", `[${field.text}]`);
  }
  return field.named;
}

function readExpectation(field: Field): Expectation {
  const build = readBuild(field.key!);
  const words = field.items.map((item) => item.named);
  for (const { name, range } of words) {
    const verdict = VERDICTS.find((known) => known === name.toLowerCase());
    if (!verdict) continue;
    if (words.length > 1) refuse(range, `"${name}" stands alone; a list names invariants`);
    return { build, verdict, invariants: [] };
  }
  return { build, verdict: "violated", invariants: words };
}
