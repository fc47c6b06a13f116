import { useEffect, useState } from "react";
import { useTheme } from "../state/theme.ts";
import { blank } from "./art/picture.ts";
import { vignette, VIGNETTE } from "./art/vignette.ts";
import { PictureView, useCrewStyle } from "./picture-view.tsx";

const frame = blank(VIGNETTE.width, VIGNETTE.height);
/** Drawing the scene takes longer than a frame, so at launch it waits until the prompt is up. */
let launched = false;

export function WelcomeScene() {
  const dark = useTheme((theme) => theme.dark);
  const style = useCrewStyle();
  const [shown, setShown] = useState(launched);
  useEffect(() => {
    const request = requestAnimationFrame(() => setTimeout(() => setShown((launched = true))));
    return () => cancelAnimationFrame(request);
  }, []);
  return <PictureView className="welcome-scene" picture={shown ? vignette(style, dark) : frame} scale={2} />;
}
