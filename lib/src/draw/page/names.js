"use strict";
/* exported nameTest, labelOf */

const MOST_LABEL_LETTERS = 48;

/** "wall" for "wall#3". */
const stemOf = (name) => name.replace(/#\d+$/, "");

/** A name that is short enough to show. It keeps its number. */
function labelOf(name) {
  const stem = stemOf(name);
  const letters = [...stem];
  if (letters.length <= MOST_LABEL_LETTERS) return name;
  return `${letters.slice(0, MOST_LABEL_LETTERS - 1).join("")}…${name.slice(stem.length)}`;
}

/** Tests one character against `?`, a set such as `[!a-c]`, or a character. */
function letterTest(token) {
  if (token === "?") return () => true;
  if (!/^\[.+\]$/su.test(token)) return (letter) => letter === token;
  const negated = token[1] === "!";
  const ranges = [...token.slice(negated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu)];
  return (letter) =>
    negated !== ranges.some(([, low, high]) => low <= letter && letter <= (high ?? low));
}

/** As base/name_pattern.h: a glob matches itself, and the copies of what it matches. */
function globTest(glob) {
  const tokens = glob.match(/\[![^\]]*\]|\[[^!][^\]]*\]|./gsu);
  const tests = tokens.map((token) => (token === "*" ? null : letterTest(token)));
  const matchesWhole = (name) => {
    const letters = [...name];
    // Only the last star is ever retried.
    let [next, at, retry] = [0, 0, null];
    while (at < letters.length) {
      if (tests[next] === null) retry = [++next, at];
      else if (tests[next]?.(letters[at])) [next, at] = [next + 1, at + 1];
      else if (retry) [next, at] = [retry[0], ++retry[1]];
      else return false;
    }
    return tests.slice(next).every((test) => test === null);
  };
  return (name) => [name, stemOf(name)].some((it) => it === glob || matchesWhole(it));
}

/** What a word of the filter picks: a whole name or a glob, or else any name that holds it. */
function nameTest(word, names) {
  const matches = globTest(word);
  if (/[*?]|\[.+\]/.test(word) || names.some(matches)) return matches;
  return (name) => name.toLowerCase().includes(word.toLowerCase());
}
