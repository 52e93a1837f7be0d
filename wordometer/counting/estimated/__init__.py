"""Words read on text that was never registered."""

from wordometer.counting.estimated.count import estimate
from wordometer.counting.estimated.rates import Rates, load_rates
from wordometer.counting.estimated.stay import Estimate, Stay

__all__ = ["Estimate", "Rates", "Stay", "estimate", "load_rates"]
