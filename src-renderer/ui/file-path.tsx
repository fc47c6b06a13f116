/** Where room is short, the folders give way before the file's name. */
export function FilePath({ path, className = "" }: { path: string; className?: string }) {
  const cut = path.lastIndexOf("/") + 1;
  return (
    <span className={`file-path ${className}`} title={path}>
      {cut > 0 && <span className="truncate faint">{path.slice(0, cut)}</span>}
      <span className="truncate">{path.slice(cut)}</span>
    </span>
  );
}
