"""Lab Streaming Layer's settings: the user's own, with the few that we need on top."""

import configparser
import io
import os
from pathlib import Path

from wordometer.errors import WordometerError

_USUAL_FILES = "lsl_api.cfg", "~/lsl_api/lsl_api.cfg", "/etc/lsl_api/lsl_api.cfg"
# An inlet sets aside five seconds of samples by default, which in raw colour video is 440 MB.
_OURS = {"tuning": {"InletBufferReserveMs": "200"}, "log": {"level": "-3"}}
_NO_MULTICAST = {
    "ports": {"IPv6": "disable"},
    "multicast": {"ResolveScope": "machine", "MachineAddresses": "{127.0.0.1}", "ListenAddress": "127.0.0.1"},
}


def lsl_settings(address: str | None) -> str:
    """With an address, no other computer is asked for its streams."""
    settings = configparser.ConfigParser(interpolation=None, strict=False)
    settings.optionxform = str  # type: ignore[assignment,method-assign]
    files = (Path(name).expanduser() for name in (os.environ.get("LSLAPICFG", ""), *_USUAL_FILES))
    if own := next(filter(Path.is_file, files), None):
        try:
            settings.read(own, encoding="utf-8-sig")
        except (configparser.Error, UnicodeError):
            raise WordometerError(f"{own} is not a file of LSL settings. Mend it, or move it away.") from None
    settings.read_dict(_OURS)
    if address:
        settings.read_dict(_NO_MULTICAST | {"lab": {"KnownPeers": f"{{{address}}}"}})
    text = io.StringIO()
    settings.write(text)
    return text.getvalue()
