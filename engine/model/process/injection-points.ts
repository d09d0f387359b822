/** @source injection_point.c */

/** @label name */
interface InjectionPointEntry {
  name: Name;
  action: Name;
  /** It acts only for this slot, if one is given. */
  slot: Name;
  /** The wait event, which the model cannot put together from the name. */
  event: Name;
  /** It acts only in this process, if one is given. */
  pid: Pid;
}

const ActiveInjectionPoints =
  shared<FixedArray<InjectionPointEntry, typeof MAX_INJECTION_POINTS>>();

interface EverAttachedData {
  skipRunningXacts: boolean;
}

/** Asking here first is no step, so scenarios that never attach the point do not grow by it. */
const EverAttached = ghost<EverAttachedData>();

/** @atomic */
function InjectionPointLookup(name: Name): InjectionPointEntry | null {
  for (const entry of ActiveInjectionPoints) {
    if (entry.name === name) return entry;
  }
  return null;
}

function IS_INJECTION_POINT_ATTACHED(name: Name): boolean {
  return InjectionPointLookup(name) !== null;
}

/** Unlike a hold at a function, a wait here handles interrupts. `slot` may be "". */
function INJECTION_POINT(name: Name, slot: Name): void {
  const entry = local<InjectionPointEntry>();

  reachPoint(name, slot);
  while (heldAtPoint()) {
    waitForOutside(() => !heldAtPoint() || InterruptPending(), name);
    CHECK_FOR_INTERRUPTS();
  }

  atomic(() => {
    const attached = InjectionPointLookup(name);
    if (attached !== null && (attached.slot === "" || attached.slot === slot))
      copy(entry, attached);
    if (entry.pid !== InvalidPid && entry.pid !== MyProcPid) clear(entry);
  });

  if (entry.action === "wait") {
    injection_wait(name, entry.event);
  } else if (entry.action !== "") {
    ereport(
      entry.action === "error" ? ERROR : NOTICE,
      `${entry.action} triggered for injection point ${name}${slot === "" ? "" : ` (${slot})`}`,
    );
  }
}

function InjectionWaitIsOver(): boolean {
  return MyProc!.injectionWait === "" || pausesLifted();
}

/** @source injection_points.c */
function injection_wait(name: Name, event: Name): void {
  const proc = MyProc!;

  proc.injectionWait = name;
  try {
    do {
      waitForOutside(() => InjectionWaitIsOver() || InterruptPending(), event);
      CHECK_FOR_INTERRUPTS();
    } while (!InjectionWaitIsOver());
  } finally {
    proc.injectionWait = "";
  }
}

/**
 * Makes an injection point `wait`, raise an `error` or log a `notice`; for one slot only, if given.
 * @atomic
 * @source injection_points.c
 * @sql injection_points_attach(point_name point, action action, slot = null) -> void
 *   passing(prefixed(point_name, 'InjectionPoint:')) from injection_points
 * @wal 0
 */
function injection_points_attach(name: Name, action: Name, slot: Name, event: Name): void {
  if (IS_INJECTION_POINT_ATTACHED(name))
    ereport(ERROR, `injection point "${name}" already defined`);

  const entry = InjectionPointLookup("");
  if (entry === null) outOfCapacity("too many injection points were attached");
  entry.name = name;
  entry.action = action;
  entry.slot = slot;
  entry.event = event;
  if (name === "skip-log-running-xacts") EverAttached.skipRunningXacts = true;
  if (injection_point_local) entry.pid = MyProcPid;
}

/**
 * Wakes one waiter.
 * @atomic
 * @source injection_points.c
 * @sql injection_points_wakeup(point_name point) -> void from injection_points
 * @wal 0
 */
function injection_points_wakeup(name: Name): void {
  for (const proc of allProcs) {
    if (proc.injectionWait !== name) continue;
    proc.injectionWait = "";
    traceMessage(procNumberOf(proc.pid), "wakeup", `${name}`);
    return;
  }
  ereport(ERROR, `could not find injection point ${name} to wake up`);
}

/**
 * Turns an injection point off. A process that waits at the point goes on waiting.
 * @atomic
 * @source injection_points.c
 * @sql injection_points_detach(point_name point) -> void from injection_points
 * @wal 0
 */
function injection_points_detach(name: Name): void {
  const entry = InjectionPointLookup(name);

  if (entry === null) ereport(ERROR, `could not detach injection point "${name}"`);
  clear(entry);
}

let injection_point_local = false;

/**
 * The points that this session attaches from now on act only in it, and end with it.
 * @source injection_points.c
 * @sql injection_points_set_local() -> void from injection_points
 * @wal 0
 */
function injection_points_set_local(): void {
  injection_point_local = true;
}

/** @source injection_points.c */
function injection_points_cleanup(): void {
  if (!injection_point_local) return;

  atomic(() => {
    for (const entry of ActiveInjectionPoints) {
      if (entry.pid === MyProcPid) clear(entry);
    }
  });
}

/**
 * The functions are there without it. It is a transaction that changes the catalogs.
 * @source extension.c
 * @xid
 */
function CreateExtension(name: Name, catalog_name: Name, if_not_exists: boolean): void {
  const record = local<XLogRecord>();

  PreventCommandIfReadOnly("CREATE EXTENSION");
  if (RelnameGetRelation(catalog_name, record.xact.relation)) {
    if (!if_not_exists) ereport(ERROR, `extension "${name}" already exists`, { code: "42710" });
    ereport(NOTICE, `extension "${name}" already exists, skipping`, { code: "42710" });
    return;
  }
  record.xact.relation.relid = GetNewRelationId();
  record.xact.relation.relname = catalog_name;
  record.xact.created = true;
  log_heap_new_cid(record);
}
