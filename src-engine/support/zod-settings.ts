// Imported first, since a schema reads these when it is made.
import * as z from "zod";

// Most schemas are used once or twice, so compiling each to code would cost more than it saves.
z.config({ jitless: true });
