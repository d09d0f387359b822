import { parseBuildName, buildOption } from "../../builds/name";
import { isTreeName, parseTreeName } from "../../builds/tree-name";
import type { Lineage } from "../../core/build";
import { InputError } from "../../core/diagnostics";
import { fitsPattern } from "./matching";

/** A name's base, then `+patch` and `~change` as written. Null if it is no build's name. */
function partsOf(name: string): string[] | null {
  try {
    if (isTreeName(name)) {
      const { base, patches } = parseTreeName(name, buildOption(name));
      return [base.name, ...patches.map((word) => `+${word.name}`)];
    }
    const { base, added, removed } = parseBuildName(name, buildOption(name));
    const signed = [
      ...added.map((word) => ({ ...word, sign: "+" })),
      ...removed.map((word) => ({ ...word, sign: "~" })),
    ].sort((a, b) => a.range.column - b.range.column);
    return [base.name, ...signed.map((word) => word.sign + word.name)];
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

/** The build's name, then those of the builds beneath it, the nearest first. */
function ancestorsOf({ name, base, provenance, tree }: Lineage, named: string[]): string[] {
  const written = partsOf(name) ?? [name];
  const implied = provenance.map((part) => (part.kind === "without" ? "~" : "+") + part.name);
  const isBeneath = ([first, ...rest]: string[]): boolean =>
    first === written[0] && rest.every((part) => written.includes(part) || implied.includes(part));
  const beneath = [
    ...written.map((_, index) => written.slice(0, index + 1)),
    ...named.map((other) => partsOf(other) ?? []).filter(isBeneath),
  ].sort((a, b) => b.length - a.length);
  const release = !tree || tree.version === base ? [base] : [];
  return [name, ...beneath.map((parts) => parts.join("")), ...release];
}

/**
 * Which entry of `per_build` is meant for a build: that of the nearest build which a key or the
 * scenario names. `otherwise` is meant for the scenario's other builds or, if it has none, for any.
 * Null if nothing says what the check is to be for this build.
 */
export function variantFor<Variant extends { patterns: string[] }>(
  variants: Variant[],
  build: Lineage,
  scenarioBuilds: string[],
): Variant | undefined | null {
  const keyed = (name: string): Variant | undefined =>
    variants.find(({ patterns }) => patterns.some((pattern) => fitsPattern(name, pattern)));
  const otherwise = variants.find(({ patterns }) => patterns.includes("otherwise"));
  const nearest = ancestorsOf(build, scenarioBuilds).find(
    (name) => keyed(name) || scenarioBuilds.includes(name),
  );
  if (nearest !== undefined) return keyed(nearest) ?? otherwise;
  return otherwise && scenarioBuilds.some((name) => !keyed(name)) ? null : otherwise;
}
