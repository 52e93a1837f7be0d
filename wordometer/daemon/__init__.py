"""The background process: inbox, live glasses, schedule and systemd."""
