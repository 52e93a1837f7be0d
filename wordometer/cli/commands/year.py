"""`wordometer year`."""

from wordometer.cli.periods import period_command

command = period_command("year")
