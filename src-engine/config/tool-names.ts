// What other harnesses, and the models trained on them, call our tools.

const aliases: Record<string, string[]> = {
  read: ["readfile", "view", "viewfile", "openfile", "cat", "notebookread", "ls", "list", "listdir", "listdirectory"],
  write: ["writefile", "createfile", "writetofile"],
  edit: ["editfile", "multiedit", "strreplace", "replace", "searchreplace", "notebookedit"],
  bash: ["shell", "sh", "terminal", "exec", "execcommand", "executecommand", "runcommand", "runshellcommand"],
  glob: ["find", "findfiles", "filesearch", "listfiles"],
  grep: ["search", "rg", "ripgrep", "grepsearch", "searchfiles", "searchfilecontent"],
  todowrite: ["todo", "todos", "writetodos", "updatetodos"],
  question: ["ask", "askuser", "askuserquestion"],
  task: ["agent", "subagent"],
  webfetch: ["fetch"],
  websearch: [],
  job: ["bashoutput", "killshell", "killbash"],
};

const byAlias = new Map(
  Object.entries(aliases).flatMap(([tool, names]) => [tool, ...names].map((name) => [name, tool])),
);

export function toolName(name: string): string {
  if (name.startsWith("mcp__")) return name;
  const bare = name
    .trim()
    .toLowerCase()
    .replace(/^(functions|tools?|default_api)[.:]/, "");
  return byAlias.get(bare.replace(/[-_ ]/g, "")) ?? bare;
}
