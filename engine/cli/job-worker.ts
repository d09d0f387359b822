import { parentPort } from "node:worker_threads";
import { serveJobs } from "../service/jobs";

const answer = serveJobs();
parentPort!.on("message", (message) =>
  answer(message).then((result) => parentPort!.postMessage(result)),
);
