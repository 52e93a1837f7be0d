"""Finds a pair of glasses and listens to it for a moment, before it is remembered."""

import shlex
import time

from wordometer.errors import WordometerError
from wordometer.sources.live.devices import KINDS, SILENCE_S, Driver, Glasses, Signal, driver_for
from wordometer.sources.live.feed import open_feed

_ENOUGH_GAZE_S = 1.0


def find_one(kind: str | None, address: str | None, identity: str | None) -> Glasses:
    """Never chooses among several: in a shared lab the others are someone else's."""
    found = [each for driver in _drivers(kind) for each in driver.find(address)]
    found = [glasses for glasses in found if identity in (None, glasses.identity)]
    if len(found) > 1:
        choices = " or ".join(f"--id {shlex.quote(glasses.identity)}" for glasses in found)
        raise WordometerError(f"Several glasses answer. Choose yours with {choices}.")
    if not found:
        place = f"at {address}" if address else "on the local network"
        advice = "check the address" if address else "give their address, since some networks block discovery"
        raise WordometerError(f"No such glasses answer {place}. Start their streaming program, and {advice}.")
    return found[0]


def listen_to(glasses: Glasses) -> Signal:
    with open_feed(glasses, lambda: False) as feed:
        if not feed.start():
            raise WordometerError(
                f"{glasses} was found, but {feed.ending}. Start it streaming, and try again."
            )
        began_s = time.monotonic()
        for _ in feed.gaze():
            signal, listened_s = feed.signal(), time.monotonic() - began_s
            if listened_s > (_ENOUGH_GAZE_S if signal.video_px or signal.advice else SILENCE_S):
                break
        return feed.signal()


def _drivers(kind: str | None) -> list[Driver]:
    """For any kind, those whose extras are installed."""
    drivers, lacks = [], []
    for each in [kind] if kind else KINDS:
        try:
            drivers.append(driver_for(each))
        except WordometerError as error:
            lacks.append(str(error))
    if not drivers:
        raise WordometerError(" ".join(lacks))
    return drivers
