import { VisitedSet } from "./visited-set";
import { FootprintLog } from "./footprint-log";
import { Search } from "./search";
import { Space } from "./space";
import * as team from "./team";

/** One more thread's part in the search of a `Team`. */
export class SearchThread {
  private work: ((assignment: team.Assignment) => void) | null = null;

  receive(assignment: team.Assignment | null): void {
    if (assignment === null) this.work = null;
    else if (assignment.setup) this.work = prepare(assignment.setup);
    if (assignment) this.work?.(assignment);
  }
}

function reportPath(space: Space, control: Int32Array): void {
  const { path } = space;
  if (path.length + team.PATH > control.length) return;
  // A negative length claims the room while the path is written.
  if (Atomics.compareExchange(control, team.PATH_LENGTH, 0, -1) !== 0) return;
  control.set(path, team.PATH);
  Atomics.store(control, team.PATH_LENGTH, path.length);
}

function prepare({
  model,
  program,
  order,
  learning,
  sightings,
  control,
}: team.SearchSetup): (assignment: team.Assignment) => void {
  const space = new Space(model, program, null, learning !== null);
  const { m, learner } = space;
  if (learner && learning) {
    m.unread = learning.unread;
    learner.adopt(learning.knowledge);
    learner.log = new FootprintLog(learning.log);
  }
  const version = learner?.version;
  let finished: VisitedSet | undefined;
  let search: Search | undefined;

  function runShift({ memory, shift }: team.Assignment): void {
    const onDuty = (): boolean => Atomics.load(control, team.SHIFT) === shift;
    if (!onDuty()) return;
    finished ??= new VisitedSet(memory);
    finished.memory = memory;
    search ??= new Search(space, finished, order, false);
    const room = (): boolean =>
      finished!.hasRoom(
        team.attemptsPerSlice * order + search!.unfinished,
        learner?.actions.capacity ?? 0,
      );
    while (onDuty() && !search.done && learner?.version === version && room())
      search.run(team.attemptsPerSlice);
    if (learner?.version !== version) Atomics.store(control, team.INVALIDATED, 1);
    else if (search.findings.size > 0) reportPath(space, control);
    team.mergeSightings(space.sightings, sightings);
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
