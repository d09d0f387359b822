import type { Program } from "../../core/program";
import { BUSY, COMMAND, QUEUE, QUEUE_POSITION } from "./address-map";
import type { Machine } from "./machine";

export interface QueuePlan {
  /** One per process for the script, then one per lane of each race. */
  commands: number[][];
  /** The queues of each race, by operation index. */
  lanes: Map<number, number[]>;
}

export function planQueues({ processes, commands, setup, operations }: Program): QueuePlan {
  const plan: QueuePlan = { commands: processes.map(() => []), lanes: new Map() };
  for (const command of setup) plan.commands[commands[command].process].push(command);
  operations.forEach((operation, index) => {
    if (operation.kind === "submit")
      plan.commands[commands[operation.command].process].push(operation.command);
    if (operation.kind === "race")
      plan.lanes.set(
        index,
        operation.lanes.map((lane) => plan.commands.push(lane.commands) - 1),
      );
  });
  return plan;
}

/**
 * Every command has a fixed place in a queue. A queue is two words: the position of the command that
 * is next or running, and how far the script has opened it.
 */
export class Queues {
  /** Per command, whether it has ever begun. */
  readonly started: Uint8Array;
  /** Per command, whether it has ever run to its end without an error. */
  readonly succeeded: Uint8Array;
  /** Per process, the queues in which it has commands. */
  private readonly served: number[][];

  constructor(
    private readonly m: Machine,
    private readonly plan: QueuePlan,
    private readonly start: number,
  ) {
    const { processes, commands } = m.program;
    this.started = new Uint8Array(commands.length);
    this.succeeded = new Uint8Array(commands.length);
    this.served = processes.map((_, process) =>
      plan.commands.flatMap((queue, index) =>
        queue.some((command) => commands[command].process === process) ? [index] : [],
      ),
    );
  }

  private positionWord(queue: number): number {
    return this.start + 2 * queue;
  }

  private limit(queue: number): number {
    return this.m.peek(this.positionWord(queue) + 1);
  }

  submit(command: number): void {
    const queue = this.m.program.commands[command].process;
    this.m.store(this.positionWord(queue) + 1, this.limit(queue) + 1);
  }

  openLanes(operation: number): void {
    for (const queue of this.plan.lanes.get(operation)!) {
      this.m.store(this.positionWord(queue) + 1, this.plan.commands[queue].length);
    }
  }

  /** The commands that the script has given out and that have not ended. */
  unfinished(): number[] {
    return this.plan.commands.flatMap((commands, queue) =>
      commands.slice(this.m.state[this.positionWord(queue)], this.limit(queue)),
    );
  }

  /** Whether one of those is for this process. */
  hasWork(process: number): boolean {
    const { state, program } = this.m;
    for (const queue of this.served[process]) {
      const commands = this.plan.commands[queue];
      for (let at = state[this.positionWord(queue)], end = this.limit(queue); at < end; at++)
        if (program.commands[commands[at]].process === process) return true;
    }
    return false;
  }

  /** The queue whose next command the running process can take, or -1. */
  pending(): number {
    const { m } = this;
    if (m.state[m.processBase + BUSY] !== 0) return -1;
    for (const queue of this.served[m.process]) {
      if (this.limit(queue) === 0) continue;
      const position = m.read(this.positionWord(queue));
      if (
        position < this.limit(queue) &&
        m.program.commands[this.plan.commands[queue][position]].process === m.process
      )
        return queue;
    }
    return -1;
  }

  begin(): void {
    const { m } = this;
    const queue = this.pending();
    if (queue < 0) return;
    const position = m.peek(this.positionWord(queue));
    const command = this.plan.commands[queue][position];
    m.store(m.processBase + COMMAND, command);
    m.store(m.processBase + BUSY, 1);
    m.store(m.processBase + QUEUE, queue + 1);
    m.store(m.processBase + QUEUE_POSITION, position);
    this.started[command] = 1;
    m.reporter.commandBegan(command);
  }

  /** The command that the process is working on, or -1. */
  running(process: number): number {
    const base = this.m.map.processBase(process);
    return this.m.state[base + BUSY] === 0 ? -1 : this.m.state[base + COMMAND];
  }

  commandOffset(): number {
    const command = this.running(this.m.process);
    return command < 0 ? 0 : this.m.model.commandOffsets[command];
  }

  noteSuccess(): void {
    this.succeeded[this.running(this.m.process)] = 1;
  }

  end(): void {
    const command = this.running(this.m.process);
    if (command >= 0) this.m.reporter.commandEnded(command, this.finish(this.m.process));
  }

  /** Moves the queue on, unless the end of its session already has. */
  finish(process: number): boolean {
    const { m } = this;
    const base = m.map.processBase(process);
    if (m.state[base + BUSY] === 0) return false;
    m.store(base + BUSY, 0);
    const word = this.positionWord(m.state[base + QUEUE] - 1);
    const position = m.state[base + QUEUE_POSITION];
    if (m.read(word) !== position) return false;
    m.write(word, position + 1);
    return true;
  }

  /** Drops every queue that still needs a session of the node, except the caller's own. */
  endSessions(node: number): void {
    const { m } = this;
    const { processes, commands } = m.program;
    const own = m.state[m.processBase + BUSY] === 0 ? -1 : m.state[m.processBase + QUEUE] - 1;
    const needsNode = (command: number): boolean => {
      const process = processes[commands[command].process];
      return process.node === node && process.role === "session";
    };
    this.plan.commands.forEach((queued, queue) => {
      const opened = queued.slice(0, this.limit(queue));
      if (queue === own || !opened.some(needsNode)) return;
      if (opened.slice(m.read(this.positionWord(queue))).some(needsNode))
        m.write(this.positionWord(queue), opened.length);
    });
  }
}
