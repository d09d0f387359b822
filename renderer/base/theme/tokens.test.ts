import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";

const css = readFileSync(join(__dirname, "tokens.css"), "utf8");

function luminance(hex) {
  const [r, g, b] = hex.match(/\w\w/g).map((pair) => {
    const value = parseInt(pair, 16) / 255;
    return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

test.each(["light", "dark"])(
  "text has 4.5:1 contrast on every surface of the %s theme",
  (theme) => {
    const block = css.split(`[data-theme="${theme}"]`)[1].split("}")[0];
    const colours = Object.fromEntries(
      [...block.matchAll(/--([\w-]+): #(\w{6})/g)].map((match) => match.slice(1)),
    );
    const named = (pattern) => Object.keys(colours).filter((name) => pattern.test(name));
    const pairs = named(/^(fg.*|accent|violated|holds|warning|role-.*|syntax-.*)$/).flatMap(
      (text) => named(/^bg|-soft$/).map((surface) => [text, surface]),
    );
    const weak = [...pairs, ["on-accent", "accent"]].filter((pair) => {
      const [low, high] = pair.map((name) => luminance(colours[name])).sort();
      return (high + 0.05) / (low + 0.05) < 4.5;
    });
    expect(pairs.length).toBeGreaterThan(100);
    expect(weak).toEqual([]);
  },
);
