import type { Workers } from "../../core/assets";
import type { Build, TreeDifference } from "../../core/build";
import { printScenario } from "../../scenario";
import { compose, walLimitsFor } from "../hunt/compose";
import { work, type Ask, type Job } from "../hunt/crew";
import { OPERATIONS, type Operation } from "../hunt/operations";
import { WHOLE, type Shard } from "../hunt/types";
import type { Difference } from "./behaviour";
import { changesBetween, SIDES } from "./changes";
import { Examiner, type ExaminerSetup, type Probed, type Teller } from "./examiner";
import { Ledger, nextClaim, type Entry } from "./ledger";
import { candidateOf, isInShard, Plan, profileOf, type PlannedRace, type Profile } from "./plan";
import { headOf, resultOf, type Matter } from "./result";
import { sequence } from "./sequences";
import { Shares } from "./shares";
import { forcesOrder, hasRace, titleOfSubject, writtenFor, type Subject } from "./subject";
import { injectsError, switchedOn, switchesOf, type Switch } from "./switches";
import { REVIEW_SECONDS, type ReviewProgress, type ReviewResult } from "./types";
import { outcomesOf, type Verdicts } from "./verdict";

export interface ReviewOptions {
  /** The user's own scenarios and the library's. */
  written: Subject[];
  /** For builds from C. */
  differences?: TreeDifference[];
  /** To compose from. All by default. */
  operations?: Operation[];
  maxSeconds?: number;
  shard?: Shard;
  workers?: Workers;
  tell: Teller;
  onProgress: (progress: ReviewProgress) => void;
}

/** Runs the same scenarios on both builds, those nearest to their differences first. */
export function review(base: Build, patched: Build, options: ReviewOptions): Promise<ReviewResult> {
  const { maxSeconds = REVIEW_SECONDS, shard = WHOLE, operations = OPERATIONS } = options;
  return new Review([base, patched], { ...options, maxSeconds, shard, operations }).run();
}

interface Task {
  activity: string;
  run: Job<Examiner>;
  isEveryday?: boolean;
}

const FIRST_STATES = 40_000;
const GROWTH = 8;
/** Beyond this, a race that is not required and shows no difference is left unfinished. */
const OPTIONAL_STATES = 320_000;
const MOST_STATES = 20_000_000;
/** For each operation that reaches the changes. */
const SEQUENCES = 60;
const MOST_BEHAVIOUR = 24;
const SECONDS_TO_SHRINK = { introduced: 6, fixed: 4, unchanged: 1.5, behaviour: 1.5 };
/** What was found in time is still written up, for at most so long after the end. */
const SECONDS_OF_GRACE = 20;
/** For so long, or until there is a finding, all time goes to what may give one. */
const OPENING = { seconds: 15, share: 0.25 };
const SECONDS_BETWEEN_REPORTS = 0.25;

class Review {
  private readonly started = performance.now();
  private readonly matter: Matter;
  private readonly ledger = new Ledger();
  private readonly plan: Plan;
  /** These come before all that shares the time. */
  private readonly first: Task[] = [];
  private readonly probes: Task[] = [];
  private readonly writtenRaces: Task[] = [];
  private readonly descriptions: Task[] = [];
  /** Races that need more states. */
  private readonly unfinished = new Set<Entry>();
  private readonly begun = new Map<PlannedRace, Entry>();
  /** The operations that reach a changed function. */
  private readonly aimed = new Set<Operation>();
  private readonly shares = new Shares<Task>([
    [() => 5, () => this.probes.shift()],
    [() => 8, () => this.plannedRace(this.plan.next())],
    [() => 2, () => this.writtenRaces.shift()],
    [() => 2, () => this.retry(() => true)],
    [() => (this.someUnrun ? 4 : 1.5), () => (this.isOpening ? undefined : this.nextSequence())],
    [
      () => 1.5,
      () =>
        this.isOpening ? undefined : (this.writeUp(["unchanged"]) ?? this.descriptions.shift()),
    ],
  ]);
  private sequences = 0;
  private isScouting: boolean | undefined;
  private activity = "Compiling";
  private reported = -Infinity;

  constructor(
    private readonly builds: Build[],
    private readonly options: ReviewOptions &
      Required<Pick<ReviewOptions, "maxSeconds" | "shard" | "operations">>,
  ) {
    const [base, patched] = builds;
    const changes = changesBetween({ base, patched }, options.differences);
    this.matter = {
      ...headOf(base, patched),
      changes,
      switches: switchesOf(base, patched),
      shard: options.shard,
    };
    this.plan = new Plan(options.shard);
  }

  async run(): Promise<ReviewResult> {
    const { written, workers, tell, shard } = this.options;
    const { changes, switches } = this.matter;
    if (changes.lines.every(({ witnesses }) => !witnesses)) return this.result();
    const [own, library] = (["own", "library"] as const).map((origin) =>
      written.filter((it) => it.origin === origin && isInShard(titleOfSubject(it), shard)),
    );
    const alone = this.probeOperations("alone");
    this.first.push(
      ...own.map((subject) => this.probeWritten(subject)),
      ...alone.filter(({ isEveryday }) => isEveryday),
    );
    this.probes.push(
      ...alone.filter(({ isEveryday }) => !isEveryday),
      ...this.probeOperations("pair"),
      ...switches.flatMap((on) => [
        ...this.probeOperations("alone", on),
        ...this.probeOperations("pair", on),
      ]),
      ...library.map((subject) => this.probeWritten(subject)),
    );
    const setup: ExaminerSetup = { role: "review", builds: this.builds, changes, library };
    await work<Examiner>({
      setup,
      workers,
      inThisThread: () => new Examiner(setup, tell),
      next: () => this.next(),
      onTick: (): boolean => {
        this.report();
        const isWriting = [...this.ledger.dossiers.values()].some(
          (it) => !it.finding && (it.writing || nextClaim(it)),
        );
        return this.secondsLeft > (isWriting ? -SECONDS_OF_GRACE : 0);
      },
    });
    return this.result();
  }

  private get seconds(): number {
    return (performance.now() - this.started) / 1000;
  }

  private get secondsLeft(): number {
    return this.options.maxSeconds - this.seconds;
  }

  private get isOpening(): boolean {
    return (
      this.seconds < Math.min(OPENING.seconds, OPENING.share * this.options.maxSeconds) &&
      this.probes.length + this.plan.waiting.length > 0 &&
      ![...this.ledger.dossiers.values()].some(({ outcome }) => outcome !== "unchanged")
    );
  }

  private get someUnrun(): boolean {
    return this.matter.changes.lines.some(
      ({ witnesses }, index) => witnesses && !this.ledger.ran.has(index),
    );
  }

  private result(): ReviewResult {
    const { waiting } = this.plan;
    const untried = waiting.filter(({ required }) => required).map(subjectOfPlanned);
    return resultOf(this.matter, this.ledger, {
      seconds: this.seconds,
      waiting: waiting.length + this.writtenRaces.length,
      untried,
    });
  }

  private report(atOnce: boolean = false): void {
    if (!atOnce && this.seconds - this.reported < SECONDS_BETWEEN_REPORTS) return;
    const { onProgress, maxSeconds } = this.options;
    onProgress({ ...this.result(), activity: this.activity, maxSeconds });
    this.reported = this.seconds;
  }

  private next(): Job<Examiner> | null {
    if (this.secondsLeft <= 0)
      return this.writeUp(["introduced", "fixed", "unchanged"])?.run ?? null;
    // The verdict rests on the required races, so they cannot wait for their share to the end.
    const isLate = this.secondsLeft < 0.7 * this.options.maxSeconds;
    const urgent =
      this.writeUp(["introduced", "fixed"]) ??
      this.first.shift() ??
      this.scout() ??
      this.retry((entry) => this.hasNews(entry)) ??
      (isLate
        ? (this.plannedRace(this.plan.next(true)) ?? this.retry(({ required }) => required))
        : undefined);
    const turn = urgent ? { item: urgent, charge: (): void => undefined } : this.shares.next();
    if (!turn) return null;
    this.activity = turn.item.activity;
    return async (ask) => {
      const began = this.seconds;
      await turn.item.run(ask);
      turn.charge(this.seconds - began);
    };
  }

  /** While nothing has reached a changed function, races would be blind. A standby may be needed. */
  private scout(): Task | undefined {
    this.isScouting ??= !this.ledger.entries.some(({ verdicts }) => verdicts?.patched.relevant);
    if (!this.isScouting || this.aimed.size > 0) return undefined;
    const index = this.probes.findIndex(({ isEveryday }) => isEveryday);
    return this.probes.splice(Math.max(index, 0), 1).at(0);
  }

  /** Each operation alone. Races are planned from what they did: first the everyday ones, then all. */
  private probeOperations(cluster: Operation["cluster"], on?: Switch): Task[] {
    const profiles: Profile[][] = [];
    const subjects = this.options.operations
      .filter((operation) => operation.cluster === cluster)
      .flatMap((operation) =>
        walLimitsFor([operation]).map((walLimit) => {
          const candidate = {
            ...compose({ group: [operation], faults: [], walLimit }),
            inTurn: true,
          };
          return {
            operation,
            subject: { candidate, origin: "composed", switch: on } satisfies Subject,
          };
        }),
      )
      .filter(({ subject: { candidate } }) => !on || switchedOn(candidate, on) !== candidate);
    let left = subjects.length;
    let everydayLeft = subjects.filter(({ operation }) => operation.rank === "basic").length;
    return subjects.map(({ operation, subject }, index) => {
      const entry = this.ledger.add(subject, false, true);
      const isEveryday = operation.rank === "basic";
      return {
        isEveryday,
        activity: titleOfSubject(subject),
        run: async (ask): Promise<void> => {
          const { phases } = await this.probe(entry, ask);
          profiles[index] = phases.map((phase) =>
            profileOf({ operation, prefix: [], switch: on }, phase, this.matter.changes),
          );
          if (phases.length > 0 && !injectsError(on)) this.ledger.noteCosts(subject, phases[0]);
          if (!injectsError(on) && cluster === "alone")
            for (const profile of profiles[index]) this.plan.openAlone(profile);
          const isLastEveryday = isEveryday && --everydayLeft === 0;
          if ((--left > 0 && !isLastEveryday) || injectsError(on)) return;
          for (const { operation: each, lines } of profiles.flat())
            if (lines.length > 0) this.aimed.add(each);
          this.plan.open(profiles.flat(), this.matter.changes, left === 0);
          for (const [race, begun] of this.begun) {
            if (!race.required || begun.required) continue;
            begun.required = true;
            if (
              begun.given >= OPTIONAL_STATES &&
              SIDES.some((side) => begun.verdicts?.[side].cutShort)
            )
              this.unfinished.add(begun);
          }
        },
      };
    });
  }

  private probeWritten(subject: Subject): Task {
    const isOwn = subject.origin === "own";
    const entry = this.ledger.add(subject, isOwn, true);
    return {
      activity: titleOfSubject(subject),
      run: async (ask): Promise<void> => {
        const { verdicts } = await this.probe(entry, ask);
        const { base, patched } = verdicts;
        const queue = isOwn ? this.first : this.writtenRaces;
        if (patched.refusal !== null) return;
        if (patched.relevant && !subject.switch && !forcesOrder(subject))
          for (const on of this.matter.switches)
            if (!injectsError(on) && switchedOn(subject.candidate, on) !== subject.candidate)
              this.probes.push(this.probeWritten({ ...subject, switch: on }));
        // Another schedule may reach what this one did not.
        if (hasRace(subject) && (isOwn || base.relevant || patched.relevant || this.someUnrun))
          queue[base.relevant ? "unshift" : "push"](this.search(entry));
        if (!forcesOrder(subject) || base.refusal !== null || !(base.relevant || patched.relevant))
          return;
        const race = await ask("raceOf", subject);
        const differs = [...outcomesOf(verdicts).values()].some(
          (outcome) => outcome !== "unchanged",
        );
        const worsens = patched.broken.some((invariant) => !base.broken.includes(invariant));
        if (race)
          queue[differs ? "unshift" : "push"](this.search(this.ledger.add(race, isOwn || worsens)));
        else entry.required ||= worsens;
      },
    };
  }

  private async probe(entry: Entry, ask: Ask<Examiner>): Promise<Probed & { isNew: boolean }> {
    const { subject } = entry;
    const probed = await ask("probe", subject);
    entry.awaited = false;
    const isNew = this.ledger.noteReach(subject, probed.verdicts);
    if (!hasRace(subject) || probed.verdicts.patched.refusal !== null)
      this.ledger.noteVerdicts(entry, probed.verdicts);
    for (const difference of probed.differences) this.noteBehaviour(subject, difference);
    return { ...probed, isNew };
  }

  private noteBehaviour(subject: Subject, difference: Difference): void {
    const { behaviour } = this.ledger;
    const { key, ...change } = difference;
    if (behaviour.has(key) || behaviour.size >= MOST_BEHAVIOUR) return;
    const title = titleOfSubject(subject);
    const names = this.builds.map(({ name }) => name);
    behaviour.set(key, {
      ...change,
      title,
      scenario: printScenario(writtenFor(subject, "patched", names)),
    });
    this.descriptions.push({
      activity: `Shrinking: ${title}`,
      run: async (ask): Promise<void> =>
        void behaviour.set(
          key,
          await ask("describe", subject, difference, SECONDS_TO_SHRINK.behaviour),
        ),
    });
  }

  private nextSequence(): Task | undefined {
    const { operations, shard } = this.options;
    const aimed = operations.filter((operation) => this.aimed.has(operation));
    if (this.sequences >= SEQUENCES * aimed.length) return undefined;
    const index = this.sequences++ * shard.count + shard.index - 1;
    const switches = this.matter.switches.filter((on) => !injectsError(on));
    const on = index % 4 === 0 ? undefined : switches.at(Math.floor(index / 4) % switches.length);
    const group = sequence(index, aimed, operations);
    const candidate = {
      ...compose({ group, faults: [], walLimit: index % 3 === 2 }),
      inTurn: true,
    };
    const subject: Subject = { candidate, origin: "composed", switch: on };
    return {
      activity: titleOfSubject(subject),
      run: async (ask): Promise<void> => {
        const { phases, isNew } = await this.probe(this.ledger.add(subject, false), ask);
        if (!isNew) return;
        phases.forEach((phase, at) => {
          const where = { operation: group[at], prefix: group.slice(0, at), switch: on };
          this.plan.steer(profileOf(where, phase, this.matter.changes));
        });
      },
    };
  }

  private plannedRace(race: PlannedRace | undefined): Task | undefined {
    if (!race) return undefined;
    this.begun.set(race, this.ledger.add(subjectOfPlanned(race), race.required));
    return this.search(this.begun.get(race)!, race);
  }

  /** Whether an invariant is broken with the patch, and only the base's unfinished search may excuse it. */
  private hasNews({ verdicts, given }: Entry): boolean {
    const isNew = (invariant: string): boolean =>
      !verdicts!.base.broken.includes(invariant) &&
      !this.ledger.dossiers.has(`introduced ${invariant}`);
    return (
      given <= OPTIONAL_STATES && verdicts!.base.cutShort && verdicts!.patched.broken.some(isNew)
    );
  }

  private retry(wanted: (entry: Entry) => boolean): Task | undefined {
    const rank = (entry: Entry): number =>
      entry.given / (entry.required || differs(entry.verdicts!) ? GROWTH ** 2 : 1);
    const [entry] = [...this.unfinished].filter(wanted).sort((a, b) => rank(a) - rank(b));
    return entry && this.unfinished.delete(entry) ? this.search(entry) : undefined;
  }

  private search(entry: Entry, planned?: PlannedRace): Task {
    const { subject } = entry;
    return {
      activity: titleOfSubject(subject),
      run: async (ask): Promise<void> => {
        entry.given = entry.given * GROWTH || FIRST_STATES;
        const known = SIDES.filter((side) => entry.verdicts?.[side].cutShort === false);
        const limit = { maxStates: entry.given, seconds: this.secondsLeft };
        const verdicts = await ask(
          "search",
          subject,
          limit,
          Object.fromEntries(known.map((side) => [side, entry.verdicts![side]])),
        );
        if (this.ledger.noteReach(subject, verdicts) && planned) this.plan.follow(planned);
        this.ledger.noteVerdicts(entry, verdicts);
        const most = entry.required || differs(verdicts) ? MOST_STATES : OPTIONAL_STATES;
        if (SIDES.some((side) => verdicts[side].cutShort) && entry.given < most)
          this.unfinished.add(entry);
      },
    };
  }

  private writeUp(outcomes: (keyof typeof SECONDS_TO_SHRINK)[]): Task | undefined {
    const dossiers = outcomes.flatMap((outcome) =>
      [...this.ledger.dossiers.values()].filter((it) => it.outcome === outcome),
    );
    const dossier = dossiers.find((it) => nextClaim(it) && (!it.finding || this.secondsLeft > 0));
    if (!dossier) return undefined;
    const claim = nextClaim(dossier)!;
    // The review's first finding is told as it stands, and shrunk afterwards.
    const isFirst =
      claim.outcome !== "unchanged" && !dossiers.some((it) => it.draft || it.tried.length > 0);
    dossier.draft = isFirst;
    if (!dossier.draft) dossier.tried.push(claim);
    dossier.writing = true;
    return {
      activity: `Writing up ${claim.invariant}: ${titleOfSubject(claim.subject)}`,
      run: async (ask): Promise<void> => {
        const toShrink = dossier.draft
          ? 0
          : Math.min(SECONDS_TO_SHRINK[claim.outcome], this.secondsLeft);
        const finding = await ask(
          "writeUp",
          claim,
          toShrink,
          Math.max(0, this.secondsLeft) + SECONDS_OF_GRACE,
        );
        Object.assign(dossier, { writing: false }, finding && { finding, shown: claim });
        this.report(true);
      },
    };
  }
}

function differs(verdicts: Verdicts): boolean {
  return [...outcomesOf(verdicts).values()].includes(null);
}

function subjectOfPlanned(race: PlannedRace): Subject {
  return { candidate: candidateOf(race), origin: "composed", switch: race.switch };
}
