"""Run clang-tidy on C++ files: tidy.py BUILD_FOLDER FILE...

Most of clang-tidy's time goes on parsing headers, so the files of one folder are checked as one
text, if they compile together. A file that has a finding there is checked again alone, and
that is the verdict.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r"^#include .*", re.M)
Flags = tuple[str, ...]


def read_flags(build: Path) -> dict[Path, Flags]:
    """Each compiled file's flags, without the compiler and the closing `-o OBJECT -c FILE`."""
    commands = json.loads((build / "compile_commands.json").read_text())
    return {Path(c["file"]).resolve(): tuple(shlex.split(c["command"])[1:-4]) for c in commands}


def must_be_alone(file: Path) -> bool:
    """Whether it sets a macro before an include, which another file may have made already."""
    return re.search(r"^#define.*^#include", file.read_text(), re.M | re.S) is not None


def run(*words: str) -> str:
    """What the command printed if it failed; otherwise nothing."""
    done = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return "" if done.returncode == 0 else done.stdout or f"{shlex.join(words)} failed\n"


def tidy(file: str, folder: Path, flags: Flags) -> str:
    """The findings in `file`, whose text is from `folder`."""
    options = [f"--config-file={ROOT / '.clang-tidy'}", "--quiet"]
    if folder.is_relative_to(ROOT / "tests"):
        options.append("--checks=-clang-analyzer-*,-concurrency-*")
    return run("clang-tidy-22", *options, file, "--", *flags, "-iquote", str(folder))


def blamed(output: str, joined: str, owners: list[Path]) -> list[Path]:
    """The files with errors in `output`, given the file that each line of `joined` came from."""
    lines = re.findall(rf"^{re.escape(joined)}:(\d+):\d+: error: ", output, re.M)
    return sorted({owners[int(line) - 1] for line in lines})


def without_repeated_includes(texts: list[str]) -> list[str]:
    """Blanks the includes that an earlier text has, which would otherwise be findings."""
    seen: set[str] = set()
    kept = []
    for text in texts:
        kept.append(INCLUDE.sub(lambda line: "" if line[0] in seen else line[0], text))
        seen.update(INCLUDE.findall(text))
    return kept


def check(files: list[Path], flags: Flags) -> str:
    """The findings in files of one folder."""
    if len(files) == 1:
        return tidy(str(files[0]), files[0].parent, flags)
    texts = without_repeated_includes([file.read_text() for file in files])
    owners = [file for file, text in zip(files, texts) for _ in range(text.count("\n"))]
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.write("".join(texts))
        joined.flush()
        findings = tidy(joined.name, files[0].parent, flags)
    if "[clang-diagnostic-error]" in findings:
        return "".join(check([file], flags) for file in files)
    suspects = blamed(findings, joined.name, owners)
    in_headers = re.findall(rf"^(?!{re.escape(joined.name)}).*: error: .*\n", findings, re.M)
    if not suspects:
        return findings
    return "".join(in_headers + [check([file], flags) for file in suspects])


def main() -> int:
    known = read_flags(Path(sys.argv[1]))
    groups: dict[tuple[Path, Flags], list[Path]] = defaultdict(list)
    for file in sorted(Path(name).resolve() for name in sys.argv[2:]):
        # A file that this build leaves out takes the flags of the nearest that it has.
        nearest = max(known, key=lambda other: len(os.path.commonpath([file, other])))
        groups[file if must_be_alone(file) else file.parent, known[nearest]].append(file)

    longest_first = sorted(groups, key=lambda key: -sum(f.stat().st_size for f in groups[key]))
    failed = False
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for findings in pool.map(lambda key: check(groups[key], key[1]), longest_first):
            print(findings, end="", flush=True)
            failed = failed or bool(findings)
    print(f"clang-tidy checked {len(sys.argv) - 2} files")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
