import { isMap, isSeq, parseDocument } from "yaml";

/**
 * The scenario with a crash and a failed save allowed in each race, so that the user can inject
 * them, and without the expectations that it had for the races as they were.
 */
export function withFaults(text: string): string {
  const document = parseDocument(text);
  const steps = document.get("steps");
  if (document.errors.length > 0 || !isSeq(steps)) return text;
  for (const step of steps.items) {
    if (!isMap(step) || !step.has("race")) continue;
    const allowed = (kind: string): number => Number(step.getIn(["faults", kind])) || 1;
    const faults = { crash: allowed("crash"), save: allowed("save") };
    step.set("faults", document.createNode(faults, { flow: true }));
  }
  document.delete("expect");
  return document.toString({ lineWidth: 0 });
}
