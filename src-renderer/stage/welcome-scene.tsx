import { Warehouse } from "lucide-react";

export function WelcomeScene() {
  return <Warehouse style={{ width: 64, height: 64, color: "var(--accent-text)" }} />;
}
