import "./code.css";

// oxlint-disable-next-line no-control-regex
const colourCodes = /\u001b\[[\d;?]*[a-z]/gi;

/** A command's output. With `follow` it stays scrolled to its end. */
export function Output({ text, follow }: { text: string; follow?: boolean }) {
  return (
    <div className={follow ? "output follow" : "output"} tabIndex={0}>
      <pre>{text.replace(colourCodes, "").trimEnd()}</pre>
    </div>
  );
}
