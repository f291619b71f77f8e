"""The `phasemark` command. Each subcommand starts the private servers that it needs, unless they are running."""

import argparse
import importlib
import os
import signal
import sys
from importlib.metadata import version
from pathlib import Path

from config.runtime import CannotStart
from config.runtime.process import STOP_SIGNALS


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="phasemark", description="From biomarker discovery to clinical utility.")
    parser.add_argument("--version", action="version", version=version("phasemark"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, function: str, summary: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(function=function)
        return subparser

    serve = command("serve", "serving.serve", "Start the database, broker, workers and portal.")
    demo = command("demo", "serving.demo", "The same, with the example study loaded.")
    for subparser in (serve, demo):
        subparser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes any free port")
        subparser.add_argument("--workers", type=int, choices=range(1, 257), metavar="N", help="jobs run side by side")
    serve.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
    serve.add_argument("--only", choices=["web", "worker"], help="run one part, as a container does")
    demo.add_argument("--report", type=Path, metavar="FILE", help="write the example's report (.pdf or .html) and exit")

    create_user = command("create-user", "users.create_user", "Make an account.")
    create_user.add_argument("email")
    create_user.add_argument("--name", default="", help="as the audit trail will show it")
    create_user.add_argument(
        "--token", action="store_true", help="ask nothing, and print an API token as the last line"
    )
    command("reset-password", "users.reset_password", "Give an account a new password.").add_argument("email")
    command("verify", "maintenance.verify", "Check the audit chains and the stored data.")
    django = command("django", "maintenance.django", "Run one of Django's own commands, such as makemigrations.")
    django.add_argument("arguments", nargs=argparse.REMAINDER)
    return parser


def main() -> None:
    options = build_parser().parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    for number in STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup has its way
            signal.signal(number, signal.default_int_handler)
    module, function = options.function.split(".")
    try:
        getattr(importlib.import_module(f"config.commands.{module}"), function)(options)
    except CannotStart as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
