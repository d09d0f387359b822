import * as z from "zod";
import type { Assets } from "../core/assets";
import { InputError } from "../core/diagnostics";
import type { Engine } from "./client";
import { commonHandlers, type Handlers } from "./handlers";
import { openTree, treeParams } from "./open-tree";
import type { EnginePort, Method, ResponseMessage } from "./protocol";

const envelope = z.object({ id: z.number(), method: z.string(), params: z.unknown() });

/** The engine in the caller's own thread. A host can bring handlers that need more than it has. */
export function createEngine(assets: Assets, hostHandlers: Partial<Handlers> = {}): Engine {
  const handlers: Handlers = { ...commonHandlers, ...hostHandlers };
  return {
    async request(method, params, onProgress) {
      if (!Object.hasOwn(handlers, method)) throw new Error(`unknown request "${method}"`);
      const handler = await handlers[method]();
      const malformed = (error: Parameters<typeof z.prettifyError>[0]): Error =>
        new Error(`malformed request "${method}": ${z.prettifyError(error)}`);
      const common = treeParams.safeParse(params);
      if (!common.success) throw malformed(common.error);
      const { tree, patchFiles = [] } = common.data;
      const { tree: _, ...own } = params as { tree?: unknown };
      const parsed = handler.params.safeParse(own);
      if (!parsed.success) throw malformed(parsed.error);
      return handler.handle(parsed.data, {
        assets: tree ? { ...assets, tree: await openTree(tree, patchFiles, assets) } : assets,
        report: (update) => onProgress?.(update),
      });
    },
  };
}

/** Answers the requests of a `connectEngine` client at the other end of the port. */
export function serveEngine(
  port: EnginePort,
  assets: Assets,
  hostHandlers?: Partial<Handlers>,
): void {
  const engine = createEngine(assets, hostHandlers);
  const send = (response: ResponseMessage): void => port.post(response);
  port.listen((message) => {
    const request = envelope.safeParse(message);
    if (!request.success) return;
    const { id, method, params } = request.data;
    engine
      .request(method as Method, params as never, (progress) =>
        send({ id, type: "progress", progress }),
      )
      .then((result) => send({ id, type: "result", result }))
      .catch((error: unknown) =>
        send(
          error instanceof InputError
            ? { id, type: "input-error", diagnostics: error.diagnostics }
            : { id, type: "fault", message: error instanceof Error ? error.message : `${error}` },
        ),
      );
  });
}
