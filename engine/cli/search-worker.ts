import { parentPort } from "node:worker_threads";
import { SearchThread } from "../checker/explore/search-thread";
import type { Message } from "../checker/explore/team";

const thread = new SearchThread();
parentPort!.on("message", (message: Message) => thread.receive(message));
