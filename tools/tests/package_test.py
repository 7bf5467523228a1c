"""Tests of the Python package, which python.bats runs in an empty folder."""

import io
import os
import subprocess
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
from numpy.testing import assert_array_equal

import plypipe

TESTDATA = Path(__file__).parents[2] / "testdata"
SAMPLE = TESTDATA / "sample.pgn"
MATE = """[WhiteElo "1500"]
[TimeControl "60+2"]

1. f3 {[%eval -0.6] [%clk 0:01:00]} e5 {[%clk 0:00:20]} 2. g4 {[%eval #-1] [%clk 0:00:55]} Qh4# 0-1
"""


def joined(batches):
    batches = list(batches)
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def mate(**options):
    Path("-mate.pgn").write_text(MATE)
    return joined(plypipe.batches("-mate.pgn", **options))


def keys(**options):
    samples = joined(plypipe.batches(SAMPLE, fields=["game", "ply"], **options))
    return list(zip(samples["game"], samples["ply"], strict=True))


def spelt(ids):
    names = plypipe.vocabulary()
    return [names[number] for number in ids]


class Samples(unittest.TestCase):
    def check_mate(self, batch):
        self.assertEqual(spelt(batch["move"]), ["f2f3", "e7e5", "g2g4", "d8h4"])
        self.assertEqual((batch["board"].shape, batch["legal"].dtype), ((4, 8, 8, 12), bool))
        assert_array_equal(batch["board"][:, 6, 5, 0], [1, 0, 0, 0])
        assert_array_equal(batch["legal"].sum(1), [20, 20, 19, 30])
        assert_array_equal(batch["elo"], [1500, -1, 1500, -1])
        assert_array_equal(batch["opponent_elo"], [-1, 1500, -1, 1500])
        assert_array_equal(batch["clock"], [np.nan, np.nan, 60, 20])
        assert_array_equal(batch["opponent_clock"], [np.nan, 60, 20, 55])
        assert_array_equal(batch["eval"], [np.nan, -60, np.nan, -9999])
        for name, values in {"result": -1, "speed": 2, "ply": [1, 2, 3, 4], "side": [0, 1, 0, 1]}.items():
            assert_array_equal(batch[name], values)

    def test_a_sample_is_the_position_before_its_move(self):
        self.check_mate(mate(batch_size=3))

    def test_the_first_version_of_the_stream_opens(self):
        with open(TESTDATA / "tensors/games-v1.samples", "rb") as stream:
            self.check_mate(joined(plypipe.read_samples(stream)))

    def test_the_mover_sees_board_moves_and_values_from_their_side(self):
        batch = mate(view="mover", planes=["side"])
        self.assertEqual(spelt(batch["move"]), ["f2f3", "e2e4", "g2g4", "d1h5"])
        self.assertTrue(batch["legal"][range(4), batch["move"]].all())
        assert_array_equal(batch["result"], [-1, 1, -1, 1])
        assert_array_equal(batch["board"][:, 0, 0, 12], [1, 0, 1, 0])

    def test_moves_are_left_out(self):
        assert_array_equal(mate(from_ply=2, min_clock=30)["ply"], [2, 3])
        assert_array_equal(mate(drop_early=1)["ply"], [2, 3, 4])
        Path("back.pgn").write_text("1. Nf3 Nf6 2. Ng1 Ng8 3. e4 d5 4. exd5 *")
        batch = joined(plypipe.batches("back.pgn", drop_repeats=True, drop_captures=True))
        assert_array_equal(batch["ply"], [1, 2, 3, 4, 6])

    def test_npy_holds_the_same_fields(self):
        stream = joined(plypipe.batches(SAMPLE, shuffle=100))
        fields = "--fields=" + ",".join(stream)
        subprocess.run(
            ["pos2tensor", "--format=npy", fields, "--shuffle=100", SAMPLE, "-o", "a.npy"], check=True
        )
        for name, values in stream.items():
            assert_array_equal(np.load("a.npy")[name], values)

    def test_a_shuffle_keeps_every_sample_and_an_epoch_keeps_the_split(self):
        plain, first, second = keys(split="test"), *(keys(split="test", shuffle=99, epoch=n) for n in (0, 1))
        self.assertCountEqual(first, plain)
        self.assertCountEqual(second, plain)
        self.assertEqual(len({tuple(order) for order in (plain, first, second)}), 3)

    def test_per_game_draws_from_the_whole_game(self):
        some = keys(per_game=2, plies=(10, None))
        self.assertEqual(len(set(some)), 2 * len({game for game, _ in keys(plies=(10, None))}))
        self.assertGreater(np.mean([ply for _, ply in some]), 15)


class Work(unittest.TestCase):
    def test_ranks_share_out_the_samples(self):
        for options in ({}, {"limit": 20, "shuffle_games": True}, {"split": "train"}):
            self.assertCountEqual(sum((keys(rank=(n, 3), **options) for n in range(3)), []), keys(**options))
        with mock.patch.dict(os.environ, RANK="1", WORLD_SIZE="2"):
            from_environment = keys()
        self.assertEqual(from_environment, keys(rank=(1, 2)))

    def test_games_are_records(self):
        self.assertEqual(len(list(plypipe.games([SAMPLE, SAMPLE]))), 120)
        self.assertEqual({game["result"] for game in plypipe.games(SAMPLE, result=["white"])}, {"1-0"})

    def test_a_failure_anywhere_raises_with_the_tools_message(self):
        Path("cut.zst").write_bytes(subprocess.check_output(["zstd", "-c", SAMPLE])[:-9])
        for source, message in (
            (plypipe.batches("typo.pgn"), "typo.pgn"),
            (plypipe.batches("typo.pgn", elo="1:"), "typo.pgn"),
            (plypipe.batches(SAMPLE, colour="red"), "--colour"),
            (plypipe.batches("cut.zst", split="train"), "cut.zst"),
            (plypipe.games("cut.zst"), "cut.zst"),
        ):
            with self.assertRaisesRegex(plypipe.ToolError, message):
                list(source)

    def test_streams_join_and_a_cut_one_raises(self):
        whole = (TESTDATA / "tensors/games-v1.samples").read_bytes()
        self.assertEqual(len(joined(plypipe.read_samples(io.BytesIO(whole * 2)))["ply"]), 8)
        for size in (0, 20, len(whole) - 100, len(whole) - 4):
            with self.assertRaises(EOFError):
                list(plypipe.read_samples(io.BytesIO(whole[:size])))

    def test_leaving_early_leaves_no_child(self):
        source = plypipe.batches([SAMPLE] * 50, 8, elo="1:")
        next(source)
        source.close()
        with self.assertRaises(ChildProcessError):
            os.wait()


if __name__ == "__main__":
    unittest.main()
