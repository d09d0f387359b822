import { watchEffect } from "vue";
import { applyEditorTheme } from "../../base/editor/theme";
import { host } from "../../base/host/index";
import { usePreferences } from "../../base/preferences/preferences";

export function useTheme(): void {
  const preferences = usePreferences();
  watchEffect(() => {
    host.setTheme(preferences.theme);
    document.documentElement.dataset.theme = preferences.dark ? "dark" : "light";
    applyEditorTheme(preferences.dark);
  });
}
