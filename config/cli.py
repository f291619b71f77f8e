"""The `phasemark` command. Each subcommand starts the private servers that it needs, unless they are running."""

import argparse
import importlib
import io
import os
import sys
from importlib.metadata import version
from pathlib import Path

from config.runtime import CannotStart
from config.runtime.environment import check_environment
from config.runtime.signals import stop_on_signals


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
    serve.add_argument("--port", type=int, default=8000, metavar="N", help="default: 8000; 0 takes any free port")
    demo.add_argument("--port", type=int, metavar="N", help="default: 8000, or any free port if that is taken")
    for subparser in (serve, demo):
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
    os.environ.setdefault("PGCONNECT_TIMEOUT", "10")  # a database that never answers would hold us for minutes
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)  # whoever reads a pipe waits for the address
    module, function = options.function.split(".")
    try:
        stop_on_signals()
        check_environment()
        getattr(importlib.import_module(f"config.commands.{module}"), function)(options)
    except CannotStart as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
