// Each shell's script only asks `barn completion words`, so the rules are written once.
import { Argument, type Command, type Option } from "commander";
import { print } from "../output.ts";
import { topics } from "./help.ts";

/** Where nothing is offered, each falls back on file names. */
const scripts = {
  bash: `_barn() {
  COMPREPLY=($(barn completion words -- "\${COMP_WORDS[@]:1:COMP_CWORD}"))
}
complete -o default -F _barn barn`,
  zsh: `_barn() {
  local -a offered=($(barn completion words -- "\${(@)words[2,CURRENT]}"))
  if (( $#offered )); then compadd -a offered; else _files; fi
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }
compdef _barn barn`,
  fish: `function __barn_words
  set -l token (commandline -ct)
  barn completion words -- (commandline -opc)[2..] "$token" | string match -r '.+'
  or __fish_complete_path "$token"
end
complete -c barn -f -a "(__barn_words)"`,
};

/** What can follow these words. `flag` is whether the next one begins with a dash. */
function wordsAfter(program: Command, typed: string[], flag: boolean): readonly string[] {
  let command = program;
  let operands = 0;
  let awaited: Option | undefined;
  // Before a command's name stand the flags of `barn chat`, and before a verb those of the first verb.
  const options = (): readonly Option[] =>
    (command === program ? command.commands.find((each) => each.name() === "chat") : command.commands[0])?.options ??
    command.options;
  for (const word of typed) {
    const named = command.commands.find((each) => each.name() === word);
    if (word === "--") return [];
    if (awaited) awaited = undefined;
    else if (word.startsWith("-")) awaited = options().find(({ long, required }) => required && long === word);
    else if (named) command = named;
    else operands++;
  }
  if (awaited) return awaited.argChoices ?? [];
  if (flag) return [...options().flatMap(({ long, hidden }) => (long && !hidden ? long : [])), "--help"];
  const verbs = ({ commands }: Command): string[] => commands.map((each) => each.name());
  if (operands > 0) return command.registeredArguments[operands]?.argChoices ?? [];
  if (command.name() === "help") return [...new Set([...topics.keys(), ...verbs(program)])];
  return command.name() === "completion"
    ? Object.keys(scripts)
    : (command.registeredArguments[0]?.argChoices ?? verbs(command));
}

export default function define(program: Command): void {
  program
    .command("completion")
    .description('print shell completions, as in: eval "$(barn completion bash)"')
    .usage("bash | zsh | fish")
    .addArgument(new Argument("<shell>").choices([...Object.keys(scripts), "words"]))
    .argument("[words...]")
    .action((shell: keyof typeof scripts | "words", words: string[]) => {
      if (shell !== "words") return print(scripts[shell]);
      const begun = words.at(-1) ?? "";
      for (const word of wordsAfter(program, words.slice(0, -1), begun.startsWith("-")))
        if (word.startsWith(begun)) print(word);
    });
}
