import * as z from "zod";
import type { SourceFile } from "../../core/assets";
import { groupBy } from "../../core/collections";
import { refuse, startOfFile } from "../../core/diagnostics";
import { LockGraph } from "./lock-graph";
import { completedSize, describeSizes, groupByCause } from "./summary";
import { WHOLE, type HuntFinding, type HuntResult, type HuntSize } from "./types";

function sum<T>(items: T[], valueOf: (item: T) => number): number {
  return items.reduce((total, item) => total + valueOf(item), 0);
}

function simplest(alike: HuntFinding[]): HuntFinding {
  const [best] = alike.toSorted((a, b) => a.size - b.size || a.preemptions - b.preemptions);
  const titles = new Set(alike.flatMap(({ title, alsoIn }) => [title, ...alsoIn]));
  titles.delete(best.title);
  return { ...best, alsoIn: [...titles] };
}

/** As `hunt --json` prints it. */
export type BriefHunt = Omit<HuntResult, "coverage">;

const count = z.int().nonnegative();
const texts = z.array(z.string());
const lockUse = z.looseObject({ lock: z.string(), mode: z.string() });
const shardSchema = z.looseObject({
  build: z.string(),
  buildInfo: z.looseObject({ modelHash: z.string(), provenance: z.array(z.looseObject({})) }),
  shard: z.object({ index: count, count }),
  operations: texts,
  maxSize: count,
  sizes: z.array(z.object({ size: count, races: count, tried: count, finished: count })),
  findings: z.array(
    z.looseObject({
      ...Object.fromEntries(
        ["invariant", "message", "title", "signature", "race", "counterexample"].map((key) => [
          key,
          z.string(),
        ]),
      ),
      operations: texts,
      alsoIn: texts,
    }),
  ),
  ...{
    races: count,
    unfinished: count,
    decided: count,
    refused: count,
    states: count,
    seconds: z.number(),
  },
  unfinishedRaces: texts,
  unjudgedRaces: texts,
  unexercised: z.array(z.looseObject({})),
  lockOrder: z.looseObject({ edges: z.array(z.looseObject({ held: lockUse, wanted: lockUse })) }),
});

function readShard({ name, text }: SourceFile): BriefHunt {
  try {
    const {
      verdict: _verdict,
      coverage: _coverage,
      ...shard
    } = shardSchema.parse(JSON.parse(text));
    return shard as unknown as BriefHunt;
  } catch {
    refuse(startOfFile(name), "this is not what `slotlab hunt --json` prints");
  }
}

/** A missing part, or one of another hunt, would make the whole claim what nobody searched. */
function readShards(files: SourceFile[]): BriefHunt[] {
  const shards = files.map(readShard);
  const kindOf = ({ buildInfo, shard, operations, maxSize }: BriefHunt): string =>
    JSON.stringify([buildInfo.modelHash, shard.count, operations, maxSize]);
  const indexes = shards.map(({ shard }) => shard.index);
  shards.forEach((each, n) => {
    const at = startOfFile(files[n].name);
    if (kindOf(each) !== kindOf(shards[0]))
      refuse(
        at,
        `its build, operations, size or number of shards differs from that of ${files[0].name}`,
      );
    if (indexes.indexOf(indexes[n]) < n) refuse(at, `shard ${indexes[n]} is given twice`);
  });
  const { count: wanted } = shards[0].shard;
  for (let index = 1; index <= wanted; index++)
    if (!indexes.includes(index))
      refuse(startOfFile(files[0].name), `shard ${index} of ${wanted} is missing`);
  return shards.toSorted((a, b) => a.shard.index - b.shard.index);
}

/** The result of the whole hunt, from the JSON of each of its shards. Throws InputError. */
export function mergeHunts(files: SourceFile[]): BriefHunt {
  const shards = readShards(files);
  const [first] = shards;
  // A shard that never came to a size has not said how many races of it were left.
  const sizes = [
    ...groupBy(
      shards.flatMap((shard) => shard.sizes),
      ({ size }) => size,
    ),
  ]
    .filter(([, parts]) => parts.length === shards.length)
    .map(([size, parts]): HuntSize => ({
      size,
      races: sum(parts, ({ races }) => races),
      tried: sum(parts, ({ tried }) => tried),
      finished: sum(parts, ({ finished }) => finished),
    }));
  const alike = groupBy(
    shards.flatMap(({ findings }) => findings),
    ({ signature }) => signature,
  );
  const locks = new LockGraph();
  for (const { lockOrder } of shards) locks.add(lockOrder.edges);
  const reach = {
    sizes,
    shard: WHOLE,
    refused: sum(shards, ({ refused }) => refused),
    unjudgedRaces: shards.flatMap(({ unjudgedRaces }) => unjudgedRaces),
    timeRanOut: shards.some(({ timeRanOut }) => timeRanOut),
  };
  return {
    ...first,
    ...reach,
    findings: groupByCause([...alike.values()].map(simplest).sort((a, b) => a.size - b.size)),
    races: sum(shards, ({ races }) => races),
    unfinished: sum(shards, ({ unfinished }) => unfinished),
    decided: sum(shards, ({ decided }) => decided),
    states: sum(shards, ({ states }) => states),
    seconds: Math.max(...shards.map(({ seconds }) => seconds)),
    completedSize: completedSize(sizes),
    unfinishedRaces: shards.flatMap(({ unfinishedRaces }) => unfinishedRaces),
    unexercised: first.unexercised.filter(({ file, line }) =>
      shards.every((shard) => shard.unexercised.some((it) => it.file === file && it.line === line)),
    ),
    lockOrder: locks.describe(),
    scope: describeSizes(reach),
  };
}
