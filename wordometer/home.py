"""Where a wearer's things are kept."""

import os
import stat
from dataclasses import dataclass
from pathlib import Path

import platformdirs


@dataclass(frozen=True, slots=True)
class Home:
    root: Path

    @classmethod
    def of_user(cls) -> "Home":
        """`WORDOMETER_HOME` if set, else the platform's folder for user data. Creates nothing."""
        chosen = os.environ.get("WORDOMETER_HOME")
        return cls(
            Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("wordometer")
        )

    def create(self) -> None:
        """Makes the home, readable by its owner alone. Call it before writing there."""
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        found = self.root.stat()
        shared = found.st_mode & stat.S_ISVTX or found.st_uid != os.getuid()  # as /tmp is: not ours to close
        if found.st_mode & (stat.S_IRWXG | stat.S_IRWXO) and not shared:
            self.root.chmod(found.st_mode & stat.S_IRWXU)
        self.inbox.mkdir(mode=0o700, exist_ok=True)

    @property
    def inbox(self) -> Path:
        return self.root / "inbox"

    @property
    def log(self) -> Path:
        return self.root / "log.sqlite"

    @property
    def library(self) -> Path:
        return self.root / "library"

    @property
    def models(self) -> Path:
        return self.root / "models"

    @property
    def backups(self) -> Path:
        return self.root / "backups"

    @property
    def daemon(self) -> Path:
        return self.root / "daemon"
