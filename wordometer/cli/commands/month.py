"""`wordometer month`."""

from wordometer.cli.periods import period_command

command = period_command("month")
