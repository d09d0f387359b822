import type { Facts } from "./facts";
import type { PatchEvidence } from "./report";

/** Details count here: how much WAL is kept is often a patch's whole effect. */
export function weighPatch(
  build: string,
  [real, patched, unpatched]: [Facts, Facts, Facts],
): PatchEvidence {
  const all = ({ outcome, details }: Facts): Record<string, string> => ({ ...outcome, ...details });
  const [seen, ours, theirs] = [real, patched, unpatched].map(all);
  const subjects = [...new Set([...Object.keys(ours), ...Object.keys(theirs)])];
  const points = subjects
    .filter((subject) => ours[subject] !== theirs[subject])
    .map((subject) => ({
      subject,
      real: seen[subject] ?? null,
      model: ours[subject] ?? null,
      unpatched: theirs[subject] ?? null,
    }));
  const likePatched = points.some((point) => point.real === point.model);
  const likeUnpatched = points.some((point) => point.real === point.unpatched);
  const behavesAs = likePatched
    ? likeUnpatched
      ? "both in part"
      : "patched"
    : likeUnpatched
      ? "unpatched"
      : null;
  return { unpatched: build, points, behavesAs };
}

export function describePatchEvidence(patched: string, evidence: PatchEvidence): string {
  const { unpatched, points, behavesAs } = evidence;
  if (points.length === 0)
    return `This run does not tell ${patched} from ${unpatched}: a server shows the same for both.`;
  const server = {
    patched: `the server behaves as ${patched}`,
    unpatched: `the server behaves as ${unpatched}`,
    "both in part": "the server behaves partly as each",
    neither: "the server behaves as neither",
  }[behavesAs ?? "neither"];
  return `This run tells ${patched} from ${unpatched}, and ${server}.`;
}
