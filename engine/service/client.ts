import { InputError } from "../core/diagnostics";
import type {
  EnginePort,
  Method,
  ParamsOf,
  ProgressOf,
  RequestMessage,
  ResponseMessage,
  ResultOf,
  TreeLocation,
} from "./protocol";

/** A request fails with InputError for bad input, and with another Error for a fault in the lab. */
export interface Engine {
  request<M extends Method>(
    method: M,
    params: ParamsOf<M> | (ParamsOf<M> & { tree?: TreeLocation }),
    onProgress?: (progress: ProgressOf<M>) => void,
  ): Promise<ResultOf<M>>;
}

export interface EngineClient extends Engine {
  /** For when the engine was killed or died: pending and later requests fail with EngineStopped. */
  close(reason?: string): void;
}

export class EngineStopped extends Error {
  override name = "EngineStopped";
}

interface Pending {
  resolve(result: unknown): void;
  reject(error: Error): void;
  onProgress?(progress: unknown): void;
}

/** A search occupies its engine, so to stop one the host kills the engine and connects anew. */
export function connectEngine(port: EnginePort): EngineClient {
  const pending = new Map<number, Pending>();
  let lastId = 0;
  let stopped: EngineStopped | undefined;

  port.listen((message) => {
    const response = message as ResponseMessage | null;
    const waiting = response && pending.get(response.id);
    if (!response || !waiting) return;
    if (response.type === "progress") return waiting.onProgress?.(response.progress);
    pending.delete(response.id);
    if (response.type === "result") waiting.resolve(response.result);
    else if (response.type === "input-error") waiting.reject(new InputError(response.diagnostics));
    else waiting.reject(new Error(response.message));
  });

  return {
    request: (method, params, onProgress) =>
      new Promise((resolve, reject) => {
        if (stopped) return reject(stopped);
        const id = ++lastId;
        pending.set(id, { resolve, reject, onProgress });
        try {
          port.post({ id, method, params } satisfies RequestMessage);
        } catch (error) {
          pending.delete(id);
          throw error;
        }
      }),
    close(reason = "The engine was stopped.") {
      stopped = new EngineStopped(reason);
      for (const waiting of pending.values()) waiting.reject(stopped);
      pending.clear();
    },
  };
}
