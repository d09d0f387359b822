/** @source pqcomm.c */

// What a logical walsender has sent, for a consumer that looks at it: an apply worker, or a client
// whose changes a check judges. Other connections carry positions only.

const NO_INBOX = 0;

/** A record of the sender's WAL stands for the message that was made of it. */
interface SentMessage {
  node: number;
  lsn: XLogRecPtr;
  /** Of a commit: it is sent as COMMIT PREPARED. */
  finishes_prepared: boolean;
}

interface Inbox {
  /** Unset for an apply worker. */
  client: Name;
  count: number;
  messages: FixedArray<SentMessage, typeof MAX_SENT_MESSAGES>;
}

/** A connection's `inbox` counts from 1. */
const inboxes = network<FixedArray<Inbox, typeof MAX_INBOXES>>();

let myInbox = NO_INBOX;
const outbox = local<Inbox>();

/** @helper */
function NextMessageOf(box: Inbox): SentMessage {
  if (box.count === MAX_SENT_MESSAGES) outOfCapacity("A consumer is sent too many changes.");
  box.count++;
  return box.messages[box.count - 1];
}

/** @helper */
function WalSndQueueChange(record: XLogRecord): void {
  WalSndQueueEnd(record, false);
}

/** @helper */
function WalSndQueueEnd(record: XLogRecord, finishes_prepared: boolean): void {
  if (myInbox === NO_INBOX) return;
  RequireKnownOutput();
  const message = NextMessageOf(outbox);
  message.node = MyNode;
  message.lsn = record.lsn;
  message.finishes_prepared = finishes_prepared;
}

/**
 * @atomic
 * @helper
 */
function WalSndDeliver(): void {
  for (let i = 0; i < outbox.count && ClientIsListening(); i++)
    copy(NextMessageOf(inboxes[myInbox - 1]), outbox.messages[i]);
  clear(outbox);
}

/** @helper */
function SentRecord(message: SentMessage): XLogRecord {
  const records = onNode(message.node, WalRecords);
  let i = 0;
  while (records[i].lsn !== message.lsn) i++;
  return records[i];
}
