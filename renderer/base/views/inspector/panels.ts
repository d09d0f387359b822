import type { Component } from "vue";
import CausePanel from "./cause-panel.vue";
import LocksPanel from "./locks-panel.vue";
import LogPanel from "./log-panel.vue";
import SlotsPanel from "./slots-panel.vue";
import StepPanel from "./step-panel.vue";
import WalKey from "./wal-key.vue";
import WalPanel from "./wal-panel.vue";

export interface Panel {
  title: string;
  /** Takes the props `column` and `step`. */
  component: Component;
  /** Explains its symbols, beside its title. */
  key?: Component;
  /** A picture follows every frame of a scrub. */
  picture?: boolean;
  /** The least width at which one per build is worth showing; else only the selected build's is. */
  minWidth: number;
  /** What it needs in the dock under the timeline, if that is more than usual. */
  height?: number;
}

export const PANELS: Panel[] = [
  { title: "WAL", component: WalPanel, key: WalKey, picture: true, minWidth: 280 },
  { title: "Cause", component: CausePanel, minWidth: Infinity, height: 220 },
  { title: "Step", component: StepPanel, minWidth: Infinity, height: 220 },
  { title: "Locks", component: LocksPanel, picture: true, minWidth: 470, height: 230 },
  { title: "Slots", component: SlotsPanel, minWidth: 420, height: 220 },
  { title: "Log", component: LogPanel, minWidth: 420, height: 180 },
];
