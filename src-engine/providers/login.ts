// Logging in by device code (RFC 8628).
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import type { Tokens } from "../config/credentials.ts";
import type { DeviceCode } from "../protocol/providers.ts";
import type { Connection } from "./connection.ts";
import { Failure, tryJson } from "./failure.ts";
import { type Http, isLoopback } from "./http.ts";

const refusal = { error: z.string().optional(), error_description: z.string().optional() };
const codeReply = z.object({
  ...refusal,
  device_code: z.string().optional(),
  user_code: z.string().optional(),
  verification_uri: z.string().optional(),
  verification_uri_complete: z.string().optional(),
  interval: z.number().min(0).default(5),
  expires_in: z.number().default(900),
});
const tokenReply = z.object({
  ...refusal,
  access_token: z.string().optional(),
  refresh_token: z.string().optional(),
  expires_in: z.number().optional(),
});

export interface PendingLogin extends DeviceCode {
  /** Waits for the user to approve. */
  tokens(): Promise<Tokens>;
}

async function post(
  http: Http,
  connection: Connection,
  path: "codePath" | "tokenPath",
  form: Record<string, string>,
  signal?: AbortSignal,
): Promise<unknown> {
  const { id, row, config } = connection;
  if (!row.login) throw new Failure("fatal", "it has no web login. Use a key");
  if (!config.client_id) {
    throw new Failure(
      "fatal",
      `web login needs an OAuth client id of your own, as Barnraiser borrows no other product's. Set provider.${id}.client_id`,
    );
  }
  const url = (config.login_url ?? row.login.origin).replace(/\/+$/, "") + row.login[path];
  const headers = { accept: "application/json", "content-type": "application/x-www-form-urlencoded" };
  const body = Buffer.from(new URLSearchParams({ client_id: config.client_id, ...form }).toString());
  return http.json({ url, headers, body, signal, idleMs: 30_000 }).catch((error: unknown) => {
    // The standard sends "not yet" under status 400; GitHub sends it under 200.
    const reply =
      error instanceof Failure &&
      error.kind !== "transient" &&
      tokenReply.safeParse(tryJson(error.details.raw ?? "")).data;
    if (reply && reply.error) return reply;
    throw error;
  });
}

function tokensOf(access: string, reply: z.output<typeof tokenReply>, refresh = reply.refresh_token): Tokens {
  // A token that comes with a way to refresh it will expire, even if the server does not say when.
  const seconds = reply.expires_in ?? (refresh ? 3600 : 0);
  return { type: "oauth", access, refresh: refresh ?? access, expires: seconds && Date.now() + seconds * 1000 };
}

export async function startLogin(http: Http, connection: Connection, signal: AbortSignal): Promise<PendingLogin> {
  const grant = codeReply.parse(
    await post(http, connection, "codePath", { scope: connection.row.login?.scope ?? "" }, signal),
  );
  const { device_code, user_code } = grant;
  if (!device_code || !user_code)
    throw new Failure("fatal", `the login did not start (${grant.error_description ?? grant.error ?? "no code came"})`);
  const url = URL.parse(grant.verification_uri_complete ?? grant.verification_uri ?? "");
  if (!url || !(url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url.hostname)))) {
    throw new Failure("fatal", "the login page that it named is not an https address");
  }
  const deadline = Date.now() + grant.expires_in * 1000;
  const form = { grant_type: "urn:ietf:params:oauth:grant-type:device_code", device_code };
  const tokens = async (): Promise<Tokens> => {
    for (let seconds = grant.interval; Date.now() < deadline;) {
      await sleep(seconds * 1000, undefined, { signal });
      const answer = await post(http, connection, "tokenPath", form, signal).catch((error: unknown) => {
        if (error instanceof Failure && ["transient", "unreachable"].includes(error.kind))
          return { error: "slow_down" };
        throw error;
      });
      const reply = tokenReply.parse(answer);
      if (reply.access_token) return tokensOf(reply.access_token, reply);
      if (reply.error === "expired_token") break;
      if (reply.error === "slow_down") seconds += 5;
      else if (reply.error !== "authorization_pending")
        throw new Failure("fatal", `the login was refused (${reply.error_description ?? reply.error})`);
    }
    throw new Failure("fatal", "the code expired. Start the login again");
  };
  return { code: user_code, url: url.href, tokens };
}

export async function refreshTokens(http: Http, connection: Connection, { refresh }: Tokens): Promise<Tokens> {
  const reply = tokenReply.parse(
    await post(http, connection, "tokenPath", { grant_type: "refresh_token", refresh_token: refresh }),
  );
  if (!reply.access_token)
    throw new Failure("auth", `the login has expired (${reply.error_description ?? reply.error})`);
  return tokensOf(reply.access_token, reply, reply.refresh_token ?? refresh);
}
