import { Crosshair, FileDiff, FlaskConical, Footprints, Grid3x3, ScanSearch } from "@lucide/vue";
import type { Component } from "vue";
import type { LabDocument } from "./document";

export const DOCUMENT_ICONS: Record<LabDocument["kind"], Component> = {
  scenario: FlaskConical,
  patch: FileDiff,
  stepping: Footprints,
  matrix: Grid3x3,
  hunt: Crosshair,
  review: ScanSearch,
};
