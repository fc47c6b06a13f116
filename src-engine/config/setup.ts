import type { Library, PermissionRule } from "../protocol/library.ts";
import type { ConfigLayer, TrustRequest } from "../protocol/methods/config.ts";
import type { Settings } from "./settings.ts";

export type { Settings };

/** All that a project's and the user's files say, as of one moment. It never changes, so a reload disturbs no run. */
export interface Setup extends Library {
  /** The project's folder, with links resolved. Null outside any project. */
  directory: string | null;
  settings: Settings;
  instructions: { path: string; text: string }[];
  /** The rules of the user's own config. Only these can open a guarded path. */
  ownPermission: Record<string, PermissionRule>;
  /** Each config file that exists, lowest priority first, with its secrets in the clear. */
  layers: ConfigLayer[];
  /** All that the project asks to be trusted with. */
  requests: TrustRequest[];
}
