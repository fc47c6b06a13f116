// Signature Version 4 for Bedrock.
import { AwsV4Signer } from "aws4fetch";
import { messageOf } from "../protocol/errors.ts";
import type { Environment } from "../support/home.ts";
import type { Connection } from "./connection.ts";
import { Failure } from "./failure.ts";
import type { HttpRequest } from "./http.ts";

interface AwsKeys {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

/** By profile. Each remembers its credentials until they expire. */
const chains = new Map<string | undefined, () => Promise<AwsKeys>>();

async function fromChain(named: string | undefined, env: Environment): Promise<AwsKeys> {
  const {
    AWS_ACCESS_KEY_ID: accessKeyId,
    AWS_SECRET_ACCESS_KEY: secretAccessKey,
    AWS_SESSION_TOKEN: sessionToken,
  } = env;
  const profile = named ?? env["AWS_PROFILE"];
  // The library reads process.env, which on a desktop launch lacks what the login shell sets.
  if (!profile && accessKeyId && secretAccessKey) return { accessKeyId, secretAccessKey, sessionToken };
  const { defaultProvider } = await import("@aws-sdk/credential-provider-node");
  const files = { filepath: env["AWS_SHARED_CREDENTIALS_FILE"], configFilepath: env["AWS_CONFIG_FILE"] };
  const chain = chains.get(profile) ?? defaultProvider({ profile, ...files });
  chains.set(profile, chain);
  return chain().catch((error: unknown) => Promise.reject(new Failure("auth", messageOf(error))));
}

export async function sign(
  request: HttpRequest,
  connection: Connection,
  keys: AwsKeys | null,
  env: Environment,
): Promise<HttpRequest> {
  const { accessKeyId, secretAccessKey, sessionToken } = keys ?? (await fromChain(connection.config.profile, env));
  const { url, headers, body } = request;
  const service = url.includes("/model/") ? "bedrock" : "bedrock-mantle";
  const region = connection.fields.region;
  const signer = new AwsV4Signer({
    url,
    headers,
    body: body?.toString(),
    accessKeyId,
    secretAccessKey,
    sessionToken,
    service,
    region,
  });
  return { ...request, headers: Object.fromEntries((await signer.sign()).headers) };
}
