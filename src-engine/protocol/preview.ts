/** Whether the preview may show this address. The page's content security policy names the same hosts. */
export function isLocalAddress(address: string): boolean {
  if (!URL.canParse(address)) return false;
  const { protocol, hostname } = new URL(address);
  return protocol === "http:" && /^(127\.0\.0\.1|(.+\.)?localhost)$/.test(hostname);
}
