"""Press Tab in a real shell: complete.py bash|zsh SETUP LINE. Prints the line as completed."""

import os
import pty
import re
import signal
import sys

SHELLS = {"bash": ["bash", "--norc", "--noprofile", "-i"], "zsh": ["zsh", "-f", "-i"]}


def read_until(terminal: int, pattern: str) -> re.Match[str]:
    seen = ""
    while (found := re.search(pattern, seen)) is None:
        seen += os.read(terminal, 4096).decode(errors="replace")
    return found


def main() -> None:
    shell, setup, line = sys.argv[1:]
    signal.alarm(60)
    child, terminal = pty.fork()
    if child == 0:
        os.execvpe(shell, SHELLS[shell], {**os.environ, "TERM": "dumb", "HISTFILE": ""})
    os.write(terminal, f"{setup}; PS1=ready$((1 + 1))\n".encode())
    read_until(terminal, "ready2")
    # Ctrl-A goes back to the start of the line, to have it printed in place of run.
    os.write(terminal, f"{line}\t\x01echo line$((1 + 1)): \n".encode())
    print(read_until(terminal, r"line2: (.*?)\r?\n")[1])
    os.write(terminal, b"exit\n")
    os.waitpid(child, 0)


if __name__ == "__main__":
    main()
