import "./styles/base.css";
import { createRoot } from "react-dom/client";
import { App } from "./shell/app.tsx";
import { startCommands } from "./shell/commands.tsx";
import { startChat } from "./state/chat.ts";
import { startSetup } from "./state/setup.ts";
import { startTheme } from "./state/theme.ts";
import { startWorkspace } from "./state/workspace.ts";

const folder = new URLSearchParams(location.hash.slice(1)).get("folder");
// A reload should come back to the project that is open by then.
history.replaceState(null, "", location.pathname);

startTheme();
startSetup();
startChat();
startCommands(startWorkspace(folder));

// A file dropped beside the composer would otherwise replace the page.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => event.dataTransfer?.files.length && event.preventDefault());

createRoot(document.getElementById("root")!).render(<App />);
