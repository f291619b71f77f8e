"""`verify`, and Django's own commands."""

import sys
from argparse import Namespace

from django.core.management import execute_from_command_line

from config.commands import database


def verify(options: Namespace) -> None:
    with database():
        from reports.verification import verify_everything

        verification = verify_everything()
    for finding in verification.findings:
        print(finding)
    print(verification.summary)
    sys.exit(1 if verification.findings else 0)


def django(options: Namespace) -> None:
    with database(migrated=False):
        execute_from_command_line(["phasemark django", *options.arguments])
