// Uses a little of everything that a home folder keeps, and saves the result.
import { openBarn } from "./barn.ts";
import { edits, runs, task, writes } from "./crew.ts";
import { saveHome } from "./saved-home.ts";
import { byPrompt, callsTool, callsTools, says, scriptedModel } from "./scripted-model.ts";

export async function saveLivedInHome(folder: string) {
  const todos = [{ content: "Feed and count", status: "completed" }];
  const cast = callsTools(task("feed"), task("count", { agent: "shepherd", after: ["feed"] }));
  await using model = await scriptedModel(
    byPrompt({
      "<feed>": [edits("feed.txt", "hay", "oats")],
      "<count>": [runs("echo 3 > count.txt")],
      "tend the herd": [callsTool("todowrite", { todos }), cast, says("Fed and counted.")],
      "Name the cow": [says("Buttercup.")],
      "Name the goat": writes("goat.txt", "Gruff\n"),
    }),
  );
  await using barn = await openBarn({
    model,
    config: { sandbox: { enabled: false } },
    files: {
      "feed.txt": "hay\n",
      "~/agent/shepherd.md": "---\ndescription: Counts the herd\nmode: subagent\n---\nCount twice.\n",
      "~/auth.json": '{ "spare": { "type": "api", "key": "not-a-real-key" } }\n',
    },
  });
  const { projectId } = barn;

  await barn.prompt("Name the cow");
  const [{ id: messageId }] = await barn.messages();
  const rerun = await barn.call("session.rerun", { messageId, text: "Name the goat", rewindFiles: false });
  await barn.call("run.finished", { runId: rerun.id });

  const { id: sessionId } = await barn.call("session.create", { projectId, mode: "auto" });
  await barn.prompt("/goal tend the herd", { sessionId, checks: ["test -f count.txt"] });

  await barn.call("config.set", { layer: "user", key: ["theme"], value: "dark" });
  await barn.call("queue.add", { projectId, text: "mend the fence" });
  await barn.call("routine.save", { projectId, name: "Milking", prompt: "Milk them", schedule: { every: "12h" } });
  await barn.engine.close();
  saveHome(barn, model.origin, folder);
}
