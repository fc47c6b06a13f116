import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Annotation, Compartment, EditorState, Transaction } from "@codemirror/state";
import { drawSelection, EditorView, keymap } from "@codemirror/view";
import { basicSetup } from "codemirror";
import { useEffect, useEffectEvent, useRef } from "react";
import { loadLanguage, tokenKinds } from "../code/highlighter.ts";

interface CodeEditorProps {
  path: string;
  text: string;
  line: number | undefined;
  onChange(text: string): void;
  onSave(): void;
}

const look = [
  drawSelection({ cursorBlinkRate: 0 }),
  syntaxHighlighting(HighlightStyle.define(tokenKinds.map(([kind, tag]) => ({ tag, color: `var(--code-${kind})` })))),
  EditorView.theme({
    "&": { height: "100%", fontSize: "var(--text-sm)" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": {
      fontFamily: "var(--font-mono)",
      fontVariantLigatures: "none",
      lineHeight: "20px",
      scrollbarWidth: "thin",
      scrollbarColor: "var(--border-strong) transparent",
    },
    ".cm-gutters": { border: "none", background: "var(--bg)", color: "var(--text-faint)" },
    ".cm-lineNumbers .cm-gutterElement": { minWidth: "32px" },
    ".cm-activeLine, .cm-activeLineGutter": { background: "var(--bg-hover)" },
    ".cm-cursor": { borderColor: "var(--accent-text)" },
    ".cm-selectionBackground": { background: "var(--border-strong) !important" },
    ".cm-panels, .cm-tooltip, .cm-button, .cm-textfield, .cm-foldPlaceholder": {
      borderColor: "var(--border-strong)",
      background: "var(--bg-raised)",
      color: "var(--text)",
    },
  }),
];

/** With CRLF only if every line has it. A stray CR stays a character, so saving changes no line that was not edited. */
function separatorOf(text: string): string {
  return text.includes("\r\n") && !/(?<!\r)\n/.test(text) ? "\r\n" : "\n";
}

const fromDisk = Annotation.define<true>();
const separator = new Compartment();

export function CodeEditor({ path, text, line, onChange, onSave }: CodeEditorProps) {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  const save = useEffectEvent(onSave);

  useEffect(() => {
    // In a shadow root CodeMirror adopts its styles, which the content security policy allows; a <style> it does not.
    const root = host.current!.shadowRoot ?? host.current!.attachShadow({ mode: "open" });
    const language = new Compartment();
    const view = new EditorView({
      root,
      parent: root,
      extensions: [
        look,
        keymap.of([{ key: "Mod-s", preventDefault: true, run: () => (save(), true) }]),
        basicSetup,
        language.of([]),
        separator.of([]),
        EditorView.contentAttributes.of({ "aria-label": `Contents of ${path}`, tabindex: "0" }),
        EditorView.clipboardInputFilter.of((pasted, state) => pasted.replace(/\r\n?|\n/g, state.lineBreak)),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((one) => one.annotation(fromDisk))) changed(state.sliceDoc());
        }),
      ],
    });
    editor.current = view;
    void loadLanguage(path).then((support) => support && view.dispatch({ effects: language.reconfigure(support) }));
    view.focus();
    return () => view.destroy();
  }, [path]);

  useEffect(() => {
    const view = editor.current!;
    if (view.state.sliceDoc() === text) return;
    view.dispatch({ effects: separator.reconfigure(EditorState.lineSeparator.of(separatorOf(text))) });
    const insert = view.state.toText(text);
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert },
      selection: { anchor: Math.min(view.state.selection.main.head, insert.length) },
      // Undo stops here, or it would go on to an empty file.
      annotations: [fromDisk.of(true), Transaction.addToHistory.of(false)],
    });
  }, [text]);

  useEffect(() => {
    const view = editor.current!;
    if (!line) return;
    const { from } = view.state.doc.line(Math.min(line, view.state.doc.lines));
    view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
  }, [line]);

  return <div ref={host} className="code-editor" />;
}
