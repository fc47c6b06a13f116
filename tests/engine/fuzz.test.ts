// Our own parsers on scrambled input. BARN_TEST_FUZZ gives each test that many seconds, and a new seed.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { frontmatterPatch, parseFrontmatter } from "../../src-engine/config/frontmatter.ts";
import { UNKNOWN } from "../../src-engine/permissions/rules.ts";
import { analyse } from "../../src-engine/permissions/shell/analyse.ts";
import { Draft } from "../../src-engine/providers/draft.ts";
import { Failure } from "../../src-engine/providers/failure.ts";
import { wire } from "../../src-engine/providers/wire/chat.ts";
import { readEvents } from "../../src-engine/providers/wire/framing.ts";
import { writeTool } from "./providers/support.ts";

const seconds = Number(process.env.BARN_TEST_FUZZ ?? 0);
fc.configureGlobal(
  seconds ? { numRuns: Infinity, interruptAfterTimeLimit: seconds * 1000 } : { seed: 3, numRuns: 300 },
);
if (seconds) vi.setConfig({ testTimeout: 0 });

/** Strings made of the pieces between the `¦` signs. */
const soup = (pieces: string, maxLength = 24) =>
  fc.string({ unit: fc.constantFrom(...pieces.split("¦")), maxLength, size: "max" });
const cuts = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });

function cutUp<T extends string | Buffer>(whole: T, sizes: number[]) {
  const pieces: T[] = [];
  for (let at = 0; at < whole.length; at += pieces.at(-1)!.length)
    pieces.push(whole.slice(at, at + sizes[pieces.length % sizes.length]) as T);
  return pieces;
}

const newDraft = () => new Draft({ delta() {} }, [writeTool]);
const blocksOf = (draft: Draft) =>
  draft.finish([], false).map((block) => (block.type === "call" ? { ...block, id: "" } : block));

const reply = soup(
  `<tool_call>¦</tool_call>¦<function=write>¦<function=¦</function>¦<parameter=path>¦</parameter>¦<arg_key>path</arg_key>¦<arg_value>¦</arg_value>¦[TOOL_CALLS]¦[ARGS]¦[TOOL_REQUEST]¦<|python_tag|>¦<think>¦</think>¦{"name":"write","arguments":¦{"path":"a"}¦{"name":¦"function":¦write¦{¦}¦[¦]¦"¦'¦\\¦,¦:¦null¦\`¦\`\`\`¦json¦~~~¦> ¦    ¦ ¦\n¦\r\n¦hay¦🐄`,
);

test("a reply's text gives the same blocks however it is cut up", () => {
  const read = (pieces: string[]) => {
    const draft = newDraft();
    for (const piece of pieces) draft.text(piece);
    return blocksOf(draft);
  };
  fc.assert(fc.property(reply, cuts, (text, sizes) => void expect(read(cutUp(text, sizes))).toEqual(read([text]))));
});

async function readStream(chunks: Buffer[]) {
  const draft = newDraft();
  await readEvents(Readable.from(chunks, { objectMode: false }) as any, wire.reader(draft));
  return blocksOf(draft);
}
const sse = (events: unknown[], end = "\n") =>
  Buffer.from(events.map((event) => `data: ${JSON.stringify(event)}${end}${end}`).join(""));

test("streamed calls are joined whole, however their arguments and bytes are cut up", async () => {
  const inputs = fc.array(fc.record({ content: fc.oneof(reply, fc.string({ unit: "binary" })) }), { minLength: 1 });
  const style = fc.record({ indexed: fc.boolean(), repeatsId: fc.boolean(), end: fc.constantFrom("\n", "\r\n") });
  await fc.assert(
    fc.asyncProperty(inputs, cuts, cuts, style, async (sent, sizes, byteSizes, { indexed, repeatsId, end }) => {
      const calls = sent.flatMap((input, index) =>
        cutUp(JSON.stringify(input), sizes).map((piece, at) => ({
          index: indexed ? index : undefined,
          id: at === 0 || repeatsId ? `call_${index}` : undefined,
          function: { name: at === 0 ? "write" : undefined, arguments: piece },
        })),
      );
      const events = calls.map((call) => ({ choices: [{ delta: { tool_calls: [call] } }] }));
      const bytes = sse([...events, { choices: [{ delta: {}, finish_reason: "tool_calls" }] }], end);
      expect(await readStream(cutUp(bytes, byteSizes))).toEqual(
        sent.map((input) => ({ type: "call", id: "", name: "write", input })),
      );
    }),
  );
});

test("a stream with fields of the wrong type is read or refused, and never meets a bug", async () => {
  const odd = <T>(usual: fc.Arbitrary<T>) =>
    fc.oneof({ weight: 5, arbitrary: usual }, { weight: 1, arbitrary: fc.jsonValue({ maxDepth: 1 }) });
  const some = (fields) => odd(fc.record(fields, { requiredKeys: [] }));
  const list = (item) => odd(fc.array(item, { maxLength: 2 }));
  const word = odd(soup('write¦{¦}¦"a":1¦stop', 2));
  const call = some({ index: odd(fc.nat(2)), id: word, function: some({ name: word, arguments: word }) });
  const delta = some({ content: word, reasoning: word, reasoning_details: list(word), tool_calls: list(call) });
  const event = some({
    choices: list(some({ delta, message: delta, finish_reason: word })),
    usage: some({ prompt_tokens: odd(fc.nat()) }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(event, { minLength: 1, maxLength: 4 }), async (events) => {
      await readStream([sse(events)]).catch((error) => expect(error).toBeInstanceOf(Failure));
    }),
  );
});

test("frontmatter is read or refused in words, alike with CRLF, and a patch changes only its field", async () => {
  const head = soup(
    `tools:¦description:¦model:¦Model :¦"top_p":¦__proto__:¦ ¦  ¦\t¦\n¦\n¦\n  - ¦---¦#¦:¦"¦'¦[¦]¦{¦}¦|¦>¦&a¦*a¦!¦?¦,¦~¦1.5¦true¦hay¦\\¦é`,
  );
  const value = fc
    .oneof(head, fc.string({ unit: "grapheme" }))
    .map((text) => text.trim())
    .filter(Boolean);
  const read = (text: string) =>
    parseFrontmatter(text).catch(({ message }) => (expect(message).toMatch(/no closing|not valid YAML/), null));
  await fc.assert(
    fc.asyncProperty(head, fc.constantFrom("description", "model"), value, async (lines, name, text) => {
      const file = `---\n${lines}\n---\nBody\n`;
      const before = await read(file);
      expect(await read(file.replaceAll("\n", "\r\n"))).toEqual(before);
      if (!before) return;
      const after = await read((await frontmatterPatch({ [name]: text }))(file));
      expect(after).toEqual({ ...before, fields: { ...before.fields, [name]: text } });
    }),
    { examples: [["", "model", "-\u00a0#"]] },
  );
});

test.runIf(existsSync("/bin/bash"))("whatever bash runs or writes for a scrambled line, the analysis has seen", () => {
  const folder = mkdtempSync(join(tmpdir(), "barn-fuzz-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  // The only program on the PATH, and no piece holds a slash, so a line can reach nothing outside this folder.
  writeFileSync(join(folder, "mark"), "#!/bin/sh\n: > ran\n", { mode: 0o755 });
  const line = soup(
    `mark¦mark¦ mark ¦echo ¦echo ¦eval ¦command ¦test ¦x=¦$x¦\${x:-¦\${x#¦$(¦$((¦))¦(¦)¦\`¦"¦'¦$'¦\\¦\\\n¦\n¦ ¦;¦ && ¦ || ¦|¦{ ¦}¦[[ ¦ ]]¦[¦]¦<(¦<<<¦<<E\n¦<<'E'\n¦\nE\n¦>out¦#¦! ¦if ¦; then ¦; fi¦case a in a) ¦;; esac`,
    9,
  );
  const property = fc.property(line, (source) => {
    const { commands, files } = analyse(source, folder, {});
    const isUnknown = commands.some(({ spellings }) => spellings.some((text) => text.startsWith(UNKNOWN)));
    const seesMark = commands.some(({ spellings }) => spellings.some((text) => /^mark\b/.test(text)));
    if (isUnknown || seesMark) return;
    spawnSync("/bin/bash", ["-c", source], { cwd: folder, env: { PATH: folder }, input: "", timeout: 5000 });
    const made = readdirSync(folder).filter((name) => name !== "mark");
    for (const name of made) rmSync(join(folder, name));
    expect(made).not.toContain("ran");
    if (made.length > 0) expect(files.length > 0 || commands.some(({ harmless }) => !harmless)).toBe(true);
  });
  fc.assert(property);
});
