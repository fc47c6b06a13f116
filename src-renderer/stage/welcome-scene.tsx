import { useTheme } from "../state/theme.ts";
import { vignette } from "./art/vignette.ts";
import { PictureView, useCrewStyle } from "./picture-view.tsx";

export function WelcomeScene() {
  const dark = useTheme((theme) => theme.dark);
  return <PictureView className="welcome-scene" picture={vignette(useCrewStyle(), dark)} scale={2} />;
}
