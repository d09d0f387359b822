<script setup lang="ts">
import { ArrowUp, Check, FileDiff, FlaskConical, FolderOpen, GitBranch, X } from "@lucide/vue";
import { computed } from "vue";
import { isTreeName } from "../../../engine/client";
import { useTree } from "../../base/builds/tree";
import CommandButton from "../../base/commands/command-button.vue";
import { reviewedBuild, type ReviewDocument } from "../../base/documents/document";
import { engines } from "../../base/engines/engines";
import { usePreferences } from "../../base/preferences/preferences";
import { useRequest } from "../../base/ui/use-request";
import { chooseBase, choosePatched, choosePatchFiles, chooseScenario } from "./choices";

const DURATIONS = [0.5, 2, 10, 60];

const { document } = defineProps<{ document: ReviewDocument }>();

const page = document;
const tree = useTree();
const preferences = usePreferences();
const needsTree = computed(() => [page.base, reviewedBuild(page)].some(isTreeName));
const series = computed(() => (page.patched === null ? page.patches : []));
const { answer: subjects } = useRequest(() =>
  Promise.all(
    series.value.map(({ name, text }) =>
      engines.language.request("readCPatch", { file: { name, text } }).then(
        ({ subjects }) => subjects.join("; "),
        () => "",
      ),
    ),
  ),
);
void tree.list();

function moveUp(index: number): void {
  page.patches.splice(index - 1, 0, ...page.patches.splice(index, 1));
}
</script>

<template>
  <div class="setup" role="group" aria-label="What to review">
    <header>
      <h2>Review a patch</h2>
      <p class="muted">
        The lab compiles PostgreSQL's slot code with and without the patch, runs the same races on
        both, and says what the patch fixes, what it breaks and what was not examined.
      </p>
    </header>
    <ol>
      <li :class="{ done: !needsTree || tree.listing }">
        <span class="number"
          ><Check v-if="!needsTree || tree.listing" /><template v-else>1</template></span
        >
        <div>
          <h3>PostgreSQL's source</h3>
          <p v-if="!needsTree" class="muted">Not needed: these builds are of the built-in model.</p>
          <p v-else-if="tree.failure" class="failure" role="alert">
            {{ tree.name }}: {{ tree.failure }}
          </p>
          <p v-else-if="tree.name">
            <code>{{ preferences.tree }}</code>{{ " "
            }}<span v-if="tree.listing" class="muted">PostgreSQL {{ tree.listing.version }}</span>
          </p>
          <p v-else class="muted">
            A checkout or an unpacked release. The lab only reads it, and remembers it.
          </p>
          <div v-if="needsTree" class="actions">
            <button
              v-if="tree.name && !tree.isOpen"
              class="button primary"
              @click="tree.open().then(tree.list)"
            >
              Allow reading it again
            </button>
            <CommandButton
              id="file.chooseTree"
              :text="tree.name ? 'Choose another…' : 'Choose the folder…'"
              :icon="FolderOpen"
              :primary="!tree.name"
            />
          </div>
        </div>
      </li>
      <li :class="{ done: reviewedBuild(page) !== page.base }">
        <span class="number"
          ><Check v-if="reviewedBuild(page) !== page.base" /><template v-else>2</template></span
        >
        <div>
          <h3>The patch</h3>
          <p v-if="page.patched">
            <code>{{ page.patched }}</code>
          </p>
          <ul v-else-if="series.length" aria-label="Patches">
            <li v-for="({ name, path }, index) in series" :key="name">
              <span class="fill"
                ><code :title="path ?? undefined">{{ name.slice(2) }}</code
                ><br /><span class="muted">{{ subjects?.[index] }}</span></span
              >
              <button
                v-if="index > 0"
                class="icon-button"
                :aria-label="`Apply ${name.slice(2)} earlier`"
                title="Apply it earlier"
                @click="moveUp(index)"
              >
                <ArrowUp />
              </button>
              <button
                class="icon-button"
                :aria-label="`Remove ${name.slice(2)}`"
                title="Remove"
                @click="page.patches.splice(index, 1)"
              >
                <X />
              </button>
            </li>
          </ul>
          <p v-else class="muted">
            Drop a patch or a series here, from <code>git format-patch</code> or
            <code>git diff</code>.
          </p>
          <div class="actions">
            <button class="button" @click="choosePatchFiles(page)">
              <FileDiff /> Add patch files…
            </button>
            <button class="button" @click="choosePatched(page)">
              <GitBranch /> A branch, commit or build…
            </button>
          </div>
          <p class="base">
            <span class="muted">Compared with </span
            ><button class="link mono" title="Choose the base" @click="chooseBase(page)">
              {{ page.base }}
            </button>
          </p>
        </div>
      </li>
      <li>
        <span class="number">3</span>
        <div>
          <h3>The review</h3>
          <p class="muted">
            It runs the library's races and composes more towards the changed lines. Findings show
            as they come.
          </p>
          <ul v-if="page.scenarios.length" aria-label="Your scenarios">
            <li v-for="({ name }, index) in page.scenarios" :key="index">
              <code class="fill">{{ name }}</code>
              <button
                class="icon-button"
                :aria-label="`Remove ${name}`"
                title="Remove"
                @click="page.scenarios.splice(index, 1)"
              >
                <X />
              </button>
            </li>
          </ul>
          <div class="actions">
            <CommandButton id="run.again" text="Start the review" primary />
            <select v-model="page.minutes" class="field" aria-label="Time limit">
              <option v-for="minutes in DURATIONS" :key="minutes" :value="minutes">
                for at most {{ minutes < 1 ? `${60 * minutes} seconds` : `${minutes} minutes` }}
              </option>
            </select>
            <button class="button quiet" @click="chooseScenario(page)">
              <FlaskConical /> Add my scenario…
            </button>
          </div>
        </div>
      </li>
    </ol>
  </div>
</template>

<style scoped>
.setup {
  width: 100%;
  max-width: 640px;
  margin-inline: auto;
  padding: var(--space-5);
  overflow-wrap: anywhere;
}

h2 {
  margin-bottom: var(--space-1);
  font-size: 18px;
  font-weight: 600;
}

h3 {
  font-size: var(--text-md);
  font-weight: 600;
  line-height: 22px;
}

ol,
ul {
  margin: 0;
  padding: 0;
  list-style: none;
}

ol > li {
  display: grid;
  grid-template-columns: 22px minmax(0, 1fr);
  gap: var(--space-3);
  margin-top: var(--space-5);
}

ul > li {
  display: flex;
  align-items: center;
  padding: var(--space-1) 0;
  border-bottom: 1px solid var(--border);
  font-size: var(--text-sm);
}

.number {
  display: grid;
  place-content: center;
  height: 22px;
  border-radius: 50%;
  background: var(--bg-hover);
  font-weight: 600;
}

.done .number {
  background: var(--accent-soft);
  color: var(--accent);
}

.actions {
  display: flex;
  flex-wrap: wrap;
  gap: var(--space-2);
}

.actions,
.base {
  margin-top: var(--space-2);
}

.failure {
  color: var(--warning);
}
</style>
