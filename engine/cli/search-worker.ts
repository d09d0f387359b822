import { parentPort } from "node:worker_threads";
import { SearchThread } from "../checker/explore/search-thread";
import type { Assignment } from "../checker/explore/team";

const thread = new SearchThread();
parentPort!.on("message", (assignment: Assignment | null) => thread.receive(assignment));
