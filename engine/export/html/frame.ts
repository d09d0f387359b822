import { sha256 } from "@noble/hashes/sha2";
import type { ChangedLineOutcome } from "../../core/result";
import { Markup, markup } from "./markup";
import { STYLE } from "./style";

/** A whole page. Nothing can load in it, and nothing can run but `script`, which must be constant. */
export function htmlPage(title: string, body: Markup, script?: string): string {
  const hash = script && btoa(String.fromCharCode(...sha256(script)));
  const scripts = hash ? `script-src 'sha256-${hash}'; ` : "";
  const policy = `default-src 'none'; ${scripts}style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'`;
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
${body}
${script && markup`<script>${new Markup(script)}</script>`}
</body>
</html>
`.text;
}

/** A text that opens on a click. */
export function listing(title: string, text: string): Markup {
  return markup`<details><summary>${title}</summary><pre>${text.replaceAll("\r", "")}</pre></details>`;
}

/** One file's unified diff. Each line that `outcomes` has says whether it ran. */
export function diffBlock(unified: string, outcomes: ChangedLineOutcome[] = []): Markup {
  const classes: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };
  const left = [...outcomes];
  const lines = unified.replace(/\n$/, "").split("\n");
  const rows = lines
    .slice(
      Math.max(
        0,
        lines.findIndex((line) => line.startsWith("@@")),
      ),
    )
    .map((line) => {
      const at = left.findIndex(
        ({ kind, text }) => kind === classes[line[0]] && text === line.slice(1),
      );
      const status = at < 0 ? null : left.splice(at, 1)[0].status;
      const mark =
        status &&
        markup`<em class="${status === "ran" ? "muted" : "warning"}">${status === "outside" ? "not translated" : status}</em>`;
      return markup`<span class="${classes[line[0]]}">${mark}${line}</span>`;
    });
  return markup`<pre class="diff">${rows}</pre>`;
}
