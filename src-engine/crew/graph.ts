export interface GraphNode {
  id: string | undefined;
  after: string[];
}

/** Why the tasks of one reply cannot run, or null. `earlier` holds the ids of tasks from earlier replies. */
export function graphFault(nodes: GraphNode[], earlier: ReadonlySet<string>): string | null {
  const byId = new Map<string, GraphNode>();
  for (const node of nodes) {
    if (node.id === undefined) continue;
    if (byId.has(node.id)) return `Two tasks have the id "${node.id}".`;
    byId.set(node.id, node);
  }
  const unknown = nodes.flatMap(({ after }) => after).find((id) => !byId.has(id) && !earlier.has(id));
  if (unknown !== undefined)
    return `"after" names "${unknown}", but no task has that id. Ids: ${[...byId.keys(), ...earlier].join(", ") || "none"}.`;

  const cleared = new Set<string>();
  const cycleFrom = (id: string, path: string[]): string[] | undefined => {
    if (path.includes(id)) return [...path.slice(path.indexOf(id)), id];
    for (const next of cleared.has(id) ? [] : (byId.get(id)?.after ?? [])) {
      const cycle = cycleFrom(next, [...path, id]);
      if (cycle) return cycle;
    }
    cleared.add(id);
    return undefined;
  };
  const cycle = byId
    .keys()
    .map((id) => cycleFrom(id, []))
    .find(Boolean);
  return cycle ? `These tasks wait for each other: ${cycle.join(" → ")}.` : null;
}
