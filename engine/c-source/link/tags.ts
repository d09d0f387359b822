/** A tree's sentence, fit for a doc comment: it can neither end the comment nor pass for a tag. */
export function helpText(text: string): string {
  return text.replace(/[^\w ,.;:'()-]+/g, " ").slice(0, 300);
}
