import "./base/theme/index.css";
import { createPinia } from "pinia";
import { createApp } from "vue";
import { restoreSession } from "./shell/files/session";
import { loadSettings } from "./base/preferences/settings";
import { useNotices } from "./base/ui/notices";
import LabWorkbench from "./shell/workbench/lab-workbench.vue";

async function start(): Promise<void> {
  await loadSettings();
  const app = createApp(LabWorkbench).use(createPinia());
  app.config.errorHandler = (error) => {
    console.error(error);
    useNotices().fail("Something went wrong in the lab", error);
  };
  app.mount("#app");
  await useNotices().attempt("Could not restore the last session", restoreSession);
}

void start();
