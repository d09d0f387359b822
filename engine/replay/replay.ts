import { scriptOf } from "../analysis/counterexample/script-of";
import type { Assets } from "../core/assets";
import { InputError } from "../core/diagnostics";
import type { RunParams } from "../core/inputs";
import { segmentOf } from "../core/lsn";
import { listed } from "../core/words";
import { prepare, type Prepared } from "../scenario/prepare";
import {
  checkFacts,
  judgeClaims,
  runModel,
  type Judgement,
  type ModelRun,
} from "../analysis/compare/judged-run";
import { canHoldIn } from "./debugger/points";
import { CannotReplay } from "./errors";
import {
  differences,
  factsOf,
  sideBySide,
  slotColumnsOf,
  type Facts,
  type Observed,
} from "./facts";
import { holdNotes, requireHoldsMade, requireHoldsOffered } from "./hold-notes";
import { Lab } from "./lab";
import { runOnServers } from "./real-run";
import type { PatchEvidence, ReplayParams, ReplayProgress, ReplayResult } from "./report";
import { buildsBeneath } from "../builds/beneath";
import { describePatchEvidence, weighPatch } from "./unpatched";

export interface ReplayOptions {
  onProgress?: (progress: ReplayProgress) => void;
  /** Aborting stops the servers and removes their files before the promise is rejected. */
  signal?: AbortSignal;
}

/** Null if only the patched build has what the scenario names. */
async function runUnpatched(params: RunParams, assets: Assets): Promise<ModelRun | null> {
  try {
    return runModel(await prepare(params, assets));
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

/** If the model fails a check only in what no server shows, agreement would not be about that failure. */
function requireFailuresShown(judgements: Judgement[]): void {
  const failed = judgements.filter(({ faults }) => faults.length > 0);
  if (failed.length === 0 || failed.some(({ claim }) => claim.shown)) return;
  throw new CannotReplay(
    `the check in step ${failed[0].scenarioStep + 1} fails in the ` +
      `model, on what a server does not show: ${failed[0].faults[0]}`,
  );
}

function checkNotes(judgements: Judgement[]): string[] {
  const hidden = judgements.filter(({ claim }) => !claim.shown).map(({ claim }) => claim.label);
  return hidden.length > 0
    ? [`Not compared, since a server does not show it: ${listed([...new Set(hidden)])}.`]
    : [];
}

function compare(
  real: Facts,
  model: Facts,
  patches: PatchEvidence[],
): Pick<ReplayResult, "outcome" | "agrees" | "compared" | "differences" | "minorDifferences"> {
  const telling = new Set(
    patches.flatMap(({ points }) =>
      points.flatMap((point) =>
        [point.model, point.unpatched].includes(point.real) ? point.subject : [],
      ),
    ),
  );
  const details = sideBySide(real.details, model.details);
  const compared = [
    ...sideBySide(real.outcome, model.outcome),
    ...details.filter(({ subject }) => telling.has(subject)),
  ];
  const differing = compared.filter((row) => row.real !== row.model);
  const isTold = patches.every(({ behavesAs }) => behavesAs === "patched");
  const outcome = differing.length > 0 ? "differs" : isTold ? "agrees" : "inconclusive";
  return {
    outcome,
    agrees: outcome === "agrees",
    compared,
    differences: differing,
    minorDifferences: differences(real.details, model.details).filter(
      ({ subject }) => !telling.has(subject),
    ),
  };
}

async function replayScript(
  lab: Lab,
  assets: Assets,
  params: RunParams,
  prepared: Prepared,
  onProgress: ReplayOptions["onProgress"],
): Promise<Omit<ReplayResult, "script">> {
  const { scenario, build } = prepared;
  const { result: model, sightings } = runModel(prepared);
  const judged = judgeClaims(prepared, sightings);
  requireHoldsOffered(lab, scenario, model);
  requireFailuresShown(judged);

  onProgress?.({ phase: "starting servers", text: `PostgreSQL ${lab.installation.version}` });
  const { real, sightings: realSightings } = await runOnServers(lab, prepared, {
    firstSegment: segmentOf(Object.values(model.trace.nodeStates[0])[0].wal_end_lsn),
    onStep: (index, step) =>
      onProgress?.({
        phase: "replaying",
        text: `step ${index + 1} of ${scenario.steps.length}: ${step.text}`,
      }),
  });
  requireHoldsMade(() => lab.binary, scenario, real, model);
  const reallyJudged = judgeClaims(prepared, realSightings);
  const failedChecks = reallyJudged.flatMap(({ scenarioStep, claim, faults }) =>
    claim.shown ? faults.map((message) => ({ scenarioStep, message })) : [],
  );

  const facts = (observed: Observed, judgements: Judgement[]): Facts => {
    const { outcome, details } = factsOf(observed, slotColumnsOf(build, assets));
    return { outcome: { ...outcome, ...checkFacts(judgements) }, details };
  };
  const [realFacts, modelFacts] = [facts(real, reallyJudged), facts(model, judged)];
  const patches: PatchEvidence[] = [];
  const notes: string[] = [];
  for (const name of buildsBeneath(build.name)) {
    const run = await runUnpatched({ ...params, build: name }, assets);
    if (run === null) {
      notes.push(`${name} cannot run this scenario, so a server that agrees is not that build.`);
      continue;
    }
    const unpatched = facts(run.result, judgeClaims(prepared, run.sightings));
    patches.push(weighPatch(name, [realFacts, modelFacts, unpatched]));
    notes.push(describePatchEvidence(build.name, patches.at(-1)!));
  }
  const unfinished = model.verdict === "incomplete" ? model.scope : [];
  return {
    ...compare(realFacts, modelFacts, patches),
    real: { ...real, failedChecks },
    model,
    patches,
    notes: [
      ...notes,
      ...holdNotes(real),
      ...checkNotes(judged),
      ...unfinished.map((why) => `In the model: ${why}`),
    ],
  };
}

export async function replayIn(
  lab: Lab,
  assets: Assets,
  params: Omit<ReplayParams, "pgBin">,
  onProgress?: ReplayOptions["onProgress"],
): Promise<ReplayResult> {
  const input = { ...params, build: params.build ?? lab.installation.build };
  const { text, notes } = await scriptOf(input, assets, {
    canHold: (point, caller) => canHoldIn(lab.binary, point, caller),
    unpatched: buildsBeneath(input.build)[0],
    onProgress: ({ states }) =>
      onProgress?.({ phase: "exploring", text: `${states.toLocaleString("en-US")} states` }),
  });
  const scenario = text === null ? params.scenario : { name: "the counterexample", text };
  const scripted = { ...input, scenario };
  const result = await replayScript(
    lab,
    assets,
    scripted,
    await prepare(scripted, assets),
    onProgress,
  );
  return { ...result, script: text, notes: [...notes, ...result.notes] };
}

/** Runs a scenario on throw-away servers and on the model. Throws InputError or ReplayError. */
export async function replay(
  assets: Assets,
  { pgBin, ...params }: ReplayParams,
  { onProgress, signal }: ReplayOptions = {},
): Promise<ReplayResult> {
  const lab = new Lab(pgBin, signal);
  try {
    return await replayIn(lab, assets, params, onProgress);
  } finally {
    await lab.close();
  }
}
