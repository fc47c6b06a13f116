import { ChevronLeft, ChevronRight } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { getDocument } from "unpdf/pdfjs";
import { messageOf } from "../../src-engine/protocol/errors.ts";
import { IconButton } from "../ui/button.tsx";
import { Loading, Notice } from "../ui/status.tsx";

type Pdf = Awaited<ReturnType<typeof getDocument>["promise"]>;

const LONGEST_EDGE = 1600;

function PageCanvas({ pdf, number, onError }: { pdf: Pdf; number: number; onError(error: string): void }) {
  const ref = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const canvas = ref.current!;
    pdf
      .getPage(number)
      .then((page) => {
        const { width, height } = page.getViewport({ scale: 1 });
        const viewport = page.getViewport({ scale: LONGEST_EDGE / Math.max(width, height) });
        Object.assign(canvas, { width: viewport.width, height: viewport.height });
        return page.render({ canvas, viewport }).promise;
      })
      .catch((error: unknown) => onError(messageOf(error)));
  }, [pdf, number, onError]);
  return <canvas ref={ref} className="attachment-page" role="img" aria-label={`Page ${number}`} />;
}

export default function PdfPages({ data }: { data: string }) {
  const [pdf, setPdf] = useState<Pdf>();
  const [error, setError] = useState<string>();
  const [number, setNumber] = useState(1);
  useEffect(() => {
    const loading = getDocument({ data: Uint8Array.fromBase64(data) });
    loading.promise.then(setPdf, (cause: unknown) => setError(messageOf(cause)));
    return () => void loading.destroy();
  }, [data]);

  if (error) return <Notice level="error">This PDF cannot be shown: {error}</Notice>;
  if (!pdf) return <Loading />;
  return (
    <>
      <div className="row">
        <IconButton
          icon={ChevronLeft}
          label="Previous page"
          disabled={number === 1}
          onClick={() => setNumber(number - 1)}
        />
        <span className="figure">
          Page {number} of {pdf.numPages}
        </span>
        <IconButton
          icon={ChevronRight}
          label="Next page"
          disabled={number === pdf.numPages}
          onClick={() => setNumber(number + 1)}
        />
      </div>
      <PageCanvas key={number} pdf={pdf} number={number} onError={setError} />
    </>
  );
}
