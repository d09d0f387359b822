import {
  connectEngine,
  EngineStopped,
  type EngineClient,
  type Method,
  type ParamsOf,
  type ProgressOf,
  type ResultOf,
  type TreeLocation,
} from "../../../engine/client";
import type { EngineExit, EngineHost } from "../host/host";
import { withTree } from "./tree-location";

export class EngineCrashed extends Error {
  override name = "EngineCrashed";
}

export interface RequestOptions<M extends Method> {
  /** Kills the engine if the request is under way, and drops the request if it is still waiting. */
  stop?: AbortSignal;
  /** Drops the request only if it is still waiting, which keeps the engine's compiled builds. */
  skip?: AbortSignal;
  /** Says that it has to wait for earlier requests, and then that its turn has come. */
  onQueued?: (queued: boolean) => void;
  onProgress?: (progress: ProgressOf<M>) => void;
}

/** Sends one request at a time, so that stopping one never takes another with it. */
export class EngineConnection {
  private client: EngineClient;
  private receive?: (message: unknown) => void;
  private lastExit: EngineExit | null = null;
  private unanswered = 0;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly engine: EngineHost,
    private readonly retriesAfterCrash = 0,
  ) {
    this.client = this.connect();
    engine.onMessage((message) => this.receive?.(message));
    engine.onExit((reason) => {
      this.lastExit = reason;
      this.client.close();
      this.client = this.connect();
    });
  }

  request<M extends Method>(
    method: M,
    params: ParamsOf<M> | (ParamsOf<M> & { tree: TreeLocation }),
    options: RequestOptions<M> = {},
  ): Promise<ResultOf<M>> {
    if (this.unanswered++ > 0) options.onQueued?.(true);
    const answer = this.queue
      .then(() => {
        options.onQueued?.(false);
        return this.send(method, params, options);
      })
      .finally(() => this.unanswered--);
    this.queue = answer.catch(() => undefined);
    return new Promise((resolve, reject) => {
      options.stop?.addEventListener("abort", () => reject(new EngineStopped()), { once: true });
      answer.then(resolve, reject);
    });
  }

  private async send<M extends Method>(
    method: M,
    params: ParamsOf<M>,
    { stop, skip, onProgress }: RequestOptions<M>,
  ): Promise<ResultOf<M>> {
    const kill = (): void => this.engine.restart();
    for (let crashes = 0; ; crashes++) {
      if (stop?.aborted || skip?.aborted) throw new EngineStopped();
      stop?.addEventListener("abort", kill);
      try {
        return await this.client.request(method, withTree(params), onProgress);
      } catch (error) {
        if (!(error instanceof EngineStopped) || this.lastExit !== "crashed") throw error;
        if (crashes >= this.retriesAfterCrash)
          throw new EngineCrashed("The engine quit unexpectedly and was restarted.");
      } finally {
        stop?.removeEventListener("abort", kill);
      }
    }
  }

  private connect(): EngineClient {
    return connectEngine({
      post: (message) => this.engine.post(message),
      listen: (receive) => (this.receive = receive),
    });
  }
}
