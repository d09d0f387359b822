import type { SourceFile } from "../core/assets";
import type { BridgedHunk, BridgeReport } from "./bridge-report";
import { changedCode, splitIntoRegions, type Region } from "./c-regions";
import { closestLine } from "./closest-line";
import type { ModelIndex } from "./model-index";
import { readDiff } from "./read-diff";

type Finding = Pick<BridgedHunk, "relation" | "explanation" | "target">;

const inert = (explanation: string): Finding => ({ relation: "inert", explanation, target: null });
const unseen = (explanation: string): Finding => ({
  relation: "unseen",
  explanation,
  target: null,
});

function judgePath(path: string): Finding | null {
  if (/(^|\/)(test|t|expected|specs)\/|(^|\/)contrib\/[^/]+\/sql\//.test(path))
    return inert("A test.");
  if (/(^|\/)doc\/|README|\.(sgml|md|po|sample)$/.test(path)) return inert("Documentation.");
  if (/(^|\/)(Makefile|meson\.build|typedefs\.list)$/.test(path)) return inert("A build file.");
  return /\.[ch]$/.test(path) ? null : unseen("The model stands for C code, and this is not.");
}

/** Calls that the changed lines make and that the model has no word for. */
function unknownCalls(
  { lines, name }: Region,
  model: ModelIndex,
  added: Set<string | null>,
): string {
  const code = changedCode(lines)
    .map(({ text }) => text)
    .join("\n");
  const calls = [...new Set(code.match(/\b[A-Za-z_]\w*(?=\()/g))].filter(
    (call) =>
      call !== name && !added.has(call) && !model.mentions(call) && !/^(err|sizeof)/.test(call),
  );
  return calls.length > 0
    ? ` It has nothing for ${calls.map((call) => `${call}()`).join(", ")}.`
    : "";
}

function judgeBetween({ lines }: Region): Finding {
  const code = changedCode(lines)
    .map(({ text }) => text)
    .join("\n");
  const rest = code
    .replace(/^#include .*/gm, "")
    .replace(/^(extern|static) [^;=({]*\([^;{]*(;|$(?![^]))/gm, "");
  return rest.trim() === ""
    ? inert("Only includes and prototypes.")
    : unseen("Outside any function. If the new code needs it, declare it in the model too.");
}

function judge(
  region: Region,
  path: string,
  model: ModelIndex,
  added: Set<string | null>,
): Finding {
  if (changedCode(region.lines).length === 0) return inert("Only comments.");
  if (region.kind === "between") return judgeBetween(region);
  const calls = unknownCalls(region, model, added);
  const modelled = (file: string, name: string, explanation: string): Finding => ({
    relation: "modelled",
    explanation: explanation + calls,
    target: { file, name },
  });

  if (region.name === null) {
    const alike = model.mostAlike(path, region.lines.map(({ text }) => text).join("\n"));
    const unnamed = "The diff does not name the function.";
    if (!alike) return unseen(`${unnamed} Make the patch again with git diff -W to show it.`);
    return modelled(
      alike.file,
      alike.name,
      `${unnamed} By the names in it, it is probably ${alike.name}.`,
    );
  }

  const file =
    region.kind === "type" ? model.fileOfType(region.name) : model.findFunction(region.name)?.file;
  if (file && region.isNew)
    return modelled(file, region.name, "The patch adds it, but this build's model has it already.");
  if (file && region.kind === "function") {
    const target = closestLine(model, model.findFunction(region.name)!, region.lines);
    const part = target.name === region.name ? "" : ` This part seems to be in ${target.name}.`;
    return { ...modelled(file, region.name, `The model has this function.${part}`), target };
  }
  if (file) return modelled(file, region.name, "The model has this type.");
  const [neighbour] = model.functionsOf(path.replace(/\.h$/, ".c"));
  if (!neighbour) return unseen(`The model covers nothing of ${path.replace(/^.*\//, "")}.`);
  if (!region.isNew)
    return unseen(`The model has no ${region.name}. It is left out, or folded into its callers.`);
  return {
    relation: "added",
    explanation: `A new ${region.kind}: add it to the model, or fold it into its callers.${calls}`,
    target: { file: neighbour.file, name: null },
  };
}

/** Says, hunk by hunk, where a patch to PostgreSQL's source meets the model. */
export function bridgePatch(file: SourceFile, model: ModelIndex): BridgeReport {
  const { subject, hunks } = readDiff(file);
  const regions = hunks.map((hunk) => (judgePath(hunk.path) ? [] : splitIntoRegions(hunk)));
  const added = new Set(regions.flat().flatMap(({ isNew, name }) => (isNew ? [name] : [])));
  return {
    title: subject,
    hunks: hunks.flatMap(({ path, line, lines }, index): BridgedHunk[] => {
      if (regions[index].length === 0)
        return [
          { path, line, lines, name: null, ...(judgePath(path) ?? inert("Only blank lines.")) },
        ];
      return regions[index].map((region) => ({
        path,
        line: region.line,
        lines: region.lines,
        name: region.name,
        ...judge(region, path, model, added),
      }));
    }),
  };
}
