import cv2
import numpy as np
import pytest

from docs_db.llah.blobs import Blobs, find_blobs, neighbours
from docs_db.llah.keys import arrangements


def scattered(count, seed):
    rng = np.random.default_rng(seed)
    return Blobs(
        rng.uniform(0, 500, (count, 2)) @ [1, 1j], np.ones(count, complex), rng.uniform(20, 200, count)
    )


def test_each_word_gives_one_blob_with_its_centre_and_length_in_uneven_light():
    image = np.full((80, 300), 255, np.uint8)
    for left, letters in ((20, 4), (70, 9), (200, 2)):
        for letter in range(letters):
            cv2.rectangle(image, (left + 4 * letter, 38), (left + 4 * letter + 1, 42), (0,), cv2.FILLED)
    blobs = find_blobs((image * np.linspace(0.3, 0.9, 300)).astype(np.uint8), 2)
    blobs = blobs[blobs.centre.real.argsort()]
    assert blobs.centre == pytest.approx([26.5 + 40j, 86.5 + 40j, 202.5 + 40j], abs=0.6)
    assert 2 * abs(blobs.reach[:2]) == pytest.approx([14, 34], abs=3)


@pytest.mark.parametrize("seed", range(3))
def test_neighbours_are_those_of_a_full_sort(seed):
    blobs = scattered(80, seed)
    nearest = abs(blobs.centre[:, None] - blobs.centre).argsort(axis=1)[:, 1:7]
    assert neighbours(blobs, np.arange(80), 6).tolist() == nearest.tolist()


@pytest.mark.parametrize("seed", range(10))
def test_keys_and_the_order_of_their_blobs_survive_any_affine_map(seed):
    blobs, rng = scattered(7, seed), np.random.default_rng(seed)
    turn, squash = 2 * np.exp(1j * rng.uniform(0, 7)), 0.6 * np.exp(1j * rng.uniform(0, 7))
    mapped = Blobs(turn * blobs.centre + squash * blobs.centre.conj() + 40j, blobs.reach, 3.64 * blobs.area)
    before, after = (
        {(key, *ring) for key, ring in zip(*arrangements(b, np.arange(7)), strict=True)}
        for b in (blobs, mapped)
    )
    assert len(before) == 42
    assert before == after


def test_unrelated_pages_share_hardly_a_key():
    ours, theirs = (set(arrangements(scattered(300, seed), np.arange(300))[0]) for seed in (0, 1))
    assert len(ours & theirs) < 5 < 1700 < len(ours)
