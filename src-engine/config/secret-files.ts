import { basename } from "node:path";

const SAMPLE = /\.(example|sample|template|dist|defaults|schema|[cm]?[jt]s|md)$/i;

/** `.env`, `.env.local` and `prod.env`, but not the samples that projects commit. */
export function isSecretFile(path: string): boolean {
  const name = basename(path);
  return /^\.env([.\-_].*)?$|\.env$/i.test(name) && !SAMPLE.test(name) && !/^\.?(example|sample)\.env$/i.test(name);
}
