// Run inside a network namespace that has only loopback. Runs a goal in the app and in `barn`, and prints what the kernel
// counted: there, a try at any other address finds no route, and a look-up of a name is such a try or a datagram.
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { config, files, goal, script } from "../app/crew-goal.ts";
import { runBarn } from "../support/cli.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { promptBox, send } from "../support/window.ts";
import { makeYard } from "../support/yard.ts";
import { openPackaged } from "./packaged-app.ts";

/** Chromium starts its background services some time after the window. */
const LINGER_MS = Number(process.env.BARN_TEST_LINGER ?? 10) * 1000;

function counter(group: string, name: string) {
  const lines = readFileSync("/proc/net/snmp", "utf8").split("\n");
  const [names, values] = lines.filter((line) => line.startsWith(`${group}:`)).map((line) => line.split(" "));
  return Number(values[names.indexOf(name)]);
}
const counter6 = (name: string) =>
  Number(new RegExp(`^${name}\\s+(\\d+)`, "m").exec(readFileSync("/proc/net/snmp6", "utf8"))![1]);

const counts = () => ({
  unroutable: counter("Ip", "OutNoRoutes") + counter6("Ip6OutNoRoutes"),
  datagrams: counter("Udp", "OutDatagrams") + counter6("Udp6OutDatagrams"),
  refused: counter("Tcp", "AttemptFails"),
});

await using model = await scriptedModel(script);
using yard = makeYard({ model, files, config: { ...config, mode: "auto" } });
const netLog = join(yard.scratch, "net-log.json");
{
  await using app = await openPackaged(yard, [`--log-net-log=${netLog}`]);
  await send(app.page, goal);
  await app.page.getByRole("region", { name: "Report" }).waitFor();
  await promptBox(app.page).pressSequentially("a mispelt wrod ");
  await delay(LINGER_MS);
}
await runBarn(yard, ["run", goal]);

const events = readFileSync(netLog, "utf8").split('"events"')[1];
const attempts = { ...counts(), chromium: [...new Set(events.match(/\b(https?|wss?):\/\/[^"/]+/g))] };

// The control: one datagram to a socket of our own, and one call at our model's port once it has closed.
const socket = createSocket("udp4").bind(0, "127.0.0.1");
await once(socket, "listening");
socket.send("hay", socket.address().port, "127.0.0.1");
await once(socket, "message");
socket.close();
await model.close();
await once(connect(Number(new URL(model.origin).port), "127.0.0.1"), "error");

console.log(JSON.stringify({ answered: model.requests.length, attempts, control: counts() }));
