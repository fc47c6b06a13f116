// The `protected` globs. As in .gitignore, a name without a slash counts at any depth, and a folder covers its contents.
import picomatch from "picomatch";

const matchers = new WeakMap<string[], { glob: string; test: (path: string) => boolean }[]>();

/** In `app/(shop)/**` they are part of a name, which picomatch would read as a group. */
export function literalParentheses(glob: string): string {
  return glob.replace(/(?<![@+*?!\\])\(([^()|]*)\)/g, "\\($1\\)");
}

function anchored(glob: string): string {
  const bare = glob.replace(/\/+$/, "");
  return bare.includes("/") ? bare.replace(/^\.?\//, "") : `**/${bare}`;
}

/** The glob that protects this project-relative path, if any. Case is ignored, as some file systems ignore it. */
export function protectedBy(globs: string[], path: string): string | undefined {
  if (globs.length === 0) return undefined;
  let tests = matchers.get(globs);
  if (!tests) {
    const options = { dot: true, nocase: true, nonegate: true };
    tests = globs.map((glob) => {
      const pattern = literalParentheses(anchored(glob));
      return { glob, test: picomatch([pattern, `${pattern}/**`], options) };
    });
    matchers.set(globs, tests);
  }
  return tests.find(({ test }) => test(path))?.glob;
}

/** The globs as `places`, each one file or folder, and `patterns`, whose files must be searched for. */
export function protectedPlaces(globs: string[]): { places: string[]; patterns: string[] } {
  const all = globs.map((glob) => anchored(glob).replace(/(\/\*\*?)+$/, ""));
  const isPattern = (glob: string): boolean => /[*?{[]/.test(glob);
  return { places: all.filter((glob) => !isPattern(glob)), patterns: all.filter(isPattern) };
}
