"""Listen on loopback, say where, and open the browser."""

import errno
import secrets
import socket
import tempfile
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn

from covary.errors import Option, OptionError
from covary.explorer.app import application
from covary.explorer.guard import Guard
from covary.explorer.tables import Start, Tables

_LOOPBACK = "127.0.0.1"


def serve(start: Start | None = None, *, port: int = 0, browser: bool = True) -> None:
    """Serve the page until Ctrl-C. Port 0 means any free one."""
    with _listen(port) as listener, tempfile.TemporaryDirectory(prefix="covary-") as private:
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        address = f"http://{_LOOPBACK}:{port}/{token}/"
        guarded = Guard(application(Tables(start), f"/{token}"), port, token)
        settings = uvicorn.Config(
            guarded,
            log_level="error",
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        with suppress(KeyboardInterrupt):  # Uvicorn raises it again once it has stopped.
            print(
                address, "The explorer is running. Press Ctrl-C to stop it.", sep="\n", flush=True
            )
            if browser:
                _open_browser(address, Path(private))
            uvicorn.Server(settings).run([listener])


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        cause = "is taken" if error.errno == errno.EADDRINUSE else "cannot be used"
        raise OptionError(Option("port", port), f" {cause}. Leave it out for a free one.") from None
    # Otherwise each reply's body waits 40 ms for its header to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _open_browser(address: str, private: Path) -> None:
    """Go by way of a file that only this user can read: anyone can read a command line."""
    doorway = private / "open.html"
    doorway.write_text(f'<meta http-equiv="refresh" content="0;url={address}">', encoding="ascii")
    # Some browsers do not return until they are closed.
    threading.Thread(target=webbrowser.open, args=[doorway.as_uri()], daemon=True).start()
