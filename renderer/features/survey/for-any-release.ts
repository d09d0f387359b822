import { isMap, isSeq, parseDocument } from "yaml";

/**
 * The scenario without its `per_build` checks, which speak of the builds that its author ran. The
 * matrix judges this text and a cell opens it, so that the two agree.
 */
export function forAnyRelease(text: string): string {
  const document = parseDocument(text);
  const steps = document.get("steps");
  if (document.errors.length > 0 || !isSeq(steps)) return text;
  const particular = steps.items.filter(
    (step) => isMap(step) && step.hasIn(["check", "per_build"]),
  );
  // Cut from the text, since printing it again would turn the release 17.10 into 17.1.
  return particular.reduceRight<string>((rest, step) => {
    if (!isMap(step) || !step.range) return rest;
    const [start, end] = step.range;
    const before = rest.slice(0, start).replace(steps.flow ? /$/ : /[ \t]*-\s*$/, "");
    return before + rest.slice(end).replace(steps.flow ? /^\s*,/ : /^/, "");
  }, text);
}
