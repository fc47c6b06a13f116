import { useMemo, useState } from "react";
import { crewStyles } from "../../src-engine/protocol/library.ts";
import { accessories, costumeOf, dyeOf, dyes, speciesOf } from "../stage/art/cast.ts";
import type { Costume } from "../stage/art/cast.ts";
import { acts, figure } from "../stage/art/figure.ts";
import type { Act } from "../stage/art/figure.ts";
import { closeUp } from "../stage/art/vignette.ts";
import { useReducedMotion, useTicks } from "../stage/motion.ts";
import { PictureView, useCrewStyle } from "../stage/picture-view.tsx";
import { STEP_MS } from "../stage/scene.ts";
import { useTheme } from "../state/theme.ts";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { bind, Problem } from "./fields.tsx";
import type { FormProps } from "./fields.tsx";

/** Those of one frame are the ends of a task, and have nothing to play. */
const playable = (Object.keys(acts) as Act[]).filter((act) => acts[act].length > 1);

/** The preview plays this long after a change or a press, and while the pointer is on it. Otherwise it rests. */
const PLAYED_STEPS = 12;

function Preview({ costume }: { costume: Costume }) {
  const [act, setAct] = useState<Act>("idle");
  const dark = useTheme((theme) => theme.dark);
  const shown = JSON.stringify([costume, act]);
  const [played, setPlayed] = useState({ shown, steps: PLAYED_STEPS });
  const [hovered, setHovered] = useState(false);
  const step = played.shown === shown ? played.steps : 0;
  useTicks(useReducedMotion() || (step >= PLAYED_STEPS && !hovered) ? null : STEP_MS, () =>
    setPlayed({ shown, steps: step + 1 }),
  );
  const pose = figure(costume, act, step);
  const picture = useMemo(() => closeUp(pose, dark), [pose, dark]);
  return (
    <>
      <div
        className="agent-preview"
        onPointerEnter={() => setHovered(true)}
        onPointerLeave={() => setHovered(false)}
        role="img"
        aria-label={`Preview: ${costume.species}, ${act}`}
      >
        <PictureView picture={picture} scale={4} />
      </div>
      <div className="agent-acts" role="group" aria-label="Animation">
        {playable.map((name) => (
          <Button
            key={name}
            small
            variant="ghost"
            aria-pressed={name === act}
            onClick={() => {
              setAct(name);
              setPlayed({ shown, steps: 0 });
            }}
          >
            {name}
          </Button>
        ))}
      </div>
    </>
  );
}

/** A value from a file that the stage does not know stays in the list, with a word on what happens to it. */
function stranger(value: string, known: readonly string[]) {
  if (!value || known.includes(value)) return {};
  const isKnown = known.includes(value.trim().toLowerCase());
  return {
    option: <option>{value}</option>,
    hint: !isKnown && <Problem>There is no {value}, so the name decides.</Problem>,
  };
}

export function LookFields(props: FormProps) {
  const { form, change } = props;
  const style = useCrewStyle();
  const costume = costumeOf(form.name, form, style);
  const byName = costumeOf(form.name, {}, style);
  const species = stranger(form.species, crewStyles.flatMap(speciesOf));
  const accessory = stranger(form.accessory, accessories);
  return (
    <div className="agent-look">
      <Preview costume={costume} />
      <Field label="Species" hint={species.hint}>
        <select {...bind(props, "species")}>
          <option value="">By its name ({byName.species})</option>
          {species.option}
          {crewStyles.map((group) => (
            <optgroup key={group} label={group}>
              {speciesOf(group).map((name) => (
                <option key={name}>{name}</option>
              ))}
            </optgroup>
          ))}
        </select>
      </Field>
      <Field label="Accessory" hint={accessory.hint}>
        <select {...bind(props, "accessory")}>
          <option value="">By its name ({byName.accessory})</option>
          {accessory.option}
          {accessories.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </Field>
      <fieldset>
        <legend>Colour</legend>
        <div className="agent-dyes">
          {dyes.map((color) => (
            <button
              key={color}
              type="button"
              aria-label={color}
              aria-pressed={color === costume.color}
              style={{ background: color }}
              onClick={() => change({ color })}
            />
          ))}
          <input
            type="color"
            aria-label="Another colour"
            title="Another colour"
            value={costume.color}
            onChange={({ target }) => change({ color: target.value })}
          />
        </div>
        {form.color && !dyeOf(form.color) && <Problem>{form.color} is not a colour such as #61afef.</Problem>}
      </fieldset>
    </div>
  );
}
