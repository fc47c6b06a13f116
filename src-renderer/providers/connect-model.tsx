import { Plug } from "lucide-react";
import { Button } from "../ui/button.tsx";
import { Empty } from "../ui/status.tsx";

export function ConnectModel({ onConnected }: { onConnected(): void }) {
  return (
    <Empty icon={Plug} title="Connect a model" actions={<Button onClick={onConnected}>Look again</Button>}>
      Set a provider's key in your environment, or start Ollama or LM Studio.
    </Empty>
  );
}
