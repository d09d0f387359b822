// standby-confirms-first, and the warning for a consumer that nothing was set up to hold back.

/** The transaction that `commit` ends is going to the consumer of the slot. */
function NoteOutputBeforeFailover(slot: ReplicationSlot, commit: XLogRecord): void {
  if (MAX_NODES === 1 || !slot.data.failover) return;

  const consumer = ConsumerOf(slot.data.name);
  consumer.last_output = Max(consumer.last_output, commit.lsn);

  const listed = synchronized_standby_slots_config;
  for (let i = 0; i < listed.nslotnames; i++) {
    for (const standby of replication_slots) {
      if (!standby.in_use || standby.data.name !== listed.slot_names[i]) continue;
      if (standby.data.restart_lsn <= commit.lsn)
        consumer.output_early[SlotNameIndex(standby.data.name)] = commit.lsn;
    }
  }
}

/** This standby is being promoted with the WAL before `switchpoint`. */
function JudgeConsumerAtFailover(consumer: Consumer, switchpoint: XLogRecPtr): void {
  for (let i = 0; i < MAX_SLOT_NAMES; i++) {
    if (KnownSlotNames[i].name !== PrimarySlotName || consumer.output_early[i] < switchpoint)
      continue;

    violation(
      "standby-confirms-first",
      `The consumer of slot "${consumer.slot_name}" has the commit at ${consumer.output_early[i]}, which the promoted standby lacks, although synchronized_standby_slots named "${PrimarySlotName}".`,
    );
    return;
  }
  WarnOfConsumerAhead(consumer, switchpoint);
}

/** @observer */
function WarnOfConsumerAhead(consumer: Consumer, switchpoint: XLogRecPtr): void {
  if (consumer.last_output < switchpoint) return;

  warning(
    "consumer-ahead-of-standby",
    `The consumer of slot "${consumer.slot_name}" has the commit at ${consumer.last_output}, but the promoted standby's WAL ends at ${switchpoint}. synchronized_standby_slots on the primary would have held it back.`,
  );
}
