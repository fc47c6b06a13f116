import asidePrompt from "../../assets/prompts/aside.md?raw";
import type { Setup } from "../config/setup.ts";
import type { Session } from "../protocol/chat.ts";
import type { Input } from "../protocol/methods.ts";
import type { Turn } from "../providers/types.ts";
import { asLog, CHARACTERS_PER_TOKEN, clip, History } from "./history.ts";
import type { AgentServices } from "./seat.ts";
import { askAbout } from "./small-model.ts";

const FRAME_MS = 16;
const LOG_SHARE = 0.6;

/** Answers a side question from the conversation so far. Nothing of it is stored but its cost. */
export async function askAside(
  services: AgentServices,
  { settings, agents }: Setup,
  session: Session,
  { asideId, question, earlier }: Omit<Input<"aside.ask">, "sessionId">,
  signal: AbortSignal,
): Promise<string> {
  const model = await services.providers.resolve(
    settings,
    session.model ?? agents.find(({ name }) => name === session.agent)?.model,
  );
  const { turns } = new History(services.store.messages, session.id, model.context, Infinity);
  const log = clip(turns.map(asLog).join("\n"), model.context * LOG_SHARE * CHARACTERS_PER_TOKEN);
  const asks = (text: string): Turn => ({ role: "user", content: [{ type: "text", text }] });
  const answers = (text: string): Turn => ({ role: "assistant", model: model.ref, content: [{ type: "text", text }] });
  const history = [
    ...earlier.filter(({ answer }) => answer.trim()).flatMap((each) => [asks(each.question), answers(each.answer)]),
    asks(question),
  ];

  let [streamed, offset] = ["", 0];
  let frame: NodeJS.Timeout | undefined;
  const flush = (): void => {
    frame = undefined;
    services.journal.publish({ type: "aside.delta", asideId, offset, text: streamed.slice(offset) });
    offset = streamed.length;
  };
  try {
    return await askAbout(
      services,
      settings,
      session,
      { model, system: `${asidePrompt}\n<log>\n${log}\n</log>`, history, signal },
      (type, text) => {
        if (type !== "text") return;
        streamed += text;
        frame ??= setTimeout(flush, FRAME_MS);
      },
    );
  } catch (error) {
    if (signal.aborted) return streamed;
    throw error;
  } finally {
    clearTimeout(frame);
  }
}
