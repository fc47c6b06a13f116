/** Whether one letter that is added, dropped, changed or swapped with the next turns one word into the other. */
function isSlip(typed: string, name: string): boolean {
  let at = 0;
  while (at < typed.length && typed[at] === name[at]) at++;
  const [a, b] = [typed.slice(at), name.slice(at)];
  const swapped = `${a.charAt(1)}${a.charAt(0)}${a.slice(2)}`;
  return a.slice(1) === b || a === b.slice(1) || a.slice(1) === b.slice(1) || swapped === b;
}

/** The name that was probably meant by a word that is none of them. */
export function meantName(typed: string, names: string[]): string | undefined {
  return names.includes(typed) ? undefined : names.find((name) => isSlip(typed.toLowerCase(), name));
}
