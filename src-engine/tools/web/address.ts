import { BarnError } from "../../protocol/errors.ts";

const MAX_URL = 8000;

/** What a model typed, or with `base`, where a redirect leads. */
export function webAddress(text: string, base?: URL): URL {
  const typed = text.trim();
  const url = URL.parse(base || /^[a-z][\w+.-]*:(?!\d)/i.test(typed) ? typed : `https://${typed}`, base?.href);
  if (!url || !/^https?:$/.test(url.protocol) || url.href.length > MAX_URL)
    throw new BarnError("usage", `${typed.slice(0, 200)} is not an http or https address.`);
  // `https://docs.example@evil.test` would mislead whoever is asked.
  if (url.username || url.password) throw new BarnError("usage", "An address with a user name in it is not fetched.");
  url.hash = "";
  return url;
}
