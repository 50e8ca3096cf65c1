"""Serve models over HTTP, with a page to try them on."""

import argparse
import signal
import socket
from pathlib import Path

from rolecall.cli.options import add_hardware, at_least, load_model
from rolecall.errors import InputError, needs_extra
from rolecall.progress import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-m",
        "--model",
        nargs="+",
        action="extend",
        help="bundled models or folders; the first is the default (default: en)",
    )
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (default: 127.0.0.1)")
    parser.add_argument(
        "--port", type=at_least(0), default=8000, metavar="N", help="0 takes a free one (default: 8000)"
    )
    parser.add_argument("--max-body-bytes", type=at_least(1), metavar="N", help="of a request (default: 1000000)")
    parser.add_argument("--max-waiting", type=at_least(1), metavar="N", help="requests in the queue (default: 256)")
    add_hardware(parser)


def run(options: argparse.Namespace) -> None:
    with needs_extra("server", "the server"):
        import uvicorn

        from rolecall.server.app import create_app
    models = list(dict.fromkeys(options.model or ["en"]))
    # A folder goes by its own name, so that clients do not learn where it is.
    names = [Path(model).absolute().name for model in models]
    if len(set(names)) < len(names):
        raise InputError(f"the models' folders must have different names, not {', '.join(names)}")
    labelers = {name: load_model(model, options) for name, model in zip(names, models, strict=True)}
    limits = {name: value for name in ("max_body_bytes", "max_waiting") if (value := getattr(options, name))}
    server = uvicorn.Server(uvicorn.Config(create_app(labelers, **limits), log_level="warning", access_log=False))
    # Uvicorn finishes the requests that it has accepted, and then hands the signal on to this handler.
    signal.signal(signal.SIGTERM, lambda *_: setattr(server, "should_exit", True))
    with _listen(options.host, options.port) as listener:
        host = f"[{options.host}]" if ":" in options.host else options.host
        say(f"Serving {', '.join(names)} at http://{host}:{listener.getsockname()[1]}")
        server.run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error}") from None
    # Connections inherit this. Without it, a reply's body waits 40 ms for the client to acknowledge its header.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
