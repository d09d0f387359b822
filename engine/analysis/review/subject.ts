import {
  scenarioDocument,
  type Scenario,
  type ScenarioDocument,
  type WrittenStep,
} from "../../scenario";
import type { SourceFile } from "../../core/assets";
import { stemOf } from "../../builds/name";
import { documentOf, titleOf, type Candidate } from "../hunt/candidate";
import type { Side } from "./changes";
import { switchedOn, type Switch } from "./switches";
import type { ReviewFinding } from "./types";

/** A scenario that is run on both builds. It is plain data. */
export interface Subject {
  candidate: Candidate;
  origin: ReviewFinding["origin"];
  /** Something that only the patched build has, and that is on there. */
  switch?: Switch;
}

export function titleOfSubject({ candidate, switch: on }: Subject): string {
  return titleOf(candidate) + (on ? ` (${on.title})` : "");
}

export function documentFor(subject: Subject, side: Side): ScenarioDocument {
  const { candidate, switch: on } = subject;
  if (!on || side === "base") return documentOf(candidate);
  return { ...documentOf(switchedOn(candidate, on)), title: titleOfSubject(subject) };
}

/** For a reader, with the build on which it matters first. `builds` has the base's name and the patched one's. */
export function writtenFor(subject: Subject, side: Side, builds: string[]): ScenarioDocument {
  const compare = side === "base" ? builds : builds.toReversed();
  return { ...documentFor(subject, side), source: "slotlab review", compare };
}

export function isStep(step: WrittenStep, ...kinds: string[]): boolean {
  return typeof step !== "string" && kinds.some((kind) => kind in step);
}

export function hasRace({ candidate: { before, lanes, inTurn } }: Subject): boolean {
  return (lanes.length > 0 && !inTurn) || before.some((step) => isStep(step, "race"));
}

/** Whether it is a script that stops processes at chosen points, and so is one schedule of many. */
export function forcesOrder(subject: Subject): boolean {
  const forces = (step: WrittenStep): boolean =>
    isStep(step, "hold") || /injection_points_attach\([^)]*'wait'/.test(JSON.stringify(step));
  return !hasRace(subject) && subject.candidate.before.some(forces);
}

/** The library's checks describe what releases do, faults included, so a patch is not held to them. */
export function subjectOf({ name, text }: SourceFile, origin: "own" | "library"): Subject {
  const { title, nodes, steps } = scenarioDocument({ text, file: name } as Scenario);
  const dropped = origin === "own" ? ["schedule"] : ["schedule", "check"];
  const candidate: Candidate = {
    title: String(title ?? stemOf(name))
      .replace(/\s+/g, " ")
      .trim(),
    nodes: nodes ?? { primary: {} },
    settings: [],
    before: steps.filter((step) => !isStep(step, ...dropped)),
    lanes: [],
    faults: [],
    after: [],
  };
  return { candidate, origin };
}
