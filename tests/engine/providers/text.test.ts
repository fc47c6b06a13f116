import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseArguments } from "../../../src-engine/providers/arguments.ts";
import { Draft } from "../../../src-engine/providers/draft.ts";
import { toJson } from "../../../src-engine/providers/wire/encode.ts";
import { writeTool } from "./support.ts";

fc.configureGlobal({ seed: 7, numRuns: 200 });

function read(text: string, size = 3) {
  const shown = { text: "", reasoning: "" };
  const draft = new Draft({ delta: (type, piece) => void (shown[type] += piece) }, [writeTool]);
  for (let at = 0; at < text.length; at += size) draft.text(text.slice(at, at + size));
  draft.stop = "end";
  const blocks = draft.finish([], false);
  const textOf = (type) =>
    blocks.flatMap((block) => (block.type === type && "text" in block ? block.text : [])).join("");
  const calls = blocks
    .filter((block) => block.type === "call")
    .map(({ input, invalid }) => (invalid ? "invalid" : input));
  return { shown, text: textOf("text"), reasoning: textOf("reasoning"), calls };
}

const input = { path: "a", content: "b" };
const args = JSON.stringify(input);
const json = `{"name": "write", "arguments": ${args}}`;
const hermes = `<tool_call>\n${json}\n</tool_call>`;
const xml = "<function=write>\n<parameter=path>\na\n</parameter>\n<parameter=content>\nb\n</parameter>\n</function>";

describe("calls written as text", () => {
  test.each([
    hermes,
    `<tool_call>${json}`,
    `<tool_call>\n\`\`\`json\n${json}\n\`\`\`\n</tool_call>`,
    `<tool_call>\n${xml}\n</tool_call>`,
    `${xml}\n</tool_call>`,
    json,
    `\`\`\`json\n${json}\n\`\`\``,
    `[${json}]`,
    json.replace("arguments", "parameters"),
    `{"type":"function","function":${json}}`,
    `[TOOL_CALLS]write[ARGS]${args}`,
    `[TOOL_CALLS] [${json}]`,
    `<|python_tag|>${json}<|eom_id|>`,
    `<function=write>${args}</function>`,
    `[TOOL_REQUEST]${json}[END_TOOL_REQUEST]`,
    `<think>Hm.</think>\n${json}`,
    "<tool_call>write\n<arg_key>path</arg_key><arg_value>a</arg_value>\n<arg_key>content</arg_key><arg_value>b</arg_value>\n</tool_call>",
  ])("runs, and is never shown: %j", (text) => {
    expect(read(text)).toMatchObject({ calls: [input], text: "", shown: { text: "" } });
  });

  test.each([
    `Like so:\n\`\`\`\n${hermes}\n\`\`\`\nSee?`,
    `~~~xml\n${hermes}\n~~~`,
    `\`\`\`\`md\n\`\`\`\n${hermes}\n\`\`\`\n\`\`\`\``,
    `1. Send:\n   \`\`\`\n   ${hermes}\n   \`\`\``,
    `It writes \`<tool_call>${json}</tool_call>\`.`,
    `> <tool_call>${json}</tool_call>`,
    `For example:\n\n    <tool_call>${json}</tool_call>\n`,
    `It sends <tool_call>${json}</tool_call> and then waits.`,
    `It sends "[TOOL_CALLS]write[ARGS]${args}"`,
    `Here is one:\n${json}`,
    `${json}\nThat is the form.`,
    '{"name": "Ada", "arguments": {}}',
    '{"name": "write", "version": "1.0.0"}',
    JSON.stringify(writeTool),
    "The <tool_call> tag opens one, and the </think> tag ends a thought.",
    "Qwen writes <think>like this</think> before it answers.",
  ])("only quoted, so it is shown whole: %j", (text) => {
    expect(read(text)).toMatchObject({ calls: [], text, shown: { text } });
  });

  test("several calls keep their order and the words around them", () => {
    expect(read(`First \`a\`.\n${hermes}\n${hermes.replace('"a"', '"c"')}`)).toMatchObject({
      text: "First `a`.",
      calls: [input, { ...input, path: "c" }],
    });
    expect(read(`${json}\n${json}`).calls).toEqual([input, input]);
  });

  test("a call that is cut off is reported, and not run", () => {
    expect(read(hermes.slice(0, -18)).calls).toEqual(["invalid"]);
    expect(read(xml.slice(0, -26)).calls).toEqual(["invalid"]);
  });

  test("a parameter takes the type of its schema", () => {
    const text = "<function=write><parameter=content>\n12\n</parameter><parameter=mode>\n12\n</parameter></function>";
    expect(read(text).calls).toEqual([{ content: "12", mode: 12 }]);
  });

  test.each([
    `<think>${hermes} No.</think>Fine.`,
    `Maybe\n${hermes}\nNo.\n</think>\n\nFine.`,
    `Fine.\n<think>\n${hermes}`,
  ])("a call in a thought does not run: %j", (text) => {
    expect(read(text)).toMatchObject({ calls: [], text: "Fine.", reasoning: expect.stringContaining(json) });
  });

  test.each(["`", " ", "<tool_call>{"])("a model stuck on %j still gives a reply", (unit) => {
    expect(read(`So\n${unit.repeat(100_000)}`, 1000).text).toMatch(/^So/);
  });

  const tricky = fc
    .array(
      fc.oneof(
        fc.string(),
        fc.constantFrom("```", "\n", "`", "</tool_call>", "<think>", "</think>", hermes, "'", "}", "[TOOL_CALLS]"),
      ),
    )
    .map((parts) => parts.join(""));

  test("any content survives in a call, however the reply is cut up", () => {
    fc.assert(
      fc.property(tricky, fc.integer({ min: 1, max: 30 }), (content, size) => {
        const text = `Saving.\n<tool_call>${JSON.stringify({ name: "write", arguments: { content } })}</tool_call>`;
        expect(read(text, size)).toMatchObject({ calls: [{ content }], text: "Saving." });
      }),
    );
  });

  test("the result does not depend on how the reply is cut up", () => {
    fc.assert(
      fc.property(tricky, fc.integer({ min: 1, max: 9 }), (text, size) => {
        const { calls, text: answer } = read(text, text.length + 1);
        expect(read(text, size)).toMatchObject({ calls, text: answer });
      }),
    );
  });
});

describe("arguments", () => {
  test.each([
    ["", {}],
    [JSON.stringify(args), input],
    [args + args, input],
    [`${args}}`, input],
    [`\`\`\`json\n${args}\n\`\`\``, input],
    [`[${args}]`, input],
    ['{"a": "x\n\ty"}', { a: "x\n\ty" }],
    ['{"a": "\\d+\\.js, }"}', { a: "\\d+\\.js, }" }],
    ['{"a": [1, 2,],}', { a: [1, 2] }],
    [`{'a': 'it\\'s "so"', b: True}`, { a: `it's "so"`, b: true }],
  ])("%j is mended", (text, value) => expect(parseArguments(text)).toEqual(value));

  test.each(['{"a": , }', `${args}{"path":"other"}`, '{"a": "say "hi" twice"}', "[1, 2]", "5", "hello"])(
    "%j is refused",
    (text) => {
      expect(parseArguments(text)).toBeUndefined();
    },
  );

  test("what is cut off is never completed", () => {
    fc.assert(
      fc.property(fc.dictionary(fc.string(), fc.jsonValue(), { minKeys: 1 }), fc.nat(), (value, at) => {
        const text = JSON.stringify(value);
        expect(parseArguments(text.slice(0, 1 + (at % (text.length - 1))))).toBeUndefined();
      }),
    );
  });
});

test("encoding leaves no half of a surrogate pair, and changes nothing else", () => {
  const piece = fc.constantFrom("\ud83d", "\udc04", "\\", "ud83d", "a", "🐄");
  fc.assert(
    fc.property(fc.string({ unit: piece }), (text) => void expect(JSON.parse(toJson(text))).toBe(text.toWellFormed())),
  );
});
