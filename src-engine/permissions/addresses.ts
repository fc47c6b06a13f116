// Which network addresses are private, and how a rule's pattern matches a URL.
import { BlockList, isIP } from "node:net";
import { matches } from "./rules.ts";

/** All that is not routed on the public internet, from IANA's special-purpose registries. */
const PRIVATE = `0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16
  198.18.0.0/15 224.0.0.0/3 ::/96 64:ff9b::/96 64:ff9b:1::/48 2002::/16 fc00::/7 fe80::/9 ff00::/8`;

let ranges: BlockList | undefined;

/** `host` is an address or a name, as `URL.hostname` or a look-up gives it. A public name may still lead to a private address. */
export function isPrivateHost(host: string): boolean {
  const bare = host.replace(/^\[|\]$|\.$/g, "");
  const family = (address: string): "ipv4" | "ipv6" => (address.includes(":") ? "ipv6" : "ipv4");
  if (!isIP(bare)) return !bare.includes(".") || /\.(localhost|local|internal|home\.arpa)$/.test(bare);
  if (!ranges) {
    ranges = new BlockList();
    for (const [start = "", bits] of PRIVATE.split(/\s+/).map((range) => range.split("/")))
      ranges.addSubnet(start, Number(bits), family(start));
  }
  return ranges.check(bare, family(bare));
}

/**
 * A pattern is a host, with or without a scheme before it and a path after it. Each part is matched by itself, so that
 * `*.example.com/*` does not cover `evil.test/.example.com/`.
 */
export function matchesUrl(pattern: string, url: URL): boolean {
  const [, scheme, host = "", path] = /^(?:([^/]*):\/\/)?([^/]*)(\/[^]*)?$/.exec(pattern) ?? [];
  const hostname = url.hostname.replace(/\.$/, "");
  const hosts = [url.port ? `${hostname}:${url.port}` : hostname, ...(scheme ? [] : [hostname])];
  return (
    matches(scheme?.toLowerCase() ?? "*", url.protocol.slice(0, -1)) &&
    hosts.some((each) => matches(host.toLowerCase(), each)) &&
    matches(path ?? "*", url.pathname + url.search)
  );
}
