import { describe, expect, test } from "vitest";
import type { Turn } from "../../../src-engine/providers/types.ts";
import {
  anyReply,
  chat,
  chatSays,
  chunk,
  continued,
  openMine,
  openProviders,
  serve,
  succeeded,
  user,
} from "./support.ts";

const piece = (index, id, name, text) => ({ tool_calls: [{ index, id, function: { name, arguments: text } }] });
const callsOf = (reply) => succeeded(reply).content.filter((block) => block.type === "call");
const start = [user("Hello")];
const none = undefined;

describe("Chat Completions", () => {
  test.each([
    [
      "no index",
      [piece(none, "a", "write", '{"n":'), piece(none, none, none, "1}"), piece(none, "b", "write", '{"n":2}')],
    ],
    ["one index", [piece(0, "a", "write", '{"n":1}'), piece(0, "b", "write", '{"n":2}')]],
    ["one index and no ids", [piece(0, "", "write", '{"n":1}'), piece(0, "", "write", '{"n":2}')]],
    ["one id", [piece(0, "a", "write", '{"n":1}'), piece(1, "a", "write", '{"n":'), piece(1, "a", none, "2}")]],
    [
      "interleaved",
      [
        piece(0, "a", "write", ""),
        piece(1, "b", "write", '{"n"'),
        piece(0, none, none, '{"n":1}'),
        piece(1, none, none, ":2}"),
      ],
    ],
    [
      "interleaved by id",
      [
        piece(none, "a", "write", '{"n"'),
        piece(none, "b", "write", '{"n"'),
        piece(none, "a", none, ":1}"),
        piece(none, "b", none, ":2}"),
      ],
    ],
    [
      "a new id on each delta",
      [
        piece(0, "a", "write", '{"n"'),
        piece(0, "b", "", ":1}"),
        piece(1, "c", "write", '{"n"'),
        piece(1, "d", "write", ":2}"),
      ],
    ],
    [
      "a late or split name",
      [
        piece(0, "a", none, '{"n":1}'),
        piece(0, none, "write", ""),
        piece(1, "b", "wr", ""),
        piece(1, none, "ite", '{"n":2}'),
      ],
    ],
    [
      "a repeat at the end",
      [piece(0, "a", "write", '{"n":1}'), piece(0, "a", "write", '{"n":1}'), piece(1, "b", "write", { n: 2 })],
    ],
    [
      "an empty object first",
      [
        piece(0, "a", "write", "{}"),
        piece(0, none, none, '{"n":1}'),
        piece(1, "b", "write", "{}"),
        piece(1, "b", "write", '{"n":2}'),
      ],
    ],
  ])("joins call deltas: %s", async (_, deltas) => {
    const calls = callsOf(await (await openMine([chat(deltas)])).ask());
    expect(calls).toMatchObject([
      { name: "write", input: { n: 1 } },
      { name: "write", input: { n: 2 } },
    ]);
    expect(new Set(calls.map(({ id }) => id).filter(Boolean)).size).toBe(2);
  });

  test("an id that the history holds is replaced", async () => {
    const barn = await openMine([chat([piece(0, "call_0", "write", "{}")])]);
    const history = continued(start, await barn.ask());
    expect(callsOf(await barn.ask({ history }))[0]!.id).not.toBe("call_0");
  });

  test("of calls cut by the output limit, only the whole ones may run", async () => {
    const barn = await openMine([
      chat([piece(0, "a", "write", '{"n":1}'), piece(1, "b", "write", '{"n":"hal')], "length"),
    ]);
    expect(callsOf(await barn.ask()).map(({ invalid }) => invalid)).toEqual([
      undefined,
      expect.stringContaining("output limit"),
    ]);
  });

  test("options for no streaming and for one call at a time", async () => {
    const message = {
      tool_calls: [1, 2].map((n) => ({ id: `c${n}`, function: { name: "write", arguments: `{"n":${n}}` } })),
    };
    const barn = await openMine([{ json: { choices: [{ message }] } }], { stream: false, parallel_tool_calls: false });
    expect(callsOf(await barn.ask())).toMatchObject([{ input: { n: 1 } }]);
    expect(barn.requests[0]!.body).toMatchObject({ stream: false, parallel_tool_calls: false });
  });

  test("keep-alives, CRLF and a last event with no blank line are all read", async () => {
    const raw = `\ufeff: hi\r\n\r\ndata:\r\n\r\ndata:${JSON.stringify(chunk({ content: "Hay" }))}\r\n\r\ndata: ${JSON.stringify(chunk({}, "stop"))}`;
    expect(succeeded(await (await openMine([{ raw }])).ask()).content).toMatchObject([{ text: "Hay" }]);
  });

  test.each(["reasoning_content", "reasoning", "reasoning_text"])(
    "%s goes back in its own field, to its own model only",
    async (field) => {
      const barn = await openMine([chat([{ [field]: "Think" }, { [field]: "ing" }, { content: "Yes" }])], {
        models: { m: { context: 9000 }, other: { context: 9000 } },
      });
      const history = continued(start, await barn.ask());
      await barn.ask({ history });
      await barn.ask({ history, ref: "mine/other" });
      expect(barn.requests.slice(1).map(({ body }) => body.messages[2])).toEqual([
        { role: "assistant", content: "Yes", [field]: "Thinking" },
        { role: "assistant", content: "Yes" },
      ]);
    },
  );

  test("OpenRouter's reasoning details are joined by index", async () => {
    const text = (words, signature?) => ({
      reasoning: words,
      reasoning_details: [{ type: "reasoning.text", index: 0, text: words, signature }],
    });
    const sealed = { type: "reasoning.encrypted", index: 0, data: "xyz" };
    const barn = await openMine([
      chat([text("A"), text("B", "sig"), { reasoning_details: [sealed] }, { content: "Yes" }]),
    ]);
    await barn.ask({ history: continued(start, await barn.ask()) });
    expect(barn.requests[1]!.body.messages[2].reasoning_details).toEqual([
      { type: "reasoning.text", index: 0, text: "AB", signature: "sig" },
      sealed,
    ]);
  });

  test("another model's history is fitted to Mistral, Gemini and DeepSeek", async () => {
    const { origin, requests } = await serve(anyReply);
    const entry = { base_url: origin, api_key: "k" };
    const barn = await openProviders({ provider: { mistral: entry, google: entry, deepseek: entry } });
    const history: Turn[] = [
      user("One"),
      user("Two"),
      { role: "assistant", model: "x/y", content: [{ type: "call", id: "toolu_01-long", name: "write", input: {} }] },
      { role: "results", results: [{ id: "toolu_01-long", name: "write", text: "", isError: false }] },
      user("Three"),
    ];
    for (const ref of ["mistral/mistral-medium-latest", "google/gemini-flash-latest", "deepseek/deepseek-flash"])
      await barn.ask({ ref, history });
    const [mistral, gemini, deepseek] = requests.map(({ body }) => body.messages);
    expect(mistral.map(({ role }) => role)).toEqual(["system", "user", "assistant", "tool", "assistant", "user"]);
    expect(mistral[2].tool_calls[0].id).toMatch(/^[a-z0-9]{9}$/);
    expect(mistral[3]).toEqual({ role: "tool", tool_call_id: mistral[2].tool_calls[0].id, content: "(no output)" });
    expect(gemini[2].tool_calls[0].extra_content.google.thought_signature).toBe("skip_thought_signature_validator");
    expect(deepseek[2].reasoning_content).toBe("");
  });
});

const block = (index, content_block, ...deltas) => [
  { type: "content_block_start", index, content_block },
  ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
];
const anthropicEvents = [
  {
    type: "message_start",
    message: { usage: { input_tokens: 10, cache_read_input_tokens: 1000, cache_creation_input_tokens: 100 } },
  },
  ...block(0, { type: "thinking", thinking: "" }, { type: "signature_delta", signature: "sig" }),
  ...block(1, { type: "redacted_thinking", data: "sealed" }),
  ...block(
    2,
    { type: "tool_use", id: "t1", name: "write", input: {} },
    { type: "input_json_delta", partial_json: '{"n":' },
    { type: "input_json_delta", partial_json: "1}" },
  ),
  { type: "message_delta", delta: { stop_reason: "tool_use" }, usage: { output_tokens: 50, input_tokens: null } },
  { type: "message_stop" },
];

describe("Messages", () => {
  test("signed and redacted thinking go back unchanged, and cached tokens are priced apart", async () => {
    const { origin, requests } = await serve([{ events: anthropicEvents }]);
    const barn = await openProviders({}, { env: { ANTHROPIC_API_KEY: "k", ANTHROPIC_BASE_URL: origin } });
    const reply = succeeded(await barn.ask({ ref: "anthropic/claude-sonnet-5-6" }));
    await barn.ask({ ref: reply.model.ref, history: continued(start, reply) });
    expect(reply.usage).toEqual({ input: 10, output: 50, cacheRead: 1000, cacheWrite: 100 });
    expect(reply.cost).toBeCloseTo((10 * 2 + 50 * 10 + 1000 * 0.1 + 100 * 2.5) / 1e6, 9);
    expect(requests[1]!.body.messages[1].content).toEqual([
      { type: "thinking", thinking: "", signature: "sig" },
      { type: "redacted_thinking", data: "sealed" },
      { type: "tool_use", id: "t1", name: "write", input: { n: 1 } },
    ]);
  });

  test("a refused signature is dropped for good, and later ones are kept", async () => {
    const refused = { status: 400, json: { error: { message: "Invalid `signature` in `thinking` block" } } };
    const barn = await openMine([{ events: anthropicEvents }, refused, { events: anthropicEvents }], {
      api: "anthropic",
    });
    const history = continued(start, await barn.ask());
    await barn.ask({ history: continued(history, await barn.ask({ history })) });
    expect(barn.requests.map(({ raw }) => raw.split('"signature"').length - 1)).toEqual([0, 1, 0, 1]);
  });

  test("Bedrock's binary frames are read", async () => {
    const frames = anthropicEvents.map((event) => {
      const payload = Buffer.from(JSON.stringify({ bytes: btoa(JSON.stringify(event)) }));
      const frame = Buffer.concat([Buffer.alloc(12 + 5), payload, Buffer.alloc(4)]);
      frame.writeUInt32BE(frame.length, 0);
      frame.writeUInt32BE(5, 4);
      return frame;
    });
    const { origin } = await serve([
      { raw: Buffer.concat(frames), headers: { "content-type": "application/vnd.amazon.eventstream" } },
    ]);
    const barn = await openProviders({ provider: { bedrock: { base_url: origin, api_key: "k" } } });
    expect(callsOf(await barn.ask({ ref: "bedrock/global.anthropic.claude-sonnet-5-5" }))).toMatchObject([
      { input: { n: 1 } },
    ]);
  });
});

test("Responses: reasoning items and phases go back, and a long prompt pays the higher tier", async () => {
  const thought = { type: "reasoning", id: "rs_1", summary: [{ type: "summary_text", text: "Hm" }] };
  const message = {
    type: "message",
    id: "msg_1",
    phase: "commentary",
    content: [{ type: "output_text", text: "Saving" }],
  };
  const call = { type: "function_call", id: "fc_1", call_id: "c1", name: "write", arguments: '{"n":1}' };
  const item = (whole, type, delta) => [
    { type: "response.output_item.added", item: whole },
    { type: `response.${type}.delta`, item_id: whole.id, delta },
    { type: "response.output_item.done", item: whole },
  ];
  const sealed = { ...thought, encrypted_content: "sealed" };
  const usage = { input_tokens: 300_000, input_tokens_details: { cached_tokens: 200_000 }, output_tokens: 1000 };
  const events = [
    ...item(thought, "reasoning_summary_text", "Hm"),
    ...item(message, "output_text", "Saving"),
    ...item(call, "function_call_arguments", '{"n":1}'),
    { type: "response.completed", response: { status: "completed", output: [sealed, message, call], usage } },
  ];
  const { origin, requests } = await serve([{ events }]);
  const barn = await openProviders({
    provider: { openai: { base_url: origin, api_key: "k" } },
    model: "openai/gpt-6.2-sol",
  });

  const reply = succeeded(await barn.ask());
  expect(barn.heard).toMatchObject({ reasoning: "Hm", text: "Saving" });
  await barn.ask({ history: continued(start, reply) });

  expect(reply.cost).toBeCloseTo((100_000 * 4 + 200_000 * 0.2 + 1000 * 15) / 1e6, 9);
  expect(requests[1]!.body.input.slice(1)).toMatchObject([
    sealed,
    { phase: "commentary" },
    { call_id: "c1", status: "completed" },
    { type: "function_call_output", call_id: "c1" },
  ]);
});

describe.each(["openai", "responses", "anthropic", "ollama"])("%s", (api) => {
  const image = { mime: "image/png", data: "UElYRUxT" };
  const history: Turn[] = [
    {
      role: "user",
      content: [
        { type: "text", text: "Half \ud83d" },
        { type: "image", ...image },
      ],
    },
    {
      role: "assistant",
      model: "mine/m",
      content: [{ type: "call", id: "c1", name: "write", input: { content: "\udc04" } }],
    },
    { role: "results", results: [{ id: "c1", name: "write", text: "A picture", isError: false, images: [image] }] },
  ];

  test.each([true, false])(
    "images are sent only to a model that sees (%s), and strings are well formed",
    async (vision) => {
      const barn = await openMine(anyReply, { api, models: { m: { context: 9000, vision } } });
      succeeded(await barn.ask({ history }));
      const { raw } = barn.requests.at(-1)!;
      expect(raw.split(vision ? image.data : "cannot see it")).toHaveLength(3);
      expect(raw).not.toMatch(vision ? /\\ud[89a-f]/ : /UElYRUxT/);
    },
  );

  test("each request begins with the one before it", async () => {
    const barn = await openMine(anyReply, { api });
    await barn.ask({ history: continued(history, await barn.ask({ history })) });
    const [first, second] = barn.requests.slice(-2);
    expect(second!.raw.startsWith(first!.raw.slice(0, -2))).toBe(true);
  });
});

test("an unknown price stays unknown, and a server that counts nothing gets an estimate", async () => {
  const reply = succeeded(await (await openMine([chat([{ content: "Hi" }], "stop", {})])).ask());
  expect(reply.cost).toBeNull();
  expect(reply.usage.input).toBeGreaterThan(20);
  const priced = await openMine([chatSays("Hi")], { models: { m: { context: 9000, cost_in: 1, cost_out: 10 } } });
  expect(succeeded(await priced.ask()).cost).toBe(200 / 1e6);
});
