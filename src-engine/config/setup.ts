import type { Mode } from "../protocol/chat.ts";
import type { Library, PermissionRule } from "../protocol/library.ts";
import type { ProviderSettings } from "./provider-settings.ts";

/** Both layers of config, merged, with defaults filled in. Keys are spelled as in the file. */
export interface Settings extends ProviderSettings {
  mode: Mode;
  permission: Record<string, PermissionRule>;
  protected: string[];
  sandbox: { required: boolean; allow_network: boolean; extra_writable: string[] };
  instructions: string[];
  goal: {
    checks: string[];
    /** Dollars for the whole tree. */
    budget: number;
    rounds: number;
    parallel: number;
    /** Limits for requests that have no price. */
    max_tokens: number;
    max_minutes: number;
  };
}

/** All that a project's and the user's files say, as of one moment. It never changes, so a reload disturbs no run. */
export interface Setup extends Library {
  /** The project's folder, with links resolved. Null outside any project. */
  directory: string | null;
  settings: Settings;
  instructions: { path: string; text: string }[];
}
