import { Argument, type Command } from "commander";
import { print } from "../output.ts";

/** For each path of commands, such as "barn session", the words that can follow it. */
function wordsAfter(command: Command, path: string): [string, string][] {
  const own = [
    ...command.commands.map((each) => each.name()),
    ...command.options.flatMap(({ long, hidden }) => (long && !hidden ? long : [])),
    "--help",
  ];
  return [[path, own.join(" ")], ...command.commands.flatMap((each) => wordsAfter(each, `${path} ${each.name()}`))];
}

function bash(table: [string, string][]): string {
  const cases = table.toReversed().map(([path, words]) => `    "${path} "*) words="${words}" ;;`);
  return `_barn() {
  local words
  case "barn \${COMP_WORDS[*]:1:COMP_CWORD-1} " in
    *" --mode ") words="safe plan ask auto" ;;
${cases.join("\n")}
  esac
  COMPREPLY=($(compgen -W "$words" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _barn barn`;
}

function fish(table: [string, string][]): string {
  const cases = table.toReversed().map(([path, words]) => `    case "${path} *"\n      string split " " -- "${words}"`);
  return `function __barn_words
  switch (string join " " -- barn (commandline -opc)[2..] "")
    case "* --mode "
      string split " " -- "safe plan ask auto"
${cases.join("\n")}
  end
end
complete -c barn -a "(__barn_words)"`;
}

export default function define(program: Command): void {
  program
    .command("completion")
    .description('print shell completions, as in: eval "$(barn completion bash)"')
    .addArgument(new Argument("<shell>").choices(["bash", "zsh", "fish"]))
    .action((shell: string) => {
      const table = wordsAfter(program, "barn");
      print(
        shell === "fish"
          ? fish(table)
          : `${shell === "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : ""}${bash(table)}`,
      );
    });
}
