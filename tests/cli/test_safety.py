"""A slip of the hand, an odd name or a signal must not cost the user a file or a wrong result."""

import base64
import json
import os
import resource
import shutil
import signal
import subprocess

from models import arm, stick
from support import CHARACTER, OSTEON, CommandTest


class Safety(CommandTest):
    def split_model(self, buffer: str) -> None:
        model = json.loads(arm())
        self.write(buffer, base64.b64decode(model["buffers"][0]["uri"].split(",")[1]))
        model["buffers"][0]["uri"] = buffer
        self.write("hero.gltf", json.dumps(model).encode())

    def make(self) -> str:
        self.write("Makefile", f"%.osteon: %.gltf\n\t'{OSTEON}' convert $< -o $@ --depfile $@.d\n"
                               "-include $(wildcard *.d)\n".encode())
        return subprocess.run(["make", "hero.osteon"], cwd=self.folder, check=True,
                              capture_output=True, text=True).stdout

    def test_make_follows_odd_names_and_renames(self) -> None:
        previous = None
        for buffer in ("plain.bin", "a b.bin", "albedo=2k.bin"):
            if previous:
                (self.folder / previous).unlink()
            self.split_model(previous := buffer)
            self.assertIn("Wrote", self.make())
            self.assertNotIn("Wrote", self.make())
            for name in ("hero.gltf", "hero.osteon"):
                os.utime(self.folder / name, (1, 1))
            self.assertIn("Wrote", self.make())

    def test_a_depfile_refuses_what_make_would_run(self) -> None:
        for letter in ";|":
            self.split_model(f"a{letter}b.bin")
            message = self.refused("convert", "hero.gltf", "-o", "out", "--depfile", "out.d")
            self.assertIn(f"a name with '{letter}'", message)

    def test_no_command_replaces_what_it_reads_or_other_art(self) -> None:
        self.split_model("hero.bin")
        shutil.copy(CHARACTER, self.folder / "outfit.glb")
        self.osteon("export", "hero.gltf", "-o", "clips.glb")
        (self.folder / "link.osteon").symlink_to("outfit.glb")
        for victim, *command in (
            ("hero.bin", "pose", "hero.gltf", "--rest", "-o"),
            ("hero.bin", "retarget-map", "hero.gltf", "clips.glb", "-o"),
            ("clips.glb", "export", "hero.gltf", "--clips", "clips.glb", "-o"),
            (self.write("set", b""), "export", "hero.gltf", "--settings", "set", "-o"),
            (self.write("walk.bvh", stick()), "pose", "hero.gltf", "--rest", "-o"),
            ("link.osteon", "convert", "hero.gltf", "-o"),
            ("walk.bvh", "export", "hero.gltf", "-o"),
            ("outfit.glb", "convert", "hero.gltf", "-o", "out", "--depfile"),
            (self.write("hero.BLEND", b"BLENDER"), "convert", "hero.gltf", "-o"),
        ):
            before = self.read(victim)
            self.refused(*command, victim, status=2)
            self.assertEqual(self.read(victim), before, command)

    def test_a_signal_in_mid_write_leaves_only_the_old_file(self) -> None:
        def limit() -> None:
            signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        self.write("out", b"old")
        done = subprocess.run([OSTEON, "convert", CHARACTER, "-o", "out"], cwd=self.folder,
                              preexec_fn=limit, capture_output=True, check=False)
        self.assertEqual(done.returncode, -signal.SIGXFSZ)
        self.assertEqual((self.files(), self.read("out")), (["out"], b"old"))

    def test_settings_are_read_as_people_type_them(self) -> None:
        self.write("arm.gltf", arm())
        for text, name in (
            (b"rename-clip = bend=it's  # slower", "it's"),
            (b'rename-clip = bend="a #1" ; why', "a #1"),
            (b"rename-clip = 'bend=a#b'", "a#b"),
            ("rename-clip = \u201cbend=a\u201d".encode(), "a"),
            (b"; one\r#two\rrename-clip = bend=a\r", "a"),
            ("rename-clip = bend=\u00e9\r\n".encode("utf-16"), "\u00e9"),
        ):
            found = self.json("info", "arm.gltf", "--settings", self.write("a.ini", text))
            self.assertEqual(found["clips"][0]["name"], name)
        for text, cause in (
            (b"\r\nrename-clip = bend=a #1", "line 2: '#1' may be a comment"),
            (b'rename-clip = "bend=a', "quote is never closed"),
            ("up = z".encode("utf-16-le"), "save it as UTF-8"),
            (b" " * (17 << 20), "limit of 16 MiB"),
        ):
            self.write("a.ini", text)
            self.assertIn(cause, self.refused("info", "arm.gltf", "--settings", "a.ini"))

    def test_numbers_in_the_wrong_unit_get_a_message(self) -> None:
        self.write("slow.bvh", b"HIERARCHY ROOT a { OFFSET 0 0 0 CHANNELS 1 Xposition }\n"
                               b"MOTION Frames: 3 Frame Time: 33.3 0 1 2")
        self.assertIn("must be in seconds", self.refused("info", "slow.bvh"))
        self.assertIn("in millimetres", self.refused("info", CHARACTER, "--max-error", 0.0001))
        done = self.osteon("info", CHARACTER, "--keep-clip", "wave", "--max-error", 0.004)
        self.assertIn("in millimetres", done.stderr)

    def test_a_name_that_no_model_of_a_folder_has_gets_a_warning(self) -> None:
        (self.folder / "art").mkdir()
        self.write("art/arm.gltf", arm())
        self.write("art/stick.bvh", stick())
        done = self.osteon("convert", "art", "--keep-clip", "bend", "--keep-clip", "bned",
                           "-o", "out")
        self.assertEqual(done.stderr,
                         "osteon: warning: art: no model has a clip or a mesh 'bned'\n")
