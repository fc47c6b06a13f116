import { Avatar } from "../stage/avatar.tsx";
import { useAgent } from "../state/setup.ts";

/** An agent's avatar, with the look that its file gives it. */
export function AgentAvatar({ agent, size = 20 }: { agent: string; size?: number }) {
  return <Avatar agent={agent} look={useAgent(agent)} size={size} />;
}
