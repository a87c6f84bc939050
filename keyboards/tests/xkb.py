"""Types on the generated XKB layout and Compose table with libxkbcommon, as a Wayland program would.

Usage: xkb.py FOLDER, where FOLDER has the targets `xkb`, `xcompose` and `manifest` in folders of those names.
"""

import ctypes
import json
import os
import subprocess
import sys
from ctypes import c_char_p, c_int, c_size_t, c_uint32, c_void_p
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

VARIANTS = ["us", "gb", "de", "fr", "es"]
MODIFIERS = {"Caps": "CAPS", "Shift": "LFSH", "AltGr": "RALT"}
ROWS = {"AE": 12, "AD": 12, "AC": 11, "AB": 10}
KEYS = ["TLDE", "BKSL", *(f"{row}{at:02}" for row, count in ROWS.items() for at in range(1, count + 1)), "LSGT"]
DEAD_KEYS = {"dead_circumflex": "^", "dead_acute": "´", "dead_grave": "`"}

LIBRARY = ctypes.CDLL("libxkbcommon.so.0")


def function(name: str, result: Any, *arguments: Any) -> Any:
    found = getattr(LIBRARY, f"xkb_{name}")
    found.restype, found.argtypes = result, arguments
    return found


CONTEXT = function("context_new", c_void_p, c_int)(0)
new_keymap = function("keymap_new_from_string", c_void_p, c_void_p, c_char_p, c_int, c_int)
key_code = function("keymap_key_by_name", c_uint32, c_void_p, c_char_p)
new_state = function("state_new", c_void_p, c_void_p)
update_key = function("state_update_key", c_int, c_void_p, c_uint32, c_int)
keysym_of_key = function("state_key_get_one_sym", c_uint32, c_void_p, c_uint32)
code_of_keysym = function("keysym_to_utf32", c_uint32, c_uint32)
named_keysym = function("keysym_from_name", c_uint32, c_char_p, c_int)
new_table = function("compose_table_new_from_buffer", c_void_p, c_void_p, c_char_p, c_size_t, c_char_p, c_int, c_int)
new_composer = function("compose_state_new", c_void_p, c_void_p, c_int)
feed = function("compose_state_feed", c_int, c_void_p, c_uint32)
composed = function("compose_state_get_utf8", c_int, c_void_p, c_char_p, c_size_t)


def main(folder: Path) -> None:
    characters = json.loads((folder / "manifest/manifest.json").read_text())["characters"]
    sequences = {it["glyph"]: it["keys"] for it in characters if it["keys"]}
    for variant in VARIANTS:
        check_variant(folder / "xkb", variant, set(sequences))
    listed = ElementTree.parse(folder / "xkb/rules/evdev.xml").iter("name")
    assert [it.text for it in listed] == ["burin", *VARIANTS[1:]]
    check_compose(folder / "xcompose/XCompose", sequences)
    print(f"XKB's {len(VARIANTS)} variants and Compose type all {len(sequences)} glyphs")


def xkbcli(folder: Path, *arguments: str) -> str:
    """It exits with 0 even when it fails, so anything on standard error counts as a failure."""
    environment = {**os.environ, "XKB_CONFIG_EXTRA_PATH": str(folder)}
    done = subprocess.run(["xkbcli", *arguments], env=environment, capture_output=True, text=True, check=True)
    assert not done.stderr, done.stderr
    return done.stdout


class Keyboard:
    def __init__(self, folder: Path, *names: str) -> None:
        self.keymap = new_keymap(CONTEXT, xkbcli(folder, "compile-keymap", *names).encode(), 1, 0)
        assert self.keymap, f"{names} doesn't compile"

    def press(self, held: list[str], key: str, tapped: tuple[str, ...] = ()) -> int:
        """The keysym of a key, after the keys in `tapped` have gone down together and come up again."""
        state = new_state(self.keymap)
        for names, is_down in [(tapped, 1), (tapped, 0), (held, 1)]:
            for name in names:
                update_key(state, key_code(self.keymap, name.encode()), is_down)
        return int(keysym_of_key(state, key_code(self.keymap, key.encode())))


def label(keysym: int) -> str:
    dead = {named_keysym(name.encode(), 0): accent for name, accent in DEAD_KEYS.items()}
    return dead.get(keysym, chr(code_of_keysym(keysym)))


def check_variant(folder: Path, variant: str, glyphs: set[str]) -> None:
    names = ["--layout", "burin", *([] if variant == "us" else ["--variant", variant])]
    base, burin = Keyboard(folder, "--layout", variant), Keyboard(folder, *names)

    chords = [[], ["LFSH"]] + ([] if variant == "us" else [["RALT"], ["RALT", "LFSH"]])
    for key in KEYS:
        for held in chords:
            assert burin.press(held, key) == base.press(held, key), f"{variant} changes {held} {key}"
    locked = {base.press([], key, ("CAPS",)) for key in KEYS}
    kept = {burin.press(held, key, lock) for key in KEYS for held in chords for lock in [(), ("LFSH", "RTSH")]}
    assert locked <= kept, f"{variant} loses a capital"
    assert label(burin.press([], "AD03", ("LFSH", "RTSH"))) == "E", f"{variant} can't lock capitals"

    keys = {label(base.press([], key)): key for key in reversed(KEYS)}
    typed = set()
    for line in (folder / f"keys-{variant}.txt").read_text().splitlines():
        glyph, _, chord = line.split()
        held = [MODIFIERS[name] for name in chord[:-2].split("+")]
        assert label(burin.press(held, keys[chord[-1]])) == glyph, f"{variant}: {line}"
        typed.add(glyph)
    assert typed == glyphs
    # `←` has a keysym with a name, and `⍳` doesn't.
    for glyph in "←⍳":
        assert "Burin" in xkbcli(folder, "how-to-type", *names, hex(ord(glyph))), f"{variant}: xkbcli misses {glyph}"


def check_compose(path: Path, sequences: dict[str, str]) -> None:
    text = path.read_bytes()
    table = new_table(CONTEXT, text, len(text), b"en_US.UTF-8", 1, 0)
    assert table, "the Compose table doesn't parse"

    def compose(presses: int, keys: str) -> str:
        composer, result = new_composer(table, 0), ctypes.create_string_buffer(16)
        for keysym in [named_keysym(b"Multi_key", 0)] * presses + [ord(key) for key in keys]:
            feed(composer, keysym)
        composed(composer, result, len(result))
        return result.value.decode()

    for glyph, keys in sequences.items():
        assert glyph in (compose(2, keys), compose(2, keys + " ")), f"Compose doesn't type {glyph}"
    assert compose(1, "'e") == "é", "the locale's own sequences are lost"


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
