"""Graphviz, NetworkX and Python's csv read what `statewalk export` writes."""

import csv
import io
import json
import os
import random
import subprocess
import unittest
import xml.etree.ElementTree as xml
from collections import Counter
from pathlib import Path

import networkx as nx

HERE = Path(__file__).parent
# Each has a graph that is quick to build whole, and a depth at which Graphviz lays it out quickly.
PUZZLES = json.loads((HERE / "puzzles.json").read_text(encoding="utf-8"))
LABELS = json.loads((HERE / "labels.json").read_text(encoding="utf-8"))
SHOWN_CONTROLS = str.maketrans({0: "␀", 7: "␇", 27: "␛"})


def run(command, stdin=None, status=0):
    done = subprocess.run(command, input=stdin, capture_output=True, timeout=100)
    assert done.returncode == status, f"{command}: status {done.returncode}: {done.stderr.decode()}"
    return done


def statewalk(command, puzzle, *flags, status=0):
    arguments = [os.environ["STATEWALK"], command, *puzzle["arguments"], *flags]
    return run(arguments, puzzle.get("input", "").encode(), status).stdout


def chain(labels):
    nodes = [{"id": label, "start": label == labels[0], "goal": label == labels[-1]} for label in labels]
    edges = [{"source": a, "target": b} for a, b in zip(labels, labels[1:])]
    return {"arguments": ["graph"], "input": json.dumps({"directed": True, "nodes": nodes, "edges": edges})}


def load(puzzle, form, *flags, status=0):
    data = statewalk("export", puzzle, "--format", form, *flags, status=status)
    if form == "json":
        return nx.node_link_graph(json.loads(data))
    return nx.read_graphml(io.BytesIO(data), force_multigraph=True)


def having(graph, flag):
    return {node for node, value in graph.nodes(data=flag) if value}


class NetworkX(unittest.TestCase):
    def test_finds_what_analyze_and_solve_find(self):
        for puzzle in PUZZLES:
            expected = json.loads(statewalk("analyze", puzzle, "--format", "json"))
            self.assertAlmostEqual(float(statewalk("solve", puzzle)), expected["optimal_cost"])
            for form in ["json", "graphml"]:
                with self.subTest(puzzle=puzzle["arguments"], form=form):
                    self.compare(load(puzzle, form), expected)

    def compare(self, graph, expected):
        self.assertIs(graph.graph["complete"], True)
        self.assertEqual(graph.graph["version"], 1)
        starts, goals = having(graph, "start"), having(graph, "goal")
        to_goal = nx.multi_source_dijkstra_path_length(graph.reverse(copy=False), goals)
        layers = list(nx.bfs_layers(graph, starts))
        found = {
            "states": len(graph),
            "transitions": graph.number_of_edges(),
            "goals": len(goals),
            "dead_ends": len(graph) - len(to_goal),
            "components": nx.number_strongly_connected_components(graph),
            "layers": [len(layer) for layer in layers],
        }
        self.assertEqual(found, {name: expected[name] for name in found})
        self.assertAlmostEqual(min(to_goal[start] for start in starts), expected["optimal_cost"])
        self.assertAlmostEqual(max(to_goal.values()), expected["hardest_cost"])
        for depth, layer in enumerate(layers):
            for node in layer:
                fields = graph.nodes[node]
                self.assertEqual(fields["depth"], depth)
                self.assertAlmostEqual(fields.get("cost_to_goal"), to_goal.get(node))
                self.assertIs(fields["expanded"], True)
                self.assertIsInstance(fields.get("key", ""), str)

    def test_counts_the_same_optimal_solutions(self):
        snake = PUZZLES[0]
        graph = load(snake, "json")
        (start,), (goal,) = having(graph, "start"), having(graph, "goal")
        paths = list(nx.all_shortest_paths(graph, start, goal))
        analysis = json.loads(statewalk("analyze", snake, "--format", "json"))
        self.assertEqual(analysis["optimal_solutions"], str(len(paths)))
        on_paths = {graph.nodes[node]["key"] for path in paths for node in path}
        self.assertEqual({key for _, key in load(snake, "json", "--optimal").nodes(data="key")}, on_paths)

    def test_loads_a_graph_that_a_limit_cut_short(self):
        for form in ["json", "graphml"]:
            graph = load(PUZZLES[0], form, "--max-states", "7", status=3)
            self.assertEqual((graph.graph["complete"], graph.graph["cut"]), (False, "max-states"))
            self.assertTrue(1 < len(graph) <= 7)

    def test_reads_labels_as_text(self):
        for form, shown in [("json", {}), ("graphml", SHOWN_CONTROLS)]:
            labels = [label for _, label in load(chain(LABELS), form).nodes(data="label")]
            self.assertEqual(labels, [label.translate(shown) for label in LABELS])


class Csv(unittest.TestCase):
    def rows(self, puzzle):
        text = statewalk("export", puzzle, "--format", "csv").decode()
        return list(csv.DictReader(io.StringIO(text, newline=""), strict=True))

    def test_holds_the_same_edges_as_the_json(self):
        for puzzle in PUZZLES:
            edges = Counter((row["source"], row["target"], float(row["weight"])) for row in self.rows(puzzle))
            self.assertEqual(edges, Counter(load(puzzle, "json").edges(data="weight")))

    def test_guards_formulas(self):
        labels = LABELS[1:]
        expected = ["'" * (label[0] in "=@") + label.translate(SHOWN_CONTROLS) for label in labels]
        self.assertEqual([row["target_label"] for row in self.rows(chain(LABELS))], expected)


class Graphviz(unittest.TestCase):
    def render(self, puzzle, form, *flags):
        done = run(["dot", f"-T{form}"], statewalk("export", puzzle, *flags))
        self.assertEqual(done.stderr, b"")
        return done.stdout

    def assert_ranked_by_depth(self, puzzle, *flags):
        drawing = json.loads(self.render(puzzle, "json0", *flags))
        graph = load(puzzle, "json", *flags)
        nodes = [item for item in drawing["objects"] if "pos" in item]
        self.assertEqual((len(nodes), len(drawing.get("edges", []))), (len(graph), len(graph.edges)))
        ranks = sorted({(-float(node["pos"].split(",")[1]), int(node["depth"])) for node in nodes})
        self.assertEqual([depth for _, depth in ranks], list(range(len(ranks))))

    def test_ranks_each_puzzle_by_depth(self):
        for puzzle in PUZZLES:
            with self.subTest(puzzle=puzzle["arguments"]):
                self.assert_ranked_by_depth(puzzle, "--max-depth", str(puzzle["depth"]))
                self.assert_ranked_by_depth(puzzle, "--optimal")

    def test_ranks_tangled_graphs_by_depth(self):
        pick = random.Random(1).randrange
        nodes = [{"id": n, "start": n < 2, "goal": n == 19} for n in range(20)]
        for case in range(40):
            edges = [{"source": pick(20), "target": pick(20), "weight": pick(9)} for _ in range(45)]
            graph = {"directed": True, "multigraph": True, "nodes": nodes, "edges": edges}
            with self.subTest(case=case):
                self.assert_ranked_by_depth({"arguments": ["graph"], "input": json.dumps(graph)})

    def test_marks_an_optimal_path(self):
        for puzzle in PUZZLES:
            edges = json.loads(self.render(puzzle, "json0", "--optimal"))["edges"]
            marked = sum(float(edge["cost"]) for edge in edges if "penwidth" in edge)
            self.assertAlmostEqual(marked, float(statewalk("solve", puzzle)))

    def node_texts(self, labels):
        groups = xml.fromstring(self.render(chain(labels), "svg")).iterfind(".//{*}g[@class='node']")
        return ["\n".join(text.text for text in group.iterfind(".//{*}text")) for group in groups]

    def test_draws_labels_as_text(self):
        expected = [label.translate(SHOWN_CONTROLS) for label in LABELS]
        self.assertEqual(self.node_texts(LABELS), expected)

    def test_draws_a_very_long_label(self):
        label = "é&" * 20_000
        self.assertEqual(self.node_texts([label, "end"])[0].replace("\n", ""), label)


if __name__ == "__main__":
    unittest.main()
