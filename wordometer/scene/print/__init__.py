"""Print that was never registered, found and followed in the frames themselves."""

from wordometer.scene.print.follower import Glimpse, PrintFollower

__all__ = ["Glimpse", "PrintFollower"]
