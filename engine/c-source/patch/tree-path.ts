/** Whether a path from a stranger's patch names a file below the top, outside git's own. */
export function isTreePath(path: string): boolean {
  const badPart = (part: string): boolean => /^(\.git|git~1)?[. ]*$/i.test(part);
  return path.length <= 1024 && !/[\\:\p{Cc}]/u.test(path) && !path.split("/").some(badPart);
}
