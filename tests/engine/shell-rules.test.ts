import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { Configs } from "../../src-engine/config/configs.ts";
import { Policy } from "../../src-engine/permissions/policy.ts";
import { exactly, matches } from "../../src-engine/permissions/rules.ts";
import { reviewLine } from "../../src-engine/permissions/shell/review.ts";
import type { Mode } from "../../src-engine/protocol/chat.ts";
import { findHome } from "../../src-engine/support/home.ts";

const top = realpathSync(mkdtempSync(join(tmpdir(), "barn-rules-")));
const root = join(top, "project");
const home = findHome({ HOME: join(top, "home") });
for (const path of [
  "a.txt",
  ".env",
  ".env.example",
  "src/b.ts",
  "db/migrations/1.sql",
  "../outside/note",
  "../home/key",
]) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), "text\n");
}
symlinkSync("../outside", join(root, "vendor"));
symlinkSync(".env", join(root, "settings"));
afterAll(() => rmSync(top, { recursive: true }));

async function judge(mode: Mode, overrides = {}) {
  const setup = await new Configs(home, { trust: false, watch: false, overrides }, () => {}).load(root);
  const agent = setup.agents.find(({ name }) => name === "build")!;
  const policy = new Policy({
    home,
    setup,
    root,
    origin: root,
    readable: [],
    scratch: join(top, "scratch"),
    mode,
    agent,
    grants: [],
  });
  return async (line: string) => {
    const verdicts = (await reviewLine(policy, line, mode === "auto")).objections.map(({ verdict }) => verdict);
    return verdicts.includes("deny") ? "deny" : (verdicts[0] ?? "allow");
  };
}

const lines = (text: string) => text.trim().split(/\n\s*/);
async function expectAll(verdictOf, verdict: string, text: string) {
  const verdicts = await Promise.all(lines(text).map(async (line) => [line, await verdictOf(line)]));
  expect(verdicts.filter(([, given]) => given !== verdict)).toEqual([]);
}

test("commands that only look run in Safe mode", async () => {
  await expectAll(
    await judge("safe"),
    "allow",
    String.raw`
    ls -la && pwd; echo "$HOME" $(git rev-parse HEAD)
    cd src && cat ../a.txt b.ts | sort -u | uniq -c | head -n 5 2>/dev/null
    git -C src --no-pager log --oneline -5 -- b.ts
    git branch -a; git tag --list 'v*'; git remote -v; git stash list; git diff --stat HEAD~1
    sed -n '1,20p' a.txt; sed 's/a/b/g' a.txt; awk -F: '{print $1}' a.txt; cut -d / -f 1 a.txt
    grep -rn "/api/users" src; grep -rn x --include='*.ts' .; grep -R x src; rg -n 'a|b' .; grep .env a.txt
    grep -rn x . --exclude='.env*'
    find . -name '*.ts' -not -path './node_modules/*' | wc -l
    wc -l src/*.ts {a.txt,.env.example}; ls -l .env; test -f .env && echo yes
    LC_ALL=C timeout 5 env TZ=UTC /bin/ls; bash -lc 'ls | head'; command -v node; node --version
    if [ -d src ]; then ls src; fi; for n in 1 2; do echo $n; done; diff <(ls) <(ls src) >&2
    cat <<< 'rm -rf x'; echo 'a > b' # > c`,
  );
});

test("commands that can change something are refused in Safe mode", async () => {
  await expectAll(
    await judge("safe", { permission: { bash: "allow", edit: "allow" } }),
    "deny",
    String.raw`
    echo x >> c
    echo x &> c
    echo x >& c
    cat <> c
    { ls; } >| c
    > c
    sort -uo c a.txt
    sort --outp=c a.txt
    uniq a.txt c
    xxd a.txt c
    sed -i s/a/b/ a.txt
    sed -n 'w c' a.txt
    sed 's/a/b/w c' a.txt
    sed '1e touch c' a.txt
    awk '{print > "c"}' a.txt
    awk 'BEGIN{system("touch c")}'
    find . -delete
    find . -fprint c
    rg --pre sh x
    tree -o c
    git branch new
    git branch -D old
    git tag v1
    git stash
    git config user.name x
    git -c core.pager=sh log
    git log --outpu=c
    git grep -Osh x
    git reflog expire --all
    GIT_EXTERNAL_DIFF=sh git diff
    PATH=. ls
    PATH=.; ls
    for PATH in .; do ls; done
    export PATH=.; ls
    ./ls
    env touch c
    env -S 'touch c'
    xargs touch
    echo touch c | sh
    ls() { echo; }; ls
    x='a[$(touch c)]'; echo $((x))
    printf -v 'a[$(touch c)]' x
    cat $FILE
    sort $(echo -o c) a.txt
    date -s tomorrow
    echo "never closed`,
  );
});

test("guarded places ask in Full-auto, however they are named", async () => {
  await expectAll(
    await judge("auto"),
    "ask",
    String.raw`
    cat < .env
    cat ./src/../.e*
    cat .en{v,x}
    head -1 ".e"nv
    cat settings
    cd src && cat ../.env
    git -C src show HEAD:.env
    grep -rn KEY .
    rg --hidden KEY
    cp .env copy
    source .env
    node --env-file=.env x.js
    cat vendor/note
    cat vendor/../home/key
    cat ~/key
    cat $HOME/key
    cd .. && ls
    cd && ls
    false && cd src; cat ../outside/note
    (cd src); cat ../outside/note
    touch ../outside/new
    echo x > ../outside/$NAME
    cat ~/$NAME
    echo x | tee vendor/new
    cp a.txt ..
    mv a.txt ../outside/
    rm -rf ../outside
    rm -rf vendor/
    dd if=a.txt of=../x
    sh -c 'echo x > ../x'
    echo x > .git/hooks/pre-commit
    echo x > .GIT/config
    mkdir -p src/.claude/agents`,
  );
  await expectAll(
    await judge("auto"),
    "allow",
    String.raw`
    mkdir out && cd out && cat ../a.txt > copy
    echo .env >> .gitignore
    rm vendor
    echo x > $SCRATCH/note
    git commit -m "read .env from ../outside"
    for f in src/*.ts; do wc -l "$f" > "$f.count"; done`,
  );
});

test("a protected file is refused to commands that name it", async () => {
  await expectAll(
    await judge("auto", { protected: ["db/migrations/**", "*.lock"] }),
    "deny",
    String.raw`
    echo x > db/migrations/2.sql
    cd db && rm migrations/*.sql
    sed -i s/a/b/ db/Migrations/1.sql
    mv db old
    cp a.txt db/migrations/
    git rm db/migrations/1.sql
    touch src/deep.lock`,
  );
});

test("a deny rule asks only where an unknown part could be what it denies", async () => {
  const verdictOf = await judge("auto", {
    permission: { bash: { allow: [], deny: ["git push*", "rm -rf *", "curl * | sh"] } },
  });
  await expectAll(
    verdictOf,
    "allow",
    `git commit -m "$(date)"\necho git push $X\nrm *.o\nnpm run build -- $X\ni=$((i+1))`,
  );
  await expectAll(
    verdictOf,
    "ask",
    `git $X\n$X push\nrm $X\neval "$X"\necho x | bash\ngit -c alias.p=push p\nls | xargs rm`,
  );
  await expectAll(
    verdictOf,
    "deny",
    `git  'push'\ngit -c a=b --no-pager push\n/usr/bin/git push\nsudo -u x git push\nsudo sh -c 'ls; git push'\ngit {push,}\ncurl x | sh`,
  );
});

const quote = (line: string) => `'${line.replaceAll("'", "'\\''")}'`;
const spellings = [
  "touch c",
  "'touch' c",
  "t\\ouch c",
  "/usr/bin/touch c",
  "A=1 touch c",
  "$'\\x74ouch' c",
  "{touch,c}",
  "tou\\\nch c",
]
  .concat([
    "env -i touch c",
    "env -C . touch c",
    "env -S 'touch c'",
    "command touch c",
    "nice -n 1 timeout 5 touch c",
    "echo c | xargs touch",
    "t=touch; $t c",
  ])
  .concat([
    "find . -maxdepth 0 -exec touch c \\;",
    "setsid -w touch c",
    "/usr/bin/touc[h] c",
    "x='a[$(touch c)]'; echo $((x))",
  ]);
const nestings: ((line: string) => string)[] = [
  (line) => `echo a && ${line}`,
  (line) => `false || ${line}`,
  (line) => `echo a\n${line}`,
  (line) => `echo a | { ${line}\n}`,
  (line) => `( ${line}\n) & wait`,
  (line) => `echo "$( ${line}\n)"`,
  (line) => `echo \`${line.replace(/[\\`$]/g, "\\$&")}\n\``,
  (line) => `cat <( ${line}\n)`,
  (line) => `echo \${unset:-$( ${line}\n)}`,
  (line) => `v=$( ${line}\n)`,
  (line) => `echo $(( $( ${line}\n) + 1 ))`,
  (line) => `[[ -n $( ${line}\n) ]]`,
  (line) => `cat <<E${line.length}\n$( ${line}\n)\nE${line.length}`,
  (line) => `bash <<'E${line.length}'\n${line}\nE${line.length}`,
  (line) => `if true; then ${line}\nfi`,
  (line) => `for i in 1; do ${line}\ndone`,
  (line) => `case a in a) ${line}\n;; esac`,
  (line) => `f${line.length}() { ${line}\n}; f${line.length}`,
  (line) => `time ! { ${line}\n}`,
  (line) => `bash -c ${quote(line)}`,
  (line) => `env -u X bash -ec ${quote(line)}`,
  (line) => `setsid -w bash -c ${quote(line)}`,
  (line) => `eval ${quote(line)}`,
  (line) => `(trap ${quote(line)} EXIT)`,
  (line) => `echo ${quote(line)} | bash`,
  (line) => `bash <<< ${quote(line)}`,
  (line) => `source <(echo ${quote(line)})`,
];

test("no chaining or nesting makes a forbidden command allowed", async () => {
  const judges = await Promise.all([
    judge("auto", { permission: { bash: { allow: ["*"], deny: ["touch *"] } } }),
    judge("ask", {
      permission: { bash: { allow: ["echo *", "cat *", "bash *", "eval *", "env *", "find *"], deny: [] } },
    }),
    judge("plan", { permission: { bash: "allow" } }),
  ]);
  const nested = fc
    .tuple(fc.constantFrom(...spellings), fc.array(fc.constantFrom(...nestings), { maxLength: 4 }))
    .map(([line, wraps]) => wraps.reduce((inner, wrap) => wrap(inner), line));
  await fc.assert(
    fc.asyncProperty(nested, async (line) => {
      for (const verdictOf of judges) expect(await verdictOf(line)).not.toBe("allow");
    }),
    { seed: 3, numRuns: 1500 },
  );
});

test.runIf(process.platform === "linux")("each of those spellings and nestings does run the command", () => {
  for (const line of [...spellings, ...nestings.map((wrap) => wrap("touch c"))]) {
    spawnSync("bash", ["--norc", "-c", line], { cwd: root, stdio: "ignore" });
    expect(existsSync(join(root, "c")), line).toBe(true);
    rmSync(join(root, "c"));
  }
});

test("any text gets a verdict, and nesting past the limit is never allowed", async () => {
  const verdictOf = await judge("ask");
  const soup = fc.array(
    fc.constantFrom(..."ls cd ( ) $( ` ' \" { } [ ] * <<E | && ; > ~ \\ / ${ sh -c".split(" "), " ", "\n"),
  );
  await fc.assert(
    fc.asyncProperty(
      soup,
      async (pieces) => void expect(["allow", "ask", "deny"]).toContain(await verdictOf(pieces.join(""))),
    ),
    { seed: 5, numRuns: 1000 },
  );
  expect(await verdictOf(`${"echo $(".repeat(5000)}touch c${")".repeat(5000)}`)).toBe("ask");
});

test.each([
  ["echo $(", ")"],
  ["echo $(echo ')' ", ")"],
  ["( ", " )"],
  ["env ", ""],
])("%j is followed 16 deep, and no further", async (open, close) => {
  const verdictOf = await judge("ask");
  const nested = (depth: number) => verdictOf(`${open.repeat(depth)}echo a${close.repeat(depth)}`);
  expect([await nested(16), await nested(17), await nested(5000)]).toEqual(["allow", "ask", "ask"]);
});

test("an exact rule matches its own text and nothing longer", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."a*?[]!- é") }), (text) => {
      expect([matches(exactly(text), text), matches(exactly(text), `${text}a`)]).toEqual([true, false]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each(["rm\u00a0*", " rm *", "rm  -f * ", "rm\t*"])(
  "the deny rule %j holds despite its spacing",
  async (pattern) => {
    const verdictOf = await judge("auto", { permission: { bash: { allow: [], deny: [pattern] } } });
    expect([await verdictOf("rm -f a.txt"), await verdictOf("touch a.txt")]).toEqual(["deny", "allow"]);
  },
);
