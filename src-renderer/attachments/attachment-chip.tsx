import { FileText, X } from "lucide-react";
import type { AttachmentPart } from "../../src-engine/protocol/chat.ts";
import { Output } from "../code/output.tsx";
import { showDialog } from "../state/layout.ts";
import { IconButton } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import "./attachments.css";

type Shown = Pick<AttachmentPart, "name" | "mime" | "data" | "text">;

const PREVIEWED_CHARACTERS = 100_000;
const PdfPages = onDemand(() => import("./pdf-pages.tsx"));

function Contents({ attachment: { name, mime, data, text } }: { attachment: Shown }) {
  if (data && mime === "application/pdf") return <PdfPages data={data} />;
  if (data && mime.startsWith("image/"))
    return <img className="attachment-page" src={`data:${mime};base64,${data}`} alt={name} />;
  return (
    <Output
      text={(text ?? new TextDecoder().decode(Uint8Array.fromBase64(data ?? ""))).slice(0, PREVIEWED_CHARACTERS)}
    />
  );
}

export function AttachmentChip({ attachment, onRemove }: { attachment: Shown; onRemove?(): void }) {
  const { name, mime, data } = attachment;
  const preview = (): void =>
    showDialog(
      <Dialog title={name}>
        <Contents attachment={attachment} />
      </Dialog>,
    );
  return (
    <span className="attachment">
      <button type="button" className="row" aria-label={`Preview ${name}`} onClick={preview}>
        {data && mime.startsWith("image/") ? (
          <img src={`data:${mime};base64,${data}`} alt="" />
        ) : (
          <FileText className="faint" />
        )}
        <span className="truncate">{name}</span>
      </button>
      {onRemove && <IconButton small icon={X} label={`Remove ${name}`} onClick={onRemove} />}
    </span>
  );
}
