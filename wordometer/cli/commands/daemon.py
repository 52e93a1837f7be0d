"""`wordometer daemon`."""

import click

from wordometer.home import Home


@click.command("daemon")
@click.pass_obj
def command(home: Home) -> None:
    """Count in the background, from the inbox and live glasses.

    Imports each recording that is copied into the inbox, and makes a daily backup. It never changes
    or deletes a recording. Ctrl-C stops it; `wordometer service install` runs it at every login.

    \b
    Example:
      wordometer daemon
    """
    from wordometer.daemon.schedule import run_daemon

    run_daemon(home)
