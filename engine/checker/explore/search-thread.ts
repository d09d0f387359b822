import { VisitedSet } from "./visited-set";
import { Findings } from "./findings";
import { SharedLog } from "./shared-log";
import { Search } from "./search";
import { Space } from "./space";
import * as team from "./team";

/** One more thread's part in the search of a `Team`. */
export class SearchThread {
  private work: ((assignment: team.Assignment) => void) | null = null;

  private subject: team.Subject | null = null;
  /** Made while the first thread is still alone. */
  private unused: Space | null = null;

  receive(message: team.Message): void {
    if (message === null) {
      this.work = this.subject = this.unused = null;
    } else if ("model" in message) {
      this.subject = message;
      this.unused = spaceOf(message);
    } else {
      if (message.setup) this.work = prepare(this.unused ?? spaceOf(this.subject!), message.setup);
      this.unused = null;
      this.work?.(message);
    }
  }
}

function spaceOf({ model, program, reductions }: team.Subject): Space {
  return new Space(model, program, null, reductions);
}

/**
 * A thread may finish a state only if the first thread hears of all that lies ahead of it. So it reports
 * the path to each new thing, and gives up at what a path would not show.
 */
function reportingSearch(space: Space, visited: VisitedSet, order: number, log: SharedLog): Search {
  const { m, incidents } = space;
  const findings = new Findings();
  const search = new Search(space, visited, order, findings);
  const [unjudged, { gaps }] = [incidents.unjudged.size, incidents];
  let reported = 0;
  search.onEvent = (): void => {
    // Each thread numbers the names of wait events for itself.
    if (gaps.size > 0 || incidents.unjudged.size > unjudged || m.sawAnotherWait) search.stop();
    if (search.done || findings.size + space.discoveries === reported) return;
    reported = findings.size + space.discoveries;
    if (log.append([space.breaches.length, ...space.path.moves]) < 0) search.stop();
  };
  return search;
}

function prepare(
  space: Space,
  { order, learning, sightings, reports, control }: team.SearchSetup,
): (assignment: team.Assignment) => void {
  const { m, learner } = space;
  if (learner && learning) {
    m.unread = learning.unread;
    learner.adopt(learning.knowledge);
    learner.log = new SharedLog(learning.log);
  }
  const version = learner?.version;
  const log = new SharedLog(reports);
  let finished: VisitedSet | undefined;
  let search: Search | undefined;

  function runShift({ memory, shift }: team.Assignment): void {
    const onDuty = (): boolean => Atomics.load(control, team.SHIFT) === shift;
    if (!onDuty()) return;
    finished ??= new VisitedSet(memory);
    finished.memory = memory;
    search ??= reportingSearch(space, finished, order, log);
    const room = (): boolean =>
      !space.kernel.isOvergrown(search!.unfinished) &&
      finished!.hasRoom(
        team.attemptsPerSlice * order + search!.unfinished,
        learner?.actions.words ?? 0,
      );
    while (onDuty() && !search.done && learner?.version === version && room()) {
      search.run(team.attemptsPerSlice);
      Atomics.add(control, team.THOUSANDS_UNSTORED, Math.floor(search.unstored / 1000));
      search.unstored %= 1000;
    }
    if (learner?.version !== version) {
      log.append([0, ...space.path.moves]);
      Atomics.store(control, team.INVALIDATED, 1);
    }
    team.mergeSightings(m.sightings, sightings);
    Atomics.add(control, team.THOUSANDS_OF_TRANSITIONS, Math.floor(space.transitions / 1000));
    space.transitions %= 1000;
    finished.publishCount();
    if (search.metUnfairCycle) Atomics.store(control, team.MET_CYCLE, 1);
  }

  return (assignment) => {
    Atomics.add(control, team.AT_WORK, 1);
    try {
      runShift(assignment);
    } catch (error) {
      Atomics.store(control, team.INVALIDATED, 1);
      throw error;
    } finally {
      Atomics.sub(control, team.AT_WORK, 1);
      Atomics.notify(control, team.AT_WORK);
    }
  };
}
