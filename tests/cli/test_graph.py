"""Animation graphs: their JSON, its mistakes, and `osteon graph`."""

from __future__ import annotations

import json

from support import CHARACTER, ROOT, CommandTest, Json

GRAPH = ROOT / "data" / "character.graph.json"

EVERYTHING = """\
{ // Line 1.
  "parameters": {"speed": 0.5, "turn": 0, "armed": true, "jump": "trigger"},
  "layers": [{
    "name": "base", "start": "stand",
    "states": {
      "move": {"blend": ["speed", "turn"], "sync": "phase", "speed": "2 * speed",
               "clips": {"idle": [0, 0], "walk": [1, -1], "run": [1, 1]}},
      "stand": "idle", /* A clip's name is enough. */
      "pace": {"blend": "turn", "clips": [["walk", -1], ["idle", 0], ["walk", 1]]},
      "leap": {"clip": "run", "loop": "ping-pong", "speed": -1}
    },
    "transitions": [
      {"from": ["stand", "pace"], "to": "move", "when": "speed>=0.1 && !armed"},
      {"from": "*", "to": "leap", "when": "jump", "fade": "inertial", "duration": 0.5},
      {"from": "leap", "to": "stand", "exit_time": 0.75}
    ]
  }, {
    "mode": "additive", "reference": "idle", "reference_time": 0.25, "weight": "armed",
    "mask": {"Chest": 0.5, "RightShoulder": 1}, "states": {"off": null}
  }, {
    "space": "model", "weight": 0.25, "mask": ["Chest"], "states": {"aim": "wave"}
  }]
}
"""

# What to replace in EVERYTHING, with what, and the line and words of the error.
MISTAKES = [
    ('"walk": [1', '"Wlak": [1', 7, "state 'move': no clip 'Wlak'; did you mean 'walk'?"),
    ('"clip": "run"', '"clip": "fly"', 10, "no clip 'fly'; choose from 'idle', 'walk'"),
    ('"to": "leap"', '"to": "laep"', 14, "no state 'laep'; did you mean 'leap'?"),
    ('"start": "stand"', '"start": "Stand"', 4, "did you mean 'stand'?"),
    ("speed>=", "sped>=", 13, "no parameter 'sped'; did you mean 'speed'?"),
    ('"RightShoulder"', '"RightSholder"', 19, "did you mean 'RightShoulder'?"),
    ('"exit_time"', '"exitTime"', 15, "no key 'exitTime'; did you mean 'exit_time'?"),
    ('"ping-pong"', '"pingpong"', 10, "did you mean 'ping-pong'?"),
    ("speed>=", "speed=", 13, "cannot read the condition 'speed=0.1'"),
    ("&&", "||", 13, "one transition for each alternative"),
    ("!armed", "armed > 2", 13, "test it as 'armed' or '!armed'"),
    ('"blend": "turn"', '"blend": "jump"', 9, "'jump' must be a float"),
    ("[1, -1]", "[1, 1]", 7, "'walk' and 'run' are at the same position"),
    ("[1, -1]", "1", 7, "'walk' must be [x, y]"),
    ('"duration": 0.5', '"duration": -1', 14, "duration must be from 0"),
    ('"duration": 0.5', '"duration": "slow"', 14, "'duration' must be a number"),
    ('"weight": 0.25', '"weight": 2', 21, "layer 2: its weight must be from 0 to 1, not 2"),
    ('"mode": "additive",', "", 18, "only an additive layer has a reference"),
    ('{"off": null}', "{}", 17, "at least one state"),
    ('"to": "stand", ', "", 15, "needs the key 'to'"),
    ('"pace": {', '"move": {', 9, "'move' appears twice"),
    ("0.75}", "0.75},", 16, "remove the comma before ']'"),
    ('"stand": "idle",', '"stand": "idle"', 9, "expected a comma"),
    ('"stand": "idle"', '"stand": idle', 8, "double quotes"),
    ("  }]\n}\n", "  }]", 22, "the '{' of line 1 is never closed"),
    ('{"off": null}', "[" * 99, 19, "nested more than"),
    (EVERYTHING, "", 1, "nothing in it"),
    (EVERYTHING, "[]", 1, "must be written in braces"),
]


class GraphTest(CommandTest):
    def graph_file(self, graph: str | Json) -> str:
        text = graph if isinstance(graph, str) else json.dumps(graph)
        return self.write("g.json", text.encode())

    def dot(self, graph: str | Json, *options: str) -> str:
        return self.osteon("graph", CHARACTER, "--graph", self.graph_file(graph), *options).stdout


class Reading(GraphTest):
    def test_every_key_reaches_the_baked_graph(self) -> None:
        dot = self.dot("\ufeff" + EVERYTHING)
        for part in [
            r"speed: float, 0.5 at first\nturn: float, 0 at first\narmed: bool, true at first",
            r's0 [label="stand\nclip idle"]', "start0 -> s0",
            r"move\nblend by speed, turn (phase sync)\nidle at 0, 0\nwalk at 1, -1\nrun at 1, 1",
            r"speed 2 * speed", r"walk at -1\nidle at 0\nwalk at 1", r"ping-pong\nspeed -1",
            r's0 -> s1 [label="speed >= 0.1\n!armed\n0.2 s"]', "s2 -> s1",
            r'any0 -> s3 [label="jump\n0.5 s, inertial"]', r's3 -> s0 [label="after 75%\n0.2 s"]',
            r"against idle at 0.25 s\nweight 1 * armed\nmask: Chest 0.5\nmask: RightShoulder 1",
            r"off\n(empty)", r"in model space\nweight 0.25\nmask: Chest 1",
        ]:
            self.assertIn(part, dot)

    def test_each_mistake_gets_its_line_and_a_hint(self) -> None:
        for old, new, line, words in MISTAKES:
            with self.subTest(new):
                self.assertEqual(EVERYTHING.count(old), 1)
                graph = self.graph_file(EVERYTHING.replace(old, new))
                message = self.refused("convert", CHARACTER, "--graph", graph, "-o", "a.osteon")
                self.assertIn(f"g.json: line {line}: ", message)
                self.assertIn(words, message)

    def test_the_graph_is_baked_into_the_file_and_is_a_dependency(self) -> None:
        self.osteon("convert", CHARACTER, "--graph", GRAPH, "-o", "a.osteon", "--depfile", "a.d")
        self.assertEqual(self.osteon("graph", "a.osteon").stdout, self.dot(GRAPH.read_text()))
        self.assertIn(GRAPH.name.encode(), self.read("a.d"))

    def test_a_graph_names_clips_as_they_are_after_edits(self) -> None:
        graph = {"layers": [{"states": {"go": "jog"}}]}
        edits = ["--rename-clip", "run=jog", "--drop-clip", "idle"]
        self.assertIn(r"go\nclip jog", self.dot(graph, *edits))
        for edit in (["--drop-clip", "run"], ["--rename-clip", "run=jog"]):
            message = self.refused("graph", CHARACTER, "--graph", GRAPH, *edit)
            self.assertIn("no clip 'run'", message)

    def test_names_cannot_break_out_of_their_labels(self) -> None:
        dot = self.dot({"layers": [{"states": {'a"] -> &lt;\n\\': None}}]})
        self.assertIn(r's0 [label="a\"] -> &amp;lt; \\\n(empty)"]', dot)

    def test_a_file_without_a_graph_says_how_to_add_one(self) -> None:
        self.assertIn("--graph", self.refused("graph", CHARACTER))


class Playing(GraphTest):
    def test_a_timeline_drives_the_state_machine(self) -> None:
        trace = self.json("play", CHARACTER, "--graph", GRAPH, "--step", 0.1, "--steps", 100,
                          "--set", "2:wave", "--set", "speed=1.28")
        states = [(state["layer"], state["name"]) for state in trace["states"]]
        self.assertEqual(states, [(0, "move"), (1, "free"), (1, "waving"), (1, "free")])
        self.assertEqual(trace["states"][2]["step"], 20)

    def test_an_unknown_parameter_gets_a_hint(self) -> None:
        message = self.refused("play", CHARACTER, "--graph", GRAPH, "--steps", 1, "--set", "sped=1")
        self.assertIn("no parameter 'sped'; choose from 'speed'", message)
