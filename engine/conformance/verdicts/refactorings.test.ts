// An edit that changes no behaviour changes no verdict, since the checks watch from outside.
import fc from "fast-check";
import { expect, it } from "vitest";
import { makePatch } from "../../builds/make-patch";
import { resolveBuild } from "../../builds/resolve";
import { parseScenario } from "../../scenario";
import { assets } from "../../service/testing";
import { brokenIn, judge, PATCH } from "./testing";

const declarationOf = (name) =>
  new RegExp(`^function ${name}\\(([^{]*?)\\): ([^{]+) {\\n([^]*?)^}`, "m");
const inAll = (files, from, to) =>
  files.forEach((file) => (file.text = file.text.replace(from, to)));

const REFACTORINGS = {
  rename: (files, name) =>
    inAll(files, new RegExp(`(?<![\\w"])${name}(?=\\()`, "g"), `${name}Renamed`),
  extract: (files, name) =>
    inAll(files, declarationOf(name), (_, parameters, result, body) => {
      const passed = [...parameters.matchAll(/(\w+):/g)].map(([, each]) => each).join(", ");
      const call = `${result === "void" ? "" : "return "}${name}Body(${passed});`;
      const head = `(${parameters}): ${result} {\n`;
      return `function ${name}${head}  ${call}\n}\n\nfunction ${name}Body${head}${body}}`;
    }),
  inline(files, name) {
    const [, parameters, , body] = files
      .map(({ text }) => declarationOf(name).exec(text))
      .find(Boolean);
    if (parameters === "" && !/\breturn\b/.test(body))
      inAll(files, new RegExp(`^ +${name}\\(\\);`, "gm"), () => `  {\n${body}  }`);
  },
  retype: (files, name) =>
    inAll(files, declarationOf(name), (text) =>
      text
        .replace(/^ *\/\/.*\n/gm, "")
        .replace(/^( +)const (\w+) = (?!local)/gm, "$1const  $2 =\n$1  "),
    ),
};

const violations = (
  await Promise.all(
    assets.scenarios.map(async ({ name, text }) => {
      const { expect: expectations, steps } = await parseScenario(text, name);
      const failing = expectations.find(({ verdict }) => verdict === "violated");
      // A schedule counts the steps of the text that it was written for.
      const isExact = steps.some(({ kind }) => kind === "schedule");
      return failing && !isExact ? { name, text, build: failing.build.name } : [];
    }),
  )
).flat();

it.each(violations.map((each, seed) => ({ ...each, seed })))(
  "$name",
  async ({ text, build, seed }) => {
    const before = await judge(text, build);
    const base = resolveBuild(build, assets);
    const files = base.files.map((file) => ({ ...file }));
    const slotCode = files.filter(({ name }) => /^(slot|slotsync|xlog|logical)\//.test(name));
    // A step that calls a function or holds at it needs its name, and a tag stays with its declaration.
    const isFree = (name) =>
      !text.includes(name) &&
      slotCode.some((file) => declarationOf(name).test(file.text)) &&
      !files.some((file) =>
        new RegExp(`@(?!landmark|helper|source)[^/]*\\*/\\nfunction ${name}\\(|=${name}\\b`).test(
          file.text,
        ),
      ) &&
      files.some((file) => new RegExp(`^ .*\\b${name}\\(`, "m").test(file.text));
    const ran = before.coverage
      .flatMap((each) => (each.neverRan.length < each.statements ? each.function : []))
      .filter(isFree);
    const kind = fc.constantFrom(...Object.keys(REFACTORINGS));
    const kinds = fc.sample(kind, { seed, numRuns: ran.length });
    const [chosen] = fc.sample(fc.shuffledSubarray(ran, { minLength: 30, maxLength: 30 }), {
      seed,
      numRuns: 1,
    });
    chosen.forEach((name, i) => REFACTORINGS[kinds[i]](files, name));

    const patch = { name: PATCH, text: makePatch(base, files).text };
    const after = await judge(text, `${build}+${PATCH}`, [patch]);
    expect([after.verdict, brokenIn(after)]).toEqual(["violated", brokenIn(before)]);
  },
);
