import { EngineConnection } from "./connection";
import { host } from "../host/index";

/** A request occupies its engine, so work that must not wait for other work has its own. */
export const engines = {
  /** Completion, hover and the library, none of which reads the model. */
  language: new EngineConnection(host.openEngine("language"), 1),
  /** Markers, source and patches. The first request about a build takes a second. */
  model: new EngineConnection(host.openEngine("model"), 1),
  /** Single schedules: runs, manual steps and exports. */
  live: new EngineConnection(host.openEngine("live")),
  /** Whatever may take minutes. */
  search: new EngineConnection(host.openEngine("search")),
  /** Matrices and hunts, which may take an hour. */
  survey: new EngineConnection(host.openEngine("survey")),
  replay: new EngineConnection(host.openEngine("replay")),
};
