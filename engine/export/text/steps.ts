import { groupBy } from "../../core/collections";
import type { RunResult } from "../../core/result";
import { roleName } from "../../analysis/trace/words";
import { capitalized, counted, listed } from "../../core/words";
import type { Fact } from "./facts";
import { isCluster } from "./findings";
import { sentence, wrap, wrapSql } from "./layout";
import { recipeOf, type Crossing, type RecipeStep } from "./recipe";

export interface Telling {
  lines: string[];
  /** The numbered step in which a step of the trace happens. */
  numberOf(step: number): number;
  /** Rewrites a text that cites steps of the trace to cite the numbered steps. */
  renumber(text: string): string;
}

/** The numbered steps of a mail. */
export function tellSteps(run: RunResult, width: number): Telling {
  const groups = groupSteps(recipeOf(run));
  const margin = " ".repeat(`${groups.length}. `.length);
  const lines = groups.flatMap((group, index) => {
    const body = [
      ...group.flatMap((step) => tellStep(run, step, width - margin.length)),
      ...tellTraffic(
        group.flatMap(({ traffic }) => traffic),
        width - margin.length,
      ),
    ];
    const number = `${index + 1}. `.padStart(margin.length);
    return [...(index > 0 ? [""] : []), ...body.map((line, n) => (n ? margin : number) + line)];
  });
  const numberOf = (step: number): number =>
    Math.max(1, groups.findLastIndex(([{ from }]) => from <= step) + 1);
  return {
    lines,
    numberOf,
    renumber: (text) =>
      withoutRepeats(text.replace(/\bstep (\d+)/g, (_, n) => `step ${numberOf(n - 1)}`)),
  };
}

/** Of neighbouring citations of one step, the last will do. */
function withoutRepeats(text: string): string {
  return text.replace(/ \(step (\d+)\)(?=(?:(?!\(step )[^])*\(step \1\))/g, "");
}

/** An action from outside that has no story of its own shares a number with the set-up around it. */
function groupSteps(recipe: RecipeStep[]): RecipeStep[][] {
  const groups: RecipeStep[][] = [];
  const isQuiet = ({ opening, facts }: RecipeStep): boolean =>
    opening === "commands" && facts.length === 0;
  const hasSql = ({ commands }: RecipeStep): boolean => commands.some(isSql);
  for (const step of recipe) {
    const group = groups.at(-1) ?? [];
    const joins =
      group.length > 0 && [...group, step].every(isQuiet) && !(hasSql(step) && group.some(hasSql));
    if (joins) group.push(step);
    else groups.push([step]);
  }
  return groups;
}

function tellStep(run: RunResult, step: RecipeStep, width: number): string[] {
  const story = tellFacts(run, step);
  const [blocks, opening] = [tellBlocks(run, step), tellOpening(run, step)];
  if (!step.commands.some(isSql)) return wrap(`${blocks} ${opening} ${story}`, width);
  return [
    ...(blocks ? wrap(blocks, width) : []),
    ...wrap(opening, width),
    ...step.commands.flatMap((command) =>
      isSql(command)
        ? wrapSql(command, width, "  ")
        : wrap(inWords(command), width, "  -- ", "  -- "),
    ),
    ...(story ? wrap(story, width) : []),
  ];
}

/** A line for each direction, with the last message of each sort. */
function tellTraffic(traffic: Crossing[], width: number): string[] {
  const sent = traffic
    .findLast(({ kind }) => kind === "wal")
    ?.text.split(" ")
    .at(-1);
  const news = traffic.filter(
    ({ kind, text }) => !(sent && kind === "feedback" && text.startsWith("flushed")),
  );
  const confirmed = traffic.some(
    ({ kind, text }) => kind === "feedback" && text.endsWith(` ${sent}`),
  );
  return [...groupBy(news, ({ route }) => route)].flatMap(([route, crossings]) => {
    const latest = new Map(
      crossings.map(({ text }) => [text.replace(/[\dA-F/]*\d\w*/g, ""), text]),
    );
    const feedback = crossings.every(({ kind }) => kind === "feedback") ? "feedback, " : "";
    const said = [...latest.values()].map((text) =>
      confirmed && text.endsWith(` ${sent}`) ? `${text}, confirmed` : text,
    );
    return wrap(`[${route}: ${feedback}${said.join("; ")}]`, width, "", " ");
  });
}

function isSql(command: string): boolean {
  return !/^[a-z_]+: /.test(command);
}

const IN_WORDS: Record<string, (subject: string) => string> = {
  write_wal: (count) => `advance WAL by ${counted(Number(count), "segment")}`,
  set: (settings) => `set ${settings}, and reload`,
  crash: (node) => `stop ${node} in immediate mode, and start it again`,
  restart: (node) => `restart ${node} cleanly`,
  stop: (node) => `stop ${node}`,
  start: (node) => `start ${node}`,
  partition: (node) => `cut the link from ${node} to its upstream, silently`,
  heal: (node) => `restore the link from ${node} to its upstream`,
  fail_saves: (slot) => `create pg_replslot/${slot}/state.tmp, so that saving the slot fails`,
  allow_saves: (slot) => `remove pg_replslot/${slot}/state.tmp`,
  pass_time: (time) => `let ${time} pass`,
  connect: (client) => `connect the streaming client ${client}`,
  ack: (client) => `have ${client} acknowledge`,
  disconnect: (client) => `disconnect ${client}`,
  pause: (client) => `have ${client} stop reading`,
  resume: (client) => `have ${client} read again`,
};

function inWords(command: string): string {
  const [key] = command.split(": ");
  return Object.hasOwn(IN_WORDS, key) ? IN_WORDS[key](command.slice(key.length + 2)) : command;
}

function tellBlocks({ trace }: RunResult, { facts }: RecipeStep): string {
  const blocks = facts
    .filter(({ kind }) => kind === "block")
    .map(({ process, text }) => `${roleName(trace, process)} to block ${text}`);
  return blocks.length > 0 ? `Arrange for ${listed(blocks)}.` : "";
}

function tellOpening(run: RunResult, { opening, process, commands }: RecipeStep): string {
  const who = roleName(run.trace, process);
  const actions = commands.map(inWords).join(", then ");
  if (commands.some(isSql))
    return opening === "release" ? `Release ${who}, then run there:` : `In ${who}:`;
  if (opening === "release") return `Release ${who}${actions && `, then ${actions}`}.`;
  const { node } = run.trace.processes[process];
  const where = isCluster(run) && !actions.includes(node) ? `on ${node}, ` : "";
  return actions && `${capitalized(where + actions)}.`;
}

/** Neighbouring deeds of one process make one sentence. */
function sentencesOf(facts: Fact[]): Fact[] {
  const runs: Fact[][] = [];
  for (const fact of facts) {
    const [first] = runs.at(-1) ?? [];
    if (first?.kind === "does" && fact.kind === "does" && first.process === fact.process)
      runs[runs.length - 1].push(fact);
    else runs.push([fact]);
  }
  return runs.map((run) => {
    const deeds = run.map(({ text }, n) => {
      const place = / in \w+\(\)( at \S+)?$/.exec(text)?.[0];
      return place && run[n + 1]?.text.endsWith(place) ? text.slice(0, -place.length) : text;
    });
    return { ...run[0], text: listed(deeds) };
  });
}

function tellFacts(
  { trace }: RunResult,
  { facts, process, opening, commands }: RecipeStep,
): string {
  const home = trace.processes[process].node;
  const isOnlyBlock = facts.filter(({ kind }) => kind === "block").length === 1;
  let subject = opening === "release" || commands.some(isSql) ? process : -1;
  return sentencesOf(facts)
    .map(({ kind, process: doer, text }) => {
      const who = doer === subject ? "it" : roleName(trace, doer, home);
      subject = kind === "aside" ? -1 : doer;
      if (kind === "block")
        return sentence(capitalized(`${who} blocks ${isOnlyBlock ? "as arranged" : text}`));
      return sentence(kind === "aside" ? text : capitalized(`${who} ${text}`));
    })
    .join(" ");
}
