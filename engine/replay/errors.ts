/** The replay cannot be done here. The message says why, and what would help. */
export class ReplayError extends Error {
  constructor(message: string) {
    super(message);
    this.name = "ReplayError";
  }
}

/** Nothing has failed, but this server cannot show what the scenario is about. */
export class CannotReplay extends ReplayError {
  constructor(reason: string) {
    super(`the replay could not be done: ${reason}`);
  }
}
