import json
import os
from fractions import Fraction
from pathlib import Path

import pytest
from support import OR, XOR, golden, printed

from neuralobj import InputError, create_neural_net, create_two_layer_net, load_net

SAVED = Path(__file__).parent / "saved"
EARLIER = (SAVED / "v1-two-layer.json").read_text()


@pytest.mark.parametrize(
    "create",
    [
        lambda epochs: create_neural_net(2, 1, learning_rate=0.3, epochs=epochs),
        lambda epochs: create_two_layer_net(2, 3, 1, epochs=epochs, seed=2**64 - 5),
        lambda epochs: create_two_layer_net(
            2, 3, 1, epochs=epochs, seed=1, bias=-1, output_bias=True, momentum=0.9
        ),
    ],
)
def test_50_epochs_then_a_save_then_50_are_100(create, engine, tmp_path):
    first, whole = create(50), create(100)
    first("train", XOR)
    first("save", tmp_path / "net.json")
    second = load_net(tmp_path / "net.json")
    assert printed(second, "help") == printed(first, "help")
    assert printed(second, "test", XOR) == printed(first, "test", XOR)
    second("train", XOR)
    whole("train", XOR)
    assert repr(second("weights")) == repr(whole("weights"))


def test_exact_numbers_and_specials_come_back(tmp_path):
    net, weights = create_neural_net(6, 1), [[1, 1.0, Fraction(-1, 3), -0.0, 5e-324, 10**300]]
    net("set-weights", weights)
    net("save", tmp_path / "net.json")
    assert repr(load_net(tmp_path / "net.json")("weights")) == repr(weights)
    assert "before" in printed(load_net(tmp_path / "net.json"), "test", [([0] * 6, 0)])

    net = create_neural_net(2, 1, learning_rate=1e300, epochs=1)
    net("train", [((1e300, -1e300), 1)])
    net("save", tmp_path / "net.json")
    json.loads((tmp_path / "net.json").read_text(), parse_constant=pytest.fail)
    assert repr(load_net(tmp_path / "net.json")("weights")) == "[[inf, -inf]]"


# Every later release must open these files. Add new ones beside them; never change them.
def test_version_1_single_layer(rounded_exp):
    net = load_net(SAVED / "v1-single-layer.json")
    assert golden("example-1").endswith(printed(net, "test", [((*x, 0, 0), c) for x, c in OR]))
    assert repr(net("weights")[0][2:]) == "[1, Fraction(1, 3)]"
    assert "(4, 1, learning_rate=0.5, epochs=1000)" in repr(net)


def test_version_1_two_layer():
    net = load_net(SAVED / "v1-two-layer.json")
    assert "learning_rate=0.75, initial_bounds=5.0, epochs=50, shuffle=True, seed=42" in repr(net)
    whole = create_two_layer_net(2, 3, 1, learning_rate=0.75, initial_bounds=5, epochs=100, seed=42)
    for each in (net, whole):
        each("train", XOR)
    assert net("predict", [0.2, 0.7]) == pytest.approx(whole("predict", [0.2, 0.7]), abs=1e-12)


def test_version_2_two_layer():
    net = load_net(SAVED / "v2-two-layer.json")
    options = {"bias": -1.0, "output_bias": True, "momentum": 0.9, "weight_decay": 0.001}
    assert "seed=42, bias=-1.0, output_bias=True, momentum=0.9, weight_decay=0.001" in repr(net)
    whole = create_two_layer_net(2, 3, 1, epochs=20, seed=42, **options)
    for each in (net, whole):
        each("train", XOR)
    assert net("predict", [0.2, 0.7]) == pytest.approx(whole("predict", [0.2, 0.7]), abs=1e-12)


def test_a_failed_save_leaves_the_earlier_file_whole(write, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = write(EARLIER)
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"No space.*file\.txt"):
        create_neural_net(2, 1)("save", path)
    assert list(path.parent.iterdir()) == [path]
    assert path.read_text() == EARLIER


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_a_save_keeps_a_link_and_a_private_mode(write):
    path = write(EARLIER)
    path.chmod(0o600)
    (link := path.with_name("link")).symlink_to(path)
    create_neural_net(2, 1)("save", link)
    assert link.is_symlink()
    assert path.stat().st_mode & 0o777 == 0o600
    assert load_net(path)("weights") == [[1, 1]]


@pytest.mark.parametrize(
    "content",
    ["my notes", '{"format": "other"}', EARLIER + "my notes", b"\x89PNG\0", "[" * 10**5],
    ids=["notes", "other JSON", "a net with notes", "binary", "deep"],
)
def test_a_save_leaves_any_other_file_alone(write, content):
    path = write(content)
    before = path.read_bytes()
    with pytest.raises(InputError, match=r"file\.txt was left as it is"):
        create_neural_net(2, 1)("save", path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("content", ["", "\n", EARLIER], ids=["empty", "blank", "a net"])
def test_a_save_replaces_a_net_or_an_empty_file(write, content):
    path = write(content)
    create_neural_net(2, 1)("save", path)
    assert load_net(path)("weights") == [[1, 1]]


def test_a_session_cannot_save_over_itself(cli, write, monkeypatch):
    text = """(define N (create-neural-net 2 1)) (N 'save "file.txt")"""
    monkeypatch.chdir(write(text).parent)
    assert cli("run", "file.txt")[0] == 2
    assert Path("file.txt").read_text() == text


def test_bad_places_to_save(tmp_path):
    net = create_neural_net(2, 1)
    for place, error in ((tmp_path, InputError), (tmp_path / "no" / "x", OSError), (1, TypeError)):
        with pytest.raises(error):
            net("save", place)


def test_every_cut_is_called_one(write):
    text = (SAVED / "v1-two-layer.json").read_text().rstrip()
    for length in range(1, len(text)):
        with pytest.raises(InputError, match="cut off"):
            load_net(write(text[:length]))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 3', "newer neuralobj, in format version 3"),
        ("neuralobj-net", "other", "not a saved net"),
        ("create_neural_net", "os.system", '"factory" must be'),
        ('"n_in": 4', '"n_in": 5', "W, row 1: expected a list of 5"),
        ('"n_in": 4', '"n_in": 999999999', "limit of 2,000,000"),
        ('"n_in": 4', '"inputs": 4', '"settings" must hold'),
        ('"trained": true', '"trained": 1', '"trained" holds 1'),
        ('"1/3"', '"1/0"', "divides by zero"),
        ('"1/3"', "null", "None is not a weight"),
        ('"1/3"', "1e999999999", "not a finite number"),
        pytest.param('"1/3"', "9" * 10**6, "400 digits", id="long number"),
        pytest.param('"1/3"', "[" * 10**6, "nested deeper|damaged", id="deep"),
        ('"1/3"', "oops", "damaged: line 9"),
    ],
)
def test_files_that_cannot_be_loaded(write, old, new, message):
    text = (SAVED / "v1-single-layer.json").read_text()
    with pytest.raises(InputError, match=rf"file\.txt: .*({message})"):
        load_net(write(text.replace(old, new)))


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "empty"), ("a,b\n1,2", "not a saved net"), (b"\x80\4\0\0K", "binary")],
)
def test_foreign_files(write, content, message):
    with pytest.raises(InputError, match=message):
        load_net(write(content))
