// Runs before every test file: no test may see the developer's keys or reach a server that it did not start.
for (const name of Object.keys(process.env)) {
  if (/(_API_KEY|_API_TOKEN|_AUTH_TOKEN|_BASE_URL|_PROXY)$|^(AWS_|BARN_HOME|DBUS_|OLLAMA_)/i.test(name))
    delete process.env[name];
}
process.env.DBUS_SESSION_BUS_ADDRESS = "disabled:";
process.env.DBUS_SYSTEM_BUS_ADDRESS = "disabled:";
