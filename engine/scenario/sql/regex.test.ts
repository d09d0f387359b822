import { expect, test } from "vitest";
import { regexMatcher } from "./regex";

const TEXTS = ["", "a", "ab", "aab", "b.c", "message: 12", "BEGIN 7", "x\ny"];

test.each([
  "",
  "^a*b$",
  "a+b",
  "^a?b",
  "b\\.c|^a$",
  "message*",
  "[0-9]+$",
  "\\d\\d",
  "^[^a-z]",
  "x.y",
])("%j matches what a backtracking matcher does", (pattern) => {
  const expected = TEXTS.filter((text) => new RegExp(pattern, "s").test(text));
  expect(TEXTS.filter(regexMatcher(pattern, false))).toEqual(expected);
});

test("case can be ignored, and many stars do not multiply the work", () => {
  expect(TEXTS.filter(regexMatcher("^begin", true))).toEqual(["BEGIN 7"]);
  expect(regexMatcher(`${"a*".repeat(100)}b`, false)("a".repeat(1000))).toBe(false);
});

test.each(["(a)", "a{2}", "*a", "a**", "\\m", "[[:alpha:]]", "[z-a]"])(
  "%j is not covered",
  (pattern) => {
    expect(regexMatcher(pattern, false)).toBeUndefined();
  },
);
