"""One module for each command, named after it, with the command as `command`."""
