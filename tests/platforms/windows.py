#!/usr/bin/env python3
"""What is particular to Windows, tried under Wine: windows.py COMMAND"""

import contextlib
import json
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

TOOL = sys.argv.pop()
SAMPLES = Path(__file__).resolve().parents[2] / "samples"
CLOCKWISE = b"poly 3 0 0 1 1 0  0 0  4 1.5  4 0\r\n"
NAME = "Zoë's 世界"  # No older code page has all of these.


class Windows(unittest.TestCase):
    def setUp(self) -> None:
        """The working folder is also drive G:, and has a folder of shapes with a hard name."""
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory()))
        drive = Path(os.environ["WINEPREFIX"]) / "dosdevices/g:"
        drive.unlink(missing_ok=True)
        drive.symlink_to(self.top)
        self.addCleanup(drive.unlink)
        self.art = self.top / NAME
        self.art.mkdir()
        (self.art / "é.shape").write_bytes(CLOCKWISE)

    def run_tool(self, *words: str, code: int = 0, given: bytes = b"", cwd: str = ".") -> bytes:
        done = subprocess.run([TOOL, *words], cwd=self.top / cwd, input=given, capture_output=True)
        self.assertEqual(done.returncode, code, done.stderr)
        return done.stdout + done.stderr

    def test_every_spelling_of_a_path_finds_the_file_and_its_settings(self) -> None:
        self.assertIn(b"[winding]", self.run_tool("validate", NAME + "\\é.shape", code=1))
        (self.top / "shapekit.yaml").write_text("y_axis: down\n")
        for folder in (NAME, f".\\{NAME}", f"G:\\{NAME}", f"g:/{NAME.upper()}"):
            for path in (folder, folder + "\\", folder + "\\é.shape", folder + "\\*.SHAPE"):
                with self.subTest(path):
                    self.assertIn(b"Checked 1 file: all good", self.run_tool("validate", path))

    def test_reports_have_slashes_and_drives(self) -> None:
        text = self.run_tool("validate", f"G:\\{NAME}", code=1).decode()
        self.assertIn(f"G:/{NAME}/é.shape:1:1: error", text)
        sarif = self.run_tool("validate", f"G:\\{NAME}", "--format", "sarif", code=1)
        self.assertIn(b'"file:///G:/Zo%C3%AB', sarif)

    def test_a_baseline_and_an_exclusion_hold_under_any_spelling(self) -> None:
        self.run_tool("validate", NAME, "--write-baseline", ".\\known.json")
        self.assertIn(f"{NAME}/é.shape", (self.top / "known.json").read_text())
        self.run_tool("validate", f"g:\\{NAME.upper()}\\é.shape", "--baseline", "G:\\known.json")
        (self.top / "shapekit.yaml").write_text(f"exclude: [{NAME}/é.shape]\n")
        shutil.copy(SAMPLES / "shapes/crate.shape", self.art)
        self.assertIn(b"Checked 1 file: all good", self.run_tool("validate", "G:\\"))

    def test_a_project_is_the_same_from_any_folder(self) -> None:
        shutil.copytree(SAMPLES / "game", self.art / "game")
        reports = [
            self.run_tool("validate", "--all", path, cwd=cwd).splitlines()[-1]
            for path, cwd in ((".", f"{NAME}/game"), (f"G:\\{NAME}\\game", "."))
        ]
        self.assertEqual(reports[0], reports[1])
        self.assertNotIn(b"error", reports[0].replace(b"0 errors", b""))

    def test_outputs_take_backslashes(self) -> None:
        self.run_tool("convert", NAME, "--fix", "--to", "json", "-o", "oüt\\", "--depfile", "d")
        asset = json.loads((self.top / "oüt/é.shape.json").read_bytes())
        self.assertEqual(asset["bodies"][0]["name"], "é")
        self.assertTrue((self.top / "d").read_text().startswith("oüt/é.shape.json:"))
        self.run_tool("convert", NAME + "\\é.shape", "--fix", "--to", "json", "-o", "NUL")

    def test_no_output_replaces_an_input_in_another_case(self) -> None:
        scene = self.art / "a.scene.yaml"
        scene.write_text('shapes: {a: {text: "circle 1 0 0"}}\nbodies: [{shape: a}]\n')
        words = ("simulate", f"{NAME}\\a.scene.yaml", "--trace", f"g:\\{NAME}\\A.SCENE.YAML")
        self.assertIn(b"would replace the input", self.run_tool(*words, code=2))

    def test_streams_are_binary(self) -> None:
        text = "".join(f"circle 1 {3 * i} {i / 7}\n" for i in range(300)).encode()
        binary = self.run_tool("convert", "-", "--to", "shapeb", "-o", "-", given=text)
        self.assertTrue(b"\n" in binary and b"\x1a" in binary and b"\r" in binary)
        again = self.run_tool("convert", "-", "--to", "shapeb", "-o", "-", given=binary)
        self.assertEqual(again, binary)
        self.assertNotIn(b"\r", self.run_tool("info", "-", given=binary))

    def test_a_file_is_replaced_whole_with_its_links(self) -> None:
        for linked in (False, True):
            file = self.art / "é.shape"
            file.write_bytes(CLOCKWISE)
            if linked:
                os.link(file, self.top / "link")
            self.run_tool("validate", "--fix", NAME)
            self.assertNotEqual(file.read_bytes(), CLOCKWISE)
            self.assertEqual(os.listdir(self.art), ["é.shape"])
        self.assertEqual((self.top / "link").read_bytes(), file.read_bytes())

    def test_what_cannot_be_used_is_named(self) -> None:
        for word in (r"\\server\share\a", r"--config=\\server\share\a"):
            self.assertIn(b"drive letter", self.run_tool("validate", NAME, word, code=2))
        self.assertIn(b"directory", self.run_tool("info", NAME, code=2))
        self.assertIn(b"*.png", self.run_tool("validate", "*.png", code=2))
        (self.art / "b.shape").write_bytes(CLOCKWISE)
        self.assertIn(b"fits 2 files", self.run_tool("info", NAME + "\\*", code=2))

    def batch(self, values: str) -> tuple[str, ...]:
        shutil.copytree(SAMPLES / "batch", self.art / "batch")
        shutil.copytree(SAMPLES / "shapes", self.art / "shapes")
        return ("batch", NAME + "\\batch", "--set", values)

    def test_a_failed_run_is_repeated_by_its_command(self) -> None:
        values = self.batch("bodies.ball.velocity=[0, 1],[0, 2]")[2:]
        self.art.rename(self.top / "Tom & Jerry's")
        rows = self.run_tool("batch", "Tom & Jerry's\\batch", *values, "--format", "jsonl", code=1)
        row = json.loads(rows.splitlines()[0])
        (program,) = Path(TOOL).parents[1].glob("*/shapekit.exe")
        (self.top / "again.bat").write_text("@" + row["repeat"] + "\n", newline="\r\n")
        again = subprocess.run(
            ["wine", "cmd", "/c", "again.bat"],
            cwd=self.top,
            env=os.environ | {"WINEPATH": f"Z:{program.parent}"},
            capture_output=True,
        )
        self.assertIn(row["state_hash"].encode(), again.stdout, again.stderr)

    def test_ctrl_c_stops_a_batch_and_keeps_its_runs(self) -> None:
        words = [TOOL, *self.batch("steps=1e15,60"), "--set", "sleep=false", "--out", "out"]
        with subprocess.Popen(
            [*words, "--jobs", "2"], cwd=self.top, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        ) as batch:
            while batch.poll() is None and not any(map(os.path.getsize, self.top.glob("*/*.rows"))):
                time.sleep(0.05)
            batch.send_signal(signal.SIGINT)
            self.assertIn(b"1 of 2 runs; the same command carries on", batch.communicate()[1])
        self.assertEqual(batch.returncode, 0xC000013A % 256)  # Windows' code for Ctrl-C.

    def test_a_batch_carries_on_in_a_folder_with_a_hard_name(self) -> None:
        sweep = self.batch("bodies.ball.velocity.x=10:30:5")
        first = self.run_tool(*sweep, "--format", "csv", "--out", f"{NAME}\\oüt")
        (rows,) = self.art.glob("oüt/*.rows")
        kept = b"".join(rows.read_bytes().splitlines(keepends=True)[:3])
        rows.write_bytes(kept[:-9])
        self.run_tool(*sweep, "--out", f"G:\\{NAME}\\oüt\\")
        self.assertEqual(len(rows.read_bytes().splitlines()), 6)  # The torn one stays.
        report = self.run_tool("report", "oüt", "--format", "csv", cwd=NAME)
        self.assertEqual(report.splitlines()[:6], first.splitlines()[:6])

    def on_console(self, *words: str, no_colour: str = "") -> str:
        reader, console = pty.openpty()
        with subprocess.Popen(
            [TOOL, *words],
            cwd=self.top,
            env=os.environ | {"NO_COLOR": no_colour},
            stdin=console,
            stdout=console,
            stderr=console,
        ):
            os.close(console)
            shown = b""
            with contextlib.suppress(OSError):  # The console has closed.
                while part := os.read(reader, 4096):
                    shown += part
        os.close(reader)
        return shown.decode()

    def test_a_console_gets_colour_and_accents(self) -> None:
        red = re.compile(r"\[[\d;]*31m")
        self.assertRegex(self.on_console("validate", NAME), red)
        plain = self.on_console("validate", NAME, no_colour="1")
        self.assertNotRegex(plain, red)
        self.assertIn("é.shape", plain)

    def test_a_console_gets_a_progress_bar(self) -> None:
        self.assertIn("[####", self.on_console(*self.batch("bodies.ball.velocity.x=10:30:5")))


if __name__ == "__main__":
    unittest.main()
