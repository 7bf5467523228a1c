"""Tests of the Python package, which python.bats runs in an empty folder."""

import contextlib
import csv
import ctypes
import datetime
import io
import itertools
import os
import subprocess
import sys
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

    def test_each_version_of_the_stream_opens(self):
        for version in (1, 2):
            with open(TESTDATA / f"tensors/games-v{version}.samples", "rb") as stream:
                batch = joined(plypipe.read_samples(stream))
            self.check_mate(batch)
        for name, values in mate(fields=["default", "tokens", "fen", "id"], context=8).items():
            assert_array_equal(batch[name], values)

    def test_times_and_counters(self):
        batch = mate()
        assert_array_equal(batch["spent"], [np.nan, np.nan, 7, np.nan])
        assert_array_equal(batch["increment"], 2)
        batch = joined(plypipe.batches(["1. Nf3 Nf6 2. e4 a6 *"]))
        assert_array_equal(batch["halfmove_clock"], [0, 1, 2, 0])
        assert_array_equal(batch["increment"], np.nan)

    def test_earlier_boards_follow_the_other_planes_and_are_seen_as_the_present_one(self):
        plain, batch = mate(planes="side")["board"], mate(planes="side", history=2, from_ply=2)["board"]
        assert_array_equal(batch[..., :13], plain[1:])
        assert_array_equal(batch[..., 13:25], plain[:-1, ..., :12])
        assert_array_equal(batch[1:, ..., 25:], plain[:-2, ..., :12])
        self.assertFalse(batch[0, ..., 25:].any())
        blacks = mate(view="mover", history=1)["board"][3, ..., 12:]
        assert_array_equal(blacks, np.roll(plain[2, ::-1, :, :12], 6, axis=2))

    def test_tokens_are_the_moves_so_far(self):
        def texts(**options):
            return [" ".join(spelt(row)) for row in mate(fields="tokens", context=3, **options)["tokens"]]

        self.assertEqual(
            texts(), ["<bos> <eos> <eos>", "<bos> f2f3 <eos>", "<bos> f2f3 e7e5", "f2f3 e7e5 g2g4"]
        )
        self.assertEqual(texts(view="mover")[1], "<bos> f7f6 <eos>")
        self.assertEqual(spelt(mate(fields="tokens", context=2)["tokens"][3]), ["e7e5", "g2g4"])

    def test_shares_are_by_id_and_zero_where_there_are_none(self):
        game = '[MoveShares "- e7e5:0.75,g8f6:0.25"]\n\n1. e4 e5 *'
        shares = joined(plypipe.batches([game], fields="shares", view="mover"))["shares"]
        assert_array_equal(shares.sum(1), [0, 1])
        self.assertEqual(spelt(shares[1].argsort()[-2:]), ["g1f3", "e2e4"])

    def test_a_position_without_a_move_is_a_sample(self):
        Path("some.epd").write_text("k7/8/8/8/8/8/8/KQ6 b - - ce -900;\nk7/8/8/8/8/8/8/KQ6 w - - bm Qb6;\n")
        batch = joined(plypipe.batches("some.epd", fields=["default", "fen"]))
        assert_array_equal(batch["move"], [-1, plypipe.vocabulary().index("b1b6")])
        assert_array_equal(batch["eval"], [900, np.nan])
        self.assertEqual((batch["fen"][0], batch["legal"][0].sum()), ("k7/8/8/8/8/8/8/KQ6 b - - 0 1", 1))

    def test_id_and_ply_join_samples_to_rows_on_any_rank(self):
        Path("named.jsonl").write_text('{"id":"Zo\u00eb","moves":"e4 c5"}\n{"moves":"d4"}\n')
        files = ["named.jsonl", SAMPLE]
        rows = subprocess.check_output(["gamemoves", "--columns=id,ply,fen", *files], text=True).splitlines()
        parts = (plypipe.batches(files, fields="id,ply,fen", rank=(n, 2)) for n in range(2))
        samples = zip(*joined(itertools.chain(*parts)).values(), strict=True)
        self.assertCountEqual(["\t".join(map(str, sample)) for sample in samples], rows[1:])
        with self.assertRaisesRegex(plypipe.ToolError, "128 bytes at most"):
            list(plypipe.batches({"id": "x" * 129, "moves": "e4"}, fields="id"))

    def test_the_move_table_counts_squares_as_the_board_does(self):
        table, names = plypipe.move_table(), plypipe.vocabulary()
        self.assertEqual([column[names.index("b7a8r")] for column in table.values()], [9, 0, 3])
        batch = joined(plypipe.batches(SAMPLE, view="mover", limit=3))
        own = batch["board"][..., :6].any(3).reshape(-1, 64)
        rows, moves = batch["legal"].nonzero()
        self.assertTrue(own[rows, table["origin"][moves]].all())
        self.assertFalse(own[rows, table["target"][moves]].any())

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
        stream = joined(plypipe.batches(SAMPLE, fields="default,tokens", history=1, per_game=9, shuffle=100))
        options = ["--fields=default,tokens", "--history=1", "--per-game=9", "--shuffle=100"]
        subprocess.run(["pos2tensor", "--format=npy", *options, SAMPLE, "-o", "a.npy"], check=True)
        for name, values in stream.items():
            assert_array_equal(np.load("a.npy")[name], values)

    def test_a_shuffle_keeps_every_sample_and_an_epoch_keeps_the_split(self):
        plain, first, second = keys(split="test"), *(keys(split="test", shuffle=99, epoch=n) for n in (0, 1))
        self.assertCountEqual(first, plain)
        self.assertCountEqual(second, plain)
        self.assertEqual(len({tuple(order) for order in (plain, first, second)}), 3)

    def test_an_epoch_mixes_the_same_games_anew(self):
        first, second = (keys(shuffle_games=True, limit=9, epoch=n) for n in (0, 1))
        self.assertCountEqual(first, second)
        self.assertNotEqual(first, second)

    def test_per_game_draws_from_the_whole_game(self):
        some = keys(per_game=2, plies=(10, None))
        self.assertEqual(len(set(some)), 2 * len({game for game, _ in keys(plies=(10, None))}))
        self.assertGreater(np.mean([ply for _, ply in some]), 15)


class Work(unittest.TestCase):
    def test_ranks_share_out_the_samples(self):
        for options in ({}, {"limit": 20, "shuffle_games": True}, {"dedupe_positions": True, "shard": "1/2"}):
            self.assertCountEqual(sum((keys(rank=(n, 3), **options) for n in range(3)), []), keys(**options))
        with mock.patch.dict(os.environ, RANK="1", WORLD_SIZE="2"):
            from_environment = keys()
        self.assertEqual(from_environment, keys(rank=(1, 2)))

    def test_ranks_get_equally_many_batches(self):
        moves = ["Nf3", "Nf6", "Ng1", "Ng8"] * 4
        for samples, size in ((2, 4), (7, 1), (11, 4), (12, 4), (13, 4), (14, 2), (16, 4)):
            game = {"moves": " ".join(moves[:samples])}
            ranks = [
                [b["ply"] for b in plypipe.batches(game, size, fields="ply", rank=(n, 3))] for n in range(3)
            ]
            self.assertEqual(len({len(batches) for batches in ranks}), 1)
            plies = [ply for batches in ranks for batch in batches for ply in batch]
            kept = samples // 3 * 3 if size == 1 or samples < 3 else samples
            self.assertCountEqual(plies, range(1, kept + 1))

    def test_quotas_hold_over_all_ranks(self):
        games = [{"white": "Heron", "moves": f"{file}{rank}"} for file in "abcdefgh" for rank in "34"]
        ranks = [(n, 4) for n in range(4)]
        self.assertEqual(sum(len(list(plypipe.games(games, per_player=5, rank=rank))) for rank in ranks), 5)
        parts = (plypipe.batches(games, per_player=5, rank=rank) for rank in ranks)
        self.assertEqual(len(joined(itertools.chain(*parts))["move"]), 5)

    def test_a_list_is_spelt_as_the_tool_wants_it(self):
        Path("own.csv").write_text('weiss,schwarz,moves,result\n"Doe, J",Bob,e4 e5,1-0\n')
        options = {"field": ["white=weiss", "black=schwarz"], "white": ["Doe, J", "x"], "plies": (2, None)}
        self.assertEqual([game["black"] for game in plypipe.games("own.csv", **options)], ["Bob"])
        self.assertEqual(
            len(joined(plypipe.batches("own.csv", result={"white", "draw"}, **options))["ply"]), 2
        )
        self.assertEqual(len(joined(plypipe.batches("own.csv", field=options["field"]))["ply"]), 2)

    def test_games_may_be_at_hand(self):
        expected = joined(plypipe.batches(SAMPLE))
        texts = ("[Event " + text for text in SAMPLE.read_text().split("[Event ")[1:])
        with open(SAMPLE, "rb") as lines:
            for games in (plypipe.games(SAMPLE), texts, lines):
                np.testing.assert_equal(joined(plypipe.batches(games)), expected)
        row = {
            "WhiteElo": np.int16(1612),
            "BlackElo": np.nan,
            "UTCDate": datetime.date(2024, 5, 6),
            "movetext": "1. e4 e5",
        }
        assert_array_equal(joined(plypipe.batches([row], date="2024-05"))["elo"], [1612, -1])
        self.assertEqual(len(list(plypipe.games(itertools.repeat(row), limit=3))), 3)

    def test_an_iterable_that_fails_is_not_taken_for_whole(self):
        def download():
            yield "1. e4 e5 *"
            raise BrokenPipeError("the line is down")

        with self.assertRaisesRegex(BrokenPipeError, "the line is down"):
            list(plypipe.batches(download()))
        with self.assertRaisesRegex(TypeError, "item 1 is a NoneType"):
            list(plypipe.batches(["1. e4 *", None]))

    def test_games_are_records(self):
        self.assertEqual(len(list(plypipe.games([SAMPLE, SAMPLE]))), 120)
        self.assertEqual({game["result"] for game in plypipe.games(SAMPLE, result=["white"])}, {"1-0"})

    def test_a_failure_anywhere_raises_with_the_tools_message(self):
        Path("cut.zst").write_bytes(subprocess.check_output(["zstd", "-c", SAMPLE])[:-9])
        for source, message in (
            (plypipe.batches("typo.pgn"), "typo.pgn"),
            (plypipe.batches("typo.pgn", elo="1:"), "typo.pgn"),
            (plypipe.batches(["my typo.pgn"]), "my typo.pgn"),
            (plypipe.batches(SAMPLE, view="black"), "--view"),
            (plypipe.batches(SAMPLE, elo="1:", from_ply=-1), "--from-ply"),
            (plypipe.batches(SAMPLE, colour="red"), "--colour"),
            (plypipe.batches("cut.zst", split="train"), "cut.zst"),
            (plypipe.games("cut.zst"), "cut.zst"),
        ):
            with self.assertRaisesRegex(plypipe.ToolError, message):
                list(source)

    def test_streams_join_and_a_cut_one_raises(self):
        for version in (1, 2):
            whole = (TESTDATA / f"tensors/games-v{version}.samples").read_bytes()
            self.assertEqual(len(joined(plypipe.read_samples(io.BytesIO(whole * 2)))["ply"]), 8)
            for size in (0, 20, len(whole) - 100, len(whole) - 4):
                with self.assertRaises(EOFError):
                    list(plypipe.read_samples(io.BytesIO(whole[:size])))

    def test_leaving_early_shows_the_warnings_and_leaves_no_process(self):
        adopt_orphans = 36  # PR_SET_CHILD_SUBREAPER, as process 1 of a container does.
        self.assertEqual(ctypes.CDLL(None).prctl(adopt_orphans, 1, 0, 0, 0), 0)
        Path("bad.pgn").write_text("1. e4 e4 *\n\n1. d4 *\n")
        source = plypipe.batches(["bad.pgn", *[SAMPLE] * 50], 8, plies="1:")
        next(source)
        with contextlib.redirect_stderr(io.StringIO()) as warnings:
            source.close()
        self.assertIn("bad.pgn", warnings.getvalue())
        with self.assertRaises(ChildProcessError):
            os.wait()


class Asking(unittest.TestCase):
    FEN = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"
    # Its first choice tells what it was told.
    ECHO = """import os, numpy, plypipe
print(os.getpid(), file=open("pids", "a"))
def answer(batch):
    assert (batch["elo"] != 13).all(), "unlucky"
    places = batch["legal"].cumsum(1)
    return (places == batch["elo"][:, None] // 100) + (places == batch["ply"][:, None]) / 2
plypipe.serve(answer)"""

    def echo(self, **options):
        Path("echo.py").write_text(self.ECHO)
        Path("pids").write_text("")
        return plypipe.Model(f"exec:{sys.executable} echo.py", **options)

    def test_predict_agrees_with_movepredict(self):
        table = subprocess.check_output(
            ["movepredict", "--model=human", "--option=UCI_Elo=1500"], input="1. e4 c5 *", text=True
        )
        row = list(csv.DictReader(table.splitlines(), delimiter="\t"))[1]
        moves, by_fen, mate = plypipe.predict(
            ["1. e4", self.FEN, "1. f3 e5 2. g4 Qh4#"], model="human", elo=1500
        )
        self.assertAlmostEqual(moves["c7c5"], float(row["probability"]), places=5)
        self.assertEqual(
            (next(iter(moves)), len(moves), by_fen.keys(), mate), (row["choice"], 20, moves.keys(), {})
        )
        self.assertAlmostEqual(sum(by_fen.values()), 1, places=4)

    def test_a_model_stays_open_and_is_told_games_and_ratings(self):
        def told(*arguments):
            return [" ".join(list(moves)[:2]) for moves in model.predict(*arguments)]

        pgn = '[Site "https://lichess.org/abcdefgh"]\n[BlackElo "500"]\n\n1. e4 *'
        row = {"Site": "https://lichess.org/abcdefgh", "GameId": "x", "BlackElo": 500, "movetext": "1. e4"}
        with self.echo() as model:
            self.assertEqual(told([pgn, row, {"moves": "e2e4", "black_elo": 500}]), ["b8a6 a7a6"] * 3)
            self.assertEqual(
                told([pgn, row, self.FEN], [300, 400, 600]), ["b7b5 a7a6", "b7b6 a7a6", "b8c6 a7a5"]
            )
            self.assertEqual(told([]), [])
            self.assertEqual(len(model.predict([self.FEN] * 1200)), 1200)
        with self.echo(elo=300) as model:
            self.assertEqual(told(pgn), ["b7b5 a7a6"])
            self.assertEqual(told(pgn), ["b7b5 a7a6"])
        self.assertEqual(len(Path("pids").read_text().split()), 1)
        with self.assertRaises(ChildProcessError):
            os.wait()

    def test_a_failure_raises_and_the_next_call_works(self):
        with self.assertRaisesRegex(plypipe.ToolError, "typo"):
            plypipe.Model("typo")
        with self.echo() as model:
            with self.assertRaisesRegex(plypipe.ToolError, "Ke7"):
                model.predict([self.FEN, "1. e4 Ke7"])
            with self.assertRaisesRegex(plypipe.ToolError, "unlucky"):
                model.predict(self.FEN, 13)
            self.assertEqual(len(model.predict(self.FEN)[0]), 20)


if __name__ == "__main__":
    unittest.main()
